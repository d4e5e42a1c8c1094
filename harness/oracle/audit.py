"""Measures a problem's cases: which of them catches which known mistake."""

from dataclasses import dataclass
from decimal import Decimal

from harness.judge.numbers import conforms
from harness.oracle.oracle import oracle_for
from harness.reference import Metrics, Mistake
from harness.suite.models import Case, Problem
from harness.suite.problems import blaming


@dataclass(frozen=True)
class Audit:
    problem: Problem
    catches: list[tuple[Mistake, list[str]]]
    """Each mistake, with the cases that a port making it would fail."""
    faults: list[str]
    """Why the table proves nothing, if it does not."""

    @property
    def missed(self) -> list[Mistake]:
        return [mistake for mistake, cases in self.catches if not cases]


def audit(problem: Problem) -> Audit:
    oracle, catches, faults = oracle_for(problem), [], []
    cases = problem.cases.values()
    for case in cases:
        with blaming(case.path):
            if not passes(oracle.solve(case.content), case):
                faults.append(f"`solve` itself fails the case '{case.name}'")
    for mistake in oracle.mistakes:
        answers = {case.name: oracle.mistaken(mistake, case.content) for case in cases}
        if not any(_is_whole(answers[case.name], case) for case in cases):
            why = "it leaves metrics out" if any(answers.values()) else oracle.last_failure
            faults.append(f"the mistake '{mistake.id}' never gives an answer ({why})")
        catches.append((mistake, [c.name for c in cases if not passes(answers[c.name], c)]))
    return Audit(problem, [] if faults else catches, faults)


def _is_whole(answer: Metrics | None, case: Case) -> bool:
    return answer is not None and all(metric.name in answer for metric in case.metrics)


def passes(answer: Metrics | None, case: Case) -> bool:
    """Whether a port that printed this answer would pass."""
    return answer is not None and all(
        m.name in answer and conforms(repr(answer[m.name]), m) for m in case.metrics
    )


def loosely_held(problem: Problem) -> list[tuple[str, Decimal]]:
    """The values that `absolute` holds less tightly than `relative`, and the share it allows."""
    found = []
    for case in problem.cases.values():
        for metric in case.metrics:
            value, tolerance = abs(Decimal(metric.expected)), metric.tolerance
            if tolerance.absolute > tolerance.relative * value > 0 and not metric.exact:
                found.append((f"{case.name}/{metric.name}", tolerance.absolute / value))
    return sorted(found, key=lambda item: -item[1])
