"""Pairs the values of two columns, by key, by position or as lines, and matches each pair."""

import re
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from math import isnan

from harness.compare.alignment import aligned
from harness.compare.values import (
    BLANKS,
    IN_PLACE_OF_A_NUMBER,
    Matches,
    as_decimal,
    match,
    match_lists,
    split_line,
    without_spacing,
)
from harness.model import Column, Field, Rule
from harness.model.columns import ABSENT, Collector, Values, are_equal, as_series, picked

_is_blank = re.compile(f"(?:{BLANKS})?").fullmatch


@dataclass(frozen=True, slots=True)
class Side:
    """One column's part in a pairing."""

    column: Column
    indices: Sequence[int]
    """For each pair, where its value is in the column, or ABSENT."""
    values: Values
    """For each pair, its value less what is masked, or None."""

    def text(self, index: int) -> str | None:
        value = self.values[index]
        return None if value is None else str(value)

    def picked(self, order: Sequence[int]) -> "Side":
        if order == range(len(self.indices)):
            return self
        indices = array("q", (ABSENT if at == ABSENT else self.indices[at] for at in order))
        return Side(self.column, indices, picked(self.values, order))


@dataclass(frozen=True, slots=True)
class Pairing:
    field: Field
    allow: Set[str]
    expected: Side
    actual: Side
    matches: Matches
    left_out: Mapping[str, int]
    """What was forgiven before the values were matched."""

    def __len__(self) -> int:
        return len(self.expected.indices)

    def agrees_at(self, index: int) -> bool:
        return match(
            self.field, self.allow, self.expected.text(index), self.actual.text(index)
        ).agrees


def pair_columns(
    field: Field, rule: Rule, expected: Column, actual: Column, align: bool
) -> Pairing:
    """Lines are aligned only if they differ and `align` is set, which changes no verdict."""
    left, right = _whole(expected), _whole(actual)
    left_out: dict[str, int] = {}
    if rule.ignored_lines and field.type == "words":
        left, right = _without_ignored_lines(left, rule), _without_ignored_lines(right, rule)
        left_out["ignore"] = max(len(s.column.values) - len(s.values) for s in (left, right))
    if rule.masks:
        (wanted, left_masked), (given, right_masked) = (
            masked(side.values, field, rule) for side in (left, right)
        )
        left, right = replace(left, values=wanted), replace(right, values=given)
        left_out["mask"] = max(left_masked, right_masked)
    if field.type == "words":
        return _pair_lines(field, rule.allow, left, right, left_out, align)
    if expected.keys is not None and actual.keys is not None:
        left_order, right_order = _by_key(expected.keys, actual.keys)
        left, right = left.picked(left_order), right.picked(right_order)
    return pair_in_order(field, rule.allow, left, right, left_out)


def _whole(column: Column) -> Side:
    return Side(column, range(len(column.values)), column.values)


def _without_ignored_lines(side: Side, rule: Rule) -> Side:
    kept = (index for index, line in enumerate(side.values) if not rule.ignores_line(line))
    return side.picked(array("q", kept))


def masked(values: Values, field: Field, rule: Rule) -> tuple[Values, int]:
    """Masks each value alone, so that no pattern reaches the next. Also counts those changed."""
    if not rule.masks or field.type not in ("words", "literal", "text"):
        return values, 0
    patterns, kept, matches = list(map(re.compile, rule.masks)), Collector(), 0
    for value in values:
        text = value.removesuffix("\n")
        end, length = value[len(text) :], len(text)
        for pattern in patterns:
            text = pattern.sub("", text)
        kept.add(text + end)
        matches += len(text) < length
    return kept.values(), matches


def _by_key(expected: Values, actual: Values) -> tuple[Sequence[int], Sequence[int]]:
    if are_equal(expected, actual):
        return range(len(expected)), range(len(actual))
    unpaired = {key: index for index, key in enumerate(actual)}
    right = array("q", (unpaired.pop(key, ABSENT) for key in expected))
    right.extend(unpaired.values())
    return _padded(len(expected), len(right)), right


