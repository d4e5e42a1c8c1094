"""Picks the pairs of values from which a cause is sought: the wrong ones, and some right ones."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from harness.compare.comparison import DECLARED, Comparison, stream_name
from harness.compare.describing import place_of
from harness.compare.pairing import Pairing
from harness.compare.values import as_decimal, match_numbers, split_line, without_spacing
from harness.model import STDOUT, Column, Field, Input, Pair
from harness.model.columns import as_texts
from harness.model.fields import NOISE

MAX_WRONG = 1000
"""Of more wrong values in a column, it takes the first, a spread and the extremes."""
FIRST_WRONG = 100
LEAST_RIGHT = 20
MAX_RIGHT_COLUMNS = 5000
MAX_NUMBERS_IN_A_LINE = 5000
MAX_CHARACTERS = 200_000
"""Of all the lines that are taken from one text."""
MAX_WHOLE_COLUMN = 100_000
"""A longer column is not kept beside its pairs."""
_LAST_WORD = re.compile(r"([^\W\d]\w*)\W*$")

Origin = Callable[[int], tuple[Input, Mapping[str, str]]]
"""Gives the input, and for a row its cells, from the index of a value."""


def evidence(comparison: Comparison, origin: Origin) -> list[Pair]:
    pairs = [
        Pair(
            Field(each.where, "text", NOISE),
            each.expected,
            each.actual,
            False,
            origin(0)[0],
            each.where,
        )
        for each in comparison.every_unpaired
    ]
    for stream, pairings in comparison.pairings.items():
        # The columns of rows are sampled at the same rows, so that one can be held against another.
        shared = _sample(pairings) if stream == DECLARED or _is_a_table(pairings) else None
        for number, pairing in enumerate(pairings):
            if pairing.field.type == "bytes":  # what no format has read holds no values
                continue
            if number < MAX_RIGHT_COLUMNS or len(pairing.matches.wrong):
                sample = _sample([pairing]) if shared is None else shared
                indices = list(takewhile(len(pairing).__gt__, sample))
                if pairing.field.type == "words":
                    indices = _fewer_if_long(pairing, indices)
                columns = _whole_columns(pairing)
                for index in indices:
                    pairs += _pairs(stream, pairing, index, origin, columns)
    return pairs


def _is_a_table(pairings: Sequence[Pairing]) -> bool:
    return all(each.expected.column.row_name for each in pairings)


def thinned(pairs: Sequence[Pair]) -> list[Pair]:
    """Returns the pairs of a few of the wrong rows, where others have given evidence enough."""
    wrong = sorted({pair.step for pair in pairs if not pair.agrees})
    kept = set(wrong[:: len(wrong) // 50 + 1])
    return [pair for pair in pairs if pair.step in kept]


def every_pair(comparison: Comparison, origin: Origin) -> list[Pair]:
    """Returns all the pairs. It is for small answers."""
    pairs: list[Pair] = []
    for stream, pairings in comparison.pairings.items():
        for pairing in pairings:
            columns = _whole_columns(pairing)
            for index in range(len(pairing)):
                pairs += _pairs(stream, pairing, index, origin, columns)
    return pairs


def _whole_columns(pairing: Pairing) -> tuple[Column, Column] | None:
    """Returns both columns as text, if they differ and are not too long to keep."""
    if not len(pairing.matches.wrong) or len(pairing) > MAX_WHOLE_COLUMN:
        return None
    left, right = pairing.expected.column, pairing.actual.column
    if not left.element_type:
        return left, right
    return replace(left, values=as_texts(left.values)), replace(
        right, values=as_texts(right.values)
    )


def _sample(pairings: Sequence[Pairing]) -> list[int]:
    """Right values are thinned as much as wrong ones where they can be, to keep the proportion."""
    chosen, wrong = set[int](), 0
    for matches in (pairing.matches for pairing in pairings if len(pairing.matches.wrong)):
        step = len(matches.wrong) // MAX_WRONG + 1
        chosen.update(matches.wrong[:FIRST_WRONG], matches.wrong[::step], matches.extremes)
        wrong = max(wrong, len(matches.wrong))
    length = max(map(len, pairings))
    others = min(MAX_WRONG, (length - wrong) * len(chosen) // wrong) if wrong else 0
    step = max(0, length - wrong - 1) // max(LEAST_RIGHT, others) + 1
    return sorted(chosen.union(range(0, length, step) if wrong < length else ()))


def _fewer_if_long(pairing: Pairing, indices: list[int]) -> list[int]:
    """Each number of a line becomes a pair, so of long lines it takes fewer."""
    characters = sum(len(pairing.expected.values[index] or "") for index in indices)
    return sorted({*indices[:: characters // MAX_CHARACTERS + 1], *pairing.matches.wrong[:1]})


def _pairs(
    stream: str, pairing: Pairing, index: int, origin: Origin, columns: tuple[Column, Column] | None
) -> Iterator[Pair]:
    """Yields one pair; or for two lines of the same words, one for each of their numbers."""
    field, allow = pairing.field, pairing.allow
    expected, actual = pairing.expected.text(index), pairing.actual.text(index)
    given, cells = origin(index)
    prefix = "" if stream in (STDOUT, DECLARED) else f"{stream_name(stream)}: "
    where, whole = place_of(stream, pairing, index), (expected, actual)
    columns = None if cells else columns

    def pair(
        name: str, wanted: str | None, found: str | None, agrees: bool, position: int = 0
    ) -> Pair:
        own = replace(field, name=prefix + name) if prefix + name != field.name else field
        numbers = field.is_numeric and wanted and found and (as_decimal(wanted), as_decimal(found))
        if numbers and numbers[0] and numbers[1]:
            own = replace(own, type="literal") if own.type == "words" else own
            wanted, found = numbers[0], numbers[1]
        else:
            own = replace(own, type="text")
        return Pair(
            own, wanted, found, agrees, given, where, index, position, cells, whole, columns
        )

    if field.type == "words" and expected is not None and actual is not None:
        (texts, wanted), (other_texts, found) = split_line(expected), split_line(actual)
        # In columns of a fixed width, a number of another length moves the blanks too.
        is_padded = len(expected) == len(actual) and texts != other_texts
        if "spacing" in allow or (is_padded and _has_wrong_number(pairing, wanted, found)):
            texts, other_texts = (list(map(without_spacing, each)) for each in (texts, other_texts))
        if texts == other_texts and not _may_group_thousands(texts, wanted, found):
            for position in _positions(wanted, found):
                agrees = match_numbers(field, allow, wanted[position], found[position]).agrees
                name = field.name if pairing.expected.column.row_name else _label(texts, position)
                yield pair(name, wanted[position], found[position], agrees, position)
            return
    yield pair(field.name, expected, actual, pairing.agrees_at(index))


def _has_wrong_number(pairing: Pairing, expected: list[str], actual: list[str]) -> bool:
    numbers = zip(expected, actual, strict=False)
    return not all(match_numbers(pairing.field, pairing.allow, *each).agrees for each in numbers)


def _may_group_thousands(texts: list[str], expected: list[str], actual: list[str]) -> bool:
    """In `1,100.25` against `2,100.25`, the 1 and the 2 say nothing about the error."""
    return any(
        texts[at] == ","
        and expected[at - 1] != actual[at - 1]
        and re.fullmatch(r"\d{3}(\.\d+)?", expected[at])
        and re.fullmatch(r"-?\d{1,3}", expected[at - 1])
        for at in range(1, len(expected))
    )


def _positions(expected: list[str], actual: list[str]) -> Sequence[int]:
    if len(expected) <= MAX_NUMBERS_IN_A_LINE:
        return range(len(expected))
    return [at for at, (e, a) in enumerate(zip(expected, actual, strict=True)) if e != a]


def _label(texts: list[str], position: int) -> str:
    """Names a number by the word before it, or else by its place in the line."""
    if word := _LAST_WORD.search(texts[position][-60:]):
        return word[1]
    return f"number {position + 1}" if len(texts) > 2 else "the number"
