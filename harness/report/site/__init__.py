"""The static site: results, problems and programs. It needs the `site` extra."""
