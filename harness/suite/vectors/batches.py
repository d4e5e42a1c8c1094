"""Reads the files of a case of vectors into cases that each hold a batch of rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.model import Case, Problem
from harness.model.rows import MAX_ROWS, column, make_batch, rows_of
from harness.model.vectors import document_kind
from harness.suite.tables.filters import Filters
from harness.suite.tables.layout import declared
from harness.suite.tables.reader import Table
from harness.suite.vectors.documents import Document
from harness.support.errors import DataError
from harness.support.files import display_path, naming_file
from harness.support.frames import pl
from harness.support.system import ahead
from harness.support.text import count, size

MAX_BYTES = 8_000_000_000
BATCH_ROWS = 100_000


def read_vectors(problem: Problem, case: Case) -> list[Case]:
    filters, batches = Filters(case.selection), []
    for path in case.glob.files if case.glob else [case.input.path]:
        of_file = replace(case, input=replace(case.input, path=path))
        with naming_file(path):
            batches += read_file(problem, of_file, filters)
    with naming_file(case.glob.folder / case.glob.pattern if case.glob else case.input.path):
        if case.stored:  # A file given with --data need not have all that the suite's files have.
            filters.refuse_unmet()
        if not batches:
            message = f"`where` and `unless` leave out all {count(filters.left_out, 'row')}"
            raise DataError(
                message, "A row counts if it meets all of `where` and none of `unless`."
            )
    _refuse_uneven_outputs(problem, batches)
    first = replace(batches[0].input, filtered_rows=filters.left_out)
    return [replace(batches[0], input=first), *batches[1:]]


def read_file(problem: Problem, case: Case, filters: Filters) -> list[Case]:
    if (path := case.input.path).stat().st_size > MAX_BYTES:
        raise DataError(f"it is over {size(MAX_BYTES)}", "Split it into several cases.")
    if document_kind(path):
        return _batches(problem, case, Document(path, declared(problem, case), filters).batches())
    with path.open("rb") as file:
        table = Table(file, declared(problem, case))
        filters.known_fields += table.layout.header.cells or case.columns
        first = next(iter(problem.outputs))
        has_first = column(first) in table.layout.columns
        if case.selection.refused and not has_first:
            raise DataError(f"`refused` needs the column '{first}'", "Add it, with the answers.")
        try:
            batches = _batches(problem, case, table.batches(MAX_ROWS, filters))
        except DataError as error:
            if not has_first:
                error.hint += f" If a row must be refused, mind that there is no column '{first}'."
            raise
    for batch in batches[:1]:
        batches[0] = replace(batch, input=replace(batch.input, skipped_lines=table.skipped_lines))
    return batches


def _batches(problem: Problem, case: Case, frames: Iterator[pl.DataFrame]) -> list[Case]:
    # One frame is stored while the next is read.
    parts = (part for frame in ahead(frames) for part in frame.iter_slices(BATCH_ROWS))
    return [make_batch(case, problem, part) for part in parts]


def _refuse_uneven_outputs(problem: Problem, batches: Sequence[Case]) -> None:
    """An output is stored for every row of a case, or else it comes from the reference."""
    first_with: dict[tuple[str, bool], Case] = {}
    for batch in batches:
        stored = batch.expected
        for name in problem.outputs:
            first_with.setdefault((name, bool(stored and stored.column(name))), batch)
    for name in problem.outputs:
        if (has := first_with.get((name, True))) and (lacks := first_with.get((name, False))):
            message = f"{_start(lacks)}: the row has no '{name}', but {_start(has)} has"
            raise DataError(message, "Give it to every row, or set `refused` or `unless`.")


def _start(batch: Case) -> str:
    return f"{display_path(batch.input.path)}:{rows_of(batch).lines[0]}"
