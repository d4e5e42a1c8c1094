"""How much a page holds, so that it opens at once however large the suite is."""

from collections.abc import Callable, Sequence
from heapq import nsmallest
from typing import TypeVar

MAX_PANELS = 200
"""The results on a port's page, and the cases on a problem's."""
MAX_METRICS = 100
MAX_DIFFERENCES = 20
MAX_COLUMNS = 6
MAX_OPEN_ROWS = 12
"""A longer table of the review starts folded."""
MAX_FAILURES = 40
MAX_TABLE_CELLS = 20_000
"""For all the failing rows on a port's page."""
MAX_DOWNLOAD_BYTES = 2_000_000

Item = TypeVar("Item")


def chosen(
    items: Sequence[Item], most: int, rank: Callable[[Item], tuple[bool, ...]]
) -> list[Item]:
    """Those that rank lowest, in their own order."""
    kept = nsmallest(most, range(len(items)), key=lambda index: rank(items[index]))
    return [items[index] for index in sorted(kept)]
