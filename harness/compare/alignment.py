"""Aligns two runs of lines, so that a missing line is one difference and shifts no others.

Alignment decides which lines are shown side by side, never a verdict. So it may go by a rough
likeness, and work a window at a time, which keeps its cost in step with the number of lines.
"""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from harness.model.columns import ABSENT, Values

WINDOW = 4000
Pairs = Iterator[tuple[int, int]]

_LATE_DIGITS_AND_BLANKS = re.compile(r"(?<=\.[0-9]{3})[0-9]+|[ \t\r]+")
_NUMBERS_AND_BLANKS = re.compile(r"[-+0-9. \t\r]+")
# Lines that are alike but for noise are paired first; between those, lines with the same words.
_LIKENESSES = (_LATE_DIGITS_AND_BLANKS, _NUMBERS_AND_BLANKS)


def aligned(
    expected: Values, actual: Values, same_start: int, same_end: int
) -> tuple[Sequence[int], Sequence[int]]:
    """Returns the indices of each pair of lines. That many are known to agree at either end."""
    left, right = array("q", range(same_start)), array("q", range(same_start))
    wanted = range(same_start, len(expected) - same_end)
    given = range(same_start, len(actual) - same_end)
    while wanted and given:
        window = list(_pairs(expected, actual, wanted[:WINDOW], given[:WINDOW], _LIKENESSES))
        if max(len(wanted), len(given)) > WINDOW:
            window = window[: len(window) // 2]  # the rest may pair with what lies beyond
        left.extend(index for index, _ in window)
        right.extend(index for _, index in window)
        wanted = wanted[sum(index != ABSENT for index, _ in window) :]
        given = given[sum(index != ABSENT for _, index in window) :]
    for one, other in zip_longest(wanted, given, fillvalue=ABSENT):
        left.append(one)
        right.append(other)
    left.extend(range(len(expected) - same_end, len(expected)))
    right.extend(range(len(actual) - same_end, len(actual)))
    return left, right


def _pairs(
    expected: Values,
    actual: Values,
    wanted: range,
    given: range,
    likenesses: Sequence[re.Pattern[str]],
) -> Pairs:
    if not (likenesses and wanted and given):
        yield from zip_longest(wanted, given, fillvalue=ABSENT)
        return
    from rapidfuzz.distance import Levenshtein

    def rough(lines: Values, span: range) -> list[str]:
        text = "\n".join(line.removesuffix("\n") for line in lines[span.start : span.stop])
        return likenesses[0].sub("", text).split("\n")

    blocks = Levenshtein.opcodes(rough(expected, wanted), rough(actual, given)).as_matching_blocks()
    left = right = 0
    for block in blocks:
        between = wanted[left : block.a], given[right : block.b]
        are_even = len(between[0]) == len(between[1])
        yield from _pairs(expected, actual, *between, () if are_even else likenesses[1:])
        left, right = block.a + block.size, block.b + block.size
        yield from zip(wanted[block.a : left], given[block.b : right], strict=True)
