"""Gives cases the expectations that they lack, from the problem's oracle."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.model import Case, Job, Outcome, Problem, Progress, Suite
from harness.oracle.interface import Oracle
from harness.oracle.port import PortOracle
from harness.oracle.reference import reference_of
from harness.runtime.runner import Runner
from harness.suite.problems import naming_file
from harness.support.errors import DataError, SuiteError
from harness.support.files import display_path
from harness.support.text import listing
from harness.workflows.history import History

NEEDS_A_REFERENCE = (
    "Name a port or a Python file as the problem's `reference`; or use `conform diff`."
)


def oracle_for(
    suite: Suite, problem: Problem, runner: Runner | None, reuse: bool = False
) -> Oracle:
    if isinstance(problem.reference, Path):
        return reference_of(problem, reuse)
    if problem.reference is None or runner is None:
        raise SuiteError(f"{problem.name} has no reference", NEEDS_A_REFERENCE)
    if port := suite.broken.get(problem.reference.partition("@")[0]):
        raise port
    return PortOracle(problem, suite.ports[problem.reference], partial(run_twice, runner))


def run_twice(runner: Runner, jobs: Sequence[Job]) -> Iterator[tuple[Outcome, Outcome]]:
    """A pair that agrees is cached. Either way the port's own jobs need not run a third time."""
    history = History(runner)
    runner.prepare(job.target for job in jobs)
    for start in range(0, len(jobs), step := 4 if jobs and jobs[0].case.rows else 256):
        kept = {job: history.kept(job, "-answer") for job in jobs[start : start + step]}
        twins = {job: replace(job) for job, outcomes in kept.items() if not outcomes}
        fresh = dict(runner.outcomes([*twins, *twins.values()]))
        for job, outcomes in kept.items():
            first, second = outcomes * 2 or (fresh[job], fresh[twins[job]])
            if not outcomes:
                runner.remember(job, first)
                if (
                    first.succeeded
                    and first.is_repeatable
                    and first == replace(second, seconds=first.seconds)
                ):
                    history.keep(job, [first], "-answer")
            yield first, second


def must_answer(oracle: Oracle, cases: Sequence[Case]) -> list[Case]:
    answers = oracle.answers(cases) if cases else []
    for case, answer in zip(cases, answers, strict=True):
        if isinstance(answer, DataError):
            with naming_file(case.input.path):
                raise answer
    return [answer for answer in answers if isinstance(answer, Case)]


def completed(
    suite: Suite, problem: Problem, cases: Sequence[Case], runner: Runner
) -> dict[Case, list[Case]]:
    """The parts of each case, with stored values where it has them and the oracle's elsewhere."""
    wanting: list[Case] = []
    for case in cases:
        if lacks_answers(problem, case):
            _tell_of_missing_columns(problem, case, runner.progress)
            wanting += case.parts
    oracle = oracle_for(suite, problem, runner) if wanting else None
    if oracle is None:
        return {case: list(case.parts) for case in cases}
    runner.progress.activity("reference", f"solving {problem.name}")
    answers = dict(zip(wanting, must_answer(oracle, wanting), strict=True))
    runner.progress.activity("reference", None)
    return {
        case: [
            filled(problem, part, answers[part]) if part in answers else part for part in case.parts
        ]
        for case in cases
    }


def lacks_answers(problem: Problem, case: Case) -> bool:
    if case.parts[0].rows is None:
        return not (case.expected or case.fails or case.transcript)
    return bool(_missing_columns(problem, case))


def _missing_columns(problem: Problem, case: Case) -> list[str]:
    if (rows := case.parts[0].rows) is None:
        return []
    from harness.model.rows import lacking  # polars is slow to import

    return lacking(problem, rows())


def _tell_of_missing_columns(problem: Problem, case: Case, progress: Progress) -> None:
    """The table may hold those answers under another heading."""
    if missing := _missing_columns(problem, case):
        file = display_path(case.input.path)
        if not problem.reference:
            message = f"{file}:1: the column '{missing[0]}' is missing"
            raise DataError(message, f"Add it. {NEEDS_A_REFERENCE}")
        progress.notice(f"{file} has no column {listing(missing)}, so the reference answers.")


def filled(problem: Problem, part: Case, answer: Case) -> Case:
    if part.rows is None:
        return answer
    from harness.model import rows

    stored, computed = rows.rows_of(part), rows.rows_of(answer)
    if len(missing := rows.lacking(problem, stored)) == len(problem.outputs):
        return answer
    stored = stored.join(computed.select(rows.LINE), on=rows.LINE, maintain_order="left")
    if next(iter(problem.outputs)) in missing:
        stored = stored.with_columns(computed[rows.REFUSED])
    for index in (computed[rows.REFUSED] & ~stored[rows.REFUSED]).arg_true()[:1]:
        where = rows.place(problem, part, stored.row(index, named=True))
        raise SuiteError(f"the reference refuses {where}, which has an answer", "Mend one of them.")
    return rows.with_rows(
        answer, stored.with_columns(computed[rows.column(name)] for name in missing)
    )


def check_known_rows(job: Job, parts: Sequence[Case]) -> None:
    """Each entry must name a row, and together they may not name all that have an answer."""
    import polars as pl

    from harness.model.rows import LINE, REFUSED, rows_of

    unmatched = set(job.known_rows)
    answers = answers_left = rows_left = 0
    for part in parts:
        rows = rows_of(part)
        spans = {
            span: range(*rows[LINE].search_sorted(pl.Series([span.start, span.stop])))
            for span in job.known_rows
        }
        unmatched -= {span for span, indices in spans.items() if indices}
        left = rows.filter(~pl.int_range(pl.len()).is_in(set().union(*spans.values())))
        answers += len(rows.filter(~rows[REFUSED]))
        answers_left += len(left.filter(~left[REFUSED]))
        rows_left += len(left)
    place = f"{display_path(job.target.file)}: known_failures of {job.target.name}"
    if unmatched:
        line = min(span.start for span in unmatched)
        message = f"{place} names line {line} of {job.case.input.path.name}, which is no row"
        raise SuiteError(message, "Remove the entry, and `conform run` prints the lines afresh.")
    if not (answers_left if answers else rows_left):
        message = f"{place} names every row of {job.title} that has an answer"
        raise SuiteError(message, "A case of vectors cannot be excused whole.")
