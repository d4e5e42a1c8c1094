"""Metrics are `name value` lines, and each is a column of its own."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from harness.model import Answer, Case, Column, Field, Problem, UnreadableError
from harness.model.numbers import read_number
from harness.support.text import clip, decode, nearest

SILENT = "the program printed nothing on standard output"
_GAP = re.compile(r"[ \t\r]+")
_BLANK = " \t\r"
# Only the first faults are shown, and the search for a missing name is costly.
MAX_EXPLAINED = 5
# Lines that hold a metric, though not as their first word. NAME stands for its name.
_DISGUISES = (
    (r'^\[1\] "?NAME\b', "R's print() adds the [1] and the quotes; use cat()"),
    (r"""["']NAME["'] ?:""", "the program prints JSON or a dictionary; print `name value` lines"),
    (r"""^[(\[]?b?["']NAME["' ]""", "print the name and the value without quotes"),
    (r"^NAME[:=,;]", "put only a space between the name and the value"),
    (r"\rNAME[ \t]", "the line before it ends in CR alone; end lines with LF"),
    (r"^\ufeffNAME\s", "the output starts with a byte order mark; print UTF-8 without one"),
    (r"^(\x1b\[[\d;]*m)+NAME[\s\x1b]", "the name has a terminal colour code"),
)


def read(content: bytes, expected: Sequence[Column]) -> Answer:
    """Reads the metrics that are expected. Every other line is log."""
    printed, log = _lines(content, {column.name for column in expected}.__contains__)
    columns, faults = [], list[str]()
    for column in expected:
        name, texts = column.name, printed.get(column.name, [])
        if len(texts) > 1:
            faults.append(f"'{name}' is printed {len(texts)} times")
        elif not texts:
            why = _why_missing(name, log) if len(faults) < MAX_EXPLAINED else ""
            faults.append(f"'{name}' is missing{why}")
        else:
            try:
                columns.append(_column(column.field, texts[0], column.is_list))
            except UnreadableError as error:
                faults.append(str(error))
    if faults and not content.strip():
        faults = [SILENT]
    return Answer(columns=tuple(columns), faults=tuple(faults), log="\n".join(log))


def metrics_in(content: bytes, problem: Problem, case: Case) -> list[Column]:
    """Returns what to read of a program that is to give the answer to an input.

    Those are the problem's outputs, and the metrics that its cases name. Only if the suite names
    none, as it need not beside a reference.py, is every line of a name and numbers a metric.
    """
    stored, in_every_case = _stored_metrics(problem)
    printed, _ = _lines(content, lambda name: read_number(name) is None)
    needed = [*problem.outputs, *(() if case.stored else in_every_case)]
    columns = []
    for name in dict.fromkeys([*printed, *needed]):
        field, texts = problem.output(name), printed.get(name, [])
        words = texts[0].split() if texts else []
        is_list = (
            stored[name].is_list if name in stored else field.type != "text" and len(words) > 1
        )
        holds_numbers = len(texts) == 1 and words and all(map(read_number, words))
        if name in needed or name in stored or (holds_numbers and not (problem.outputs or stored)):
            like = stored[name].values if name in stored else []
            columns.append(Column(field, like, is_list=is_list))
    return columns


def as_expected(printed: Column, like: Column) -> Column:
    """Keeps a metric from becoming a count just because a program prints 2.0 as 2."""
    field = printed.field
    if field.type is None and like.values and not any(map(field.is_exact, like.values)):
        return replace(printed, values=[with_point(value) for value in printed.values])
    return printed


def with_point(number: str) -> str:
    return f"{number}.0" if number.lstrip("-").isdigit() else number


@lru_cache(maxsize=32)
def _stored_metrics(problem: Problem) -> tuple[dict[str, Column], list[str]]:
    """Returns all of them, and the names that every case has, which are asked of any input."""
    of_each_case = [
        {column.name: column for column in case.metrics}
        for case in problem.cases.values()
        if case.metrics
    ]
    every = {name: column for own in of_each_case for name, column in own.items()}
    return every, [name for name in every if all(name in own for own in of_each_case)]


def _lines(
    content: bytes, is_name: Callable[[str], bool]
) -> tuple[dict[str, list[str]], list[str]]:
    """Returns what follows each name, each time that it starts a line; and the other lines."""
    printed: dict[str, list[str]] = {}
    log = []
    for line in decode(content).split("\n"):
        name, *rest = _GAP.split(line.strip(_BLANK), maxsplit=1)
        if name and is_name(name):
            printed.setdefault(name, []).append("".join(rest))
        elif name:
            log.append(line)
    return printed, log


def _column(field: Field, printed: str, is_list: bool) -> Column:
    values = []
    for number, word in enumerate(printed.split() if is_list else [printed], 1):
        try:
            values.append(field.read(word))
        except UnreadableError as error:
            shown = clip(word if is_list else f"{field.name} {word}".strip(), 60)
            place = f", value {number:,} of {field.name}," if is_list else ""
            raise UnreadableError(f"'{shown}'{place} {error}") from None
    return Column(field, values, is_list=is_list)


def _why_missing(name: str, log: list[str]) -> str:
    lines = [line.strip(_BLANK) for line in log]
    text = "\n".join(lines)
    if "\0" in text and "\0".join(f"{name} ") in text:
        return ": the output is UTF-16; print UTF-8"
    for form, cause in _DISGUISES:
        if re.search(form.replace("NAME", re.escape(name)), text, re.MULTILINE):
            return f": {cause}"
    starts = [line[:100] for line in lines[-500:]]
    words = [_GAP.split(start)[0] for start in starts]
    labels = [start.rsplit(" ", 1)[0] for start in starts]
    near = nearest(name, {*words, *labels}, cutoff=0.75)
    return f"; the program prints {near!r}" if near else ""
