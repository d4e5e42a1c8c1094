"""Whether two values agree, and what had to be forgiven for that. This is the definition.

bulk.py gives the same verdicts for long columns, and comes here for every close call.
"""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from harness.compare.nested import Leaf, leaves
from harness.model import Field
from harness.model.columns import Values
from harness.model.fields import MAX_DIGITS, NO_NOISE, NOISE
from harness.model.numbers import MAX_CHARACTERS
from harness.support.text import shared_start

# These patterns are read by Python and by polars alike.
_DIGITS = r"(?:\b[0-9]+\.?[0-9]*|\B\.[0-9]+)(?:[eEdD][-+]?[0-9]{1,4})?"
NUMBER = rf"[-+−]?(?:{_DIGITS}(?:[-+]\B)?|\b(?:[nN]a[nN]|NAN|[iI]nf(?:inity)?|INF(?:INITY)?)\b)"
"""A number inside a line. Its sign may follow it, as COBOL writes it."""
BLANKS = "(?:[ \t\u00a0\ufeff]|\r*\n)+"
PUNCTUATION = r" ?([\x00!-/:-@\[-\^`{-~]) ?"
IN_PLACE_OF_A_NUMBER = "\0"

_split_at_numbers = re.compile(f"({NUMBER})", re.ASCII).split
_DECIMAL = re.compile(
    r"[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?0*[0-9]{1,4})?|nan|inf|infinity)", re.IGNORECASE
)
_RESPELT = str.maketrans("−dD", "-ee")


