"""A tolerance, or the values that an input may take, in a few words."""

from decimal import Decimal

from harness.model import Expectation, Items, MetricResult, Number, Output, Tolerance
from harness.model.spec import ColumnSpec
from harness.report.site.gauges import plus_minus
from harness.support.text import listing


def metric_tolerance(metric: MetricResult) -> str:
    if metric.kind == "list":
        return "by value"
    return plus_minus(metric.allowed) + _modulo(metric.modulo)


def expected_tolerance(expectation: Expectation) -> str:
    if isinstance(expectation, Number):
        return plus_minus(expectation.allowed) + _modulo(expectation.modulo)
    if isinstance(expectation, Items):
        for item in expectation.items:
            if isinstance(item, Number) and not item.exact:
                return _rule(item.tolerance) + _modulo(item.modulo)
    return "none"


def output_tolerance(output: Output) -> str:
    rule = _rule(output.tolerance) if output.type in ("number", None) else "none"
    return rule + _modulo(output.modulo)


def input_range(column: ColumnSpec) -> str:
    if column.words:
        return listing(column.words, 8)
    if column.min and column.max:
        return f"{column.min} to {column.max}"
    if column.min:
        return f"from {column.min}"
    return f"up to {column.max}" if column.max else "any"


def _rule(tolerance: Tolerance) -> str:
    parts = [f"{tolerance.relative.normalize():e} relative"] if tolerance.relative else []
    if tolerance.absolute:
        parts.append(plus_minus(tolerance.absolute))
    return " or ".join(parts) or "none"


def _modulo(modulo: str | Decimal | None) -> str:
    return f", modulo {modulo}" if modulo else ""
