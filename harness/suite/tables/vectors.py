"""Reads a table of vectors into cases that each hold a batch of its rows."""

from dataclasses import replace

from harness.model import Case, Problem
from harness.model.rows import MAX_ROWS, column, make_batch
from harness.suite.tables.layout import Declared
from harness.suite.tables.reader import Table
from harness.support.errors import DataError
from harness.support.system import ahead
from harness.support.text import size

MAX_BYTES = 8_000_000_000
BATCH_ROWS = 100_000


def declared(problem: Problem, case: Case) -> Declared:
    outputs = {name: output.spec for name, output in problem.outputs.items()}
    return Declared(problem.inputs, outputs, problem.refusal, case.columns)


def read_vectors(problem: Problem, case: Case) -> list[Case]:
    if case.input.size > MAX_BYTES:
        raise DataError(f"it is over {size(MAX_BYTES)}", "Split it into several cases.")
    batches = []
    with case.input.path.open("rb") as file:
        table = Table(file, declared(problem, case))
        try:
            for rows in ahead(table.batches(MAX_ROWS)):  # One is stored while the next is read.
                batches += [make_batch(case, problem, p) for p in rows.iter_slices(BATCH_ROWS)]
        except DataError as error:
            if column(first := next(iter(problem.outputs))) not in table.layout.columns:
                error.hint += f" If a row must be refused, mind that there is no column '{first}'."
            raise
    first_input = replace(batches[0].input, skipped_lines=table.skipped_lines)
    return [replace(batches[0], input=first_input), *batches[1:]]
