"""`pytest --conform`."""
