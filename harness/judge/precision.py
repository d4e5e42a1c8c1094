"""Causes that lie in how many digits a port keeps, and how it drops the rest."""

import statistics
import struct
from decimal import (
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_DOWN,
    ROUND_HALF_EVEN,
    ROUND_HALF_UP,
    Context,
    Decimal,
)
from itertools import groupby

from harness.judge.printing import Columns, Pair, last_digit
from harness.model import Finding
from harness.support.text import count

_SINGLE_STEP = 2.0**-23
_QUIET = Context(prec=200, traps=[])
_RULES = {
    "half-up": ROUND_HALF_UP,
    "half-even": ROUND_HALF_EVEN,
    "half-down": ROUND_HALF_DOWN,
    "truncation": ROUND_DOWN,
    "floor": ROUND_FLOOR,
}
_USE_DOUBLES = "use 64-bit floats, for literals and parsing too"


def are_single_precision(columns: Columns) -> Finding | None:
    """Every wrong number is a 32-bit float, to more digits than chance would give."""
    if not all(_errors_are_small(pairs, typical=1e-4, worst=0.05) for pairs in columns.values()):
        return None
    wrong = [pair for pairs in columns.values() for pair in pairs if pair.wrong]
    ours = _odds_of_singles({pair.actual for pair in wrong})
    theirs = _odds_of_singles({pair.number.expected for pair in wrong})
    if ours < 1e-6 <= theirs:
        what = f"every wrong number, such as {wrong[0].actual}, is exactly a 32-bit float"
        return Finding("single-precision", f"{what}; {_USE_DOUBLES}")
    if theirs < 1e-6 <= ours:
        what = (
            f"every expected number that differs, such as {wrong[0].number.expected}, "
            "is exactly a 32-bit float"
        )
        return Finding(
            "single-precision", f"{what}; compute both in one precision, or allow for it"
        )
    return None


def _odds_of_singles(texts: set[str]) -> float:
    """How likely it is that they would all look like 32-bit floats by chance; 1 if they do not."""
    odds = 1.0
    for text in texts:
        value, unit = float(text), float(last_digit(Decimal(text).normalize()))
        if not 1e-37 < abs(value) < 1e38:
            continue
        (single,) = struct.unpack("f", struct.pack("f", value))
        if abs(single - value) > unit * 0.51 + abs(value) * 1e-15:
            return 1
        odds *= min(1, max(unit / abs(value), 1e-15) / (_SINGLE_STEP / 2))
    return odds


def _errors_are_small(pairs: list[Pair], typical: float, worst: float) -> bool:
    """A value near 0 is measured against the others, as cancelling keeps their error."""
    scale = statistics.median(abs(pair.e) for pair in pairs)
    errors = [abs(pair.a - pair.e) / (max(abs(pair.e), scale) or 1) for pair in pairs if pair.wrong]
    return statistics.median(errors) <= typical and max(errors) <= worst


