"""One ratio or one gap throughout."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from harness.judge.printing import Columns, Pair, place_kept
from harness.model import Finding
from harness.support.text import listing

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
_OFFSETS = {
    273.15: "kelvins and degrees Celsius",
    360: "a whole turn; give the output `modulo: 360` if that is the same angle",
    math.tau: "a whole turn; give the output a `modulo` if that is the same angle",
}


class Range(NamedTuple):
    """Where one pair allows the constant to be."""

    low: float
    high: float
    pair: Pair


def constant_factor(columns: Columns) -> Finding | None:
    ranges = []
    for pair, blur_e, blur_a in _blurred(columns):
        if abs(pair.e) > 2 * blur_e:
            ratio = pair.a / pair.e
            doubt = (blur_a + abs(ratio) * blur_e) / (abs(pair.e) - blur_e)
            ranges.append(Range(ratio - doubt, ratio + doubt, pair))
        elif pair.wrong and not pair.e and abs(pair.a) > blur_a:
            return None
    if not (common := _common(ranges)) or common[0] <= 0 <= common[1]:
        return None
    low, high = common
    names, ratio = listing(columns, 4), (low + high) / 2
    known = next((name for value, name in _FACTORS.items() if low <= value <= high), None)
    if known and (high - low < 1e-3 * abs(ratio) or _is_borne_out(ranges, ratio - 1)):
        return Finding("constant-factor", f"{names} is always off by a factor of {known}")
    if not _is_borne_out(ranges, ratio - 1):
        return None
    mend = "look for a wrong constant, unit or divisor"
    return Finding(
        "constant-factor",
        f"{names} is always {_plainest(low, high)} times the expected value; {mend}",
    )


def constant_offset(columns: Columns) -> Finding | None:
    ranges = [
        Range(pair.a - pair.e - blur_e - blur_a, pair.a - pair.e + blur_e + blur_a, pair)
        for pair, blur_e, blur_a in _blurred(columns)
    ]
    if not (common := _common(ranges)) or not _is_borne_out(ranges, gap := sum(common) / 2):
        return None
    low, high = sorted(map(abs, common))
    known = (f"that is {name}" for value, name in _OFFSETS.items() if low <= value <= high)
    mend = next(known, "look for a missing term, or a count or an origin that starts elsewhere")
    how = "high" if gap > 0 else "low"
    return Finding(
        "constant-offset",
        f"{listing(columns, 4)} is always {_plainest(low, high)} too {how}; {mend}",
    )


def _blurred(columns: Columns) -> Iterator[tuple[Pair, float, float]]:
    """Each pair, with how far printing may have moved either side."""
    for pairs in columns.values():
        of_e = _blur([pair.number.expected for pair in pairs])
        of_a = _blur([pair.actual for pair in pairs])
        yield from ((pair, of_e(pair.e), of_a(pair.a)) for pair in pairs)


def _blur(texts: list[str]) -> Callable[[float], float]:
    kept, whole = place_kept(texts), all(float(text).is_integer() for text in texts)
    return lambda value: (0 if whole else kept(value) * 0.51) + abs(value) * 1e-12


def _common(ranges: list[Range]) -> tuple[float, float] | None:
    low, high = max((r.low for r in ranges), default=1), min((r.high for r in ranges), default=0)
    return (low, high) if low <= high else None


def _is_borne_out(ranges: list[Range], effect: float) -> bool:
    """Any one pair has a ratio and a gap. It takes others, far enough apart, to agree on it."""
    sharp = [r for r in ranges if r.high - r.low < abs(effect) / 20]
    precise = [r for r in sharp if r.high - r.low < abs(effect) / 200 and not r.pair.e.is_integer()]
    return len({abs(r.pair.e) for r in sharp}) >= 3 or (
        bool(precise) and len({abs(r.pair.e) for r in sharp}) == 2
    )


def _plainest(low: float, high: float) -> str:
    spellings = (f"{(low + high) / 2:.{digits}g}" for digits in range(1, 18))
    return f"{float(next(text for text in spellings if low <= float(text) <= high)):.12g}"
