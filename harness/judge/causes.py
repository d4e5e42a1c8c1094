"""Causes that need no catalogue. Each is claimed only if it explains every difference."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from harness.judge.constants import constant_factor, constant_offset
from harness.judge.precision import are_single_precision, rounding_rule, stray_like_singles
from harness.judge.printing import Columns, printing_faults, wrong_columns
from harness.model import Finding, Printed
from harness.support.text import listing

_NOISE = 1e-11


def causes(runs: Sequence[Printed]) -> list[Finding]:
    """The most telling evidence is tried first."""
    if not (columns := wrong_columns(runs)):
        return []
    if noise := _rounding_noise(columns):
        return [noise]
    if counts := _taken_for_counts(columns):
        return [counts]
    if singles := are_single_precision(columns):
        return [singles]
    if found := printing_faults(columns):
        return found
    for cause in (rounding_rule, _constant, stray_like_singles):
        if finding := cause(columns):
            return [finding]
    return _whole_turns(columns)


def _taken_for_counts(columns: Columns) -> Finding | None:
    """A program may print 2.0 as 2, which then has no tolerance."""
    wrong = [pair for pairs in columns.values() for pair in pairs if pair.wrong]
    for pair in wrong:
        is_close = replace(pair.number, type="number").matches(pair.actual)
        if pair.number.type or not is_close or pair.a.is_integer():
            return None
    mend = f"if {listing(columns, 4)} is no count, declare it a `number` under `outputs`"
    return Finding(None, f"a whole number must match exactly; {mend}")


def _whole_turns(columns: Columns) -> list[Finding]:
    wrong = [pair for pairs in columns.values() for pair in pairs if pair.wrong]
    for turn in (Decimal(360), Decimal("6.283185307179586")):
        if all(replace(pair.number, modulo=turn).matches(pair.actual) for pair in wrong):
            mend = f"if {listing(columns, 4)} is an angle, give that output `modulo: {turn}`"
            return [Finding(None, f"every wrong number is off by whole turns; {mend}")]
    return []


def _constant(columns: Columns) -> Finding | None:
    factor, offset = constant_factor(columns), constant_offset(columns)
    # Values that lie close together cannot tell one from the other.
    return None if factor and offset else factor or offset


def _rounding_noise(columns: Columns) -> Finding | None:
    """Errors in a double's last digits. That is no cause in the port, but a tolerance too tight."""
    relative, absolute, zeros, counts = 0.0, 0.0, [], []
    for name, pairs in columns.items():
        # What should be 0 is noise beside the other values; with none, beside 1.
        scale = max(abs(pair.e) for pair in pairs) or 1.0
        for pair in (pair for pair in pairs if pair.wrong):
            gap = float(pair.number.error(pair.actual))
            if (
                pair.number.exact
                and Decimal(pair.actual) == Decimal(pair.actual).to_integral_value()
            ):
                return None
            if pair.number.exact:
                counts.append(f"{name}: {pair.number.expected}.0")
            if gap <= _NOISE * abs(pair.e):
                relative = max(relative, gap / abs(pair.e))
            elif gap <= _NOISE / 100 * min(scale, 1e4):
                absolute = max(absolute, gap)
                zeros.append(name)
            else:
                return None
    mends = [f"a whole number must match exactly, so write `{counts[0]}`"] if counts else []
    if relative and not counts:
        mends.append(f"a relative tolerance of {_above(relative)} would hold")
    if zeros:
        names = listing(dict.fromkeys(zeros), 4)
        mends.append(f"around 0, set `absolute` for {names}, where {_above(absolute)} would hold")
    return Finding(
        None, f"this is only rounding noise in the last digits of a double; {'; '.join(mends)}"
    )


def _above(error: float) -> str:
    """The power of ten that leaves some room."""
    return f"1e{Decimal(error * 2).adjusted() + 1}"
