"""Measures a problem's cases: which of them catches which known mistake."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from harness.compare.comparison import compare
from harness.model import Answer, Audit, Case, Problem
from harness.sources.reference import reference_of
from harness.sources.solvers import SOLVE, name_of
from harness.workflows.answers import filled, lacks_answers


def audit(problem: Problem, reuse: bool = True) -> Audit:
    reference, catches = reference_of(problem, reuse), []
    # Only a case that stores its answers can tell on the reference.
    cases = [case for case in problem.cases.values() if case.metrics or case.batches]
    solvers = [SOLVE, *map(name_of, reference.mistakes)]
    replies = reference.replies(solvers, [case.input for case in cases if case.metrics])

    def answer(solver: str, part: Case) -> Answer:
        if part.rows:
            return reference.batch(part, solver).expected or Answer()
        return reference.as_answer(replies[solver, part.input].solution or {})

    def passes_case(solver: str, case: Case) -> bool:
        for part in case.parts:
            if lacks_answers(problem, part):
                part = filled(part, reference.batch(part))
            assert part.answer
            if not compare(
                replace(part.answer(), status=0), answer(solver, part), part.rules
            ).agrees:
                return False
        return True

    def answers(solver: str, case: Case) -> bool:
        given = answer(solver, case.parts[0])
        if case.batches:
            from harness.model.rows import refused_rows  # polars is slow to import

            return not refused_rows(given).all()
        return all(given.column(metric.name) for metric in case.metrics)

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
    first = next((case for case in problem.cases.values() if case.metrics), None)
    pictures = reference_of(problem, True).pictures(first.input) if first else []
    return replace(audit(problem), pictures=pictures)


def _loosely_held(problem: Problem) -> list[tuple[str, Decimal]]:
    found = []
    for case in problem.cases.values():
        numbers = (each for each in case.metrics if each.field.is_numeric and not each.is_list)
        for metric in (each for each in numbers if each.field.allowed(each.printed)):
            value, tolerance = abs(Decimal(metric.printed)), metric.field.tolerance
            if tolerance.absolute > tolerance.relative * value > 0:
                found.append((f"{case.name}/{metric.name}", tolerance.absolute / value))
    return sorted(found, key=lambda item: -item[1])
