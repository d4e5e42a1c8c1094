"""The two sides of a difference, each with a mark on the part that differs."""

from harness.model import Difference
from harness.report.columns import sides
from harness.support.text import shared_start


def marked_sides(difference: Difference) -> list[tuple[str, str, str]]:
    """Returns the expected side and the actual: its shared start, its own part, its shared end."""
    one, other = sides(difference)
    if None in (difference.expected, difference.actual):
        return [("", one, ""), ("", other, "")]
    start = shared_start(one, other)
    end = shared_start(one[start:][::-1], other[start:][::-1])
    return [(t[:start], t[start : len(t) - end], t[len(t) - end :]) for t in (one, other)]