def pair_in_order(
    field: Field, allow: Set[str], left: Side, right: Side, left_out: Mapping[str, int]
) -> Pairing:
    if len(left.indices) != len(right.indices):
        length = max(len(left.indices), len(right.indices))
        left, right = (side.picked(_padded(len(side.indices), length)) for side in (left, right))
    return Pairing(
        field, allow, left, right, _match(field, allow, left.values, right.values), left_out
    )


def _padded(length: int, to_length: int) -> Sequence[int]:
    return array("q", range(length)) + array("q", [ABSENT]) * (to_length - length)


def _match(field: Field, allow: Set[str], expected: Values, actual: Values) -> Matches:
    if isinstance(expected, list) and isinstance(actual, list):
        return match_lists(field, allow, expected, actual)
    from harness.compare.bulk import match_series  # polars is slow to import

    return match_series(field, allow, as_series(expected), as_series(actual))


def _pair_lines(
    field: Field, allow: Set[str], left: Side, right: Side, left_out: dict[str, int], align: bool
) -> Pairing:
    if "spacing" in allow:
        (left, left_blanks), (right, right_blanks) = map(_without_blank_lines, (left, right))
        left_out["spacing"] = max(
            (left_blanks - right_blanks).total(), (right_blanks - left_blanks).total()
        )
    pairing = pair_in_order(field, allow, left, right, left_out)
    if len(pairing.matches.wrong) and "order" in allow:
        left_order, right_order = (
            sorted_order(field, allow, side.values) for side in (left, right)
        )
        left_out["order"] = sum(a != b for a, b in zip(left_order, right_order, strict=False))
        left, right = left.picked(left_order), right.picked(right_order)
        pairing = pair_in_order(field, allow, left, right, left_out)
    if not (align and len(wrong := pairing.matches.wrong)):
        return pairing
    shorter = min(len(left.values), len(right.values))
    same_start = wrong[0]
    if len(left.values) != len(right.values):
        ends = (side.values[len(side.values) - shorter :] for side in (left, right))
        wrong = _match(field, allow, *ends).wrong
    same_end = min(shorter - 1 - wrong[-1] if len(wrong) else shorter, shorter - same_start)
    left_order, right_order = aligned(left.values, right.values, same_start, same_end)
    if len(left_order) == len(left.values) == len(right.values):
        return pairing
    return pair_in_order(field, allow, left.picked(left_order), right.picked(right_order), left_out)


def _without_blank_lines(side: Side) -> tuple[Side, Counter[tuple[int, str]]]:
    """Also returns the blank lines, each with how many other lines are above it."""
    kept, blanks = array("q"), Counter[tuple[int, str]]()
    for index, line in enumerate(side.values):
        if _is_blank(line):
            blanks[len(kept), line] += 1
        else:
            kept.append(index)
    return side.picked(kept) if blanks else side, blanks


def sorted_order(field: Field, allow: Set[str], lines: Values) -> Sequence[int]:
    """Orders lines by their words and then their numbers, so that those that agree stay in step.

    The numbers count roughly at first, or else noise in one would outweigh all that follow it.
    """
    about_zero = float(field.tolerance.absolute)
    if not isinstance(lines, list):
        from harness.compare import bulk

        return array("q", bulk.sorted_order(lines, "spacing" in allow, about_zero))

    def key(index: int) -> tuple[str, list[float], list[float], str]:
        texts, numbers = split_line(lines[index])
        shape = IN_PLACE_OF_A_NUMBER.join(texts)
        doubles = [float(as_decimal(number) or 0) for number in numbers]
        doubles = [0.0 if isnan(each) or abs(each) <= about_zero else each for each in doubles]
        rough = list(array("f", doubles))
        return without_spacing(shape) if "spacing" in allow else shape, rough, doubles, lines[index]

    return sorted(range(len(lines)), key=key)