class Match(NamedTuple):
    agrees: bool
    digits: float | None = None
    """To how many significant digits the numbers agree."""
    forgiven: Set[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Matches:
    """The matches of two columns of one length."""

    wrong: Sequence[int]
    """The indices at which they differ, in order."""
    digits: Values
    least_digits: float | None
    forgiven: Mapping[str, int]
    extremes: Sequence[int] = ()
    """Of very many that differ: those that a cause would be least likely to explain."""


def match_lists(
    field: Field, allow: Set[str], expected: Sequence[str | None], actual: Sequence[str | None]
) -> Matches:
    wrong, digits, forgiven = [], [], dict[str, int]()
    for index, (wanted, given) in enumerate(zip(expected, actual, strict=True)):
        found = match(field, allow, wanted, given)
        digits.append(found.digits)
        if found.agrees:
            for name in found.forgiven:
                forgiven[name] = forgiven.get(name, 0) + 1
        else:
            wrong.append(index)
    return Matches(wrong, digits, least(digits), forgiven)


def match(field: Field, allow: Set[str], expected: str | None, actual: str | None) -> Match:
    """`allow` holds `spacing` and `spelling`, if they are forgiven."""
    if expected is None or actual is None:
        return Match(False)
    if field.is_nested:
        return _match_nested(field, expected, actual)
    if expected == actual:
        return Match(True, MAX_DIGITS if field.is_numeric else None)
    if field.type == "words":
        return _match_lines(field, allow, expected, actual)
    return match_numbers(field, allow, expected, actual) if field.is_numeric else Match(False)


def match_numbers(field: Field, allow: Set[str], expected: str, actual: str) -> Match:
    wanted, given = as_decimal(expected), as_decimal(actual)
    if wanted is None or given is None:
        return Match(expected == actual)
    if _are_equal(Decimal(wanted), Decimal(given)):
        if field.type != "words" or expected == actual:
            return Match(True, MAX_DIGITS)
        if "spelling" in allow:
            return Match(True, MAX_DIGITS, {"spelling"})
        return Match(not is_strict(field), MAX_DIGITS, {"tolerance"})
    leniency = "noise" if is_strict(field) else "tolerance"
    return Match(field.is_within(wanted, given), field.digits(wanted, given), {leniency})


def is_strict(field: Field) -> bool:
    """Whether nobody has given the field a tolerance or a modulo."""
    return field.tolerance in (NOISE, NO_NOISE) and not field.modulo


def _are_equal(one: Decimal, other: Decimal) -> bool:
    return one == other or (one.is_nan() and other.is_nan())


def as_decimal(text: str) -> str | None:
    """Returns a number in a spelling that `Decimal` reads, or None if it is not one."""
    if text.endswith(("-", "+")):
        text = text[-1] + text[:-1]
    text = text.translate(_RESPELT)
    return text if len(text) <= MAX_CHARACTERS and _DECIMAL.fullmatch(text) else None


def split_line(line: str) -> tuple[list[str], list[str]]:
    """Returns the texts around a line's numbers, and the numbers."""
    pieces = _split_at_numbers(line)
    return pieces[::2], pieces[1::2]


def without_spacing(text: str) -> str:
    """Leaves one blank between two words, and no other."""
    return re.sub(PUNCTUATION, r"\1", re.sub(BLANKS, " ", text)).strip(" ")


def _match_lines(field: Field, allow: Set[str], expected: str, actual: str) -> Match:
    (wanted_texts, wanted), (given_texts, given) = split_line(expected), split_line(actual)
    forgiven = set()
    if wanted_texts != given_texts:
        shapes = {
            without_spacing(IN_PLACE_OF_A_NUMBER.join(texts))
            for texts in (wanted_texts, given_texts)
        }
        if "spacing" not in allow or len(shapes) > 1 or len(wanted) != len(given):
            return Match(False)
        forgiven.add("spacing")
    numbers = [
        match_numbers(field, allow, e, a) for e, a in zip(wanted, given, strict=True) if e != a
    ]
    return Match(
        all(each.agrees for each in numbers),
        least([MAX_DIGITS, *(each.digits for each in numbers)]),
        forgiven.union(*(each.forgiven for each in numbers)),
    )


def _match_nested(field: Field, expected: str, actual: str) -> Match:
    found = [each for _, each in match_leaves(field, expected, actual)]
    return Match(
        all(each.agrees for each in found),
        least([each.digits for each in found]),
        frozenset[str]().union(*(each.forgiven for each in found)),
    )


def match_leaves(field: Field, expected: str, actual: str) -> Iterator[tuple[Leaf, Match]]:
    """Matches two nested values path by path. Only numbers may differ and still agree."""
    inner = field.inner
    for leaf in leaves(field.name, expected, actual):
        if leaf.expected is None or leaf.actual is None:
            yield leaf, Match(False)
        else:
            yield leaf, match_numbers(inner, frozenset(), leaf.expected, leaf.actual)


def telling_leaf(field: Field, expected: str, actual: str) -> Leaf:
    """Returns the first place at which two nested values differ, or else where they agree least."""
    matches = list(match_leaves(field, expected, actual))
    for leaf, found in matches:
        if not found.agrees:
            return leaf
    numbers = [(found.digits, leaf) for leaf, found in matches if found.digits is not None]
    return min(numbers)[1] if numbers else Leaf(field.name, expected, actual)


def first_difference(field: Field, allow: Set[str], expected: str, actual: str) -> tuple[int, int]:
    """Returns the offset in each value of the first difference that is not forgiven."""
    left = right = 0
    if field.type == "words":
        pieces = zip(_split_at_numbers(expected), _split_at_numbers(actual), strict=False)
        for index, (wanted, given) in enumerate(pieces):
            if index % 2:
                agrees = match_numbers(field, allow, wanted, given).agrees
            elif "spacing" in allow:
                agrees = without_spacing(wanted) == without_spacing(given)
            else:
                agrees = wanted == given
            if not agrees:
                break
            left, right = left + len(wanted), right + len(given)
    same = shared_start(expected[left:], actual[right:])
    return left + same, right + same


def least(digits: Sequence[float | None]) -> float | None:
    return min((each for each in digits if each is not None), default=None)
