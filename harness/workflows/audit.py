"""Measures a problem's cases: which of them catches which known mistake."""

from dataclasses import replace
from decimal import Decimal

from harness.model import Audit, Case, Problem
from harness.oracle.reference import reference_of
from harness.reference import Metrics
from harness.suite.problems import naming_file


def audit(problem: Problem) -> Audit:
    reference, catches, faults = reference_of(problem), [], []
    cases = problem.cases.values()
    for case in cases:
        with naming_file(case.input.path):
            if not passes(reference.solve(case.input), case):
                faults.append(f"`solve` itself fails the case '{case.name}'")
    for mistake in reference.mistakes:
        answers = {case.name: reference.mistaken(mistake, case.input) for case in cases}
        if not any(_is_whole(answers[case.name], case) for case in cases):
            why = "it leaves metrics out" if any(answers.values()) else reference.last_failure
            faults.append(f"the mistake '{mistake.id}' never gives an answer ({why})")
        catches.append((mistake, [c.name for c in cases if not passes(answers[c.name], c)]))
    return Audit(problem, [] if faults else catches, faults, _loosely_held(problem))


def audit_with_pictures(problem: Problem) -> Audit:
    if problem.reference is None:
        return Audit(problem)
    first = next(iter(problem.cases.values()))
    return replace(audit(problem), pictures=reference_of(problem).pictures(first.input))


def _is_whole(answer: Metrics | None, case: Case) -> bool:
    return answer is not None and all(metric.name in answer for metric in case.expected)


def passes(answer: Metrics | None, case: Case) -> bool:
    """Whether a port that printed this answer would pass."""
    return answer is not None and all(
        m.name in answer and m.matches(repr(answer[m.name])) for m in case.expected
    )


def _loosely_held(problem: Problem) -> list[tuple[str, Decimal]]:
    found = []
    for case in problem.cases.values():
        for metric in case.expected:
            value, tolerance = abs(Decimal(metric.expected)), metric.tolerance
            if tolerance.absolute > tolerance.relative * value > 0 and not metric.exact:
                found.append((f"{case.name}/{metric.name}", tolerance.absolute / value))
    return sorted(found, key=lambda item: -item[1])
