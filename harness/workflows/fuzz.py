"""Checks ports against the reference on fresh data, and shrinks what fails."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from harness.model import Case, Input, Job, Result, Results, Status
from harness.oracle.reference import Reference
from harness.plan.jobs import Plan
from harness.support.errors import DataError, SuiteError
from harness.support.files import display_path, write_whole
from harness.support.text import count
from harness.workflows.check import Checker, unstored_case

SAVED_UNDER = ".conform/fuzz"
MAX_TRIES = 100
SHRINKING_SECONDS = 30
_AT_ONCE = 8


def draw_cases(oracle: Reference, seed: int, number: int) -> Iterator[Case]:
    """Each table depends on the seed and its own index alone. Unstable ones are drawn again."""
    first = next(iter(oracle.problem.cases.values())).input
    for index in range(1, number + 1):
        rng, name = random.Random(f"{seed}/{oracle.problem.name}/{index}"), f"fuzz-{index:04}"
        for _ in range(MAX_TRIES):
            try:
                yield unstored_case(
                    oracle, name, Input.of(first.path, first.name, oracle.generate(rng))
                )
                break
            except DataError as error:
                reason = error.message
        else:
            message = (
                f"{display_path(oracle.path)}: {MAX_TRIES} generated inputs in a row were unusable"
            )
            raise SuiteError(message, f"The last because {reason}.")


def fuzz(checker: Checker, oracles: Sequence[Reference], plan: Plan) -> Results:
    """Each port's smallest failure on a problem is shrunk and saved; the rest stand as drawn."""
    judged = checker.judge(plan.jobs)
    results = {result.key: replace(result, repeat="") for result in checker.explain(judged)}
    failures: dict[tuple[str, str], Job] = {}
    for job in sorted(judged, key=lambda job: (job.case.input.size, job.key)):
        if judged[job].status.failed:
            failures.setdefault((job.target.name, job.problem.name), job)
    for job in failures.values():
        oracle = next(oracle for oracle in oracles if oracle.problem is job.problem)
        small, result = _shrink(checker, oracle, job, judged[job])
        name = f"{job.problem.name}-{small.case.input.digest[:8]}{job.case.input.path.suffix}"
        path = checker.suite.root / SAVED_UNDER / name
        write_whole(path, content := small.case.input.read())
        rows = count(content.count(b"\n") - 1, "row")
        saved = f"saved as {display_path(path)}"
        if job.problem.table:
            saved = f"shrunk to {rows} and {saved}"
        results[job.key] = replace(
            result,
            case=job.case.name,
            message=f"{result.message} ({saved})",
            diagnosis=results[job.key].diagnosis,
            explanations=results[job.key].explanations,
            repeat=checker.repeat_command(small, path),
        )
    return checker.gather(plan, results.values())


def _shrink(checker: Checker, oracle: Reference, job: Job, result: Result) -> tuple[Job, Result]:
    """Removes ever smaller runs of rows, for as long as the port fails in the same way."""
    if job.problem.table is None or result.status in (Status.BUILD_FAILED, Status.TIMEOUT):
        return job, result
    deadline = time.monotonic() + SHRINKING_SECONDS
    header, *rows = job.case.input.read().splitlines(keepends=True)
    width, start = len(rows) // 2, 0
    while width and time.monotonic() < deadline:
        starts = range(start, len(rows), width)[:_AT_ONCE]
        trials = {}
        for cut in starts:
            with suppress(DataError):
                if kept := rows[:cut] + rows[cut + width :]:
                    given = Input.of(job.case.input.path, "case.csv", b"".join([header, *kept]))
                    case = unstored_case(oracle, f"cut-{cut}", given)
                    trials[replace(job, case=case)] = kept
        judged = checker.judge(list(trials)) if trials else {}
        if smaller := next((t for t in trials if judged[t].status is result.status), None):
            job, result, rows = smaller, judged[smaller], trials[smaller]
            width, start = min(width, len(rows) // 2), 0
        elif (start := start + _AT_ONCE * width) >= len(rows):
            width, start = width // 2, 0
    return job, result
