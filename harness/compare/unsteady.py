"""Finds a mask for what changes between two runs of one program, such as a time stamp."""

import re

from harness.compare.comparison import Comparison
from harness.compare.pairing import Pairing
from harness.compare.values import first_difference

_DIGITS_AND_MARKS = re.compile(r"[0-9]+(?:[:.][0-9]+)*")
_LABEL = re.compile(r"[^\W\d]+[ =:]+$")
# A label that many lines have heads a record, whose digits may hold an amount beside the time.
_MAX_LABELLED_LINES = 3


def mask_for(own_runs: Comparison) -> str | None:
    """Returns a pattern for the first such place, if it matches nothing that is steady."""
    pairing = next((each for each in own_runs.every_pairing if len(each.matches.wrong)), None)
    if pairing is None or pairing.field.type not in ("words", "literal"):
        return None
    index = pairing.matches.wrong[0]
    first, second = pairing.expected.values[index], pairing.actual.values[index]
    if first is None or second is None:
        return None
    offset, _ = first_difference(pairing.field, pairing.allow, first, second)
    runs = _DIGITS_AND_MARKS.finditer(first)
    if not (changing := next((run for run in runs if run.start() <= offset <= run.end()), None)):
        return None
    pattern = re.sub("[0-9]+", r"\\d+", re.escape(changing[0]))
    if ":" not in changing[0]:  # only a time of day is known by its shape alone
        label = _LABEL.search(first[max(0, changing.start() - 60) : changing.start()])
        if not label or len(pairing.matches.wrong) > _MAX_LABELLED_LINES:
            return None
        pattern = re.sub(" +", " +", label[0]) + pattern
    is_narrow = all(_matches_only_changes(each, pattern) for each in own_runs.every_pairing)
    return pattern if is_narrow else None


def _matches_only_changes(pairing: Pairing, pattern: str) -> bool:
    find = re.compile(pattern).findall
    lines = zip(pairing.expected.values, pairing.actual.values, strict=True)
    found = (zip(find(one or ""), find(other or ""), strict=False) for one, other in lines)
    return all(first != second for matches in found for first, second in matches)