def stray_like_singles(columns: Columns) -> Finding | None:
    """Most numbers are off, both ways, in about their seventh digit."""
    pairs = [pair for pairs in columns.values() for pair in pairs if pair.e]
    errors = sorted(abs(p.a / p.e - 1) for p in pairs if abs(p.a / p.e - 1) > 1e-11)
    if len(set(errors)) < 8 or len(errors) < len(pairs) / 2:
        return None
    typical, above = (
        statistics.median(errors),
        sum(abs(p.a) > abs(p.e) for p in pairs) / len(errors),
    )
    narrow = errors[len(errors) * 8 // 10] < 100 * errors[len(errors) * 2 // 10]
    # A difference in the last digit printed may be the printing's own.
    shown = statistics.median(
        float(max(last_digit(Decimal(t)) for t in (p.actual, p.number.expected))) / abs(p.e)
        for p in pairs
    )
    if not (5e-9 < typical < 2e-6 and narrow and 0.15 < above < 0.85 and shown < typical):
        return None
    if not all(_errors_are_small(own, typical=1e-5, worst=1e-3) for own in columns.values()):
        return None
    what = f"its numbers stray both ways by about {typical:.0e} of their size, as 32-bit floats do"
    return Finding("single-precision", f"{what}; {_USE_DOUBLES}")


def rounding_rule(columns: Columns) -> Finding | None:
    units = {name: _unit(pairs) for name, pairs in columns.items()}
    wrong = [(pair, units[name]) for name, pairs in columns.items() for pair in pairs if pair.wrong]
    direct = [(pair, unit) for pair, unit in wrong if _gap(pair) == unit]
    carried = len(direct) < len(wrong)
    if carried and not _is_carried_forward(columns, units):
        return None
    # The last digit of a double that was printed in full is kept by no rule.
    if any(abs(pair.e) > 1e12 * float(unit) for pair, unit in wrong):
        return None
    sources = [n for n, pairs in columns.items() if all(_gap(p) <= units[n] for p in pairs)]
    rules = {name: _rules_of_an_input(columns[name], units[name]) for name in sources}
    fitting = [n for n in sources if rules[n] or _could_be_rounding(columns[n], units[n], carried)]
    if not fitting or (not carried and len(fitting) < len(columns)):
        return None
    source = fitting[0]
    pairs, unit = [pair for pair in columns[source] if pair.wrong], units[source]
    first, sides = pairs[0], len({abs(pair.a) > abs(pair.e) for pair in pairs})
    what = (
        f"in {source}, {first.actual} and {first.number.expected} "
        "are one unit apart in the last place kept"
    )
    if carried:
        what += ", and every later difference is such a unit or their sum"
    elif len(wrong) > 1:
        what += f", as are all {count(len(wrong), 'difference')} examined"
    rule = "round both by one rule: half-up, half-even or truncation"
    if known := rules[source]:
        rule = f"this port rounds by {known[0]} and the other side by {known[1]}; use one rule"
    elif sides == 1 and len(pairs) >= 4 and (even := _even_side(pairs, unit)):
        rule = f"{even} always even, so that side rounds halves to even; round both by one rule"
    elif sides == 1 and len(pairs) > len(columns[source]) / 3 and len(pairs) >= 4:
        side = "this port" if abs(first.a) < abs(first.e) else "the other side"
        rule = f"{side} is always nearer 0, as when it truncates; round both by one rule"
    return Finding("rounding-rule", f"{what}; {rule}")


def _unit(pairs: list[Pair]) -> Decimal:
    """The last place printed, less zeros that are too many to be chance, as in 10.370000."""
    values = [Decimal(text) for text in {t for p in pairs for t in (p.actual, p.number.expected)}]
    unit = min(last_digit(value.normalize()) for value in values)
    zeros = sum(max(0, unit.adjusted() - last_digit(value).adjusted()) for value in values)
    return unit if zeros >= 4 else min(map(last_digit, values))


def _gap(pair: Pair) -> Decimal:
    return pair.number.error(pair.actual)


def _even_side(pairs: list[Pair], unit: Decimal) -> str | None:
    if all(Decimal(pair.actual) / unit % 2 == 0 for pair in pairs):
        return "this port's last digit is"
    if all(Decimal(pair.number.expected) / unit % 2 == 0 for pair in pairs):
        return "the expected last digit is"
    return None


def _could_be_rounding(pairs: list[Pair], unit: Decimal, carried: bool) -> bool:
    """Off by one is a common fault too, and so is noise in the last digit printed."""
    wrong = [pair for pair in pairs if pair.wrong]
    directions = {pair.a > pair.e for pair in wrong}
    one_way = len(directions) == 1 or len({abs(pair.a) > abs(pair.e) for pair in wrong}) == 1
    distinct = len({pair.e for pair in wrong})
    if one_way and distinct >= (8 if unit == 1 else 4) and _even_side(wrong, unit):
        return True
    if unit == 1:
        return (
            one_way
            and distinct >= 20
            and 0.4 < len(wrong) / len(pairs) < 0.6
            and _interleaved(pairs)
        )
    if len(wrong) == len(pairs) and len(directions) == 1 and distinct >= 3:
        return False  # a constant offset
    return one_way or carried or max(abs(pair.e) for pair in wrong) < 1e5 * float(unit)


def _rules_of_an_input(pairs: list[Pair], unit: Decimal) -> tuple[str, str] | None:
    """The port's rule and the other side's, where each side is one input, rounded."""

    def rule(texts: list[str], cell: str) -> str | None:
        inputs = [Decimal(pair.run.cells[cell], _QUIET) for pair in pairs]
        for name, mode in _RULES.items():
            rounded = (value.quantize(unit, mode, _QUIET) for value in inputs)
            if all(value == Decimal(text) for value, text in zip(rounded, texts, strict=True)):
                return name
        return None

    for cell in pairs[0].run.cells if all(pair.run.cells for pair in pairs) else ():
        ours = rule([pair.actual for pair in pairs], cell)
        if ours and (theirs := rule([pair.number.expected for pair in pairs], cell)):
            return ours, theirs
    return None


def _interleaved(pairs: list[Pair]) -> bool:
    """Truncation shows at every size, where a fault in one branch shows in stretches."""
    stretches = groupby(
        sorted(pairs, key=lambda pair: (pair.e, pair.run.input.digest)), lambda pair: pair.wrong
    )
    return sum(1 for _ in stretches) > len(pairs) / 4


def _is_carried_forward(columns: Columns, units: dict[str, Decimal]) -> bool:
    """In a trace such as a balance, each line may add one unit to the gap, but no more."""
    if len(set(units.values())) > 1 or min(units.values()) == 1:
        return False
    unit, gaps = min(units.values()), dict[tuple[int, int], Decimal]()
    for pair in (pair for pairs in columns.values() for pair in pairs):
        if pair.run.line is None:
            return False
        step = id(pair.run.input), pair.run.line[1]
        gaps[step] = max(gaps.get(step, Decimal(0)), _gap(pair))
    for _, steps in groupby(sorted(gaps), lambda step: step[0]):
        largest, before = Decimal(0), None
        for step in steps:
            skipped = 1 if before is None else step[1] - before
            if gaps[step] > largest + unit * skipped:
                return False
            largest, before = max(largest, gaps[step]), step[1]
    return len(gaps) > 1
