"""Asks reference.py whether it agrees with a port, or whether one of its MISTAKES does."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal

from harness.causes.numbers import agree, last_place, wrong
from harness.compare.comparison import STATUS
from harness.compare.values import as_decimal
from harness.model import Finding, Input, Pair
from harness.reference import Mistake
from harness.sources.reference import Reference
from harness.sources.solvers import SOLVE, Solution, name_of

# A mistake must account for nine tenths of the error, and fit about as well as the best one.
_UNEXPLAINED = 0.1
_AS_GOOD = 0.02

ByInput = Mapping[Input, Sequence[Pair]]


def from_the_catalogue(reference: Reference, pairs: Sequence[Pair]) -> list[Finding]:
    if any(pair.where == STATUS for pair in pairs):
        return []  # no solver explains a status, or has to cope with an input that is refused
    # Most mistakes are ruled out by the first failing input, so the smallest goes first.
    by_input: dict[Input, list[Pair]] = {}
    for pair in sorted(_answered(pairs), key=lambda pair: (pair.agrees, pair.input.size)):
        by_input.setdefault(pair.input, []).append(pair)
    if all(_sides_with_the_port(reference, given, wrong(own)) for given, own in by_input.items()):
        first = next(iter(by_input))
        where = first.path.name if first.rows else reference.problem.file.name
        return [Finding(None, f"the reference agrees with this port; check the value in {where}")]
    mistakes = _matching_mistakes(reference, by_input)
    return [Finding(each.id, f"this matches {each.does}; {each.mend}") for each in mistakes]


def _answered(pairs: Sequence[Pair]) -> Sequence[Pair]:
    """Leaves out the rows that are rightly refused, since a mistake does not check its input."""
    if not any(pair.cells for pair in pairs):
        return pairs
    from harness.model.rows import REFUSAL  # polars is slow to import

    return [pair for pair in pairs if not (pair.agrees and pair.expected == REFUSAL)]


def _value(solution: Solution, pair: Pair) -> str | None:
    """Returns what a solution has in the pair's place."""
    value = solution[pair.field.name]
    if isinstance(value, str):
        return value
    return value[pair.step] if pair.step < len(value) else None


def _solution(
    reference: Reference, solver: str, given: Input, pairs: Sequence[Pair]
) -> Solution | None:
    """Returns none unless it has every field of these pairs."""
    solution = reference.reply(solver, given).solution
    return solution if solution and all(pair.field.name in solution for pair in pairs) else None


def _sides_with_the_port(reference: Reference, given: Input, pairs: Sequence[Pair]) -> bool:
    """On each of these wrong values, it agrees with the port and not with the stored one."""
    if not pairs:
        return True
    if not (solution := _solution(reference, SOLVE, given, pairs)):
        return False
    for pair in pairs:
        value, fields = (
            _value(solution, pair),
            (pair.field, reference.problem.output(pair.field.name)),
        )
        if agree(pair.field, pair.expected, value):
            return False
        if value != pair.actual and not all(agree(field, value, pair.actual) for field in fields):
            return False
    return True


def _matching_mistakes(reference: Reference, by_input: ByInput) -> list[Mistake]:
    error = max(_distance(pair, pair.expected) for own in by_input.values() for pair in own)
    if error <= 1 / 2:
        return []
    near = min(1, error * _UNEXPLAINED)
    # Asking for all of them at once lets all cores work.
    reference.replies(list(map(name_of, reference.mistakes)), [next(iter(by_input))])
    fits = []
    for mistake in reference.mistakes:
        worst = 0.0
        for given, pairs in by_input.items():
            solution = _solution(reference, name_of(mistake), given, pairs)
            distances = (
                [_distance(p, _value(solution, p)) for p in pairs] if solution else [math.inf]
            )
            if (worst := max(worst, *distances)) > near:
                break
        else:
            fits.append((worst, mistake))
    best = min((worst for worst, _ in fits), default=0)
    return [mistake for worst, mistake in fits if worst <= best + _AS_GOOD]


def _distance(pair: Pair, value: str | None) -> float:
    """Returns how far the port is from a value, in tolerances, beyond what printing rounds away."""
    field, expected = pair.field, str(pair.expected)
    if not (field.is_numeric and value and as_decimal(value) and pair.given.is_finite()):
        return 0 if value == pair.actual else math.inf
    blur = Decimal(0) if field.is_exact(expected) else last_place(pair.given) / 2
    if (gap := field.error(value, str(pair.actual)) - blur) <= 0:
        return 0
    allowed = field.allowed(expected)
    return float(gap / allowed) if allowed else math.inf
