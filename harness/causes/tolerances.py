"""Differences that are no mistake of the port's, each with the least that would forgive it."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from harness.causes.constants import factor_or_offset
from harness.causes.numbers import (
    SEVERAL,
    Columns,
    agree,
    all_wrong,
    digits_in,
    distinct,
    is_whole,
    last_place,
    wrong,
)
from harness.model import Field, Finding, Leniency, Pair
from harness.model.fields import SHORT, WHOLE
from harness.support.text import count, listing

_RELATIVE_NOISE = Decimal("1e-11")
# What is left when doubles of about 1 cancel. Anything smaller is likelier to be a small value.
_LEAST_RESIDUE, _MOST_RESIDUE = Decimal("1e-18"), Decimal("1e-13")
_LARGEST_SCALE = Decimal(10_000)
_TURNS = (Decimal(360), Decimal(repr(math.tau)))


def taken_for_counts(columns: Columns) -> list[Finding]:
    """A program may print 2.0 as 2, which then has no tolerance."""
    for pair in all_wrong(columns):
        is_close = agree(replace(pair.field, type="number"), pair.expected, pair.actual)
        if pair.field.type is not None or not is_close or is_whole(pair.given):
            return []
    fields = tuple(replace(pairs[0].field, type="number") for pairs in columns.values())
    sentence = (
        f"{listing(columns, 4)} is expected as a whole number, so it is taken for a count "
        "and must match exactly; as any other number it would pass"
    )
    return [Finding(None, sentence, Leniency(fields=fields))]


def rounding_noise(columns: Columns) -> list[Finding]:
    """Errors in the last digits of a double, or what such errors leave in place of 0."""
    shares, residues = [], []
    for pairs in columns.values():
        largest = max(abs(pair.wanted) for pair in pairs)
        scale = min(largest, _LARGEST_SCALE) if largest > _MOST_RESIDUE else Decimal(1)
        around_zero = []
        for pair in wrong(pairs):
            if not pair.error or _is_meant_exactly(pair):
                return []
            if pair.error <= _RELATIVE_NOISE * abs(pair.wanted):
                shares.append(pair.error / abs(pair.wanted))
            elif _is_residue(pair, scale):
                around_zero.append(pair.error)
            else:
                return []
        if around_zero and max(around_zero) < _LEAST_RESIDUE * scale.min(1):
            return []
        residues += around_zero
    if residues and factor_or_offset(columns):
        return []  # small values, and wrong
    places = ["in the last digits of a double"] * bool(shares) + ["around 0"] * bool(residues)
    sentence = f"in {listing(columns, 4)}, this is only rounding noise {' and '.join(places)}"
    remedy = Leniency(relative=_just_above(shares), absolute=_just_above(residues))
    return [Finding(None, sentence, remedy)]


def _is_meant_exactly(pair: Pair) -> bool:
    """However long an amount or an id is, its last digit is no noise."""
    texts = str(pair.expected), str(pair.actual)
    is_id = any(re.match(WHOLE, text) for text in texts) and is_whole(pair.error)
    return is_id or all(re.match(SHORT, text) for text in texts)


def _is_residue(pair: Pair, scale: Decimal) -> bool:
    """With no larger value beside it, one whose first digits are right is no mere noise."""
    is_alone = scale == 1 and abs(pair.wanted) <= _MOST_RESIDUE
    has_right_digits = pair.error < abs(pair.wanted) / 100
    return pair.error <= _MOST_RESIDUE * scale and not (is_alone and has_right_digits)


def _just_above(errors: Sequence[Decimal]) -> Decimal | None:
    """Returns the first power of ten that leaves some room."""
    return Decimal(1).scaleb((2 * max(errors)).adjusted() + 1) if errors else None


def short_expected_values(
    columns: Columns, pairs: Sequence[Pair], is_stored: bool
) -> list[Finding]:
    """The port's numbers round to the expected ones, which were written with few decimals."""
    places = set[Decimal]()
    for own in columns.values():
        place = min(last_place(pair.wanted) for pair in own)
        places.add(place)
        if not all(last_place(p.given) < place < 1 and p.error <= place / 2 for p in wrong(own)):
            return []
    if digits_in(pair.wanted for pair in all_wrong(columns)) < 3:
        return []
    decimals, absolute = count(-max(places).adjusted(), "decimal"), max(places) / 2
    sentence = (
        f"the expected values of {listing(columns, 4)} have only {decimals}, "
        "and this port's round to them"
    )
    # The tolerance would hold for all values, and must leave none of them unchecked.
    sizes = (abs(pair.wanted) for pair in pairs if pair.field.is_numeric)
    hides_a_value = any(size.is_finite() and 0 < size <= absolute for size in sizes)
    is_safe = is_stored and len(places) == 1 and not hides_a_value
    return [Finding(None, sentence, Leniency(absolute=absolute) if is_safe else None)]


def whole_turns(columns: Columns) -> list[Finding]:
    pairs = all_wrong(columns)
    for turn in _TURNS if distinct(pairs) >= SEVERAL else ():
        if all(_is_the_same_angle(pair, turn) for pair in pairs):
            fields = tuple(_with_modulo(wrong(own)[0], turn) for own in columns.values())
            sentence = (
                f"{listing(columns, 4)} is off by whole turns of {turn:.6g}, "
                "which is no mistake if it is an angle"
            )
            return [Finding(None, sentence, Leniency(fields=fields))]
    return []


def _is_the_same_angle(pair: Pair, turn: Decimal) -> bool:
    """One side has to lie within a turn, and the tolerance must be a small part of one."""
    return (
        min(abs(pair.wanted), abs(pair.given)) <= turn
        and pair.error > turn / 2
        and pair.field.allowed(str(pair.expected)) < turn / 100
        and agree(replace(pair.field, modulo=turn), pair.expected, pair.actual)
    )


def _with_modulo(pair: Pair, turn: Decimal) -> Field:
    """A rule names a path of JSON without its file."""
    is_json = pair.columns and pair.columns[0].keys is not None
    name = pair.columns[0].name if pair.columns and is_json else pair.field.name
    return replace(pair.field, name=name, modulo=turn)
