"""Causes that lie in how the right numbers were printed."""

from collections.abc import Sequence

from harness.causes.numbers import (
    MANY_DIGITS,
    Columns,
    agree,
    are_telling,
    digits_in,
    last_place,
    place_kept,
    wrong,
)
from harness.model import Finding, Pair
from harness.support.text import listing

MAX_COLUMNS_TO_SWAP = 100
"""Each has to be held against every other."""
MAX_SWAPS_SHOWN = 6


def printing_faults(columns: Columns) -> list[Finding]:
    """They count only if together they explain everything, and each has evidence of its own."""
    flipped, short, swaps = [], [], dict[str, str]()
    for name, pairs in columns.items():
        if name in swaps.values():
            continue
        if _has_too_few_decimals(pairs):
            short.append(name)
        elif all(agree(p.field, p.expected, str(p.given.copy_negate())) for p in pairs):
            flipped.append(name)
        elif other := _swapped_with(name, columns):
            swaps[name] = other
        else:
            return []

    def wrong_in(names: Sequence[str]) -> list[Pair]:
        return [pair for name in names for pair in wrong(columns[name])]

    findings = []
    for name, other in swaps.items():
        if not are_telling([pair.wanted for pair in wrong_in([name, other])]):
            return []
        sentence = f"{name} and {other} are swapped; print each in the other's place"
        findings.append(Finding("swapped-metrics", sentence))
    del findings[MAX_SWAPS_SHOWN:]
    if flipped:
        if not are_telling([pair.wanted for pair in wrong_in(flipped)]):
            return []
        findings.append(Finding("flipped-sign", f"the sign of {listing(flipped)} is flipped"))
    if short:
        if digits_in(pair.given for pair in wrong_in(short)) < MANY_DIGITS:
            return []
        sentence = f"{listing(short, 4)} would be right with more decimals; print more of them"
        findings.append(Finding("too-few-decimals", sentence))
    return findings


def _swapped_with(name: str, columns: Columns) -> str | None:
    if len(columns) > MAX_COLUMNS_TO_SWAP:
        return None
    own = columns[name]
    for other, pairs in columns.items():
        if other != name and _holds_values_of(own, pairs) and _holds_values_of(pairs, own):
            return other
    return None


def _holds_values_of(pairs: Sequence[Pair], others: Sequence[Pair]) -> bool:
    return len(pairs) == len(others) and all(
        pair.input is other.input and agree(other.field, other.expected, pair.actual)
        for pair, other in zip(pairs, others, strict=True)
    )


def _has_too_few_decimals(pairs: Sequence[Pair]) -> bool:
    """Each wrong number is the right one, rounded or cut as short as the port prints any."""
    kept = place_kept([pair.given for pair in pairs])
    for pair in wrong(pairs):
        place, error = last_place(pair.given), pair.error
        if not last_place(pair.wanted) < place < 1 or error > kept(pair.given):
            return False
        is_cut = error < place and abs(pair.given) < abs(pair.wanted)
        if error > place / 2 and not is_cut:
            return False
    return True
