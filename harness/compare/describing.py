"""Turns the pairs that differ into records for people, each cut around its place."""

from collections.abc import Iterator
from dataclasses import replace
from heapq import merge
from itertools import islice

from harness.compare.comparison import DECLARED, Comparison, stream_name
from harness.compare.pairing import Pairing
from harness.compare.values import as_decimal, first_difference, telling_leaf
from harness.formats.text import with_escaped_bytes
from harness.model import STDOUT, Difference
from harness.model.columns import ABSENT
from harness.support.text import clip, cut_at, printable

MAX_DIFFERENCES = 1000
WIDTH = 120
LINES_BEFORE = 3


def differences(comparison: Comparison, most: int = MAX_DIFFERENCES) -> list[Difference]:
    """Returns the first: what differs as a whole, and then the values of each stream in order."""
    return list(islice(_every_difference(comparison), most))


def place_of(stream: str, pairing: Pairing, index: int, offset: int = 0) -> str:
    """Names a pair by where it is in the actual answer, if it is there."""
    side = pairing.actual if pairing.actual.indices[index] != ABSENT else pairing.expected
    where = side.column.where(side.indices[index], offset)
    if stream in (STDOUT, DECLARED):
        return where
    return f"{stream_name(stream)}{' ' if side.column.row_name else ': '}{where}"


def _every_difference(comparison: Comparison) -> Iterator[Difference]:
    for difference in comparison.every_unpaired:
        yield replace(
            difference,
            where=_shown_place(difference.where),
            expected=difference.expected and clip(printable(difference.expected), 3 * WIDTH),
            actual=difference.actual and clip(printable(difference.actual), 3 * WIDTH),
        )
    for stream, pairings in comparison.pairings.items():
        wrong = merge(*(_numbered(column, pairing) for column, pairing in enumerate(pairings)))
        for number, (index, column) in enumerate(wrong):
            difference = _difference(stream, pairings[column], index)
            yield (
                difference
                if number
                else replace(difference, before=_before(pairings[column], index))
            )


def _numbered(column: int, pairing: Pairing) -> Iterator[tuple[int, int]]:
    return ((index, column) for index in pairing.matches.wrong[:MAX_DIFFERENCES])


def _difference(stream: str, pairing: Pairing, index: int) -> Difference:
    field, expected, actual = (
        pairing.field,
        pairing.expected.text(index),
        pairing.actual.text(index),
    )
    path = ""
    if field.is_nested and expected is not None and actual is not None:
        path, expected, actual = telling_leaf(field, expected, actual)
        field = field.inner

    def place(offset: int = 0) -> str:
        """The place of a nested value starts with its name, which the path stands in for."""
        where = place_of(stream, pairing, index, offset)
        return _shown_place(path + where.removeprefix(field.name) if path else where)

    if expected is None or actual is None:
        one, other = (
            None if each is None else _shown(each, 0, each.isspace()) for each in (expected, actual)
        )
        return Difference(place(), one, other)
    left, right = first_difference(field, pairing.allow, expected, actual)
    is_hard_to_see = field.type != "bytes" and _is_hard_to_see(expected[left:], actual[right:])
    numbers = (
        field.is_numeric and field.type != "words" and (as_decimal(expected), as_decimal(actual))
    )
    allowed = (
        field.allowed(numbers[0], numbers[1]) if numbers and numbers[0] and numbers[1] else None
    )
    return Difference(
        place(right),
        _shown(expected, left, is_hard_to_see),
        _shown(actual, right, is_hard_to_see),
        allowed=None if allowed is None else f"{allowed.normalize():g}",
    )


def _shown_place(where: str) -> str:
    """A place may hold a heading or a key, which is a program's text."""
    return printable(clip(with_escaped_bytes(where).replace("\n", r"\n"), 3 * WIDTH))


def _is_hard_to_see(expected: str, actual: str) -> bool:
    """Whether two texts start with a character that does not show, or differ in blanks alone."""
    first = expected[:1].replace("\n", "") + actual[:1].replace("\n", "")
    return not with_escaped_bytes(first).isprintable() or expected.split() == actual.split()


def _shown(value: str, offset: int, in_quotes: bool) -> str:
    part = with_escaped_bytes(
        cut_at(value if in_quotes else value.removesuffix("\n"), offset, WIDTH)
    )
    return printable(repr(part) if in_quotes else part)


def _before(pairing: Pairing, index: int) -> tuple[str, ...]:
    if pairing.field.type != "words" or pairing.expected.column.row_name:
        return ()
    lines = pairing.expected.values[max(0, index - LINES_BEFORE) : index]
    return tuple(_shown(line.replace("\r", ""), 0, False) for line in lines if line is not None)
