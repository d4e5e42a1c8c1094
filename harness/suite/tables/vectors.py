"""Reads a table of vectors in batches, a few megabytes at a time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import polars as pl

from harness.model import Case, Output, Problem
from harness.model.rows import LINE, MAX_ROWS, REFUSED, column, make_batch
from harness.model.spec import ColumnSpec
from harness.suite.tables.cells import SPLIT_NUMBER
from harness.suite.tables.header import RULE, find_header, heading_key
from harness.suite.tables.vector_cells import CellReader
from harness.support.errors import DataError
from harness.support.system import ahead
from harness.support.text import count, nearest, size

MAX_BYTES = 8_000_000_000
MAX_LINE = 1_000_000
BATCH_CHARACTERS = 4_000_000
BATCH_ROWS = 100_000
_START = 2**18
_CELLS, _WIDTH = "its cells", "its width"


@dataclass(frozen=True)
class Layout:
    separator: str
    header_line: int
    """0 if there is no header."""
    width: int
    positions: dict[str, int]


def open_text(path: Path) -> IO[str]:
    # Bytes that are not UTF-8 do no harm in a title or a spare column, and fail in any other.
    return path.open(encoding="utf-8-sig", errors="replace")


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
    specs = dict(problem.inputs)
    specs |= {column(o.name): ColumnSpec(type=o.type or "number") for o in problem.outputs.values()}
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


def find_layout(problem: Problem, case: Case) -> Layout:
    with open_text(case.input.path) as file:
        start = file.read(_START)
    if case.columns:
        return _without_header(start, case.columns)
    try:
        header = find_header(start, problem.inputs)
    except DataError as error:
        with suppress(DataError):  # a header that names an output shows what is missing
            first = next(iter(problem.outputs))
            row = find_header(start, {first: ColumnSpec()})
            if absent := [name for name in problem.inputs if heading_key(name) not in row.keys]:
                error = DataError(
                    f"the column '{absent[0]}' is missing", error.hint, row.row.number
                )
        hint = f"{error.hint} For a file with no header, give the case `columns:`."
        raise DataError(error.message, hint, error.line or 1) from None
    positions, spare = header.positions, set(header.keys) - set(map(heading_key, problem.inputs))
    for name in problem.outputs:
        if header.keys.count(key := heading_key(name)) > 1:
            message = f"the header has the column '{name}' twice"
            raise DataError(message, "Rename or remove one.", header.row.number)
        if key in spare:
            positions[name] = header.keys.index(key)
    spare -= set(map(heading_key, problem.outputs))
    for name in problem.outputs:
        # A reference would answer in place of a misspelt column, which would go unchecked.
        if name not in positions and (near := nearest(name, spare, cutoff=0.75)):
            hint = f"Is it '{near}'? Rename that, or the output."
            raise DataError(f"the column '{name}' is missing", hint, header.row.number)
    return Layout(header.separator, header.row.number, len(header.keys), positions)


def _without_header(start: str, columns: tuple[str, ...]) -> Layout:
    positions = {name: index for index, name in enumerate(columns) if name != "_"}
    lines = enumerate(start.split("\n"), 1)
    rows = [(number, line) for number, line in lines if line.strip() and not _is_comment(line)][:20]
    if "\0" in start:
        raise DataError("this is not UTF-8 text; it may be UTF-16", "Save it as 'CSV UTF-8'.")

    def fit(separator: str) -> int:
        widths = [len(split_row(line, separator) or ()) for _, line in rows]
        return 2 * widths.count(len(columns)) + sum(width > 1 for width in widths)

    # Commas last but for spaces: between the others they may be decimal marks.
    separator = max("\t;|, ", key=fit) if len(columns) > 1 else "\t"
    first = (
        {heading_key(cell) for cell in split_row(rows[0][1], separator) or ()} if rows else set()
    )
    has_header = bool(rows) and first >= set(map(heading_key, positions))
    return Layout(separator, rows[0][0] if has_header else 0, len(columns), positions)


def _is_comment(line: str) -> bool:
    return line.lstrip(" ").startswith("#")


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
            split = _split_quoted if '"' in text else _split_plain
            cells, lines = split(text.removesuffix("\n"), number, layout.separator, file)
            number += lines
            if len(cells):
                yield cells


def _split_plain(text: str, first: int, separator: str, _: IO[str]) -> tuple[pl.DataFrame, int]:
    lines = pl.Series(_CELLS, [text]).str.split("\n").explode()
    line = pl.col(_CELLS)
    rows = lines.to_frame().with_row_index(LINE, first)
    rows = rows.filter(line.str.contains(f"[^ \t{separator}]") & ~line.str.contains("^ *#"))
    if separator == " ":
        return rows.with_columns(line.str.extract_all(r"[^ \t]+")), len(lines)
    if " " in text:
        around = f" *{re.escape(separator)} *"
        line = line.str.replace_all(around, separator).str.strip_chars(" ")
    return rows.with_columns(line.str.split(separator)), len(lines)


def _split_quoted(text: str, first: int, separator: str, file: IO[str]) -> tuple[pl.DataFrame, int]:
    lines, numbers, rows, number = iter(text.split("\n")), [], [], first
    for line in lines:
        if not _is_comment(line):
            while (cells := split_row(line, separator)) is None:
                more = next(lines, None)
                if (more is None and not (more := file.readline(MAX_LINE))) or len(line) > 2**16:
                    raise DataError(
                        "a quote is never closed", 'Close it, or write "" for one.', number
                    )
                line += "\n" + more.removesuffix("\n")
            if any(cells) or ('"' in line and len(cells) == 1):
                numbers.append(number)
                rows.append(cells)
        number += line.count("\n") + 1
    schema = {LINE: pl.UInt32(), _CELLS: pl.List(pl.String)}
    return pl.DataFrame({LINE: numbers, _CELLS: rows}, schema), number - first


def split_row(line: str, separator: str) -> list[str] | None:
    """Unlike the csv module, this tells quoted spaces from padding. None if a quote is open."""
    gap = r"[ \t]+" if separator == " " else f" *{re.escape(separator)} *"
    if '"' not in line:
        return re.split(gap, line.strip(" \t" if separator == " " else " "))
    cell = re.compile(
        rf'"((?:[^"]|"")*+)"(?: *$|({gap}))|("(?:[^"]|"")*+$)|(.*?)(?: *$|({gap}))', re.DOTALL
    )
    cells, at = [], len(line) - len(line.lstrip(" "))
    while match := cell.match(line, at):
        if match[3] is not None:
            return None
        cells.append(match[4] if match[1] is None else match[1].replace('""', '"'))
        if not (match[2] or match[5]):
            break
        at = match.end()
    return cells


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
        if len(odd := rows.filter((pl.col(_WIDTH) < needed) | beyond | _is_split(problem, layout))):
            message = f"the row has {count(odd[_WIDTH][0], 'cell')}, not {layout.width}"
            hint = (
                f"Fill in a missing cell, or put quotes around one that holds {layout.separator!r}."
            )
            raise DataError(message, hint, odd[LINE][0])
    return rows.select(LINE, REFUSED, **picked)


def _is_split(problem: Problem, layout: Layout) -> pl.Expr:
    """Under `x,y,note`, the row `1,5,2,` may be one and a half, two, and no note."""
    cells, last = pl.col(_CELLS), max(layout.positions.values())
    kinds: dict[str, ColumnSpec | Output] = {**problem.inputs, **problem.outputs}
    numeric = [at for name, at in layout.positions.items() if kinds[name].is_numeric]
    pairs = (cells.list.slice(at, 2).list.join(layout.separator) for at in numeric)
    may_be_split = pl.any_horizontal(False, *(p.str.contains(SPLIT_NUMBER.pattern) for p in pairs))
    spare = cells.list.get(last + 1, null_on_oob=True)
    may_have_moved = spare.str.contains("^[-+−]?[0-9]" if last in numeric else ".")
    return (pl.col(_WIDTH) > layout.width) & may_be_split & may_have_moved
