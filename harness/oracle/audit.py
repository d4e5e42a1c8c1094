"""Measures a problem's cases: which of them catches which known mistake."""

from dataclasses import dataclass

from harness.judge.numbers import conforms
from harness.oracle.oracle import oracle_for, spell
from harness.reference import Metrics, Mistake
from harness.suite.models import Case, Problem


@dataclass(frozen=True)
class Audit:
    problem: Problem
    catches: list[tuple[Mistake, list[str]]]
    """Each mistake, with the cases that a port making it would fail."""

    @property
    def missed(self) -> list[Mistake]:
        return [mistake for mistake, cases in self.catches if not cases]


def audit(problem: Problem) -> Audit:
    oracle, catches = oracle_for(problem), []
    for mistake in oracle.mistakes:
        cases = problem.cases.values()
        caught = [c.name for c in cases if not passes(oracle.mistaken(mistake, c.content), c)]
        catches.append((mistake, caught))
    return Audit(problem, catches)


def passes(answer: Metrics | None, case: Case) -> bool:
    """Whether a port that printed this answer would pass."""
    return answer is not None and all(
        m.name in answer and conforms(spell(answer[m.name], m.tolerance), m) for m in case.metrics
    )
