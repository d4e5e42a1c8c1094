"""One ratio or one gap throughout."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Context, Decimal
from typing import NamedTuple

from harness.causes.numbers import SEVERAL, Columns, distinct, is_whole, place_kept
from harness.model import Finding, Pair
from harness.model.numbers import EXACT
from harness.support.text import listing

_NOISE = Decimal("1e-12")
_FACTORS = {
    math.pi / 180: "π/180: it gives radians for degrees; convert the angle",
    180 / math.pi: "180/π: it gives degrees for radians; convert the angle",
    math.log(10): "ln 10: it takes the natural logarithm for the base-10 one",
    1 / math.log(10): "1/ln 10: it takes the base-10 logarithm for the natural one",
    math.log(2): "ln 2: it takes the natural logarithm for the base-2 one",
    1 / math.log(2): "1/ln 2: it takes the base-2 logarithm for the natural one",
    math.tau: "2π: it gives radians for turns",
    1 / math.tau: "1/2π: it gives turns for radians",
    **{
        10.0**n: f"a power of ten, {10.0**n:g}: check its units, and percentages"
        for n in range(-12, 13)
        if n
    },
}
_OFFSETS = {273.15: "that is kelvins and degrees Celsius"}

Blurred = tuple[Pair, Decimal, Decimal]
"""A pair, and how far printing may have moved its expected and its actual number."""


class Range(NamedTuple):
    """Where one pair allows the constant to be."""

    low: Decimal
    high: Decimal
    pair: Pair


def factor_or_offset(columns: Columns) -> list[Finding]:
    """Values that lie close together fit both, and then neither is claimed."""
    blurred, names = list(_blurred(columns)), listing(columns, 4)
    found = _factor(blurred, names) + _offset(blurred, names)
    return found if len(found) == 1 else []


def _factor(blurred: Sequence[Blurred], names: str) -> list[Finding]:
    ranges = []
    for pair, wanted_blur, given_blur in blurred:
        if abs(pair.wanted) > 2 * wanted_blur:
            ratio = pair.given / pair.wanted
            doubt = (given_blur + abs(ratio) * wanted_blur) / (abs(pair.wanted) - wanted_blur)
            ranges.append(Range(ratio - doubt, ratio + doubt, pair))
        elif not (pair.agrees or pair.wanted) and abs(pair.given) > given_blur:
            return []  # no factor moves a 0
    if not ranges:
        return []
    low, high = _shared(ranges)
    if low > high or low <= 0 <= high or not _is_borne_out(ranges, (low + high) / 2 - 1):
        return []
    if known := _known(_FACTORS, low, high):
        how = f"off by a factor of {known}"
    else:
        fix = "look for a wrong constant, unit or divisor"
        how = f"{_plainest(low, high)} times the expected value; {fix}"
    return [Finding("constant-factor", f"{names} is always {how}")]


def _offset(blurred: Sequence[Blurred], names: str) -> list[Finding]:
    are_small = all(abs(pair.wanted) < 100 and not blur for pair, blur, _ in blurred)
    if are_small and distinct(pair for pair, _, _ in blurred) <= SEVERAL:
        return []  # a few small integers share a gap by chance
    ranges = []
    for pair, wanted_blur, given_blur in blurred:
        gap, doubt = EXACT.subtract(pair.given, pair.wanted), wanted_blur + given_blur
        ranges.append(Range(gap - doubt, gap + doubt, pair))
    low, high = _shared(ranges)
    if low > high or not _is_borne_out(ranges, (low + high) / 2):
        return []
    direction = "high" if low > 0 else "low"
    low, high = sorted((abs(low), abs(high)))
    usual = "look for a missing term, or a count or an origin that starts elsewhere"
    what = f"{names} is always {_plainest(low, high)} too {direction}"
    return [Finding("constant-offset", f"{what}; {_known(_OFFSETS, low, high) or usual}")]


def _blurred(columns: Columns) -> Iterator[Blurred]:
    for pairs in columns.values():
        wanted_blur = _blur([pair.wanted for pair in pairs])
        given_blur = _blur([pair.given for pair in pairs])
        yield from ((pair, wanted_blur(pair.wanted), given_blur(pair.given)) for pair in pairs)


def _blur(numbers: Sequence[Decimal]) -> Callable[[Decimal], Decimal]:
    if all(number.as_tuple().exponent == 0 for number in numbers):
        return lambda _: Decimal(0)  # integers are exact, however long
    if all(map(is_whole, numbers)):
        return lambda number: abs(number) * _NOISE
    kept = place_kept(numbers)
    return lambda number: kept(number) * Decimal("0.51") + abs(number) * _NOISE


def _shared(ranges: Sequence[Range]) -> tuple[Decimal, Decimal]:
    """If they share nothing, the first is the larger."""
    return max(each.low for each in ranges), min(each.high for each in ranges)


def _is_borne_out(ranges: Sequence[Range], effect: Decimal) -> bool:
    """It takes several values that pin the constant down, or two fractions that do so finely."""

    def sizes_within(parts: int) -> set[Decimal]:
        narrow = (each for each in ranges if each.high - each.low < abs(effect) / parts)
        return {each.pair.wanted.copy_abs() for each in narrow}

    fine = sizes_within(2000)
    return len(sizes_within(20)) >= SEVERAL or (len(fine) == 2 and not all(map(is_whole, fine)))


def _known(names: Mapping[float, str], low: Decimal, high: Decimal) -> str | None:
    fitting = (name for value, name in names.items() if low <= Decimal(repr(value)) <= high)
    return next(fitting, None)


def _plainest(low: Decimal, high: Decimal) -> str:
    """Returns the number between them that has the fewest digits."""
    middle = (low + high) / 2
    rounded = (Context(prec=digits).normalize(middle) for digits in range(1, 21))
    plainest = next((each for each in rounded if low <= each <= high), middle)
    return (
        f"{plainest:f}" if is_whole(plainest) and plainest.adjusted() < 20 else f"{plainest:.12g}"
    )
