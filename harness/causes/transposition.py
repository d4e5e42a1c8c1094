"""A matrix with rows for columns: in lines, in nested JSON or in a flat list."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, groupby
from typing import NamedTuple

from harness.causes.numbers import MANY_DIGITS, agree, digits_in, wrong
from harness.compare.values import as_decimal, split_line
from harness.model import Column, Field, Finding, Pair

_LAST_INDEX = re.compile(r"\[[0-9]+\]$")


class Row(NamedTuple):
    label: str
    """What the rows of one matrix share: their path, or the words around their numbers."""
    values: list[str]


Matrix = list[list[str]]


def transposed(pairs: Sequence[Pair]) -> list[Finding]:
    failing, moved = wrong(pairs), list[str]()
    for columns, pair in {pair.columns: pair for pair in failing}.items():
        if columns is None:
            return []
        kind = columns[0].field.type
        field = replace(pair.field, type="literal" if kind == "words" else kind)
        if not (own := _moved_in_columns(field, *columns)):
            return []
        moved += own
    numbers = map(Decimal, filter(None, map(as_decimal, moved)))
    if len(set(moved)) < 4 and digits_in(numbers) < MANY_DIGITS:
        return []
    what = f"the matrix at {failing[0].where} has the right values, with rows for columns"
    return [Finding("transposed", f"{what}; swap the indices, or the order of the loops")]


def _moved_in_columns(field: Field, expected: Column, actual: Column) -> list[str]:
    """Returns the values that are out of place, if transposing puts all of them right."""
    wanted, given = _matrices(expected), _matrices(actual)
    if [label for label, _ in wanted] != [label for label, _ in given]:
        return []
    moved = []
    for (_, one), (_, other) in zip(wanted, given, strict=True):
        if not _is_rearranged(field, one, other):
            return []
        values = zip(chain(*one), chain(*other), strict=True)
        moved += [e for e, a in values if not agree(field, e, a)]
    return moved


def _is_rearranged(field: Field, expected: Matrix, actual: Matrix) -> bool:
    """Whether it is transposed as a whole, or each row is right or a transposed flat list."""

    def same(one: Sequence[str], other: Sequence[str]) -> bool:
        return len(one) == len(other) and all(
            agree(field, e, a) for e, a in zip(one, other, strict=True)
        )

    def by_columns(one: list[str], other: list[str]) -> bool:
        widths = (width for width in range(2, len(one)) if len(one) % width == 0)
        return any(same([e for at in range(w) for e in one[at::w]], other) for w in widths)

    if set(map(len, expected)) == {len(actual)}:
        columns = zip(*expected, strict=True)
        if all(map(same, columns, actual)):
            return True
    return len(expected) == len(actual) and all(
        same(e, a) or by_columns(e, a) for e, a in zip(expected, actual, strict=True)
    )


def _matrices(column: Column) -> list[tuple[str, Matrix]]:
    blocks = groupby(_rows(column), lambda row: row.label)
    return [(label, [row.values for row in rows]) for label, rows in blocks]


def _rows(column: Column) -> list[Row]:
    if column.field.type == "words":
        return [_row_of_text(line) for line in column.values]
    if column.keys is None:
        return [Row("", list(column.values))]
    items = zip(column.keys, column.values, strict=True)
    lists = groupby(items, lambda item: _LAST_INDEX.sub("", item[0]))
    return [Row(_LAST_INDEX.sub("", path), [value for _, value in own]) for path, own in lists]


def _row_of_text(line: str) -> Row:
    """Brackets and commas are left out, since they depend on the shape."""
    texts, numbers = split_line(line)
    words = re.findall(r"[^\s,;\[\](){}|]+", " ".join(texts))
    return Row(" ".join(words) if numbers else line, numbers)
