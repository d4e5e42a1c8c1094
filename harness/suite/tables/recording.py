"""Adds columns to a table of vectors, and leaves every cell of it as it was written."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from harness.model import Case, Problem
from harness.model.rows import MAX_ROWS
from harness.model.vectors import document_kind
from harness.suite.tables.layout import Layout, Row, declared
from harness.suite.tables.reader import Table
from harness.support.errors import UsageError
from harness.support.files import display_path, replacing
from harness.support.text import clip

Answers = Iterable[tuple[int, Sequence[str] | None]]
_SIGNED_NUMBER = r"[-+](?:[0-9.,]+(?:e[-+]?[0-9]+)?|inf|infinity|nan)"
# What a spreadsheet would run. It takes a sign alone for text.
_FORMULA = re.compile(rf"\s*(?!{_SIGNED_NUMBER}\Z)[-+=@].", re.IGNORECASE | re.DOTALL)


def refuse_unfit(problem: Problem, case: Case, names: Sequence[str], answers: Answers) -> None:
    """Refuses answers that the table cannot hold, without writing to it."""
    path = case.input.path
    _refuse_all_but_one_whole_table(case)
    with path.open("rb") as file:
        separator = _separator(path, Table(file, declared(problem, case)).layout)
    rows = (cells for _, cells in _new_cells(problem, names, answers, "."))
    beyond_ascii = ""
    for cell in chain(names, chain.from_iterable(rows)):
        refuse_formula(path, cell, separator)
        if "\n" in cell or "\r" in cell:
            message = f"{display_path(path)} cannot take {clip(cell, 40)!r}, which has a line break"
            raise UsageError(message, "Leave this output to the reference, or use JSON vectors.")
        if not cell.isascii():
            beyond_ascii = cell
    if beyond_ascii and not _is_utf8(path):
        message = f"{display_path(path)} is not UTF-8, so it cannot take '{clip(beyond_ascii, 40)}'"
        raise UsageError(message, "Save the file as 'CSV UTF-8'.")


def _refuse_all_but_one_whole_table(case: Case) -> None:
    if kind := document_kind(case.input.path):
        reason = f"Conform does not rewrite {kind}"
    elif case.glob:
        reason = "its files are named by a glob"
    elif case.selection.where or case.selection.unless:
        reason = "the rows that it leaves out would get none"
    else:
        return
    hint = "Add them yourself, or leave them to the reference, which `conform run` asks."
    raise UsageError(f"the case '{case.name}' cannot take answers, as {reason}", hint)


def refuse_formula(path: Path, cell: str, separator: str) -> None:
    """After the space that disarms a formula, a spreadsheet no longer heeds the cell's quotes."""
    if _FORMULA.match(cell) and (separator == " " or separator in cell or "\n" in cell):
        message = f"{display_path(path)} cannot take '{clip(cell, 40)}': a spreadsheet would run it"
        hint = "Separate the columns with a character that it lacks, such as a tab, or type it in."
        raise UsageError(message, hint)


def _is_utf8(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8") as lines:
            deque(lines, maxlen=0)
    except UnicodeDecodeError:
        return False
    return True


def _separator(path: Path, layout: Layout) -> str:
    """With one column, any separator would do, and people expect the suffix's own."""
    return "\t" if layout.width == 1 and path.suffix == ".tsv" else layout.separator


def add_outputs(problem: Problem, case: Case, names: Sequence[str], answers: Answers) -> None:
    """The answers give each row's line, in order, and its new cells or None if it is refused."""
    path = case.input.path
    with (
        replacing(path) as new,
        path.open("rb") as file,
        path.open(encoding="utf-8", errors="surrogateescape", newline="") as old_lines,
    ):
        table = Table(file, declared(problem, case))
        layout, separator = table.layout, _separator(path, table.layout)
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
    # Conform skips a space before a cell, and to a spreadsheet it makes the cell text.
    padding = " " if _FORMULA.match(cell) else ""
    is_bare = cell == cell.strip() and not cell.startswith("#") and (cell or separator != " ")
    if is_bare and not any(character in cell for character in (separator, '"', "\n")):
        return padding + cell
    return padding + '"' + cell.replace('"', '""') + '"'
