"""One side computes in 32-bit floats."""

import struct
from collections.abc import Iterable, Sequence
from decimal import Decimal
from statistics import median

from harness.causes.numbers import Columns, all_wrong, last_place, wrong
from harness.model import Finding, Pair

_SINGLE_STEP = 2.0**-23
_NO_CHANCE = 1e-6
_USE_DOUBLES = "use 64-bit floats, for literals and parsing too"


def exact_singles(columns: Columns) -> list[Finding]:
    """Every wrong number is a 32-bit float, to more digits than chance would give."""
    if not all(_errors_are_small(pairs, typical=1e-4, worst=0.05) for pairs in columns.values()):
        return []
    pairs = all_wrong(columns)
    ours = _odds_of_singles({pair.given for pair in pairs})
    theirs = _odds_of_singles({pair.wanted for pair in pairs})
    if ours < _NO_CHANCE <= theirs:
        what, fix = f"every wrong number, such as {pairs[0].actual},", _USE_DOUBLES
    elif theirs < _NO_CHANCE <= ours:
        what = f"every expected number that differs, such as {pairs[0].expected},"
        fix = "compute both in one precision"
    else:
        return []
    return [Finding("single-precision", f"{what} is exactly a 32-bit float; {fix}")]


def _odds_of_singles(numbers: Iterable[Decimal]) -> float:
    """Returns how likely it is that all look like 32-bit floats by chance, or 1 if they do not."""
    odds = 1.0
    for number in numbers:
        value, place = float(number), float(last_place(number.normalize()))
        if not 1e-37 < abs(value) < 1e38:
            continue
        (single,) = struct.unpack("f", struct.pack("f", value))
        if abs(single - value) > place * 0.51 + abs(value) * 1e-15:
            return 1
        odds *= min(1, max(place / abs(value), 1e-15) / (_SINGLE_STEP / 2))
    return odds


def _errors_are_small(pairs: Sequence[Pair], typical: float, worst: float) -> bool:
    """A value near 0 is measured against the others, since cancelling keeps their error."""
    scale = median(abs(pair.wanted) for pair in pairs)
    errors = [float(pair.error / (max(abs(pair.wanted), scale) or 1)) for pair in wrong(pairs)]
    return median(errors) <= typical and max(errors) <= worst


def straying_like_singles(columns: Columns) -> list[Finding]:
    """Most numbers are off, both ways, in about their seventh digit."""
    if not all(_errors_are_small(own, typical=1e-5, worst=1e-3) for own in columns.values()):
        return []
    pairs = [pair for own in columns.values() for pair in own if pair.wanted]
    shares = (float(pair.given / pair.wanted - 1) for pair in pairs)
    strays = [share for share in shares if abs(share) > 1e-11]
    errors = sorted(map(abs, strays))
    if len(set(errors)) < 8 or len(errors) < len(pairs) / 2:
        return []
    typical = median(errors)
    go_both_ways = 0.15 < sum(share > 0 for share in strays) / len(strays) < 0.85
    are_alike = errors[len(errors) * 8 // 10] < 100 * errors[len(errors) * 2 // 10]
    # A difference in the last digit printed may be the printing's own.
    printed = median(max(last_place(p.given), last_place(p.wanted)) / abs(p.wanted) for p in pairs)
    if not (5e-9 < typical < 2e-6 and go_both_ways and are_alike and float(printed) < typical):
        return []
    what = f"its numbers stray both ways by about {typical:.0e} of their size, as 32-bit floats do"
    return [Finding("single-precision", f"{what}; {_USE_DOUBLES}")]
