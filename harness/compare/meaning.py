"""Tells where form may carry a meaning, so that no leniency is advised that would hide it.

An amount under another heading is no matter of spacing, `12,05` and `12,5` are no matter of
spelling, and two accounts with each other's balances are no matter of order.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from harness.compare.pairing import Pairing
from harness.compare.values import NUMBER
from harness.model.columns import LONG

_WORD = re.compile(r"\S+")
_LAYOUT = re.compile(r"^ |  |\t")
_QUOTED = re.compile(r'"[^"]*"')
# A decimal comma, an address or a version, and a hash that happens to hold an e.
_LOOKS_LIKE_A_NUMBER = re.compile(r"\d,0\d|\d\.\d+\.\d|(?<![.\d])\d+[eEdD]\d")

Lines = Sequence[tuple[str, str]]


def may_hide_a_value(allowance: str, pairing: Pairing) -> bool:
    sides = zip(pairing.expected.values[:LONG], pairing.actual.values[:LONG], strict=True)
    lines = [(one, other) for one, other in sides if one is not None and other is not None]
    if allowance == "spacing":
        return _moves_a_word(lines) or _nests_otherwise(lines) or any(map(_is_in_a_value, lines))
    return allowance == "spelling" and any(map(_respells_no_number, lines))


def _moves_a_word(lines: Lines) -> bool:
    """Whether a word stands in another column, in a layout that both programs otherwise keep."""
    if not any(one == other and _LAYOUT.search(one) for one, other in lines):
        return False
    words = (
        zip(*map(_WORD.finditer, pair), strict=False)
        for pair in lines
        if pair[0].split() == pair[1].split()
    )
    return any(a.end() <= b.start() or b.end() <= a.start() for line in words for a, b in line)


def _nests_otherwise(lines: Lines) -> bool:
    """Whether a line is indented otherwise, below one that is not."""
    shifts = [_indent(one) - _indent(other) for one, other in lines]
    return any(not above and below for above, below in pairwise(shifts))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _is_in_a_value(pair: tuple[str, str]) -> bool:
    """Whether the blanks that differ are between quotes, or are tabs that leave a cell empty."""
    quoted = [_QUOTED.findall(line) for line in pair]
    filled = [[bool(cell.strip()) for cell in line.rstrip().split("\t")] for line in pair]
    return quoted[0] != quoted[1] or (all("\t" in line for line in pair) and filled[0] != filled[1])


def _respells_no_number(pair: tuple[str, str]) -> bool:
    odd = [[word for word in line.split() if _LOOKS_LIKE_A_NUMBER.search(word)] for line in pair]
    return odd[0] != odd[1]


def are_records(pairing: Pairing) -> bool:
    """Whether each line that is out of place stands alone, and is no part of a longer record."""
    wrong = pairing.matches.wrong
    span = slice(wrong[0], min(wrong[-1] + 1, wrong[0] + LONG))
    expected, actual = list(pairing.expected.values[span]), list(pairing.actual.values[span])
    if pairing.field.type != "words" or None in expected or None in actual:
        return False
    labels = [[_first_word(line) for line in lines] for lines in (expected, actual)]
    keeps_its_labels = labels[0] == labels[1] and len(set(labels[0])) > 1
    return len(set(map(_shape, expected))) == 1 and not keeps_its_labels


def _first_word(line: str) -> str:
    word = re.search(r"\w+", line)
    return word[0] if word else ""


def _shape(line: str) -> str:
    """Keeps a line's punctuation, with a 0 for each number and an `a` for each run of words."""
    unspaced = re.sub(r"\s", "", re.sub(NUMBER, "\0", line, flags=re.ASCII))
    return re.sub(r"\w+", "a", unspaced).replace("\0", "0")
