"""What every oracle is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from harness.model import Case, Expectation, Items, Number, Problem, UnreadableError
from harness.support.errors import DataError

Answer = Mapping[str, str | list[str]]
"""Each output's value, in ordinary spelling."""


class Oracle(Protocol):
    def answers(self, cases: Sequence[Case]) -> list[Case | DataError]:
        """Each case with the oracle's own expectations, or why it has no answer."""


def expectations(problem: Problem, case: Case, answer: Answer) -> tuple[Expectation, ...]:
    """A tolerance that the case gives a metric is kept, for that case alone."""
    firsts = [
        each.items[0] if isinstance(each, Items) and each.items else each for each in case.expected
    ]
    own = {each.name: each.tolerance for each in firsts if isinstance(each, Number)}
    found = []
    for name, value in answer.items():
        output = problem.output(name)
        if own.get(name, output.tolerance) is not output.tolerance:
            output = replace(output, tolerance=own[name])
            value = with_point(value) if isinstance(value, str) else list(map(with_point, value))
        found.append(output.expect(value))
    return tuple(found)


def with_point(number: str) -> str:
    """A whole number could have no tolerance."""
    return f"{number}.0" if number.lstrip("-").isdigit() else number


def passes(answer: Answer | None, expected: Sequence[Expectation]) -> bool:
    """Whether a port that printed this answer would pass."""
    if answer is None or any(each.name not in answer for each in expected):
        return False
    try:
        return all(each.matches(each.read(as_printed(answer[each.name]))) for each in expected)
    except UnreadableError:
        return False


def as_printed(value: str | list[str]) -> str:
    return value if isinstance(value, str) else " ".join(value)
