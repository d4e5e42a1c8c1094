"""Pairs two tables: first their rows, and then the cells of each column that both have.

A row that one side lacks is thus one difference, and not one in each column.
"""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from harness.compare.alignment import aligned
from harness.compare.pairing import Pairing, Side, masked, pair_in_order, sorted_order
from harness.model import Column, Field, Rule
from harness.model.columns import ABSENT, Values, picked
from harness.model.fields import NOISE

Order = tuple[Sequence[int], Sequence[int]]
"""For each pair of rows, the index on either side, or ABSENT."""
_ROW = Field("rows", "text", NOISE)


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    """Those that are compared, in the same order on both sides."""
    keys: Sequence[Column]
    rule: Rule

    def __len__(self) -> int:
        return len((self.columns or self.keys)[0].values)

    @cached_property
    def cells(self) -> list[tuple[Values, int]]:
        """For each column: its values less what is masked, and how many that changed."""
        return [masked(column.values, column.field, self.rule) for column in self.columns]

    @cached_property
    def texts(self) -> Values:
        """Each row as one line."""
        from harness.compare.keys import joined  # polars is slow to import

        return joined([values for values, _ in self.cells])

    def row_name(self, index: int) -> str:
        name = f"{(self.columns or self.keys)[0].row_name} {index + 1}"
        key = ", ".join(f"{column.name} {column.values[index]}" for column in self.keys)
        return f"{name} ({key})" if key else name


def pair_tables(
    expected: Table, actual: Table, field_of: Callable[[Column], Field], align: bool
) -> list[Pairing]:
    """Returns a pairing for each column, and one more for any rows that have no partner."""

    def under(order: Order, leniency: str = "") -> list[Pairing]:
        return _pairings(expected, actual, order, field_of, leniency)

    rule = expected.rule
    if expected.keys:
        from harness.compare.keys import order_by_key  # polars is slow to import

        return under(order_by_key(expected.keys, actual.keys, rule), "key")
    order = _side_by_side(range(len(expected)), range(len(actual)))
    if not _differ(found := under(order)):
        return found
    rows: Order = range(len(expected)), range(len(actual))
    leniency = "order" if "order" in rule.allow else ""
    if leniency:
        line = Field("row", "words", rule.tolerance or NOISE)
        rows = (
            sorted_order(line, rule.allow, expected.texts),
            sorted_order(line, rule.allow, actual.texts),
        )
        found = under(_side_by_side(*rows), leniency)
    if not (align and _differ(found)):
        return found
    left, right = aligned(picked(expected.texts, rows[0]), picked(actual.texts, rows[1]), 0, 0)
    if len(left) == len(expected) == len(actual):
        return found
    return under((_among(rows[0], left), _among(rows[1], right)), leniency)


def _differ(pairings: Sequence[Pairing]) -> bool:
    return any(len(each.matches.wrong) for each in pairings)


def _side_by_side(left: Sequence[int], right: Sequence[int]) -> Order:
    if len(left) == len(right):
        return left, right
    absent = array("q", [ABSENT]) * abs(len(left) - len(right))
    if len(left) < len(right):
        return array("q", left) + absent, right
    return left, array("q", right) + absent


def _among(rows: Sequence[int], order: Sequence[int]) -> Sequence[int]:
    return array("q", (ABSENT if at == ABSENT else rows[at] for at in order))


def _pairings(
    expected: Table, actual: Table, order: Order, field_of: Callable[[Column], Field], leniency: str
) -> list[Pairing]:
    (left, right), unpaired = _split(order)
    found: list[Pairing] = []
    for at, (wanted, given) in enumerate(zip(expected.columns, actual.columns, strict=True)):
        (wanted_cells, wanted_masked), (given_cells, given_masked) = (
            expected.cells[at],
            actual.cells[at],
        )
        left_out = {"mask": max(wanted_masked, given_masked)} if expected.rule.masks else {}
        if leniency and not found:
            left_out[leniency] = sum(map(int.__ne__, left, right))
        sides = (
            Side(_placed(wanted, expected), left, picked(wanted_cells, left)),
            Side(_placed(given, actual), right, picked(given_cells, right)),
        )
        found.append(pair_in_order(field_of(wanted), expected.rule.allow, *sides, left_out))
    if len(unpaired[0]):
        sides = _lone_rows(expected, unpaired[0]), _lone_rows(actual, unpaired[1])
        found.insert(0, pair_in_order(_ROW, frozenset(), *sides, {}))
    return found


def _split(order: Order) -> tuple[Order, Order]:
    """Returns the pairs of rows, and the rows that have no partner."""
    if ABSENT not in order[0] and ABSENT not in order[1]:
        return order, ((), ())
    paired, unpaired = (array("q"), array("q")), (array("q"), array("q"))
    for left, right in zip(*order, strict=True):
        lefts, rights = unpaired if ABSENT in (left, right) else paired
        lefts.append(left)
        rights.append(right)
    return paired, unpaired


def _placed(column: Column, table: Table) -> Column:
    return replace(column, place=lambda index, _: f"{table.row_name(index)}, {column.name}")


def _lone_rows(table: Table, indices: Sequence[int]) -> Side:
    def place(index: int, _: int) -> str:
        return table.row_name(index) + (", whose key is repeated" if index in repeated else "")

    from harness.compare.keys import repeated_keys  # polars is slow to import

    repeated = repeated_keys(table.keys, table.rule) if table.keys else set()
    column = Column(_ROW, table.texts, place, row_name="row")
    return Side(column, indices, picked(table.texts, indices))
