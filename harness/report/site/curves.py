"""The relative error along a column, as the parts of an SVG picture."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from harness.model.differences import ColumnSummary
from harness.report.columns import Scale, power, tolerance_words

HEIGHT = 110
STRIP = 5
"""The height of the marks below the axis, which also show a difference that is not of numbers."""
MAX_TICKS = 5


@dataclass(frozen=True)
class Curve:
    passing: str
    failing: str
    """Two paths of bars, in which a stretch is one unit wide."""
    ticks: list[tuple[float, str]]
    limit: float | None
    tolerance: str
    height: int = HEIGHT


def curve(column: ColumnSummary) -> Curve:
    scale, failing = Scale.of(column), set(column.failing)

    def y(digits: float | None) -> float:
        return round(HEIGHT * (1 - scale.height(digits)), 1)

    def bars(indices: Iterable[int]) -> str:
        tops = ((index, y(column.digits[index])) for index in indices)
        return "".join(f"M{at} {HEIGHT}V{top:g}h1V{HEIGHT}" for at, top in tops if top < HEIGHT)

    stretches = range(len(column.digits))
    strip = "".join(f"M{at} {HEIGHT + 2}h1v{STRIP}h-1" for at in sorted(failing))
    step = math.ceil((scale.bottom - scale.top) / (MAX_TICKS - 1))
    return Curve(
        bars(index for index in stretches if index not in failing),
        bars(index for index in stretches if index in failing) + strip,
        [(y(digits), power(digits)) for digits in range(scale.top, scale.bottom + 1, step)],
        None if scale.limit is None else y(scale.limit),
        tolerance_words(column),
    )
