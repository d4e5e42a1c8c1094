"""Lays out what a reference asks for: a chart as SVG, a grid as the shades of a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.reference import Chart, Grid, Series

SHADES = 4
WIDTH, HEIGHT, TOP, RIGHT, BOTTOM = 440, 290, 8, 424, 246
MAX_TICKS = 7
# Series differ in shape as well as in colour. Each path starts at the centre of its marker.
MARKERS = (
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "m0-3.6l3.5 6.2h-7z",
    "m-2.7-2.7h5.4v5.4h-5.4z",
    "m0-3.8l3.8 3.8l-3.8 3.8l-3.8-3.8z",
    "m0 3.6l3.5-6.2h-7z",
)
_LARGEST = 1e300  # so that the gap between two values is finite too


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: dict[float, str]

    def place(self, value: float, start: float, end: float) -> float:
        return round(start + (value - self.low) / (self.high - self.low) * (end - start), 1)


@dataclass(frozen=True)
class Trace:
    label: str
    style: str
    look: int
    """Which colour, and which marker or dash."""
    path: str
    sample: str
    """A path for the legend."""


@dataclass(frozen=True)
class Drawing:
    left: int
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    traces: list[Trace]
    width: int = WIDTH
    height: int = HEIGHT
    top: int = TOP
    right: int = RIGHT
    bottom: int = BOTTOM


def draw(chart: Chart) -> Drawing:
    points = [_drawable(series, chart.log_x) for series in chart.series]
    xs, ys = [x for each in points for x, _ in each], [y for each in points for _, y in each]
    across, up = _log_axis(xs) if chart.log_x else _axis(xs), _axis(ys)
    left = 30 + 7 * max(map(len, up.ticks.values()), default=0)
    traces = []
    for index, (series, own) in enumerate(zip(chart.series, points, strict=True)):
        places = [f"{across.place(x, left, RIGHT)} {up.place(y, BOTTOM, TOP)}" for x, y in own]
        traces.append(_trace(series, index % len(MARKERS), places))
    return Drawing(
        left,
        [(across.place(value, left, RIGHT), label) for value, label in across.ticks.items()],
        [(up.place(value, BOTTOM, TOP), label) for value, label in up.ticks.items()],
        traces,
    )


def _drawable(series: Series, log_x: bool) -> list[tuple[float, float]]:
    finite = [(float(x), float(y)) for x, y in series.points if abs(x) + abs(y) < _LARGEST]
    return [(math.log10(x), y) for x, y in finite if x > 0] if log_x else finite


def _trace(series: Series, look: int, places: Sequence[str]) -> Trace:
    if series.style == "dots":
        path = "".join(f"M{place}{MARKERS[look]}" for place in places)
        return Trace(series.label, "dots", look, path, f"M10 5{MARKERS[look]}")
    return Trace(series.label, "line", look, f"M{'L'.join(places)}" if places else "", "M0 5h20")


def _axis(values: Sequence[float]) -> Axis:
    low, high = _span(values)
    power = 10.0 ** math.floor(math.log10((high - low) / MAX_TICKS))
    step = next(n * power for n in (1, 2, 5, 10, 20) if (high - low) / (n * power) <= MAX_TICKS)
    ticks = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Axis(low, high, {tick: f"{tick:,.10g}" for tick in ticks})


def _log_axis(powers: Sequence[float]) -> Axis:
    low, high = _span(powers)
    decades = range(math.ceil(low), math.floor(high) + 1)
    if len(decades) < 2:
        round_values = _axis([10**power for power in powers]).ticks
        ticks = {math.log10(value): label for value, label in round_values.items() if value > 0}
        return Axis(low, high, {at: label for at, label in ticks.items() if low <= at <= high})
    shown = decades[:: math.ceil(len(decades) / MAX_TICKS)]
    return Axis(low, high, {power: f"{float(f'1e{power}'):,g}" for power in shown})


def _span(values: Sequence[float]) -> tuple[float, float]:
    """A little wider than the values, and never of no width."""
    low, high = min(values, default=0), max(values, default=0)
    margin = (high - low) / 20
    if margin <= max(abs(high) * 1e-10, 1 / _LARGEST):
        margin = abs(high) / 20 if abs(high) > 1 / _LARGEST else 1
    return low - margin, high + margin


def shaded(grid: Grid) -> list[list[tuple[float, int]]]:
    """Each value with its shade, from 0 to SHADES by its size against the largest."""
    most = max((abs(v) for row in grid.values for v in row if math.isfinite(v)), default=0)
    return [
        [(v, round(abs(v) / most * SHADES) if most and math.isfinite(v) else 0) for v in row]
        for row in grid.values
    ]
