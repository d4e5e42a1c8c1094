"""The static site: results, problems and programs. It needs the `site` extra."""

from pathlib import Path

from harness.report.site.folder import own_files, publish
from harness.report.site.pages import render
from harness.results import Results
from harness.suite.models import Suite


def write_site(suite: Suite, results: Results, folder: Path) -> None:
    """Write the site, in place of an earlier one if the folder holds one."""
    own_files(folder)  # refuse a stranger's folder now: rendering runs every known mistake
    publish(render(suite, results), folder)
