"""The two sides of a difference, with a mark from where they differ."""

from harness.model import Difference
from harness.model.differences import NOTHING
from harness.support.text import shared_start


def marked_sides(difference: Difference) -> list[tuple[str, tuple[str, str]]]:
    """Returns each side's name, with what it shares with the other and what follows that."""
    sides = {"expected": difference.expected, "actual": difference.actual}
    same = shared_start(difference.expected or "", difference.actual or "")
    texts = {name: NOTHING if text is None else text for name, text in sides.items()}
    return [(name, (text[:same], text[same:])) for name, text in texts.items()]
