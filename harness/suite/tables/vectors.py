"""Reads a table of vectors into cases that each hold a batch of its rows."""

from dataclasses import replace

from harness.model import Case, Problem
from harness.model.row_inputs import LINE
from harness.model.rows import MAX_ROWS, REFUSED, column, make_batch
from harness.model.spec import ColumnSpec
from harness.suite.tables.cells import Cells
from harness.suite.tables.layout import Declared, Layout
from harness.suite.tables.reader import Table
from harness.support.errors import DataError
from harness.support.frames import pl
from harness.support.system import ahead
from harness.support.text import size

MAX_BYTES = 8_000_000_000
BATCH_ROWS = 100_000


def declared(problem: Problem, case: Case) -> Declared:
    outputs = {
        name: ColumnSpec.model_validate({"type": o.type}) for name, o in problem.outputs.items()
    }
    return Declared(problem.inputs, outputs, problem.refusal, case.columns)


def read_vectors(problem: Problem, case: Case) -> list[Case]:
    if case.input.size > MAX_BYTES:
        raise DataError(f"it is over {size(MAX_BYTES)}", "Split it into several cases.")
    batches = []
    with case.input.path.open("rb") as file:
        table = Table(file, declared(problem, case))
        try:
            for rows in ahead(table.batches(MAX_ROWS)):  # One is stored while the next is read.
                _refuse_breaks(rows, table.layout)
                batches += [make_batch(case, problem, p) for p in rows.iter_slices(BATCH_ROWS)]
        except DataError as error:
            if column(first := next(iter(problem.outputs))) not in table.layout.columns:
                error.hint += f" If a row must be refused, mind that there is no column '{first}'."
            raise
    first_input = replace(batches[0].input, skipped_lines=table.skipped_lines)
    return [replace(batches[0], input=first_input), *batches[1:]]


def _refuse_breaks(rows: pl.DataFrame, layout: Layout) -> None:
    hint = "A program gets a row as one line, with tabs between its cells; escape it."
    for label, (name, spec, _) in layout.columns.items():
        if not spec.is_numeric or rows[REFUSED].any():
            cells = Cells(name, spec, rows[LINE], rows[label])
            cells.refuse(cells.texts.str.contains("[\t\n]"), "holds a tab or a line break", hint)
