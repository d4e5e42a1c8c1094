"""Adds columns to a table of vectors, and leaves every cell of it as it was written."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from harness.model import Case, Problem
from harness.model.rows import MAX_ROWS
from harness.suite.tables.layout import Layout, Row
from harness.suite.tables.reader import Table
from harness.suite.tables.vectors import declared
from harness.support.files import replacing

Answers = Iterable[tuple[int, Sequence[str] | None]]


def add_outputs(problem: Problem, case: Case, names: Sequence[str], answers: Answers) -> None:
    """The answers give each row's line, in order, and its new cells or None if it is refused."""
    path = case.input.path
    with (
        replacing(path) as new,
        path.open("rb") as file,
        path.open(encoding="utf-8", errors="surrogateescape", newline="") as old_lines,
    ):
        table = Table(file, declared(problem, case))
        layout, separator = table.layout, table.layout.separator
        # With one column, any separator would do, and people expect the suffix's own.
        if layout.width == 1 and path.suffix == ".tsv":
            separator = "\t"
        deque(table.batches(MAX_ROWS), maxlen=0)  # Reading it shows its decimal mark.
        additions = _new_cells(problem, names, answers, table.marks.of_file)
        line, cells = (layout.header.line, names) if layout.header.line else next(additions)
        for batch in table.all_rows():
            for row in map(Row._make, batch.iter_rows()):
                text = "".join(islice(old_lines, row.text.count("\n") + 1))
                if row.line == line:
                    text = _extended(text, row, cells, layout, separator)
                    line, cells = next(additions, (0, []))
                new.write(text.encode("utf-8", "surrogateescape"))


def _new_cells(
    problem: Problem, names: Sequence[str], answers: Answers, decimal_mark: str
) -> Iterator[tuple[int, Sequence[str]]]:
    first = next(iter(problem.outputs))
    for line, values in answers:
        if values is None:
            yield line, [problem.refusal if name == first else "" for name in names]
            continue
        cells = [
            value.replace(".", decimal_mark) if problem.outputs[name].is_numeric else value
            for name, value in zip(names, values, strict=True)
        ]
        yield line, cells


def _extended(text: str, row: Row, cells: Sequence[str], layout: Layout, separator: str) -> str:
    """The row's text with the cells added, after it is made as wide as the header."""
    body = text.rstrip("\r\n")
    ending = text.removeprefix(body)
    width = layout.width if row.line == layout.header.line else len(row.cells)
    for _ in range(width, layout.width):
        cells = ["", *cells]
    for _ in range(layout.width, width):
        body = body.rpartition(layout.separator)[0]
    return separator.join([body, *(quoted(cell, separator) for cell in cells)]) + ending


def quoted(cell: str, separator: str) -> str:
    """The cell as it must be written to be read back the same."""
    is_bare = cell == cell.strip() and not cell.startswith("#") and (cell or separator != " ")
    if is_bare and not any(character in cell for character in (separator, '"', "\n")):
        return cell
    return '"' + cell.replace('"', '""') + '"'
