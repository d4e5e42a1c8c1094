"""Finds whether two answers differ only in form, and the narrowest leniency that forgives that.

A leniency is not named where it might hide a wrong value: an amount under another heading is no
matter of spacing, and two accounts with each other's balances are no matter of order.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from harness.compare.comparison import STATUS, Comparison, compare
from harness.compare.describing import differences
from harness.compare.pairing import Pairing
from harness.compare.values import NUMBER
from harness.model import Answer, Difference, Leniency, Rules
from harness.model.columns import LONG
from harness.model.rules import ALLOWANCES

_WORD = re.compile(r"\S+")
_LAYOUT = re.compile(r"^ |  |\t")


@dataclass(frozen=True)
class Form:
    leniency: Leniency | None = None
    """What forgives every difference, if something does."""
    beyond: Difference | None = None
    """Or else: the first difference that is not of form, if others of form come before it."""


def form_of(expected: Answer, actual: Answer, rules: Rules) -> Form:
    def under(leniency: Leniency, align: bool = False) -> Comparison:
        return compare(expected, actual, rules.with_leniency(leniency), align)

    if expected.streams is None or STATUS in (strict := under(Leniency())).unpaired:
        return Form()
    for name in _other_formats(strict, expected):
        if under(Leniency(format=name)).agrees:
            return Form(Leniency(format=name))
    if not any(pairing.field.type == "words" for pairing in _differing(strict)):
        return Form()
    allowances: tuple[str, ...]
    if (unspaced := under(Leniency(allow=ALLOWANCES[:2]))).agrees:
        allowances = ALLOWANCES[:2]
    elif all(map(_are_records, _differing(unspaced))) and under(Leniency(allow=ALLOWANCES)).agrees:
        allowances = ALLOWANCES
    elif unspaced.different < strict.different:
        return Form(beyond=differences(under(Leniency(allow=ALLOWANCES[:2]), align=True), 1)[0])
    else:
        return Form()
    subsets = (some for size in (1, 2, 3) for some in combinations(allowances, size))
    narrowest = next(Leniency(allow=some) for some in subsets if under(Leniency(allow=some)).agrees)
    if "spacing" in narrowest.allow and any(map(_moves_a_word, unspaced.every_pairing)):
        return Form()
    return Form(narrowest)


def _differing(comparison: Comparison) -> Iterator[Pairing]:
    return (pairing for pairing in comparison.every_pairing if len(pairing.matches.wrong))


def _other_formats(comparison: Comparison, expected: Answer) -> list[str]:
    contents = [(expected.streams or {}).get(name) or b"" for name in comparison.differing_streams]
    return ["json"] if all(each.lstrip().startswith((b"{", b"[")) for each in contents) else []


def _are_records(pairing: Pairing) -> bool:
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


def _moves_a_word(pairing: Pairing) -> bool:
    """Whether a word has moved to another column, in a layout that both programs otherwise keep."""
    if pairing.field.type != "words":
        return False
    sides = pairing.expected.values[:LONG], pairing.actual.values[:LONG]
    pairs = [(e, a) for e, a in zip(*sides, strict=True) if e is not None and a is not None]
    share_a_layout = any(e == a and _LAYOUT.search(e) for e, a in pairs)
    for expected, actual in pairs:
        if expected.count("\t") == actual.count("\t") > 0:
            filled = [
                [bool(cell.strip()) for cell in line.split("\t")] for line in (expected, actual)
            ]
            if filled[0] != filled[1]:
                return True
        elif share_a_layout and len(expected.split()) == len(actual.split()):
            words = zip(_WORD.finditer(expected), _WORD.finditer(actual), strict=True)
            if any(e.end() <= a.start() or a.end() <= e.start() for e, a in words):
                return True
    return False
