"""Causes that lie in how languages hold and divide whole numbers. All arithmetic here is exact."""

import re
from collections.abc import Sequence
from decimal import Decimal

from harness.causes.numbers import SEVERAL, Columns, all_wrong, distinct, is_whole, wrong
from harness.compare.values import as_decimal
from harness.model import Finding, Input, Pair
from harness.model.fields import WHOLE
from harness.model.numbers import spells
from harness.support.text import listing

_LARGEST_EXACT_DOUBLE = 2**53
_A_FEW_LAST_PLACES = Decimal("1e-14")

Sides = list[tuple[int, int]]
"""Of each wrong pair: the number of the side that is suspected, and the other side's."""


def overflow(columns: Columns) -> list[Finding]:
    """One value can be evidence: chance does not make a gap a multiple of 2³²."""
    pairs = all_wrong(columns)
    if not all(_is_written_whole(pair) and pair.error for pair in pairs):
        return []
    ours = [(int(pair.given), int(pair.wanted)) for pair in pairs]
    theirs = [(wanted, given) for given, wanted in ours]
    example = f"{pairs[0].actual} for {pairs[0].expected}"
    for bits in (64, 32):
        if _is_wrapped(ours, bits) and _is_wrapped(theirs, bits):
            what = f"the same {bits} bits are signed on one side and unsigned or wider on the other"
        elif _is_wrapped(ours, bits):
            what = f"this port's integers wrap around at {bits} bits"
        elif _is_wrapped(theirs, bits):
            what = f"the expected integers wrap around at {bits} bits, and this port's do not"
        else:
            continue
        fix = "use integers of one width and signedness"
        return [Finding("integer-overflow", f"{what}, as in {example}; {fix}")]
    return []


def _is_written_whole(pair: Pair) -> bool:
    return all(re.match(WHOLE, text or "") for text in (pair.expected, pair.actual))


def _is_wrapped(sides: Sides, bits: int) -> bool:
    span = 2**bits
    # A 0 in place of one large round number has many likelier causes.
    is_telling = any(narrow for narrow, _ in sides) or len(set(sides)) >= SEVERAL
    return is_telling and all(
        -span // 2 <= narrow < span and (wide - narrow) % span == 0 for narrow, wide in sides
    )


def held_in_doubles(columns: Columns) -> list[Finding]:
    """Beyond 2⁵³, one side has whole numbers, and the other has the doubles next to them."""
    pairs = all_wrong(columns)
    if distinct(pairs) < 2 or not all(map(_is_close_and_large, pairs)):
        return []
    ours, theirs = [str(pair.actual) for pair in pairs], [str(pair.expected) for pair in pairs]
    for who, rounded, exact in (("this port", ours, theirs), ("the other side", theirs, ours)):
        are_integers = all(re.match(WHOLE, text) for text in exact)
        if are_integers and _are_doubles(rounded) and not _are_doubles(exact):
            what = f"{who} holds whole numbers in doubles, which turn {exact[0]} into {rounded[0]}"
            fix = "use 64-bit or big integers, for parsing too"
            return [Finding("integer-as-double", f"{what}; {fix}")]
    return []


def _is_close_and_large(pair: Pair) -> bool:
    size = abs(pair.wanted)
    return size >= _LARGEST_EXACT_DOUBLE and pair.error <= size * _A_FEW_LAST_PLACES


def _are_doubles(texts: Sequence[str]) -> bool:
    return all(spells(text, float(text)) for text in texts)


def negative_division(columns: Columns, pairs: Sequence[Pair]) -> list[Finding]:
    """-7 by 2 is -4 with 1 left where division floors, and -3 with -1 left where it truncates."""
    failing = all_wrong(columns)
    if not all(is_whole(pair.wanted) and is_whole(pair.given) for pair in failing):
        return []
    if len(failing) < SEVERAL or len({(pair.wanted, pair.given) for pair in failing}) < 2:
        return []
    quotients = [name for name, own in columns.items() if _are_quotients(own)]
    remainders = [name for name in columns if name not in quotients]
    if remainders:
        divided = {(pair.input, pair.step) for name in quotients for pair in wrong(columns[name])}
        if not _are_remainders([wrong(columns[name]) for name in remainders], divided, pairs):
            return []
    elif not all(_is_no_mere_offset(columns[name]) for name in quotients):
        return []
    what = (
        f"in {listing(columns, 4)}, as in {failing[0].actual} for {failing[0].expected}, one side "
        "rounds a negative quotient down and the other toward 0"
    )
    fix = "divide and take remainders by one rule: floor or truncation"
    return [Finding("negative-division", f"{what}; {fix}")]


def _are_quotients(pairs: Sequence[Pair]) -> bool:
    """Only negative ones are wrong, all by one the same way. Few divisions leave nothing over."""
    failing = wrong(pairs)
    negative = [pair for pair in pairs if max(pair.wanted, pair.given) <= 0 and pair.wanted]
    return (
        {int(pair.given) - int(pair.wanted) for pair in failing} in ({1}, {-1})
        and all(max(pair.wanted, pair.given) <= 0 for pair in failing)
        and 3 * len(failing) >= len(negative)
    )


def _is_no_mere_offset(pairs: Sequence[Pair]) -> bool:
    """Each row divides a negative integer; or, with no rows to tell, positive values are right."""
    if not pairs[0].cells:
        return any(pair.agrees and pair.wanted > 0 for pair in pairs)
    return all(any(n < 0 and is_whole(n) for n in _inputs(pair)) for pair in wrong(pairs))


def _are_remainders(
    columns: Sequence[Sequence[Pair]], divided: set[tuple[Input, int]], every: Sequence[Pair]
) -> bool:
    """They have opposite signs and are a divisor apart: one throughout, or one that is nearby."""
    if not all(pair.wanted * pair.given < 0 for pairs in columns for pair in pairs):
        return False
    nearby = {
        (pair.input, pair.step, pair.wanted.copy_abs())
        for pair in every
        if pair.agrees and pair.field.is_numeric and pair.wanted.is_finite()
    }

    def has_its_divisor(pair: Pair) -> bool:
        return (
            (pair.input, pair.step) in divided
            or (pair.input, pair.step, pair.error) in nearby
            or pair.error in map(Decimal.copy_abs, _inputs(pair))
        )

    def have_one_divisor(pairs: Sequence[Pair]) -> bool:
        gaps = {int(pair.given) - int(pair.wanted) for pair in pairs}
        return len(gaps) == 1 and len(pairs) >= SEVERAL

    return all(have_one_divisor(pairs) or all(map(has_its_divisor, pairs)) for pairs in columns)


def _inputs(pair: Pair) -> list[Decimal]:
    numbers = map(Decimal, filter(None, map(as_decimal, pair.cells.values())))
    return [number for number in numbers if number.is_finite()]
