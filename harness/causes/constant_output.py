"""The inputs differ and ask for other answers, but the output is the same."""

from collections.abc import Sequence

from harness.causes.numbers import MANY_DIGITS, SEVERAL, agree, digits_in, wrong
from harness.compare.comparison import STATUS
from harness.model import Finding, Pair


def constant_output(pairs: Sequence[Pair]) -> list[Finding]:
    places: dict[str, list[Pair]] = {}
    for pair in pairs:
        # Such a port also leaves values out, and answers what it must refuse.
        if pair.actual is None or (pair.where, pair.actual) == (STATUS, "0"):
            continue
        same_place = places.setdefault(pair.field.name if pair.cells else pair.where, [])
        same_place.append(pair)
        if pair.whole[1] != same_place[0].whole[1]:
            return []
    failing = [own for own in places.values() if wrong(own)]
    if any(len({pair.input.digest for pair in own}) == 1 for own in failing):
        return []
    varying = [own for own in failing if _should_vary(own)]
    has_several = any(len({pair.whole[0] for pair in own}) >= SEVERAL for own in varying)
    numbers = [pair for own in varying for pair in wrong(own) if pair.field.is_numeric]
    has_many_digits = digits_in(pair.given for pair in numbers) >= MANY_DIGITS
    if not (has_several or (len(numbers) > 1 and has_many_digits)):
        return []
    sentence = "the output is the same for every input; compute it from the input"
    return [Finding("constant-output", sentence)]


def _should_vary(pairs: Sequence[Pair]) -> bool:
    """Whether two inputs have answers that are further apart than the tolerance."""
    firsts: dict[int, Pair] = {}
    for pair in pairs:
        first = firsts.setdefault(pair.position, pair)
        is_another_input = pair.input.digest != first.input.digest
        if is_another_input and not agree(first.field, first.expected, pair.expected):
            return True
    return False
