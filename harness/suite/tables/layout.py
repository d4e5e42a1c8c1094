"""Finds how a table of vectors is laid out: its header, its separator and its columns."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from harness.model import Case, Problem
from harness.model.spec import ColumnSpec
from harness.suite.tables.cells import could_be, is_free_text
from harness.suite.tables.header import find_header, heading_key
from harness.support.errors import DataError
from harness.support.text import nearest

_START = 2**18


@dataclass(frozen=True)
class Layout:
    separator: str
    header_line: int
    """0 if there is no header."""
    width: int
    positions: dict[str, int]
    specs: dict[str, ColumnSpec]
    has_row_names: bool = False
    """R's write.table starts each row with its number in quotes, under no heading."""

    @property
    def is_all_text(self) -> bool:
        return all(is_free_text(self.specs[name]) for name in self.positions)

    def fits(self, line: str) -> bool:
        """Whether the line would pass for a row."""
        cells = split_row(line, self.separator) or []
        return len(cells) == self.width and all(
            could_be(cells[at], self.specs[name]) for name, at in self.positions.items()
        )


def open_text(path: Path) -> IO[str]:
    # Bytes that are not UTF-8 do no harm in a title or a spare column, and fail in any other.
    return path.open(encoding="utf-8-sig", errors="replace")


def find_layout(problem: Problem, case: Case) -> Layout:
    with open_text(case.input.path) as file:
        start = file.read(_START)
    specs = {name: ColumnSpec(type=o.type or "number") for name, o in problem.outputs.items()}
    specs |= problem.inputs
    if case.columns:
        return _without_header(start, case.columns, specs)
    layout, lines = _with_header(start, problem, specs), start.split("\n")
    above = lines[layout.header_line - 2] if layout.header_line > 1 else ""
    if layout.fits(above) and not (layout.is_all_text or is_comment(above)):
        hint = "Move the header to the top. If that row is a title, put a blank line after it."
        raise DataError(
            "this looks like data, but is above the header", hint, layout.header_line - 1
        )
    below = [line for line in lines[layout.header_line : -1][:20] if line.strip()]
    if lines[layout.header_line - 1].startswith('"') and _have_row_names(below, layout):
        positions = {name: at + 1 for name, at in layout.positions.items()}
        return replace(layout, width=layout.width + 1, positions=positions, has_row_names=True)
    return layout


def _have_row_names(lines: list[str], layout: Layout) -> bool:
    rows = [split_row(line, layout.separator) or [] for line in lines]
    return (
        all(re.match(r'"\d+"', line) for line in lines)
        and all(len(cells) == layout.width + 1 for cells in rows)
        and any(cells[-1] for cells in rows)  # or else each may end with a separator
    )


def _with_header(start: str, problem: Problem, specs: dict[str, ColumnSpec]) -> Layout:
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
    return Layout(header.separator, header.row.number, len(header.keys), positions, specs)


def _without_header(start: str, columns: tuple[str, ...], specs: dict[str, ColumnSpec]) -> Layout:
    positions = {name: index for index, name in enumerate(columns) if name != "_"}
    lines = enumerate(start.split("\n"), 1)
    rows = [(number, line) for number, line in lines if line.strip() and not is_comment(line)][:20]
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
    return Layout(separator, rows[0][0] if has_header else 0, len(columns), positions, specs)


def is_comment(line: str) -> bool:
    return line.lstrip(" ").startswith("#")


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
