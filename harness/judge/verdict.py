"""Judges one outcome against one case."""

from dataclasses import replace
from typing import NamedTuple

from harness.judge.output import read_output
from harness.model import Job, Number, Outcome, Printed, Result, Stage, Status, Transcript
from harness.model.lines import Key, Line, add_order, compare_lines, label, printed_line, read_lines
from harness.model.results import MAX_ROWS_KEPT, STALE, least_digits, status_of
from harness.support.text import count, decode, listing, printable, tail

LOG_LINES = 40
MAX_EVIDENCE = 5000
_SILENT = "the program printed nothing on standard output"


class Verdict(NamedTuple):
    result: Result
    evidence: list[Printed]
    """What a diagnosis has to explain."""


def judge(job: Job, outcome: Outcome) -> Verdict:
    if outcome.stage is not Stage.RUN:
        verdict = Verdict(_never_ran(job, outcome), [])
    elif job.case.rows:
        from harness.judge.vectors import judge_rows  # polars is slow to import

        return Verdict(*judge_rows(job, outcome))
    elif job.case.fails:
        verdict = Verdict(_judge_refusal(job, outcome), [])
    elif job.case.transcript and outcome.succeeded:
        verdict = _judge_transcript(job, job.case.transcript, outcome)
    else:
        verdict = _judge_metrics(job, outcome)
    result = replace(
        verdict.result,
        seconds=round(outcome.seconds, 4) if outcome.stage is Stage.RUN else 0.0,
        message=printable(verdict.result.message),
        log=printable(
            tail(f"{verdict.result.log}\n{decode(outcome.stderr)}".lstrip("\n"), LOG_LINES)
        ),
    )
    return Verdict(_excuse(job, result), verdict.evidence)


def _never_ran(job: Job, outcome: Outcome) -> Result:
    metrics = tuple(each.result(None) for each in job.case.expected)
    result = Result(*job.key, Status.NOT_RUN, metrics=metrics, message=outcome.detail)
    if outcome.stage is Stage.TOOLCHAIN:
        return result
    return replace(
        result,
        status=Status.BUILD_FAILED,
        message=f"the {outcome.stage} {outcome.how_it_ended}",
        log=tail(decode(outcome.stdout), LOG_LINES),
        at_fault="image" if outcome.stage is Stage.IMAGE else "program",
    )


def _judge_refusal(job: Job, outcome: Outcome) -> Result:
    if outcome.refused:
        return Result(*job.key, Status.PASS)
    log = tail(decode(outcome.stdout), LOG_LINES)
    if outcome.succeeded:
        message = "the program must refuse this input, but exited with status 0"
        return Result(*job.key, Status.MISMATCH, message=message, log=log)
    message = f"the program {outcome.how_it_ended}, which is no refusal; exit with 1 to 125"
    return Result(*job.key, status_of(outcome), message=message, log=log)


def _judge_metrics(job: Job, outcome: Outcome) -> Verdict:
    expected = job.case.expected
    reading = read_output(decode(outcome.stdout), expected)
    metrics = tuple(each.result(reading.values.get(each.name)) for each in expected)
    result = Result(*job.key, Status.PASS, metrics=metrics, log="\n".join(reading.log[-LOG_LINES:]))
    if not outcome.succeeded:
        message = f"the program {outcome.how_it_ended}"
        return Verdict(replace(result, status=status_of(outcome), message=message), [])
    if faults := reading.faults:
        message = "; ".join(faults[:2]) + (f"; and {len(faults) - 2} more" if faults[2:] else "")
        message = message if decode(outcome.stdout).strip() else _SILENT
        return Verdict(replace(result, status=Status.BAD_OUTPUT, message=message), [])
    result = replace(
        result,
        digits=least_digits(m.digits(reading.values[m.name]) for m in expected),
        as_published=job.case.published
        and all(
            m.is_rounding_of(reading.values[m.name]) for m in expected if isinstance(m, Number)
        ),
    )
    if wrong := [metric for metric in metrics if not metric.ok]:
        what = "out of tolerance" if all(m.kind == "number" for m in wrong) else "wrong"
        message = f"{what}: {listing((metric.name for metric in wrong), 3)}"
        result = replace(result, status=Status.MISMATCH, message=message)
    return Verdict(result, [Printed(job.case.input, expected, reading.values)])


def _judge_transcript(job: Job, transcript: Transcript, outcome: Outcome) -> Verdict:
    expected, actual, outputs = (
        read_lines(transcript.text),
        read_lines(decode(outcome.stdout)),
        job.problem.output,
    )
    if not actual:
        return Verdict(Result(*job.key, Status.BAD_OUTPUT, message=_SILENT), [])
    add_order([expected, actual], outputs)
    every = actual | expected
    keys = list(expected | actual)
    found = {key: compare_lines(expected.get(key), actual.get(key), outputs) for key in keys}
    result = Result(*job.key, Status.PASS, digits=least_digits(a.digits for a in found.values()))
    wrong = [key for key in keys if not found[key].agrees]
    evidence = [
        printed_line(job.case.input, expected.get(key), actual.get(key), outputs)
        for key in (keys[:20] if not wrong else sample_of(keys, set(wrong)))
    ]
    if wrong:
        metrics = [
            replace(each, name=_place(each.name, every[key], every)).result(line.values[each.name])
            for line in evidence
            if (key := line.line)
            for each in line.wrong
        ]
        first = every[wrong[0]]
        differ = (
            f"{len(wrong):,} of {count(len(keys), 'line')} differ{'s' if len(wrong) == 1 else ''}"
        )
        message = f"{differ}, first {label(first, every)}"
        result = replace(
            result, status=Status.MISMATCH, message=message, metrics=tuple(metrics[:MAX_ROWS_KEPT])
        )
    return Verdict(result, evidence)


def _place(name: str, line: Line, among: dict[Key, Line]) -> str:
    where = label(line, among)
    return where if name == (line.key[0] or "a line") else f"{where} {name.partition(' of ')[0]}"


def sample_of(keys: list[Key], wrong: set[Key]) -> list[Key]:
    """In order: every line that differs, and enough of the others."""
    step = len(keys) // MAX_EVIDENCE + 1
    return [key for index, key in enumerate(keys) if key in wrong or index % step == 0]


def _excuse(job: Job, result: Result) -> Result:
    """A known failure must run and fail: a broken build is never excused, nor is a pass."""
    if not job.known_failure or result.status in (Status.NOT_RUN, Status.BUILD_FAILED):
        return result
    if result.status is Status.PASS:
        return replace(result, status=Status.MISMATCH, message=f"it {STALE}", at_fault="settings")
    if job.target.excuses_all:
        why = "known_failures lists every case with an answer, and a port must get one right"
        return replace(result, message=f"{result.message}; {why}")
    message = f"{' '.join(printable(job.known_failure).split())} ({result.status})"
    return replace(result, status=Status.KNOWN_FAILURE, message=message)
