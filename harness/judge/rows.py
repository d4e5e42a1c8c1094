"""Shows a comparison of a batch of vectors row by row, and sums a case's batches up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from harness.compare.comparison import Comparison
from harness.compare.evidence import evidence
from harness.compare.rows import digits_by_row, rows_that_agree
from harness.compare.summaries import joined, summaries
from harness.compare.values import telling_leaf
from harness.formats.rows import is_refusal, printed_lines, why_unreadable
from harness.model import (
    Answer,
    Difference,
    Field,
    Input,
    Job,
    Outcome,
    Pair,
    Result,
    RowResult,
    Status,
    VectorResults,
)
from harness.model.results import MAX_ROWS_KEPT, STALE, least_digits, row_label, status_of, summed
from harness.model.row_inputs import Rows
from harness.model.row_keys import in_short_lists
from harness.model.row_lines import one_row
from harness.model.row_names import excused_rows, numbers_of
from harness.model.rows import REFUSAL, outputs_of, refused_rows, rows_of
from harness.support.frames import pl
from harness.support.text import (
    clip,
    count,
    cut_around,
    decode,
    is_and_expected,
    printable,
    shown_value,
)

MAX_SPANS = 500


@dataclass(frozen=True)
class Batch:
    """One batch that a port has run, compared with what is expected of it."""

    job: Job
    outcome: Outcome
    expected: Answer
    actual: Answer
    comparison: Comparison

    def completed(self, result: Result, most_differences: int) -> Result:
        outcome, lines, agree, excused = self.outcome, self.rows.lines, self.agree, self.excused
        failing = ((agree == excused) & self.ran).arg_true()
        rows = [self.row(index) for index in failing[: max(most_differences, MAX_ROWS_KEPT)]]
        counted = self.digits.filter(~excused).drop_nulls()
        worst = self.digits.gather(failing).arg_min()
        numbers, keys = self._wrong_keys()
        vectors = VectorResults(
            total=len(lines),
            failed=len(failing) + outcome.rows_not_run,
            rows=tuple(rows[:MAX_ROWS_KEPT]),
            file=printable(self.job.case.input.path.name),
            known=int((excused & ~agree).sum()),
            skipped=self.job.case.input.skipped_lines,
            unjudged=outcome.rows_not_run,
            worst=None if worst is None or agree[failing[worst]] else self.row(failing[worst]),
            lines=numbers,
            keys=keys,
            by_digits=dict(sorted(counted.floor().cast(pl.Int32).value_counts().iter_rows())),
        )
        faults = (fault for index, fault in outcome.row_faults.items() if not excused[index])
        log = next((decode(fault.stdout + b"\n" + fault.stderr).strip() for fault in faults), "")
        refused = refused_rows(self.expected)
        result = replace(
            result,
            log=printable(log),
            digits=least_digits(counted.bottom_k(1)),
            vectors=vectors,
            compared={"row": vectors.total},
            different=vectors.failed,
            differences=tuple(_difference(vectors.file, row) for row in rows[:most_differences]),
            answered=int((~refused & ~excused).sum()),
            refused=0 if self.expected.is_stored else int((refused & agree).sum()),
        )
        # A column does not know which of its rows are excused, or were never run.
        if not (self.job.known_rows or outcome.rows_not_run):
            columns = summaries(self.comparison, self._label)
            result = replace(result, columns=columns)
        return _concluded(self.job, result)

    def _label(self, index: int) -> str:
        rows = self.rows
        file = rows.file or rows.given.path.name
        return printable(row_label(file, rows.lines[index], rows.name(index)))

    def _wrong_keys(self) -> tuple[str | None, tuple[str, ...]]:
        """Returns the `lines` and the `keys` of its results."""
        is_wrong, file = ~self.agree & self.ran, self.rows.file
        if not is_wrong.any():
            return "", ()
        spans = _spans(numbers_of(self.rows.keys.filter(is_wrong)).drop_nulls().sort())
        # A name that is excused already would be a repeated key, which YAML refuses.
        unexcused = self.rows.keys.filter(is_wrong & ~self.excused)
        names = unexcused.filter(numbers_of(unexcused).is_null())
        if spans is None or len(names) > MAX_SPANS:
            return None, ()
        if not file:
            return spans, tuple(names)
        spans = _spans(numbers_of(unexcused).drop_nulls().sort()) or ""
        return "", tuple(f"{file}:{key}" for key in (*in_short_lists(spans), *names) if key)

    def evidence(self) -> list[Pair]:
        pairs = evidence(self.comparison, cache(self.origin))
        return (
            [pair for pair in pairs if not self.excused[pair.step]]
            if self.job.known_rows
            else pairs
        )

    @cached_property
    def rows(self) -> Rows:
        return rows_of(self.job.case)

    @cached_property
    def ran(self) -> pl.Series:
        return (
            pl.int_range(len(self.rows.lines), eager=True)
            < len(self.rows.lines) - self.outcome.rows_not_run
        )

    @cached_property
    def excused(self) -> pl.Series:
        return excused_rows(self.rows, list(self.job.known_rows)) & self.ran

    @cached_property
    def agree(self) -> pl.Series:
        return rows_that_agree(self.comparison)

    @cached_property
    def digits(self) -> pl.Series:
        has_numbers = ~(refused_rows(self.expected) | refused_rows(self.actual))
        return pl.select(pl.when(has_numbers).then(digits_by_row(self.comparison))).to_series()

    @cached_property
    def printed(self) -> pl.Series:
        return printed_lines(self.outcome)

    def origin(self, index: int) -> tuple[Input, Mapping[str, str]]:
        cells = self.rows.inputs(index)
        return one_row(self.job.case.input, cells.values()), cells

    def row(self, index: int) -> RowResult:
        inputs = self.rows.inputs(index)
        wanted, given = outputs_of(self.expected, index), outputs_of(self.actual, index)
        status, message = self._why_it_fails(index, wanted, given)
        separator = None if self.job.speaks_json else self.job.target.spec.separator
        if separator and len(inputs) > 1 and any(separator in cell for cell in inputs.values()):
            message += f"; a cell holds {separator!r}, which is the port's separator"
        line, digits = self.rows.lines[index], least_digits([self.digits[index]])
        name, file = printable(self.rows.name(index)), printable(self.rows.file)
        return RowResult(
            line, inputs, wanted, given, status, printable(message), digits, name, file
        )

    def _why_it_fails(
        self, index: int, wanted: Mapping[str, str], given: Mapping[str, str]
    ) -> tuple[Status, str]:
        if self.agree[index]:
            return Status.MISMATCH, f"it {STALE}"
        if fault := self.outcome.row_faults.get(index):
            return status_of(fault), f"the program {fault.how_it_ended}"
        line = self.printed[index]
        printed = clip(line, 80)
        if self.expected.columns[0].values[index] == REFUSAL:
            return (
                Status.MISMATCH,
                f"it must be refused, but the program printed {shown_value(printed)}",
            )
        may_be_refused = not given or self.actual.columns[0].field.type == "text"
        if may_be_refused and is_refusal(line, self.job):
            answer = ", ".join(map(shown_value, wanted.values()))
            return Status.MISMATCH, f"the program refused it ({printed}), expected {answer}"
        if len(given) < len(self.actual.columns):
            why = why_unreadable(self.job, line)
            return Status.BAD_OUTPUT, f"the program printed {printed!r}, and {why}"
        wrong = [
            _how_it_differs(pairing.field, given[name], wanted.get(name, ""))
            for pairing in self.comparison.every_pairing
            if not pairing.agrees_at(index) and (name := pairing.field.name)
        ]
        return Status.MISMATCH, "; ".join(wrong)


def _how_it_differs(field: Field, actual: str, expected: str) -> str:
    if not field.is_nested:
        return is_and_expected(field.name, actual, expected)
    leaf = telling_leaf(field, expected, actual)
    given, wanted = cut_around(leaf.actual or "missing", leaf.expected or "nothing there", 60)
    return f"{clip(leaf.path, 200)} is {given}, expected {wanted}"


def _difference(file: str, row: RowResult) -> Difference:
    def shown(values: Mapping[str, str], others: Mapping[str, str]) -> str:
        cut = (
            (name, cut_around(value, others.get(name, value), 60)[0])
            for name, value in values.items()
        )
        return printable(", ".join(f"{name} {shown_value(value, 80)}" for name, value in cut))

    expected = shown(row.expected, row.actual) or "(refused)"
    actual = shown(row.actual, row.expected) or "(refused)"
    if row.status is not Status.MISMATCH:
        actual = f"({row.message})"
    return Difference(row.label(file), expected, actual, inputs=row.inputs)


def _spans(lines: pl.Series) -> str | None:
    starts, ends = (
        lines.filter(lines.diff().fill_null(0) != 1),
        lines.filter(lines.shift(-1).fill_null(0) != lines + 1),
    )
    if len(starts) > MAX_SPANS:
        return None
    return ",".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))


def combined(job: Job, batches: Sequence[Result], most_differences: int) -> Result:
    """Returns one result from those of a case's batches, in file order."""
    if never_ran := next((batch for batch in batches if batch.vectors is None), None):
        return never_ran
    parts = [batch.vectors for batch in batches if batch.vectors]
    spans = [part.lines for part in parts if part.lines != ""]
    lines = None if None in spans else ",".join(filter(None, spans))
    keys = tuple(key for part in parts for key in part.keys)
    if lines is None or lines.count(",") + len(keys) >= MAX_SPANS:
        lines, keys = None, ()
    worst = (part.worst for part in parts if part.worst)
    vectors = VectorResults(
        total=sum(part.total for part in parts),
        failed=sum(part.failed for part in parts),
        rows=tuple(row for part in parts for row in part.rows)[:MAX_ROWS_KEPT],
        file=printable(job.case.input.path.name),
        known=sum(part.known for part in parts),
        skipped=sum(part.skipped for part in parts),
        unjudged=sum(part.unjudged for part in parts),
        worst=min(worst, key=lambda row: row.digits or 0, default=None),
        lines=lines,
        keys=keys,
        by_digits=dict(sorted(sum((Counter(part.by_digits) for part in parts), Counter()).items())),
    )
    if flaky := next((batch for batch in batches if batch.flaky), None):
        return replace(flaky, vectors=vectors)
    columns = [(part.total, batch.columns) for part, batch in zip(parts, batches, strict=True)]
    result = replace(
        next((batch for batch in batches if batch.status.failed), batches[0]),
        cached=all(batch.cached for batch in batches),
        seconds=round(sum(batch.seconds for batch in batches), 4),
        digits=least_digits(batch.digits for batch in batches),
        vectors=vectors,
        compared=summed(batch.compared for batch in batches),
        different=vectors.failed,
        differences=tuple(each for batch in batches for each in batch.differences)[
            :most_differences
        ],
        forgiven=summed(batch.forgiven for batch in batches),
        answered=sum(batch.answered for batch in batches),
        refused=sum(batch.refused for batch in batches),
        columns=() if vectors.unjudged else joined(columns),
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
        excusable = job.case.stored and vectors.passed and not vectors.unjudged
        keys = filter(None, (vectors.lines, *vectors.keys) if excusable else ())
        waiver = "\n".join(f"{job.title}:{key}" for key in keys)
        status = commonest[0][0] if commonest else Status.CRASH
        return replace(result, status=status, message=message, waiver=waiver)
    if vectors.known:
        reasons = "; ".join(dict.fromkeys(" ".join(why.split()) for why in job.known_rows.values()))
        message = printable(f"{reasons} ({vectors.known:,} of {rows})")
        return replace(result, status=Status.KNOWN_FAILURE, message=message)
    return result
