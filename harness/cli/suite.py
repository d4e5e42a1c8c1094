"""conform list"""

from pathlib import Path

import click

from harness.cli import options
from harness.report.tables import show_suite
from harness.report.terminal import Terminal
from harness.suite.loader import load_suite


@click.command("list")
@options.suite
def list_command(suite: Path | None) -> None:
    """Show the problems, cases and ports."""
    show_suite(Terminal(), load_suite(suite))
