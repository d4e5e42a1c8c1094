"""Sums up the results on the files of a glob, each of which was judged as a case of its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from harness.compare.comparison import STATUS
from harness.model import Difference, FileResult, FileResults, Job, Result, Status, verdict
from harness.model.results import MAX_ROWS_KEPT, least_digits, summed
from harness.support.text import clip, count, printable, tail

DIFFERENCES_OF_A_FILE = 3


def combined_files(job: Job, results: Sequence[Result], most_differences: int) -> Result:
    status = verdict(results)
    never_ran = (each for each in results if each.status in (Status.BUILD_FAILED, Status.NOT_RUN))
    if stopped := next(never_ran, None):
        return replace(stopped, case=job.case.name)
    names = {test.name: printable(test.file_name) for test in job.case.tests}
    failing = {names[each.case]: each for each in results if each.status.failed}
    known = [each for each in results if each.status is Status.KNOWN_FAILURE]
    counted = [each for each in results if each.status is not Status.KNOWN_FAILURE]
    kept = list(failing.items())[:MAX_ROWS_KEPT]
    files = FileResults(
        len(results), len(failing), len(known), tuple(_file(name, each) for name, each in kept)
    )
    ignored = {name for each in results for name in each.ignored_files}
    # The first file with that status lends its log and its hints.
    typical = next(each for each in results if each.status is status)
    return replace(
        typical,
        case=job.case.name,
        files=files,
        message=_message(job, files),
        waiver=_waiver(job, results),
        cached=all(each.cached for each in results),
        flaky=any(each.flaky for each in results),
        seconds=round(sum(each.seconds for each in results), 4),
        digits=least_digits(each.digits for each in counted),
        compared=summed(each.compared for each in counted),
        different=sum(each.different or 1 for each in failing.values()),
        differences=tuple(_differences(failing))[:most_differences],
        columns=(),
        forgiven=summed(each.forgiven for each in results),
        answered=sum(each.answered for each in results),
        refused=sum(each.refused for each in results),
        silent=sum(each.silent for each in results),
        exit_status=next((each.exit_status for each in results if each.refused), None),
        is_reference=all(each.is_reference for each in results),
        ignored_files=tuple(sorted(ignored)[:MAX_ROWS_KEPT]),
    )


def _file(name: str, result: Result) -> FileResult:
    message = result.message
    if result.status is not Status.MISMATCH and result.log.strip():
        message += f": {clip(tail(result.log.strip(), 1), 200)}"
    # The message tells of a wrong status.
    differences = tuple(each for each in result.differences if each.where != STATUS)
    return FileResult(name, result.status, message, differences[:DIFFERENCES_OF_A_FILE])


def _differences(failing: Mapping[str, Result]) -> Iterator[Difference]:
    """A failure that left nothing to compare counts as one difference."""
    for name, result in failing.items():
        ending = Difference(STATUS, "(an answer)", f"({result.message})")
        for each in result.differences or [ending]:
            yield replace(each, where=f"{name}, {each.where}")


def _waiver(job: Job, results: Sequence[Result]) -> str:
    """A test's name is its key. Stale keys are not offered, nor so many that no file is left."""
    wrong = [each.case for each in results if each.status.failed and not _is_stale(each)]
    some_pass = any(each.status is Status.PASS for each in results)
    if not (job.case.stored and some_pass) or len(wrong) > MAX_ROWS_KEPT:
        return ""
    return "\n".join(f"{job.problem.name}/{name}" for name in wrong if name.isprintable())


def _is_stale(result: Result) -> bool:
    return result.at_fault == "settings"


def _message(job: Job, files: FileResults) -> str:
    total = count(files.total, "file")
    if files.failed:
        return f"{files.failed:,} of {total} failed"
    if not files.known:
        return ""
    reasons = (replace(job, case=test).known_failure for test in job.case.tests)
    distinct = dict.fromkeys(" ".join(reason.split()) for reason in reasons if reason)
    return printable(f"{'; '.join(distinct)} ({files.known:,} of {total})")
