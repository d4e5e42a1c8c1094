"""A case of vectors: its failing rows, and how many rows agree to each number of digits."""

import math
from dataclasses import dataclass

from harness.compare.values import match
from harness.model import Problem, RowResult, VectorResults
from harness.model.fields import MAX_DIGITS
from harness.report.site.limits import MAX_TABLE_CELLS
from harness.report.site.tolerances import output_tolerance

SLOTS = MAX_DIGITS + 1
MIN_ROWS = 5


@dataclass(frozen=True)
class RowTable:
    inputs: list[str]
    outputs: list[str]
    rows: list[tuple[str, RowResult]]
    """Each with what sets it apart, if anything does."""
    listed: int
    """How many of the first failures it has."""


def row_table(vectors: VectorResults, tables: int) -> RowTable:
    """`tables` is how many share the page."""
    notable = {"simplest": vectors.simplest, "worst": vectors.worst}
    rows = [(tag, row) for tag, row in notable.items() if row]
    every = [*vectors.rows, *(row for _, row in rows)]
    inputs = list(dict.fromkeys(name for row in every for name in row.inputs))
    outputs = list(dict.fromkeys(name for row in every for name in row.expected | row.actual))
    room = MAX_TABLE_CELLS // max(tables, 1) // (len(inputs) + 2 * len(outputs) + 2)
    first = vectors.rows[: max(room, MIN_ROWS)]
    rows += [("", row) for row in first if row != vectors.worst]
    return RowTable(inputs, outputs, rows, len(first))


def wrong_outputs(row: RowResult, problem: Problem | None) -> set[str]:
    """Those to point at. A row's other outputs may differ too, within their tolerance."""
    return {
        name
        for name, actual in row.actual.items()
        if not (
            problem and match(problem.output(name), set(), row.expected.get(name), actual).agrees
        )
    }


@dataclass(frozen=True)
class Bar:
    digits: int
    rows: int
    height: float
    """From 0 to 1 on a log scale, on which one bad row shows beside a million good ones."""
    failing: bool


@dataclass(frozen=True)
class ErrorPlot:
    bars: list[Bar]
    marks: list[float]
    """The digits that each relative tolerance asks for."""
    tolerances: dict[str, str]
    """By output."""

    @staticmethod
    def place(digits: float) -> str:
        return f"{digits / SLOTS:.2%}"


def error_plot(vectors: VectorResults, problem: Problem | None) -> ErrorPlot | None:
    counts = {d: n for d, n in sorted(vectors.by_digits.items()) if 0 <= d < SLOTS and n > 0}
    if not counts:
        return None
    outputs = [o for o in problem.outputs.values() if o.type == "number"] if problem else []
    asked = {-float(o.tolerance.relative.log10()) for o in outputs if o.tolerance.relative}
    marks = sorted({min(digits, MAX_DIGITS) for digits in asked})
    # An absolute tolerance lets a small value pass with few digits.
    is_certain = marks and vectors.failed and not any(o.tolerance.absolute for o in outputs)
    fails_below = marks[0] if is_certain else 0
    tallest = math.log10(max(counts.values()) + 1)
    bars = [
        Bar(digits, rows, math.log10(rows + 1) / tallest, digits + 1 <= fails_below)
        for digits, rows in counts.items()
    ]
    return ErrorPlot(bars, marks, {output.name: output_tolerance(output) for output in outputs})
