"""Reads a table of vectors in batches, a few megabytes at a time."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import polars as pl

from harness.model import Case, Problem
from harness.model.rows import LINE, MAX_ROWS, REFUSED, column, make_batch
from harness.suite.tables.cells import is_free_text, split_number
from harness.suite.tables.header import RULE, heading_key
from harness.suite.tables.layout import Layout, find_layout, is_comment, open_text, split_row
from harness.suite.tables.vector_cells import CellReader
from harness.support.errors import DataError
from harness.support.system import ahead
from harness.support.text import count, size

MAX_BYTES = 8_000_000_000
MAX_LINE = 1_000_000
BATCH_CHARACTERS = 4_000_000
BATCH_ROWS = 100_000
_CELLS, _WIDTH = "its cells", "its width"


def read_vectors(problem: Problem, case: Case) -> list[Case]:
    if case.input.size > MAX_BYTES:
        raise DataError(f"it is over {size(MAX_BYTES)}", "Split it into several cases.")
    layout, batches = find_layout(problem, case), []
    # While one batch is stored, the next is checked, and the one after that is split.
    for rows in ahead(_checked_rows(problem, case, layout)):
        batches += [make_batch(case, problem, part) for part in rows.iter_slices(BATCH_ROWS)]
    if not batches:
        hint = "Add a row of vectors; a line that starts with # is a comment."
        raise DataError("there are no rows", hint, layout.header_line or 1)
    return batches


def _checked_rows(problem: Problem, case: Case, layout: Layout) -> Iterator[pl.DataFrame]:
    specs = dict(problem.inputs) | {column(name): layout.specs[name] for name in problem.outputs}
    reader, total = CellReader(specs, layout.separator), 0
    for cells in ahead(read_cells(case.input.path, layout)):
        if (total := total + len(cells)) > MAX_ROWS:
            raise DataError(f"it has over {MAX_ROWS:,} rows", "Split it into several cases.")
        try:
            rows = reader.read(_named(cells, problem, layout))
        except DataError as error:
            # Without its first output, no row of the table can say that it must be refused.
            if (first := next(iter(problem.outputs))) not in layout.positions:
                error.hint += f" If it must be refused, mind that there is no column '{first}'."
            raise
        yield rows


def read_cells(path: Path, layout: Layout) -> Iterator[pl.DataFrame]:
    """Each row of data: its first line, and its cells."""
    with open_text(path) as file:
        for _ in range(layout.header_line):
            file.readline(MAX_LINE)
        number = layout.header_line + 1
        while text := file.read(BATCH_CHARACTERS):
            text += (rest := file.readline(MAX_LINE))
            if len(rest) == MAX_LINE:
                line = number + text.count("\n")
                raise DataError(f"a line is over {MAX_LINE:,} characters", "Is it a table?", line)
            _refuse_doubtful_comments(text, number, layout)
            split = _split_quoted if '"' in text else _split_plain
            cells, lines = split(text.removesuffix("\n"), number, layout, file)
            number += lines
            if len(cells):
                yield cells


def _refuse_doubtful_comments(text: str, first: int, layout: Layout) -> None:
    """Where the first column is one of text, `#ff0000` may well be a cell."""
    names = set(map(heading_key, layout.positions))
    starts_with_text = any(
        at == 0 and is_free_text(layout.specs[name]) for name, at in layout.positions.items()
    )
    for found in re.finditer(r"(?m)^ *#+([^#\s].*)", text) if starts_with_text else ():
        is_header = names <= set(map(heading_key, split_row(found[1], layout.separator) or ()))
        if layout.fits(found[0]) and not is_header:
            hint = "If it is a comment, put a space after the #. If not, quote its first cell."
            line = first + text.count("\n", 0, found.start())
            raise DataError("this starts with #, and may be a comment or a row", hint, line)


def _split_plain(text: str, first: int, layout: Layout, _: IO[str]) -> tuple[pl.DataFrame, int]:
    lines, separator = pl.Series(_CELLS, [text]).str.split("\n").explode(), layout.separator
    line = pl.col(_CELLS)
    rows = lines.to_frame().with_row_index(LINE, first)
    rows = rows.filter(line.str.contains(f"[^ \t{separator}]") & ~line.str.contains("^ *#"))
    if separator == " ":
        return rows.with_columns(line.str.extract_all(r"[^ \t]+")), len(lines)
    if " " in text:
        around = f" *{re.escape(separator)} *"
        line = line.str.replace_all(around, separator).str.strip_chars(" ")
    return rows.with_columns(line.str.split(separator)), len(lines)


def _split_quoted(text: str, first: int, layout: Layout, file: IO[str]) -> tuple[pl.DataFrame, int]:
    lines, numbers, rows, number = iter(text.split("\n")), [], [], first
    for line in lines:
        if not is_comment(line):
            while (cells := split_row(line, layout.separator)) is None:
                more = next(lines, None)
                if (more is None and not (more := file.readline(MAX_LINE))) or len(line) > 2**16:
                    raise DataError(
                        "a quote is never closed", 'Close it, or write "" for one.', number
                    )
                line += "\n" + more.removesuffix("\n")
            if any(cells) or ('"' in line and (len(cells) == 1 or layout.is_all_text)):
                numbers.append(number)
                rows.append(cells)
        number += line.count("\n") + 1
    schema = {LINE: pl.UInt32(), _CELLS: pl.List(pl.String)}
    return pl.DataFrame({LINE: numbers, _CELLS: rows}, schema), number - first


def _named(rows: pl.DataFrame, problem: Problem, layout: Layout) -> pl.DataFrame:
    """The declared columns. A row of another width could have shifted them, so it is refused."""
    cells = pl.col(_CELLS)
    if rows[LINE][0] == layout.header_line + 1 and RULE.fullmatch("".join(rows[_CELLS][0])):
        rows = rows[1:]
    outputs = [name for name in problem.outputs if name in layout.positions]
    picked = {
        column(name) if name in outputs else name: cells.list.get(at, null_on_oob=True)
        for name, at in layout.positions.items()
    }
    refused = pl.lit(False)
    if (first := next(iter(problem.outputs))) in outputs:
        word = picked[column(first)].fill_null("")
        refused = word.str.contains(f"(?i)^{pl.escape_regex(problem.refusal)}$")
    rows = rows.with_columns(refused.alias(REFUSED), cells.list.len().alias(_WIDTH))
    if (rows[_WIDTH] != layout.width).any():
        inputs = max(layout.positions[name] for name in problem.inputs) + 1
        needed = pl.when(REFUSED).then(inputs).otherwise(max(layout.positions.values()) + 1)
        if layout.separator == " ":
            needed = pl.when(REFUSED).then(inputs).otherwise(layout.width)
        beyond = cells.list.slice(layout.width).list.join("") != ""
        if len(odd := rows.filter((pl.col(_WIDTH) < needed) | beyond | _is_split(layout))):
            message = f"the row has {count(odd[_WIDTH][0], 'cell')}, not {layout.width}"
            hint = (
                f"Fill in a missing cell, or put quotes around one that holds {layout.separator!r}."
            )
            raise DataError(message, hint, odd[LINE][0])
    return rows.select(LINE, REFUSED, **picked)


def _is_split(layout: Layout) -> pl.Expr:
    """Under `x,y,note`, the row `1,5,2,` may be one and a half, two, and no note."""
    cells, last = pl.col(_CELLS), max(layout.positions.values())
    specs = {at: layout.specs[name] for name, at in layout.positions.items()}
    numeric = {at: spec for at, spec in specs.items() if spec.is_numeric}
    splits = (
        cells.list.slice(at, 2).list.join(layout.separator).str.contains(split_number(spec))
        for at, spec in numeric.items()
    )
    may_be_split = pl.any_horizontal(False, *splits)
    spare = cells.list.get(last + 1, null_on_oob=True)
    may_have_moved = spare.str.contains("^[-+−]?[0-9]" if last in numeric else ".")
    return (pl.col(_WIDTH) > layout.width) & may_be_split & may_have_moved
