"""Judges one outcome against one case."""

import signal
from dataclasses import replace

from harness.judge.output import read_output
from harness.model import Ending, Job, Outcome, Result, Stage, Status
from harness.support.text import listing, printable, tail

LOG_LINES = 40
_STATUSES = {
    Ending.EXITED: Status.CRASH,
    Ending.BROKE_THE_SANDBOX: Status.CRASH,
    Ending.TIMED_OUT: Status.TIMEOUT,
    Ending.OUT_OF_MEMORY: Status.OUT_OF_MEMORY,
    Ending.TOO_MUCH_OUTPUT: Status.BAD_OUTPUT,
}


def judge(job: Job, outcome: Outcome) -> Result:
    reading = read_output(outcome.stdout, job.case.expected)
    metrics = tuple(m.result(reading.values.get(m.name)) for m in job.case.expected)
    if outcome.stage is Stage.TOOLCHAIN:
        status, message = Status.NOT_RUN, outcome.detail
    elif outcome.stage is not Stage.RUN:
        status, message = Status.BUILD_FAILED, f"the {outcome.stage} {_ending(outcome)}"
    elif not outcome.succeeded:
        status, message = _STATUSES[outcome.ending], f"the program {_ending(outcome)}"
    elif reading.faults:
        status, message = Status.BAD_OUTPUT, _first(reading.faults, outcome)
    elif wrong := [metric.name for metric in metrics if not metric.ok]:
        status, message = Status.MISMATCH, f"out of tolerance: {listing(wrong, 3)}"
    else:
        status, message = Status.PASS, ""
    log = tail("\n".join([*reading.log[-LOG_LINES:], outcome.stderr]), LOG_LINES)
    result = Result(
        *job.key,
        status=status,
        seconds=round(outcome.seconds, 4) if outcome.stage is Stage.RUN else 0.0,
        metrics=metrics,
        message=printable(message),
        log=printable(log),
        at_fault="image" if outcome.stage is Stage.IMAGE else "program",
    )
    if job.known_failure and job.target.excuses_all and status.failed:
        why = "known_failures lists every case, and a port that passes none does not conform"
        return replace(result, message=f"{result.message}; {why}")
    return _excuse(result, job.known_failure) if job.known_failure else result


def _ending(outcome: Outcome) -> str:
    if outcome.detail:
        return outcome.detail
    if outcome.code - 128 in set(signal.Signals):
        return f"ended with status {outcome.code} ({signal.Signals(outcome.code - 128).name})"
    return f"exited with status {outcome.code}"


def _first(faults: list[str], outcome: Outcome) -> str:
    if not outcome.stdout.strip():
        return "the program printed nothing on standard output"
    return "; ".join(faults[:2]) + (f"; and {len(faults) - 2} more" if len(faults) > 2 else "")


def _excuse(result: Result, reason: str) -> Result:
    """A known failure must run and fail: a broken build is never excused, nor is a pass."""
    if result.status is Status.PASS:
        message = "it passes now, so its known_failures entry is stale; remove it from port.yaml"
        return replace(result, status=Status.MISMATCH, message=message, at_fault="settings")
    if result.status in (Status.NOT_RUN, Status.BUILD_FAILED):
        return result
    message = f"{' '.join(printable(reason).split())} ({result.status})"
    return replace(result, status=Status.KNOWN_FAILURE, message=message)
