"""Judges a batch of vectors row by row, and sums a case's batches up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from harness.model import Job, Outcome, Printed, Result, RowResult, Status, VectorResults
from harness.model.results import MAX_ROWS_KEPT, STALE, least_digits, status_of
from harness.model.rows import (
    LINE,
    PRINTED,
    REFUSED,
    UNREADABLE,
    compare,
    evidence,
    read_answers,
    rows_of,
    shown_answer,
)
from harness.support.text import clip, count, decode, printable, shown_value

MAX_SPANS = 500


def judge_rows(job: Job, outcome: Outcome) -> tuple[Result, list[Printed]]:
    expected = rows_of(job.case)
    actual = read_answers(outcome, job.problem, job.target.spec.separator)
    agree, digits = compare(list(job.problem.outputs.values()), expected, actual)
    lines, judged = expected[LINE], len(expected) - outcome.rows_not_run
    ran = pl.int_range(len(expected), eager=True) < judged
    excused = _among(lines, list(job.known_rows)) & ran
    failing = ((agree == excused) & ran).arg_true()

    def row(index: int) -> RowResult:
        rows = expected.row(index, named=True), actual.row(index, named=True)
        found = _row_result(job, *rows, outcome.row_faults.get(index), digits[index])
        return (
            replace(found, status=Status.MISMATCH, message=f"it {STALE}") if agree[index] else found
        )

    counted = digits.filter(~excused).drop_nulls()
    worst = digits.gather(failing).arg_min()
    vectors = VectorResults(
        total=len(expected),
        failed=len(failing) + outcome.rows_not_run,
        rows=tuple(map(row, failing[:MAX_ROWS_KEPT])),
        file=printable(job.case.input.path.name),
        known=int((excused & ~agree).sum()),
        unjudged=outcome.rows_not_run,
        worst=None if worst is None or agree[failing[worst]] else row(failing[worst]),
        lines=_spans(lines.filter(~agree & ran)),
        by_digits=dict(sorted(counted.floor().cast(pl.Int32).value_counts().iter_rows())),
    )
    faults = (fault for index, fault in outcome.row_faults.items() if not excused[index])
    log = next((f"{decode(fault.stdout)}\n{decode(fault.stderr)}".strip() for fault in faults), "")
    result = Result(
        *job.key,
        Status.PASS,
        seconds=round(outcome.seconds, 4),
        log=printable(log),
        digits=least_digits(counted.bottom_k(1)),
        vectors=vectors,
    )
    if job.known_rows:
        expected, actual, agree = (
            expected.filter(~excused),
            actual.filter(~excused),
            agree.filter(~excused),
        )
    return _concluded(job, result), evidence(job.problem, job.case, expected, actual, agree)


def _among(lines: pl.Series, spans: list[range]) -> pl.Series:
    found = lines.is_in([span.start for span in spans if len(span) == 1])
    for span in (span for span in spans if len(span) > 1):
        found |= lines.is_between(span.start, span[-1])
    return found


def _spans(lines: pl.Series) -> str | None:
    starts, ends = (
        lines.filter(lines.diff().fill_null(0) != 1),
        lines.filter(lines.shift(-1).fill_null(0) != lines + 1),
    )
    if len(starts) > MAX_SPANS:
        return None
    return ",".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))


def _row_result(
    job: Job,
    expected: Mapping[str, Any],
    actual: Mapping[str, Any],
    fault: Outcome | None,
    digits: float | None,
) -> RowResult:
    problem, status = job.problem, Status.MISMATCH
    wanted, given, printed = (
        shown_answer(problem, expected),
        shown_answer(problem, actual),
        clip(actual[PRINTED] or "", 80),
    )
    if fault:
        status, message = status_of(fault), f"the program {fault.how_it_ended}"
    elif expected[REFUSED]:
        message = f"it must be refused, but the program printed {shown_value(printed)}"
    elif actual[REFUSED]:
        message = (
            f"the program refused it ({printed}), "
            f"expected {', '.join(map(shown_value, wanted.values()))}"
        )
    elif actual[UNREADABLE]:
        status, message = (
            Status.BAD_OUTPUT,
            f"the program printed {printed!r}, and {actual[UNREADABLE]}",
        )
    else:
        wrong = (
            name
            for name, output in problem.outputs.items()
            if not output.one(wanted[name]).matches(given[name])
        )
        message = "; ".join(
            f"{n} is {shown_value(given[n])}, expected {shown_value(wanted[n])}" for n in wrong
        )
    inputs = {name: expected[name] for name in problem.inputs}
    separator = job.target.spec.separator
    if separator and len(inputs) > 1 and any(separator in cell for cell in inputs.values()):
        message += f"; a cell holds {separator!r}, which is the port's separator"
    return RowResult(
        expected[LINE], inputs, wanted, given, status, printable(message), least_digits([digits])
    )


def combined(job: Job, batches: Sequence[Result]) -> Result:
    """One result from those of a case's batches, in file order."""
    if never_ran := next((batch for batch in batches if batch.vectors is None), None):
        return never_ran
    parts = [batch.vectors for batch in batches if batch.vectors]
    spans = [part.lines for part in parts if part.lines != ""]
    lines = None if None in spans else ",".join(filter(None, spans))
    worst = (part.worst for part in parts if part.worst)
    vectors = VectorResults(
        total=sum(part.total for part in parts),
        failed=sum(part.failed for part in parts),
        rows=tuple(row for part in parts for row in part.rows)[:MAX_ROWS_KEPT],
        file=parts[0].file,
        known=sum(part.known for part in parts),
        unjudged=sum(part.unjudged for part in parts),
        worst=min(worst, key=lambda row: row.digits or 0, default=None),
        lines=lines if lines is None or lines.count(",") < MAX_SPANS else None,
        by_digits=dict(sorted(sum((Counter(part.by_digits) for part in parts), Counter()).items())),
    )
    if flaky := next((batch for batch in batches if batch.flaky), None):
        return replace(flaky, vectors=vectors)
    result = replace(
        next((batch for batch in batches if batch.status.failed), batches[0]),
        cached=all(batch.cached for batch in batches),
        seconds=round(sum(batch.seconds for batch in batches), 4),
        digits=least_digits(batch.digits for batch in batches),
        vectors=vectors,
    )
    return _concluded(job, result)


def _concluded(job: Job, result: Result) -> Result:
    """Sets the status and the message from the rows."""
    vectors = result.vectors
    assert vectors
    rows = count(vectors.total, "row")
    if vectors.failed:
        commonest = Counter(row.status for row in vectors.rows).most_common(1)
        message = f"{vectors.failed - vectors.unjudged:,} of {rows} failed"
        if vectors.unjudged:
            message += f", and so {vectors.unjudged:,} more were not run"
        excusable = job.case.stored and vectors.lines and vectors.passed and not vectors.unjudged
        waiver = f"{job.title}:{vectors.lines}" if excusable else ""
        status = commonest[0][0] if commonest else Status.CRASH
        return replace(result, status=status, message=message, waiver=waiver)
    if vectors.known:
        reasons = "; ".join(dict.fromkeys(" ".join(why.split()) for why in job.known_rows.values()))
        message = printable(f"{reasons} ({vectors.known:,} of {rows})")
        return replace(result, status=Status.KNOWN_FAILURE, message=message)
    return result
