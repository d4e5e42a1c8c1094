"""Judges one outcome against what its case expects. Every command gets its verdicts here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.compare.comparison import STATUS, Comparison, compare, stream_name
from harness.compare.describing import differences
from harness.compare.evidence import evidence
from harness.compare.summaries import summaries
from harness.formats.outcomes import read_outcome
from harness.judge.files import combined_files
from harness.judge.metrics import metric_results, rounds_to_published, wrong_metrics
from harness.model import (
    ANY_REFUSAL,
    STDERR,
    STDOUT,
    Answer,
    Job,
    Leniency,
    Outcome,
    Pair,
    Result,
    Stage,
    Status,
)
from harness.model.results import (
    FROM_THE_MAJORITY,
    FROM_THE_SUITE,
    MAX_ROWS_KEPT,
    STALE,
    how_many_differ,
    least_digits,
    status_of,
)
from harness.support.build_log import first_errors
from harness.support.text import decode, printable, tail

LOG_LINES = 40
MAX_IGNORED_FILES = 100


class Failure(NamedTuple):
    """An outcome that failed, kept so that advice can be tried on it."""

    job: Job
    outcome: Callable[[], Outcome]

    def under(self, leniency: Leniency) -> "Verdict":
        return judge(replace(self.job, case=self.job.case.with_leniency(leniency)), self.outcome())


class Verdict(NamedTuple):
    result: Result
    evidence: Sequence[Pair] = ()
    """What a cause has to explain."""
    failures: Sequence[Failure] = ()


def judge(job: Job, outcome: Outcome, most_differences: int = MAX_ROWS_KEPT) -> Verdict:
    if outcome.stage is not Stage.RUN:
        return Verdict(_never_ran(job, outcome))
    expected = job.case.expected
    actual = read_outcome(job, outcome, expected)
    comparison = compare(expected, actual, job.case.rules) if expected else Comparison()
    result = Result(
        *job.key,
        Status.PASS,
        seconds=round(outcome.seconds, 4),
        forgiven=dict(comparison.forgiven),
        exit_status=outcome.code if outcome.refused else None,
        is_reference=bool(expected and expected.reference == job.target.name),
        expected_from=_source_of(job, expected) if expected else "",
    )
    if job.case.rows and expected:
        from harness.judge.rows import Batch  # polars is slow to import

        batch = Batch(job, outcome, expected, actual, comparison)
        result, pairs = batch.completed(result, most_differences), batch.evidence()
    else:
        result = _completed(result, job, outcome, expected, actual, comparison, most_differences)
        is_evidence = result.status in (Status.PASS, Status.MISMATCH)
        pairs = evidence(comparison, lambda _: (job.case.input, {})) if is_evidence else []
        result = _excuse(job, result)
    return Verdict(result, pairs, [Failure(job, outcome.spooled())] if result.status.failed else [])


def whole_verdict(
    job: Job, parts: Sequence[Verdict], most_differences: int = MAX_ROWS_KEPT
) -> Verdict:
    """Sums up the verdicts on the batches of a table, or on the files of a glob."""
    if job.case.tests:
        unexcused = [part for part in parts if part.result.status is not Status.KNOWN_FAILURE]
        return Verdict(
            combined_files(job, [part.result for part in parts], most_differences),
            [pair for part in unexcused for pair in part.evidence],
            [failure for part in parts for failure in part.failures],
        )
    if len(parts) == 1:
        return parts[0]
    from harness.judge.rows import combined  # polars is slow to import

    return Verdict(
        combined(job, [part.result for part in parts], most_differences),
        [pair for part in parts for pair in part.evidence],
        [failure for part in parts for failure in part.failures],
    )


def _completed(
    result: Result,
    job: Job,
    outcome: Outcome,
    expected: Answer | None,
    actual: Answer,
    comparison: Comparison,
    most_differences: int,
) -> Result:
    status, message = _status(job, outcome, expected, actual, comparison)
    log = f"{tail(actual.log, LOG_LINES)}\n{decode(outcome.stderr[-(2**16) :])}".lstrip("\n")
    result = replace(
        result,
        status=status,
        message=printable(message),
        log=printable(tail(log, LOG_LINES)),
        metrics=metric_results(job.case.metrics, comparison),
    )
    if outcome.refused and STATUS in comparison.unpaired and status is Status.CRASH:
        return replace(result, different=1, differences=tuple(comparison.unpaired[STATUS]))
    if expected is None or status not in (Status.PASS, Status.MISMATCH):
        return result
    return replace(
        _with_counts(job, result, expected, comparison),
        digits=least_digits([comparison.digits]),
        as_published=job.case.published and rounds_to_published(comparison),
        differences=tuple(differences(comparison, most_differences)),
        columns=summaries(comparison),
        ignored_files=_ignored_files(job, expected, actual),
    )


def _source_of(job: Job, expected: Answer) -> str:
    if expected.is_stored:
        return FROM_THE_SUITE
    reference = job.problem.reference
    return reference.name if isinstance(reference, Path) else reference or FROM_THE_MAJORITY


def _ignored_files(job: Job, *answers: Answer) -> tuple[str, ...]:
    names = {name for answer in answers for name in answer.ignored}
    streams = {name for answer in answers for name in answer.streams or ()} - {STDOUT, STDERR}
    names.update(name for name in streams if job.case.rules.of(name) is None)
    return tuple(printable(stream_name(name)) for name in sorted(names)[:MAX_IGNORED_FILES])


def _never_ran(job: Job, outcome: Outcome) -> Result:
    is_absent = outcome.stage is Stage.TOOLCHAIN
    log = f"{decode(outcome.stdout).rstrip()}\n{decode(outcome.stderr)}".lstrip("\n")
    excerpt = tail if outcome.stage is Stage.IMAGE else first_errors
    return Result(
        *job.key,
        Status.NOT_RUN if is_absent else Status.BUILD_FAILED,
        metrics=metric_results(job.case.metrics, Comparison()),
        message=printable(
            outcome.detail if is_absent else f"the {outcome.stage} {outcome.how_it_ended}"
        ),
        log=printable(excerpt(log, LOG_LINES)),
        at_fault="image" if outcome.stage is Stage.IMAGE else "program",
    )


def _status(
    job: Job, outcome: Outcome, expected: Answer | None, actual: Answer, comparison: Comparison
) -> tuple[Status, str]:
    """Returns the status, and one line on why it is no pass."""
    ending = f"the program {outcome.how_it_ended}"
    must_refuse = bool(expected and expected.is_refusal)
    if not (outcome.succeeded or outcome.refused):
        why = ", which is no refusal; exit with 1 to 125" if must_refuse else ""
        return status_of(outcome), ending + why
    if outcome.refused and not must_refuse:
        return Status.CRASH, ending
    if expected and STATUS in comparison.unpaired:
        return Status.MISMATCH, _wrong_status(expected, outcome)
    if faults := actual.faults:
        more = f"; and {len(faults) - 2} more" if faults[2:] else ""
        return Status.BAD_OUTPUT, "; ".join(faults[:2]) + more
    if expected is None:
        return Status.BAD_OUTPUT, "no other program gave an answer to compare this one with"
    if comparison.agrees:
        return Status.PASS, ""
    if job.case.metrics:
        return Status.MISMATCH, wrong_metrics(comparison)
    return Status.MISMATCH, how_many_differ(comparison.different, comparison.compared)


def _wrong_status(expected: Answer, outcome: Outcome) -> str:
    if expected.status is ANY_REFUSAL or outcome.succeeded:
        message = f"the program must refuse this input, but {outcome.how_it_ended}"
    else:
        message = f"the program {outcome.how_it_ended}, and not with {expected.status}"
    if expected.reference:
        said = f": {expected.log}" if expected.log else ""
        message += f"; the reference, {expected.reference}, refuses it{said}"
    return message


def _with_counts(job: Job, result: Result, expected: Answer, comparison: Comparison) -> Result:
    """An input that all refuse, or on which all are silent, is counted apart from the answered."""
    case = job.case
    is_stated = case.fails or case.status == expected.status
    is_refused = expected.is_refusal and not is_stated
    passes = result.status is Status.PASS
    return replace(
        result,
        compared=dict(comparison.compared) or {"exit code": 1},
        different=comparison.different,
        answered=int(comparison.has_content and not is_refused),
        refused=int(passes and is_refused),
        silent=int(passes and not (comparison.has_content or is_refused or is_stated)),
    )


def _excuse(job: Job, result: Result) -> Result:
    """A known failure must run and fail: a pass is never excused."""
    if not job.known_failure:
        return result
    if result.status is Status.PASS:
        return replace(result, status=Status.MISMATCH, message=f"it {STALE}", at_fault="settings")
    if job.target.excuses_all:
        why = "known_failures lists every case with an answer, and a port must get one right"
        return replace(result, message=f"{result.message}; {why}")
    message = f"{' '.join(printable(job.known_failure).split())} ({result.status})"
    return replace(result, status=Status.KNOWN_FAILURE, message=message, answered=0)
