"""Measures a problem's cases: which of them catches which known mistake."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from harness.model import Audit, Case, Number, Problem
from harness.oracle.interface import passes
from harness.oracle.reference import Reference, reference_of
from harness.oracle.solvers import SOLVE, name_of
from harness.workflows.answers import filled


def audit(problem: Problem, reuse: bool = True) -> Audit:
    reference, catches = reference_of(problem, reuse), []
    # Only a case that stores its answers can tell on the reference.
    cases = [case for case in problem.cases.values() if case.expected or case.batches]
    solvers = [SOLVE, *map(name_of, reference.mistakes)]
    replies = reference.replies(solvers, [case.input for case in cases if case.expected])

    def passes_case(solver: str, case: Case) -> bool:
        if case.batches:
            return _rows_pass(reference, case, solver)
        return passes(replies[solver, case.input].answer, case.expected)

    def answers(solver: str, case: Case) -> bool:
        if case.batches:
            return _answers_a_row(reference, case, solver)
        answer = replies[solver, case.input].answer or {}
        return all(each.name in answer for each in case.expected)

    faults = [
        f"`solve` itself fails the case '{c.name}'" for c in cases if not passes_case(SOLVE, c)
    ]
    for mistake in reference.mistakes:
        if not any(answers(name_of(mistake), case) for case in cases):
            reasons = (
                reply.why_not
                for (solver, _), reply in replies.items()
                if solver == name_of(mistake)
            )
            why = next(filter(None, reasons), "it leaves metrics out")
            faults.append(f"the mistake '{mistake.id}' never gives an answer ({why})")
        catches.append((mistake, [c.name for c in cases if not passes_case(name_of(mistake), c)]))
    return Audit(problem, [] if faults else catches, faults, _loosely_held(problem))


def audit_with_pictures(problem: Problem) -> Audit:
    if not isinstance(problem.reference, Path):
        return Audit(problem)
    first = next((case for case in problem.cases.values() if case.expected), None)
    pictures = reference_of(problem, True).pictures(first.input) if first else []
    return replace(audit(problem), pictures=pictures)


def _answers_a_row(reference: Reference, case: Case, solver: str) -> bool:
    from harness.model.rows import REFUSED, rows_of  # polars is slow to import

    return not rows_of(reference.batch(case.parts[0], solver))[REFUSED].all()


def _rows_pass(reference: Reference, case: Case, solver: str) -> bool:
    from harness.model.rows import compare, lacking, rows_of

    problem = reference.problem
    for part in case.parts:
        stored = rows_of(part)
        if lacking(problem, stored):
            stored = rows_of(filled(problem, part, reference.batch(part)))
        agree, _ = compare(
            list(problem.outputs.values()), stored, rows_of(reference.batch(part, solver))
        )
        if not agree.all():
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
