"""The options with which `diff` and `fuzz` are told what to forgive."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import wraps
from pathlib import Path
from typing import Any

import click
from pydantic import ValidationError

from harness.formats import FORMATS
from harness.model import Case, Leniency, Suite
from harness.model.rules import ALLOWANCES, Layout
from harness.model.spec import ToleranceSpec
from harness.model.spec_values import InvalidValueError, checked_pattern
from harness.suite.layouts import check_key, read_layout
from harness.support.errors import UsageError
from harness.support.text import suggest


@dataclass(frozen=True)
class Forgiving:
    leniency: Leniency
    status: int | None
    """A failing status that is a proper answer, and no refusal."""

    def suite(self, suite: Suite) -> Suite:
        problems = {}
        for name, problem in suite.problems.items():
            cases = {
                key: self.with_status(case.with_leniency(self.leniency))
                for key, case in problem.cases.items()
            }
            rules = problem.rules.with_leniency(self.leniency)
            problems[name] = replace(problem, rules=rules, cases=cases)
        return replace(suite, problems=problems)

    def with_status(self, case: Case) -> Case:
        if self.status is None:
            return case
        return replace(case, status=self.status, tests=tuple(map(self.with_status, case.tests)))


def _tolerance(_: click.Context, option: click.Parameter, given: str | None) -> Decimal | None:
    try:
        spec = ToleranceSpec.model_validate({option.name: given})
    except ValidationError as error:
        raise click.BadParameter(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    return spec.relative if option.name == "relative" else spec.absolute


def _patterns(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return tuple(map(checked_pattern, given))
    except InvalidValueError as error:
        raise click.BadParameter(str(error)) from None


def _allowances(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    names = [name.strip().lower() for words in given for name in words.split(",")]
    for name in names:
        if name not in ALLOWANCES:
            raise click.BadParameter(f"'{name}' cannot be allowed. {suggest(name, ALLOWANCES)}")
    return tuple(dict.fromkeys(names))


def _layouts(
    given: tuple[str, ...], encoding: str | None, key: tuple[str, ...]
) -> tuple[tuple[str, Layout], ...]:
    hint = "Name the files and their copybook, like --layout POSTED=POSTING.cpy."
    if encoding and not given:
        raise UsageError("--encoding needs --layout", hint)
    layouts = []
    for option in given:
        glob, _, copybook = option.partition("=")
        if not (glob and copybook):
            raise UsageError(f"--layout {option} is not GLOB=COPYBOOK", hint)
        layout = read_layout(Path(copybook), copybook, encoding)
        check_key(layout, key)
        layouts.append((glob, layout))
    return tuple(layouts)


_OPTIONS = [
    click.option(
        "--format",
        "format_name",
        type=click.Choice([name for name in FORMATS if name != "records"], case_sensitive=False),
        help="How to read what programs print and write. By default its suffix decides.",
    ),
    click.option(
        "--relative", callback=_tolerance, metavar="SHARE", help="Forgive this share of a number."
    ),
    click.option(
        "--absolute", callback=_tolerance, metavar="AMOUNT", help="Forgive this much of any number."
    ),
    click.option(
        "--allow",
        multiple=True,
        callback=_allowances,
        metavar="FORM,...",
        help="Forgive the spacing, the spelling of numbers, or the order of lines and rows.",
    ),
    click.option(
        "--mask",
        multiple=True,
        callback=_patterns,
        metavar="REGEX",
        help="Leave out what matches, such as a time stamp. May be repeated.",
    ),
    click.option(
        "--ignore",
        multiple=True,
        callback=_patterns,
        metavar="REGEX",
        help="Leave out whole lines that match. May be repeated.",
    ),
    click.option(
        "--ignore-file", multiple=True, metavar="GLOB", help="Leave out files. May be repeated."
    ),
    click.option(
        "--key",
        multiple=True,
        metavar="NAME",
        help="Pair rows or records by this field, in any order. May be repeated.",
    ),
    click.option(
        "--layout",
        multiple=True,
        metavar="GLOB=COPYBOOK",
        help="Compare these files by record and field, as a COBOL copybook lays them out.",
    ),
    click.option(
        "--encoding", metavar="NAME", help="Of the text in those records, such as cp037 for EBCDIC."
    ),
    click.option(
        "--status",
        type=click.IntRange(0, 125),
        metavar="N",
        help="This exit status is a proper answer, and no refusal.",
    ),
]


def leniency_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options to a command, which gets them all as its argument `forgiving`."""

    @wraps(command)
    def gathered(
        *,
        format_name: str | None,
        relative: Decimal | None,
        absolute: Decimal | None,
        allow: tuple[str, ...],
        mask: tuple[str, ...],
        ignore: tuple[str, ...],
        ignore_file: tuple[str, ...],
        key: tuple[str, ...],
        layout: tuple[str, ...],
        encoding: str | None,
        status: int | None,
        **others: Any,
    ) -> Any:
        layouts = _layouts(layout, encoding, key)
        leniency = Leniency(
            format_name, relative, absolute, allow, mask, ignore, ignore_file, key, layouts
        )
        return command(forgiving=Forgiving(leniency, status), **others)

    for option in reversed(_OPTIONS):
        gathered = option(gathered)
    return gathered
