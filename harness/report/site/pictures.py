"""Draws what a reference asks for: a chart as SVG, a grid as the shades of a table."""

import io
import math
from itertools import cycle

from matplotlib import style
from matplotlib.figure import Figure

from harness.reference import Chart, Grid

# An image cannot see the page's colours, so each chart is drawn once for each scheme.
SCHEMES = {
    "light": ("#565e6c", "#e6e8ec", ("#4353d9", "#d9730d", "#1b2029", "#12866f", "#b83b8f")),
    "dark": ("#a2abba", "#2a303b", ("#8f9dff", "#f5a952", "#e8ebf0", "#4fd1b1", "#f08ccd")),
}
SHADES = 4
_MEASURING_FONT = "'DejaVu Sans'"
_PAGE_FONT = "Inter, system-ui, sans-serif"


def draw(chart: Chart, scheme: str) -> bytes:
    ink, rule, colours = SCHEMES[scheme]
    settings = {
        "font.family": _MEASURING_FONT.strip("'"),
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "conform",  # or ids are random
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], ink),
        **dict.fromkeys(["axes.edgecolor", "grid.color"], rule),
    }
    svg = io.StringIO()
    with style.context(["default", settings]):
        unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        _figure(chart, colours).savefig(svg, format="svg", transparent=True, metadata=unsigned)
    return svg.getvalue().replace(_MEASURING_FONT, _PAGE_FONT).encode()


def _figure(chart: Chart, colours: tuple[str, ...]) -> Figure:
    figure = Figure(figsize=(4.8, 3.4), layout="constrained")
    axes = figure.subplots()
    # Series differ in shape as well as in colour.
    markers, dashes = cycle("o^sDv"), cycle(["-", "--", ":", "-."])
    for series, colour in zip(chart.series, cycle(colours)):
        xs, ys = [x for x, _ in series.points], [y for _, y in series.points]
        if series.style == "dots":
            size = 4.5 if len(xs) > 20 else 7
            axes.plot(xs, ys, next(markers), color=colour, label=series.label, ms=size, mew=0)
        else:
            axes.plot(xs, ys, next(dashes), color=colour, label=series.label, linewidth=1.8)
    if chart.log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.minorticks_off()
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    axes.tick_params(length=0, pad=6)
    if len(chart.series) > 1:
        figure.legend(loc="outside upper right", ncols=3, frameon=False, handletextpad=0.4)
    return figure


def shade(grid: Grid, value: float) -> int:
    """From 0 to SHADES, by the value's size against the largest."""
    most = max((abs(v) for row in grid.values for v in row if math.isfinite(v)), default=0)
    return round(SHADES * abs(value) / most) if most and math.isfinite(value) else 0
