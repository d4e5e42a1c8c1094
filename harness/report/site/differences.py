"""The two sides of a difference, each with a mark on the part that differs."""

from harness.model import Difference
from harness.model.differences import NOTHING
from harness.support.text import shared_start


def marked_sides(difference: Difference) -> list[tuple[str, str, str]]:
    """Returns the expected side and the actual: its shared start, its own part, its shared end."""
    one, other = difference.expected, difference.actual
    if one is None or other is None:
        return [("", NOTHING if text is None else text, "") for text in (one, other)]
    start = shared_start(one, other)
    end = shared_start(one[start:][::-1], other[start:][::-1])
    return [(t[:start], t[start : len(t) - end], t[len(t) - end :]) for t in (one, other)]
