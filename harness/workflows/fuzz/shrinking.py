"""Shrinks a failing input to the simplest that still fails in the same way."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from harness.model import Case, Input, Job, Result, RowResult, Status
from harness.model.spec import ColumnSpec
from harness.sources.interface import Source
from harness.suite.tables.plain import plain_table
from harness.support.errors import DataError, SuiteError
from harness.support.files import digest
from harness.workflows.check import Checker
from harness.workflows.fuzz.drawing import NUMBER
from harness.workflows.fuzz.nested import simpler_cells
from harness.workflows.fuzz.values import complexity, simpler

_AT_ONCE = 8
_STARTING_ROWS = 20
_ANY_NUMBER = ColumnSpec.model_construct(type="number", min="0")


@dataclass(frozen=True)
class Shrinker:
    checker: Checker
    source: Source
    deadline: float

    def row(self, job: Job, rows: Sequence[RowResult]) -> Case:
        """A case of one row. Each round tries every simpler row at once, the simplest first."""
        specs, status = list(job.problem.inputs.values()), rows[0].status
        alike = [list(row.inputs.values()) for row in rows if row.status is status]
        best = sorted(alike, key=complexity)[:_STARTING_ROWS]
        while status is not Status.TIMEOUT and time.monotonic() < self.deadline:
            trials = {
                (*row[:at], value, *row[at + 1 :])
                for row in best
                for at, spec in enumerate(specs)
                for value in simpler_cells(row[at], spec)
            }
            failing = self._failing_rows(job, sorted(trials, key=complexity), status)
            before, best = (
                best,
                sorted({tuple(row): row for row in [*best, *failing]}.values(), key=complexity)[:3],
            )
            if best == before[:3]:
                break
        return self._batch(job, best[:1])

    def _batch(self, job: Job, cells: Sequence[Sequence[str]]) -> Case:
        from harness.model.rows import batch_of  # polars is slow to import

        # A name of its own, since a case on which too many rows crashed is run no further.
        case = replace(job.case, name=f"trial-{digest(cells)[:8]}")
        (answer,) = self.source.answers([batch_of(job.problem, case, cells)])
        if isinstance(answer, DataError):
            raise answer
        return answer

    def _failing_rows(
        self, job: Job, cells: Sequence[Sequence[str]], status: Status
    ) -> list[list[str]]:
        with suppress(
            DataError, SuiteError
        ):  # the reference's trouble with a trial is not the port's
            if cells and (batch := self._batch(job, cells)).input.rows:
                (verdict,) = self.checker.judge([replace(job, case=batch)]).values()
                rows = verdict.result.vectors.rows if verdict.result.vectors else ()
                return [list(row.inputs.values()) for row in rows if row.status is status]
        return []

    def file(self, job: Job, result: Result) -> Case:
        if result.status in (Status.BUILD_FAILED, Status.TIMEOUT):
            return job.case
        case = job.case
        for simplify in (partial(_fewer_rows, job.problem.table is not None), _simpler_numbers):
            while smaller := self._first_failing(job, simplify(case.input), result.status):
                case = smaller
        return case

    def _first_failing(self, job: Job, trials: Iterator[Input], status: Status) -> Case | None:
        while time.monotonic() < self.deadline and (some := list(islice(trials, _AT_ONCE))):
            cases = [
                replace(job.case, input=given, answer=None)
                for given in some
                if _is_allowed(job, given)
            ]
            with suppress(SuiteError):
                jobs = [
                    replace(job, case=case)
                    for case in self.source.answers(cases)
                    if isinstance(case, Case) and not is_refused_by_the_reference(case)
                ]
                for trial, verdict in self.checker.judge(jobs).items():
                    if verdict.result.status is status:
                        return trial.case
        return None


def is_refused_by_the_reference(case: Case) -> bool:
    """A failing status is an answer like any other if the case says that it is the right one."""
    answer = case.expected
    return bool(answer and answer.reference and answer.is_refusal and answer.status != case.status)


def _is_allowed(job: Job, given: Input) -> bool:
    with suppress(DataError):
        return job.problem.table is None or bool(plain_table(given.read(), job.problem.table))
    return False


def _with_content(given: Input, content: bytes) -> Input:
    return replace(Input.of(given.path, given.name, content), args=given.args)


def _fewer_rows(has_header: bool, given: Input) -> Iterator[Input]:
    """Leaves out half of the rows, then a quarter, and so on. Rows are lines that are all alike."""
    lines = given.read().splitlines(keepends=True)
    header, rows = lines[:has_header], lines[has_header:]
    shapes = {
        NUMBER.sub("0", row.decode("latin-1")).replace("-", "").replace(" ", "").strip()
        for row in rows
    }
    width = len(rows) // 2 if has_header or len(shapes) == 1 else 0
    while width:
        for cut in range(0, len(rows), width):
            yield _with_content(given, b"".join([*header, *rows[:cut], *rows[cut + width :]]))
        width //= 2


def _simpler_numbers(given: Input) -> Iterator[Input]:
    """One number at a time, in the file and then in the arguments."""
    texts = [given.read().decode("latin-1"), *given.args]
    for index, text in enumerate(texts):
        for match in islice(NUMBER.finditer(text), 60):
            fixed_width = (
                match[0].startswith("0") and not match[0].startswith("0.") and len(match[0]) > 1
            )
            for value in [] if fixed_width else simpler(match[0], _ANY_NUMBER)[:12]:
                changed = texts.copy()
                changed[index] = text[: match.start()] + value + text[match.end() :]
                content, *args = changed
                yield replace(_with_content(given, content.encode("latin-1")), args=tuple(args))
