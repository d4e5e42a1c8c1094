"""A tolerance, or the values that an input may take, in a few words."""

from decimal import Decimal

from harness.model import Column, Field, MetricResult, Tolerance
from harness.model.spec import ColumnSpec
from harness.report.site.gauges import plus_minus
from harness.support.text import listing


def metric_tolerance(metric: MetricResult) -> str:
    if metric.kind == "list":
        return "by value"
    return plus_minus(metric.allowed) + _modulo(metric.modulo)


def expected_tolerance(metric: Column) -> str:
    field = metric.field
    if field.is_numeric and not metric.is_list:
        return plus_minus(field.allowed(metric.printed)) + _modulo(field.modulo)
    if field.is_numeric and not all(map(field.is_exact, metric.values)):
        return _rule(field.tolerance) + _modulo(field.modulo)
    return "none"


def output_tolerance(output: Field) -> str:
    kind = output.inner.type if output.is_nested else output.type
    rule = _rule(output.tolerance) if kind in ("number", "literal", None) else "none"
    return rule + _modulo(output.modulo)


def input_range(column: ColumnSpec) -> str:
    if column.type == "list":
        least, most = column.min_items or 0, column.max_items
        length = f"{least} or more" if most is None else f"{least} to {most}"
        return f"{length} items of {column.item.type}: {input_range(column.item)}"
    if column.pattern:
        return f"matches {column.pattern}"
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
