"""Reads one text as a problem's table, and as its vectors."""

import csv
import io

from harness.model import Case, Field, Input, Problem, Rules, Tolerance
from harness.model.row_inputs import LINE
from harness.model.rows import rows_of
from harness.model.spec import TableSpec
from harness.model.vectors import Selection
from harness.suite.tables.filters import Filters
from harness.suite.tables.plain import plain_table
from harness.suite.vectors.batches import read_file


def problem_and_case(path, text, inputs, outputs=None, columns=()):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    kinds = outputs or {"answer": "number"}
    problem = Problem(
        name="p",
        file=path,
        keys=(),
        data_folder=path.parent,
        readme=path,
        reference=None,
        tolerance=Tolerance(),
        rules=Rules(is_declared=True),
        table=None,
        inputs=TableSpec(columns=inputs).columns,
        outputs={name: Field(name, kind, Tolerance()) for name, kind in kinds.items()},
        refusal="error",
        cases={},
    )
    given = Input(path, "case.csv", path.stat().st_size, path.read_bytes)
    return problem, Case("t", given, problem.rules, columns=columns)


def as_table(text, columns):
    """The cells of each row, in declared order."""
    plain = plain_table(text.encode(), TableSpec(columns=columns)).decode()
    return [[row[name] for name in columns] for row in csv.DictReader(io.StringIO(plain))]


def as_vectors(path, text, columns):
    """The cells of each row by its line, and how many lines were skipped."""
    batches = read_file(*problem_and_case(path, text, columns), Filters(Selection()))
    rows = (
        row
        for batch in batches
        for row in rows_of(batch).table().select(LINE, *columns).iter_rows()
    )
    return {line: cells for line, *cells in rows}, batches[0].input.skipped_lines
