"""The two sides round by different rules, and so are one unit apart in the last place kept."""

from collections.abc import Sequence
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

from harness.causes.numbers import (
    SEVERAL,
    Columns,
    all_wrong,
    digits_in,
    distinct,
    last_place,
    wrong,
)
from harness.model import Finding, Input, Pair
from harness.support.text import count

_LEAST_DIGITS = 8
"""Short numbers, such as 0.3 and 0.4, are one unit apart by chance."""
_QUIET = Context(prec=200, traps=[])
_RULES = {
    "half-up": ROUND_HALF_UP,
    "half-even": ROUND_HALF_EVEN,
    "half-down": ROUND_HALF_DOWN,
    "truncation": ROUND_DOWN,
    "floor": ROUND_FLOOR,
}


def rounding_rule(columns: Columns) -> list[Finding]:
    failing = all_wrong(columns)
    if distinct(failing) < SEVERAL or not all(pair.error for pair in failing):
        return []
    units = {name: _unit(pairs) for name, pairs in columns.items()}
    # The last digit of a double that was printed in full is kept by no rule.
    if any(abs(pair.wanted) > 10**12 * units[pair.field.name] for pair in failing):
        return []
    direct = [name for name, own in columns.items() if all(p.error <= units[name] for p in own)]
    is_carried = len(direct) < len(columns)
    if is_carried and not _is_carried_forward(columns, set(units.values())):
        return []
    rules = {name: _rules_of_an_input(columns[name], units[name]) for name in direct}
    has_digits = digits_in(pair.wanted for pair in failing) >= _LEAST_DIGITS
    fitting = [
        name
        for name in direct
        if rules[name]
        or (has_digits and _could_be_rounding(columns[name], units[name], is_carried))
    ]
    if not fitting or not (is_carried or len(fitting) == len(columns)):
        return []
    name = fitting[0]
    first = wrong(columns[name])[0]
    what = (
        f"in {name}, {first.actual} and {first.expected} are one unit apart in the last place kept"
    )
    if is_carried:
        what += ", and every later difference is such a unit or their sum"
    else:
        what += f", as are all {count(len(failing), 'difference')} examined"
    how = rules[name] or _likely_rules(columns[name], units[name])
    return [Finding("rounding-rule", f"{what}; {how}")]


def _unit(pairs: Sequence[Pair]) -> Decimal:
    """Returns the last place printed, less zeros too many to be chance, as in 10.370000."""
    numbers = [Decimal(str(text)) for text in {t for p in pairs for t in (p.expected, p.actual)}]
    unit = min(last_place(number.normalize()) for number in numbers)
    zeros = sum(max(0, unit.adjusted() - last_place(number).adjusted()) for number in numbers)
    return unit if zeros >= 4 else min(map(last_place, numbers))


def _could_be_rounding(pairs: Sequence[Pair], unit: Decimal, is_carried: bool) -> bool:
    """Off by one is a common mistake too, and so is noise in the last digit printed."""
    failing = wrong(pairs)
    is_one_gap = len({pair.given > pair.wanted for pair in failing}) == 1
    is_one_way = is_one_gap or _is_one_side_nearer_zero(failing)
    if is_one_way and distinct(failing) >= (8 if unit == 1 else 4) and _even_side(failing, unit):
        return True
    if unit == 1:
        is_about_half = 0.4 < len(failing) / len(pairs) < 0.6
        return is_one_way and distinct(failing) >= 20 and is_about_half and _is_scattered(pairs)
    if is_one_gap and len(failing) == len(pairs) and distinct(failing) >= SEVERAL:
        return False  # a constant offset
    return is_one_way or is_carried or all(abs(pair.wanted) < 10**5 * unit for pair in failing)


def _is_one_side_nearer_zero(pairs: Sequence[Pair]) -> bool:
    return len({abs(pair.given) < abs(pair.wanted) for pair in pairs}) == 1


def _even_side(pairs: Sequence[Pair], unit: Decimal) -> str | None:
    if all(pair.given / unit % 2 == 0 for pair in pairs):
        return "this port's last digit"
    if all(pair.wanted / unit % 2 == 0 for pair in pairs):
        return "the expected last digit"
    return None


def _is_scattered(pairs: Sequence[Pair]) -> bool:
    """Truncation shows at every size, where a mistake in one branch shows in stretches."""
    by_size = sorted(pairs, key=lambda pair: pair.wanted)
    return sum(1 for _ in groupby(by_size, lambda pair: pair.agrees)) > len(pairs) / 4


def _is_carried_forward(columns: Columns, units: set[Decimal]) -> bool:
    """In a trace such as a balance, each step may add one unit to the gap, but no more."""
    unit = min(units)
    if len(units) > 1 or unit == 1:
        return False
    traces: dict[Input, dict[int, Decimal]] = {}
    for pair in (pair for pairs in columns.values() for pair in pairs):
        gaps = traces.setdefault(pair.input, {})
        gaps[pair.step] = max(gaps.get(pair.step, pair.error), pair.error)
    for gaps in traces.values():
        largest, before = Decimal(0), min(gaps) - 1
        for step in sorted(gaps):
            if gaps[step] > largest + unit * (step - before):
                return False
            largest, before = max(largest, gaps[step]), step
    return True


def _rules_of_an_input(pairs: Sequence[Pair], unit: Decimal) -> str | None:
    """Names both rules, where each side is one of a row's inputs, rounded."""

    def rule(inputs: list[Decimal], numbers: list[Decimal]) -> str | None:
        for name, mode in _RULES.items():
            if [each.quantize(unit, mode, _QUIET) for each in inputs] == numbers:
                return name
        return None

    for cell in pairs[0].cells:
        inputs = [Decimal(pair.cells.get(cell, "nan"), _QUIET) for pair in pairs]
        ours = rule(inputs, [pair.given for pair in pairs])
        if ours and (theirs := rule(inputs, [pair.wanted for pair in pairs])):
            return f"this port rounds by {ours} and the other side by {theirs}; use one rule"
    return None


def _likely_rules(pairs: Sequence[Pair], unit: Decimal) -> str:
    failing, fix = wrong(pairs), "round both by one rule"
    if len(failing) >= 4 and _is_one_side_nearer_zero(failing):
        if even := _even_side(failing, unit):
            return f"{even} is always even, so that side rounds halves to even; {fix}"
        if len(failing) > len(pairs) / 3:
            is_ours = abs(failing[0].given) < abs(failing[0].wanted)
            side = "this port" if is_ours else "the other side"
            return f"{side} is always nearer 0, as when it truncates; {fix}"
    return f"{fix}: half-up, half-even or truncation"
