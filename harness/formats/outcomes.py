"""Reads an outcome into an answer. This is the one place that asks how a case is to be read."""

from dataclasses import replace

from harness.formats import metrics
from harness.model import ANY_REFUSAL, STDERR, STDOUT, Answer, Job, Outcome
from harness.support.text import decode, tail

_LOG_LINES = 40


def read_outcome(job: Job, outcome: Outcome, expected: Answer | None) -> Answer:
    """Reads all that counts of an outcome.

    With an expected answer, it is read to be compared with that. With none, it is to be the answer
    that others are held to.
    """
    case = job.case
    if case.rows:
        from harness.formats import rows  # polars is slow to import

        return rows.read(job, outcome, expected)
    if not case.rules.is_declared:
        return _everything(job, outcome)
    if expected:
        return replace(metrics.read(outcome.stdout, expected.columns), status=outcome.code)
    if outcome.refused and outcome.code != case.status:
        return Answer(ANY_REFUSAL)  # which failing status it chose is log too
    return replace(_metrics_to_expect(job, outcome), status=outcome.code)


def _everything(job: Job, outcome: Outcome) -> Answer:
    log = "" if outcome.succeeded else tail(decode(outcome.stdout[-8000:]), _LOG_LINES)
    if job.case.fails:
        return Answer(outcome.code, log=log)
    streams = {STDOUT: outcome.stdout, **outcome.files}
    if job.case.rules.of(STDERR):
        streams[STDERR] = outcome.stderr
    return Answer(outcome.code, streams=streams, ignored=outcome.ignored, log=log)


def _metrics_to_expect(job: Job, outcome: Outcome) -> Answer:
    wanted = job.case.metrics or metrics.metrics_in(outcome.stdout, job.problem, job.case)
    if not wanted and outcome.succeeded:
        fault = "it prints no `name value` line" if outcome.stdout.strip() else metrics.SILENT
        return Answer(faults=(fault,))
    answer = metrics.read(outcome.stdout, wanted)
    if answer.faults:
        return answer
    return replace(answer, columns=tuple(map(metrics.as_expected, answer.columns, wanted)))
