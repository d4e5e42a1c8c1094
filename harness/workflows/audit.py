"""Measures a problem's cases: which of them catches which known mistake."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from harness.model import Audit, Case, Number, Problem
from harness.oracle.interface import passes
from harness.oracle.reference import Reference, reference_of
from harness.reference import Mistake
from harness.suite.problems import naming_file
from harness.workflows.answers import filled


def audit(problem: Problem) -> Audit:
    reference, catches, faults = reference_of(problem), [], []
    # Only a case that stores its answers can tell on the reference.
    cases = [case for case in problem.cases.values() if case.expected or case.batches]
    for case in cases:
        with naming_file(case.input.path):
            right = (
                _rows_pass(reference, case, None)
                if case.batches
                else passes(reference.solve(case.input), case.expected)
            )
        if not right:
            faults.append(f"`solve` itself fails the case '{case.name}'")
    for mistake in reference.mistakes:
        trials = {case.name: _try(reference, mistake, case) for case in cases}
        if not any(answered for answered, _ in trials.values()):
            why = reference.last_failure or "it leaves metrics out"
            faults.append(f"the mistake '{mistake.id}' never gives an answer ({why})")
        catches.append((mistake, [name for name, (_, passed) in trials.items() if not passed]))
    return Audit(problem, [] if faults else catches, faults, _loosely_held(problem))


def audit_with_pictures(problem: Problem) -> Audit:
    if not isinstance(problem.reference, Path) or not problem.cases:
        return Audit(problem)
    first = next(iter(problem.cases.values()))
    pictures = reference_of(problem).pictures(first.input) if not first.batches else []
    return replace(audit(problem), pictures=pictures)


def _try(reference: Reference, mistake: Mistake, case: Case) -> tuple[bool, bool]:
    """Whether the mistake gives an answer, and whether a port that made it would pass."""
    if case.batches:
        from harness.model.rows import REFUSED, rows_of

        first = rows_of(reference.batch(case.parts[0], mistake))
        return not first[REFUSED].all(), _rows_pass(reference, case, mistake)
    answer = reference.mistaken(mistake, case.input)
    return answer is not None and all(each.name in answer for each in case.expected), passes(
        answer, case.expected
    )


def _rows_pass(reference: Reference, case: Case, mistake: Mistake | None) -> bool:
    from harness.model.rows import compare, lacking, rows_of

    problem = reference.problem
    for part in case.parts:
        stored = rows_of(part)
        if lacking(problem, stored):
            stored = rows_of(filled(problem, part, reference.batch(part)))
        if not compare(
            list(problem.outputs.values()), stored, rows_of(reference.batch(part, mistake))
        )[0].all():
            return False
    return True


def _loosely_held(problem: Problem) -> list[tuple[str, Decimal]]:
    found = []
    for case in problem.cases.values():
        for metric in (each for each in case.expected if isinstance(each, Number) and each.allowed):
            value, tolerance = abs(Decimal(metric.expected)), metric.tolerance
            if tolerance.absolute > tolerance.relative * value > 0:
                found.append((f"{case.name}/{metric.name}", tolerance.absolute / value))
    return sorted(found, key=lambda item: -item[1])
