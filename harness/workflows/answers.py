"""Gives cases the answers that they lack, from the problem's source."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.model import Case, Job, Outcome, Problem, Progress, Result, Status, Suite
from harness.model.vectors import document_kind
from harness.runtime.runner import Runner
from harness.sources.interface import Source
from harness.sources.majority import Outcomes
from harness.sources.port import PortSource
from harness.sources.reference import reference_of
from harness.support.errors import DataError, SuiteError
from harness.support.files import display_path, naming_file
from harness.support.text import listing
from harness.workflows.history import History

NEEDS_A_REFERENCE = (
    "Name a port or a Python file as the problem's `reference`; or use `conform diff`."
)
_JOBS_AT_ONCE = 256


def source_for(
    suite: Suite, problem: Problem, runner: Runner | None, reuse: bool = False
) -> Source:
    if isinstance(problem.reference, Path):
        return reference_of(problem, reuse)
    if problem.reference is None or runner is None:
        raise SuiteError(f"{problem.name} has no reference", NEEDS_A_REFERENCE)
    if port := suite.broken.get(problem.reference.partition("@")[0]):
        raise port
    return PortSource(problem, suite.ports[problem.reference], partial(run_twice, runner))


def run_twice(runner: Runner, jobs: Sequence[Job]) -> Iterator[tuple[Outcome, Outcome]]:
    """A pair that agrees is cached. Either way the port's own jobs need not run a third time."""
    history = History(runner)
    runner.prepare(job.target for job in jobs)
    for start in range(0, len(jobs), _JOBS_AT_ONCE):
        some = jobs[start : start + _JOBS_AT_ONCE]
        kept = {job: found[0].spooled() for job in some if (found := history.kept(job, "-answer"))}
        twins = {job: replace(job) for job in some if job not in kept}
        fresh = _spooled(runner, [*twins, *twins.values()])
        for job in some:
            if job in kept:
                outcome = kept[job]()
                yield outcome, outcome
                continue
            first, second = fresh.pop(job)(), fresh.pop(twins[job])()
            runner.remember(job, first)
            is_steady = first.same_as(second) and first.stderr == second.stderr
            if is_steady and first.succeeded and first.is_repeatable:
                history.keep(job, [first], "-answer")
            yield first, second


def run_together(runner: Runner, jobs: Sequence[Job], remember: bool = False) -> Iterator[Outcomes]:
    """Yields the outcomes of all ports on one case, for each case in the order of the jobs."""
    runner.progress.planned(len(jobs))
    outcomes = _spooled(runner, jobs, runner.progress)
    by_case: dict[Case, list[Job]] = {}
    for job in jobs:
        by_case.setdefault(job.case, []).append(job)
    for own in by_case.values():
        together = {job: outcomes.pop(job)() for job in own}
        for job, outcome in together.items() if remember else ():
            runner.remember(job, outcome)
        yield together


def _spooled(
    runner: Runner, jobs: Sequence[Job], progress: Progress | None = None
) -> dict[Job, Callable[[], Outcome]]:
    """Runs the jobs. Until its turn, a large outcome waits on disk."""
    outcomes = {}
    for job, outcome in runner.outcomes(jobs):
        outcomes[job] = outcome.spooled()
        if progress:
            progress.finished(Result(*job.key, Status.PASS))
    return outcomes


def must_answer(source: Source, cases: Sequence[Case]) -> list[Case]:
    answers = source.answers(cases) if cases else []
    for case, answer in zip(cases, answers, strict=True):
        if isinstance(answer, DataError):
            with naming_file(case.input.path):
                raise answer
    return [answer for answer in answers if isinstance(answer, Case)]


def completed(
    suite: Suite, problem: Problem, cases: Sequence[Case], runner: Runner
) -> dict[Case, list[Case]]:
    """Returns the parts of each case, with what it stores, and the source's answer for the rest."""
    wanting: list[Case] = []
    for case in cases:
        if lacks_answers(problem, case) or _takes_its_status_from_a_port(problem, case):
            _tell_of_missing_columns(problem, case, runner.progress)
            wanting += case.parts
    answers = {}
    if wanting:
        source = source_for(suite, problem, runner)
        runner.progress.activity("reference", f"solving {problem.name}")
        for part, answered in zip(wanting, must_answer(source, wanting), strict=True):
            answers[part] = filled(part, answered)
        runner.progress.activity("reference", None)
    return {case: [answers.get(part, part) for part in case.parts] for case in cases}


def lacks_answers(problem: Problem, case: Case) -> bool:
    return case.parts[0].answer is None or bool(missing_columns(problem, case))


def missing_columns(problem: Problem, case: Case) -> list[str]:
    """Returns the outputs that a table of vectors has no column for."""
    if not (first := case.parts[0]).rows:
        return []
    stored = first.expected
    return [name for name in problem.outputs if not (stored and stored.column(name))]


def _takes_its_status_from_a_port(problem: Problem, case: Case) -> bool:
    """Where nothing is declared, statuses must be equal, those of refusals too."""
    is_open = case.fails and case.status is None
    return is_open and not case.rules.is_declared and isinstance(problem.reference, str)


def _tell_of_missing_columns(problem: Problem, case: Case, progress: Progress) -> None:
    """The table may hold those answers under another heading."""
    if missing := missing_columns(problem, case):
        file = display_path(case.input.path)
        if not problem.reference and document_kind(case.input.path):
            hint = f"Give its path, as in `from: {{{missing[0]}: expected}}`. {NEEDS_A_REFERENCE}"
            raise DataError(f"{file}: no row has '{missing[0]}'", hint)
        if not problem.reference:
            message = f"{file}:1: the column '{missing[0]}' is missing"
            raise DataError(message, f"Add it. {NEEDS_A_REFERENCE}")
        progress.notice(f"{file} has no column {listing(missing)}, so the reference answers.")


def filled(part: Case, answered: Case) -> Case:
    """Returns the part with the source's answer, except where the part says otherwise itself."""
    stored, computed = part.expected, answered.expected
    assert computed
    if part.fails and not computed.is_refusal:
        return part
    if part.status not in (None, computed.status):
        return part.expecting(replace(computed, status=part.status, reference=""))
    if stored and part.rows:
        from harness.model.rows import with_missing_columns  # polars is slow to import

        return part.expecting(with_missing_columns(part, stored, computed))
    return answered
