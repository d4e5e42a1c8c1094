"""Sorts pairs of numbers into columns, and says how much evidence they are."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

from harness.compare.values import match
from harness.model import Field, Pair
from harness.model.numbers import EXACT

SEVERAL = 3
"""Any one pair has a ratio and a gap, and a second may share it by chance."""
MANY_DIGITS = 4

Columns = dict[str, list[Pair]]
"""All the pairs of each field that has a wrong one. The first to go wrong comes first."""


def wrong_columns(pairs: Sequence[Pair]) -> Columns:
    """Returns none if anything other than an ordinary number is wrong."""
    columns: Columns = {pair.field.name: [] for pair in pairs if not pair.agrees}
    for pair in (pair for pair in pairs if pair.field.name in columns):
        if pair.field.is_numeric and _is_ordinary(pair.wanted) and _is_ordinary(pair.given):
            columns[pair.field.name].append(pair)
        elif not pair.agrees:
            return {}
    return columns


def _is_ordinary(number: Decimal) -> bool:
    """Whether a double can hold it."""
    return number.is_finite() and abs(number.adjusted()) < 300


def wrong(pairs: Iterable[Pair]) -> list[Pair]:
    return [pair for pair in pairs if not pair.agrees]


def all_wrong(columns: Columns) -> list[Pair]:
    return [pair for pairs in columns.values() for pair in wrong(pairs)]


def agree(field: Field, expected: str | None, actual: str | None) -> bool:
    """Whether the comparison would pass these values, had they been paired."""
    return match(field, frozenset(), expected, actual).agrees


def distinct(pairs: Iterable[Pair]) -> int:
    """Counts the expected numbers. One that is wrong many times over is still only one."""
    return len({pair.wanted for pair in pairs})


def digits_in(numbers: Iterable[Decimal]) -> int:
    """Counts the significant digits of the different ones. 0 and 1 may be truth values."""
    sizes = {number.copy_abs() for number in numbers if number.is_finite()} - {0, 1}
    return sum(len(size.normalize(EXACT).as_tuple().digits) for size in sizes)


def are_telling(numbers: Sequence[Decimal]) -> bool:
    """Whether it would be no chance to meet these very numbers again."""
    sizes = {number.copy_abs() for number in numbers} - {0}
    return len(sizes) >= SEVERAL or digits_in(numbers) >= MANY_DIGITS


def is_whole(number: Decimal) -> bool:
    return number == number.to_integral_value()


def last_place(number: Decimal) -> Decimal:
    """Returns the unit of its last decimal, or 1 if it has none."""
    return Decimal(1).scaleb(min(0, int(number.as_tuple().exponent)))


def place_kept(numbers: Sequence[Decimal]) -> Callable[[Decimal], Decimal]:
    """Gives the last place printed, at each size. `2` among `0.125`s has lost only zeros."""
    finest = min(map(last_place, numbers))
    digits = max(len(number.as_tuple().digits) for number in numbers)

    def at(size: Decimal) -> Decimal:
        return max(finest, Decimal(1).scaleb(size.adjusted() - digits + 1)) if size else finest

    return at
