"""Shows a comparison of metrics as a result lists them: each beside its expected value."""

from collections.abc import Sequence
from decimal import Decimal

from harness.compare.comparison import DECLARED, Comparison
from harness.compare.pairing import Pairing
from harness.model import Column, MetricResult
from harness.support.text import listing


def metric_results(expected: Sequence[Column], comparison: Comparison) -> tuple[MetricResult, ...]:
    pairings = {each.field.name: each for each in comparison.pairings.get(DECLARED, ())}
    was_compared = bool(comparison.compared)
    return tuple(
        _metric_result(column, pairings.get(column.name))
        for column in expected
        if column.name in pairings or f"/{column.name}" in comparison.unpaired or not was_compared
    )


def wrong_metrics(comparison: Comparison) -> str:
    wrong = [each.expected.column for each in comparison.every_pairing if each.matches.wrong]
    are_numbers = all(column.field.is_numeric and not column.is_list for column in wrong)
    names = listing((column.name for column in wrong), 3)
    return f"{'out of tolerance' if are_numbers else 'wrong'}: {names}"


def rounds_to_published(comparison: Comparison) -> bool:
    """Whether each number that was printed rounds to the one that is expected."""
    for pairing in comparison.pairings.get(DECLARED, ()):
        field, column = pairing.field, pairing.expected.column
        if field.is_numeric and not column.is_list:
            place = Decimal(column.printed).as_tuple().exponent
            error = field.error(column.printed, pairing.actual.column.printed)
            if not isinstance(place, int) or error > Decimal((0, (5,), place - 1)):
                return False
    return DECLARED in comparison.pairings


def _metric_result(column: Column, pairing: Pairing | None) -> MetricResult:
    field = column.field if pairing is None else pairing.field
    actual = None if pairing is None else pairing.actual.column.printed
    shown = column.name, column.printed, actual, pairing is not None and not pairing.matches.wrong
    if column.is_list:
        return MetricResult(*shown, kind="list", note="" if pairing is None else _note(pairing))
    if not field.is_numeric:
        return MetricResult(*shown, kind="text")
    allowed = f"{field.allowed(column.printed).normalize():f}"
    return MetricResult(*shown, allowed, modulo=f"{field.modulo:f}" if field.modulo else None)


def _note(pairing: Pairing) -> str:
    """Says where a list differs."""
    expected, actual = pairing.expected.column.values, pairing.actual.column.values
    if len(expected) != len(actual):
        return f"{len(actual):,} values, not {len(expected):,}"
    if not pairing.matches.wrong:
        return ""
    first, *others = pairing.matches.wrong
    more = f"; {len(others):,} more differ" if others else ""
    return f"value {first + 1} is {actual[first]}, expected {expected[first]}{more}"
