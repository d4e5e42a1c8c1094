"""Options that several commands share."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click
from pydantic import TypeAdapter, ValidationError

from harness.model import Suite
from harness.model.spec_values import Seconds
from harness.runtime.runner import RUNTIMES
from harness.suite.loader import load_suite
from harness.support.errors import ConformError
from harness.support.system import cores

STANDARD_OUTPUT = Path("-")
Command = TypeVar("Command", bound=Callable[..., Any])


def _complete(
    context: click.Context, names: Callable[[Suite], Iterable[str]], typed: str
) -> list[str]:
    try:
        return [
            name
            for name in names(load_suite(context.params.get("suite")))
            if name.startswith(typed)
        ]
    except ConformError:
        return []


def complete_port(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    return _complete(context, lambda suite: suite.port_names, typed)


def complete_problem(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    return _complete(context, lambda suite: suite.problems, typed)


def port_names(given: tuple[str, ...]) -> tuple[str, ...]:
    """Also takes a port's folder, as a shell completes it, and names joined by commas."""
    return tuple(Path(name).name or name for words in given for name in words.split(","))


def parse_shard(_: click.Context, __: click.Parameter, given: str | None) -> tuple[int, int] | None:
    if given is None:
        return None
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", given)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write I/N with I from 1 to N, such as 2/4")
    return int(match[1]), int(match[2])


def _seconds(_: click.Context, __: click.Parameter, given: float | None) -> float | None:
    if given is not None and not 0 < given <= 86400:
        raise click.BadParameter("give more than 0 and at most 86400 seconds")
    return given


def duration(_: click.Context, __: click.Parameter, given: str | None) -> float | None:
    try:
        return None if given is None else float(TypeAdapter(Seconds).validate_python(given))
    except ValidationError:
        raise click.BadParameter("write up to a day in seconds, such as 30, 90s or 5m") from None


def _writable(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """Fails now rather than after the run."""
    if path and path != STANDARD_OUTPUT and not path.exists():
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise click.BadParameter(f"cannot write into {folder}")
    return path


def output_file(flag: str, purpose: str) -> Callable[[Command], Command]:
    kind = click.Path(
        dir_okay=False, readable=False, writable=True, allow_dash=True, path_type=Path
    )
    name = f"{flag.removeprefix('--')}_file"
    return click.option(flag, name, type=kind, callback=_writable, help=purpose)


DATA = click.Path(exists=True, path_type=Path)
ports = click.argument(
    "ports",
    nargs=-1,
    metavar="[PORT]...",
    callback=lambda _, __, given: port_names(given),
    shell_complete=complete_port,
)
suite = click.option(
    "--suite",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="The suite. By default the nearest folder, upward, that has conform.yaml or expected/.",
)
problems = click.option(
    "--problem",
    "problems",
    multiple=True,
    metavar="NAME",
    shell_complete=complete_problem,
    help="Only this problem. May be repeated.",
)
cases = click.option(
    "--case", "cases", multiple=True, metavar="NAME", help="Only this case. May be repeated."
)
runtime = click.option(
    "--runtime",
    type=click.Choice(RUNTIMES),
    default="docker",
    show_default=True,
    help="Where programs run. auto falls back to the host, which is not sandboxed.",
)
jobs = click.option(
    "--jobs",
    "-j",
    "workers",
    type=click.IntRange(1, 256),
    default=cores,
    metavar="N",
    help="How many programs run at once. By default one for each core.",
)
timeout = click.option(
    "--timeout",
    type=float,
    callback=_seconds,
    metavar="SECONDS",
    help="The limit for one case, in place of each port's own.",
)
no_cache = click.option(
    "--no-cache", is_flag=True, help="Compute everything, ignoring stored results."
)
json_file = output_file("--json", "Write the results as JSON. With -, print only that.")
markdown_file = output_file("--markdown", "Write the report for a reviewer as Markdown.")
junit_file = output_file("--junit", "Write the results as JUnit XML.")
