"""Sums up a comparison by column: how many values differ, the first, the worst, and the errors."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from heapq import nsmallest
from itertools import pairwise
from math import inf, isnan
from typing import cast

from harness.compare.comparison import DECLARED, Comparison, stream_name
from harness.compare.describing import differences
from harness.compare.pairing import Pairing
from harness.compare.values import Matches, as_decimal, least, split_line
from harness.formats.text import with_escaped_bytes
from harness.model import STDERR, STDOUT, Difference, Tolerance
from harness.model.columns import LONG, Values
from harness.model.differences import ColumnSummary
from harness.model.fields import MAX_DIGITS
from harness.model.results import least_digits
from harness.support.text import clip, printable

MAX_COLUMNS = 40
MAX_STRETCHES = 200
_PRINTED = {STDOUT: "standard output", STDERR: "standard error"}

Place = Callable[[int], str]


def summaries(comparison: Comparison, place: Place | None = None) -> tuple[ColumnSummary, ...]:
    """Leaves out the columns that are exactly right. `place` names the rows of vectors."""
    columns = [
        (stream, pairing)
        for stream, pairings in comparison.pairings.items()
        for pairing in pairings
        if len(pairing.matches.wrong) or _has_errors(pairing.matches)
        # A result lists each of its metrics anyway.
        if stream != DECLARED or place or len(pairing) > 1
    ]

    def rank(index: int) -> tuple[int, float]:
        matches = columns[index][1].matches
        return -len(matches.wrong), matches.least_digits or 0

    kept = sorted(nsmallest(MAX_COLUMNS, range(len(columns)), key=rank))
    return tuple(_summary(*columns[index], place) for index in kept)


def _has_errors(matches: Matches) -> bool:
    return matches.least_digits is not None and matches.least_digits < MAX_DIGITS


def _summary(stream: str, pairing: Pairing, place: Place | None) -> ColumnSummary:
    def difference(index: int) -> Difference:
        found = _described(stream, pairing, index)
        return replace(found, where=f"{place(index)}, {found.where}") if place else found

    matches, tolerance = pairing.matches, pairing.field.tolerance
    wrong, worst = matches.wrong, _worst(pairing)
    stretches = _stretches(len(pairing)) if _has_errors(matches) else []
    return ColumnSummary(
        name=printable(clip(with_escaped_bytes(_name(stream, pairing)).replace("\n", r"\n"), 200)),
        compared=len(pairing),
        different=len(wrong),
        first=difference(wrong[0]) if len(wrong) else None,
        worst=None if worst is None else difference(worst),
        worst_digits=None if worst is None else matches.digits[worst],
        relative=float(tolerance.relative),
        absolute=float(tolerance.absolute),
        digits=tuple(least_digits([_least(matches.digits[a:b])]) for a, b in stretches),
        failing=_failing(wrong, stretches),
    )


def _described(stream: str, pairing: Pairing, index: int) -> Difference:
    alone = replace(pairing, matches=replace(pairing.matches, wrong=[index]))
    if is_forgiven := not len(pairing.matches.wrong):  # it is cut around what was forgiven
        alone = replace(alone, field=replace(pairing.field, tolerance=Tolerance(Decimal(0))))
    (found,) = differences(Comparison({stream: [alone]}))
    return replace(found, before=(), allowed=None if is_forgiven else found.allowed)


def _name(stream: str, pairing: Pairing) -> str:
    column = pairing.expected.column
    is_all_of_it = (column.name, column.field.type) in (("line", "words"), ("bytes", "bytes"))
    if is_all_of_it and not column.row_name:
        return _PRINTED.get(stream) or stream_name(stream)
    return column.name if stream in (STDOUT, DECLARED) else f"{stream_name(stream)}: {column.name}"


def _stretches(length: int) -> list[tuple[int, int]]:
    number = min(length, MAX_STRETCHES)
    return list(pairwise(index * length // number for index in range(number + 1)))


def _least(digits: Values) -> float | None:
    return least(digits) if isinstance(digits, list) else cast(float | None, digits.min())


def _failing(wrong: Sequence[int], stretches: Sequence[tuple[int, int]]) -> tuple[int, ...]:
    if not (stretches and len(wrong)):
        return ()
    wrong_before = [0, *(bisect_left(wrong, end) for _, end in stretches)]
    return tuple(index for index, (a, b) in enumerate(pairwise(wrong_before)) if a < b)


def _worst(pairing: Pairing) -> int | None:
    """Returns where the relative error is largest: among the wrong values, if there are any."""
    matches = pairing.matches
    if not _has_errors(matches):
        return None
    among = matches.wrong if len(matches.wrong) else range(len(pairing))
    if isinstance(matches.digits, list):
        digits = [matches.digits[index] for index in among]
        fewest = least(digits)
        ties = [index for index, each in zip(among, digits, strict=True) if each == fewest]
    else:
        series = matches.digits[matches.wrong] if len(matches.wrong) else matches.digits
        fewest = _least(series)
        at_fewest = () if fewest is None else (series == fewest).arg_true()[: LONG // 2]
        ties = [among[index] for index in at_fewest]
    if fewest is None or fewest >= MAX_DIGITS:
        return None
    if fewest > 0:
        return ties[0]
    # Every error of 100% or more leaves no digit, so those have to be measured.
    return max([*ties, *matches.extremes], key=lambda index: _relative_error(pairing, index))


def _relative_error(pairing: Pairing, index: int) -> float:
    wanted, given = (
        [float(as_decimal(number) or "nan") for number in split_line(side.text(index) or "")[1]]
        for side in (pairing.expected, pairing.actual)
    )
    unequal = ((e, a) for e, a in zip(wanted, given, strict=False) if str(e) != str(a))
    errors = (abs((a - e) / e) if e else inf for e, a in unequal)
    return max((inf if isnan(error) else error for error in errors), default=0)


def joined(batches: Sequence[tuple[int, Sequence[ColumnSummary]]]) -> tuple[ColumnSummary, ...]:
    """Takes the batches of a table in order, each as its number of rows and its summaries."""
    names = dict.fromkeys(column.name for _, columns in batches for column in columns)
    return tuple(
        _joined(
            [
                next((each for each in columns if each.name == name), _exact(name, rows))
                for rows, columns in batches
            ]
        )
        for name in list(names)[:MAX_COLUMNS]
    )


def _exact(name: str, rows: int) -> ColumnSummary:
    return ColumnSummary(name, rows, digits=(MAX_DIGITS,) * min(rows, MAX_STRETCHES))


def _joined(parts: Sequence[ColumnSummary]) -> ColumnSummary:
    total, offset = sum(part.compared for part in parts), 0
    stretches: list[list[float | None]] = [[] for _ in range(min(total, MAX_STRETCHES))]
    failing = set()
    for part in parts:
        for index, digits in enumerate(part.digits):
            middle = offset + (index + 0.5) * part.compared / len(part.digits)
            stretches[at := int(middle * len(stretches) / total)].append(digits)
            if index in part.failing:
                failing.add(at)
        offset += part.compared
    wrong = [part for part in parts if part.different]
    worst = min(wrong or parts, key=lambda part: (part.worst is None, part.worst_digits or 0))
    has_errors = any(part.worst for part in parts)
    return replace(
        worst,
        compared=total,
        different=sum(part.different for part in parts),
        first=wrong[0].first if wrong else None,
        digits=tuple(map(least, stretches)) if has_errors else (),
        failing=tuple(sorted(failing)) if has_errors else (),
    )
