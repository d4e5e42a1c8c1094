"""Finds whether two answers differ only in form, and the narrowest leniency that forgives that.

A leniency is not named where it might hide a wrong value: an amount under another heading is no
matter of spacing, and two accounts with each other's balances are no matter of order.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

from harness.compare.comparison import Comparison, compare
from harness.compare.describing import differences
from harness.compare.pairing import Pairing
from harness.compare.values import NUMBER
from harness.formats import default_format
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

    texts = _differing_texts(expected, actual, rules)
    if expected.status != actual.status or not texts:
        return Form()
    may_be_json = all(text.lstrip().startswith((b"{", b"[")) for text in texts)
    if may_be_json and under(Leniency(format="json")).agrees:
        return Form(Leniency(format="json"))
    allowances: tuple[str, ...] = ("spacing", "spelling")
    if not (unspaced := under(Leniency(allow=allowances))).agrees:
        may_be_order = all(map(_are_records, _differing(unspaced)))
        if not (may_be_order and under(Leniency(allow=ALLOWANCES)).agrees):
            return _beyond_form(unspaced, under)
        allowances = ALLOWANCES
    subsets = (some for size in (1, 2, 3) for some in combinations(allowances, size))
    narrowest = next(Leniency(allow=some) for some in subsets if under(Leniency(allow=some)).agrees)
    if "spacing" in narrowest.allow and any(map(_moves_a_word, unspaced.every_pairing)):
        return Form()
    return Form(narrowest)


def _differing(comparison: Comparison) -> Iterator[Pairing]:
    return (pairing for pairing in comparison.every_pairing if len(pairing.matches.wrong))


def _differing_texts(expected: Answer, actual: Answer, rules: Rules) -> list[bytes]:
    """Returns what is expected of each stream that is read as text, where the bytes differ."""
    found = []
    for stream, wanted in (expected.streams or {}).items():
        rule, given = rules.of(stream), (actual.streams or {}).get(stream)
        if rule is None or wanted is None or given is None or wanted == given:
            continue
        if (rule.format or default_format(stream, (wanted, given))) == "text":
            found.append(wanted)
    return found


def _beyond_form(unspaced: Comparison, under: Callable[[Leniency, bool], Comparison]) -> Form:
    if not (unspaced.forgiven["spacing"] or unspaced.forgiven["spelling"]):
        return Form()
    first = differences(under(Leniency(allow=("spacing", "spelling")), True), 1)[0]
    return Form(beyond=first)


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
