"""Finds whether two answers differ only in form, and the narrowest leniency that forgives that."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

from harness.compare.comparison import Comparison, compare
from harness.compare.describing import differences
from harness.compare.meaning import are_records, may_hide_a_value
from harness.compare.pairing import Pairing
from harness.formats import default_format
from harness.model import Answer, Difference, Leniency, Rules
from harness.model.rules import ALLOWANCES

_WITH_FORM = ("text", "table", "records")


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
        # Each row of a table stands alone, but a line may be part of a longer record.
        of_lines = (each for each in _differing(unspaced) if not each.expected.column.row_name)
        may_be_order = all(map(are_records, of_lines))
        if not (may_be_order and under(Leniency(allow=ALLOWANCES)).agrees):
            return _beyond_form(unspaced, under)
        allowances = ALLOWANCES
    subsets = (some for size in (1, 2, 3) for some in combinations(allowances, size))
    narrowest = next(Leniency(allow=some) for some in subsets if under(Leniency(allow=some)).agrees)
    for pairing in (each for each in unspaced.every_pairing if each.field.type == "words"):
        if any(may_hide_a_value(name, pairing) for name in narrowest.allow):
            return Form()
    return Form(narrowest)


def _differing(comparison: Comparison) -> Iterator[Pairing]:
    return (pairing for pairing in comparison.every_pairing if len(pairing.matches.wrong))


def _differing_texts(expected: Answer, actual: Answer, rules: Rules) -> list[bytes]:
    """Returns what is expected of each stream whose form can differ, where the bytes differ."""
    found = []
    for stream, wanted in (expected.streams or {}).items():
        rule, given = rules.of(stream), (actual.streams or {}).get(stream)
        if rule is None or wanted is None or given is None or wanted == given:
            continue
        if (rule.format or default_format(stream, (wanted, given))) in _WITH_FORM:
            found.append(wanted)
    return found


def _beyond_form(unspaced: Comparison, under: Callable[[Leniency, bool], Comparison]) -> Form:
    if not (unspaced.forgiven["spacing"] or unspaced.forgiven["spelling"]):
        return Form()
    first = differences(under(Leniency(allow=("spacing", "spelling")), True), 1)[0]
    return Form(beyond=first)
