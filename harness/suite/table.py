"""Reads a table as people save it, and writes the one plain form that ports receive."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from harness.errors import DataError
from harness.suite.cells import Cell, plain_columns
from harness.suite.spec import TableSpec
from harness.text import clip, listing, nearest

SEPARATORS = ",;\t| "
HEADER_WITHIN = 100

Row = tuple[int, list[str]]


def plain_table(content: bytes, table: TableSpec) -> bytes:
    # Bytes that are not UTF-8 do no harm in a title or a spare column, and fail in any other.
    text = content.decode("utf-8-sig", "replace")
    separator, header, rows = _find_header(text, table)
    positions = _positions(header, table)
    numbers: list[int] = []
    body: list[list[str]] = []
    for number, cells in rows:
        if len(body) == table.max_rows:
            message = f"row {number}: too many rows; the most is {table.max_rows:,}"
            raise DataError(message, "Use a part of the table.")
        if any(cells[len(header) :]):
            raise DataError(
                f"row {number} has {len(cells)} cells, but the header has {len(header)}",
                f"Put quotes around a cell that holds {separator!r}, such as a decimal comma.",
            )
        cells += [""] * (len(header) - len(cells))
        numbers.append(number)
        body.append([cells[position] for position in positions.values()])
    if not body:
        raise DataError("there are no rows below the header", "Add some.")
    columns = dict(zip(positions, zip(*body, strict=True), strict=True))
    distinct = {name: _distinct(name, texts, numbers) for name, texts in columns.items()}
    plain = plain_columns(distinct, table, separator)
    lines = zip(*(map(plain[name].__getitem__, columns[name]) for name in columns), strict=True)
    return ("\n".join(map(",".join, [columns, *lines])) + "\n").encode()


def _distinct(column: str, texts: Sequence[str], rows: list[int]) -> list[Cell]:
    """The first cell with each text. Values repeat, and reading one is the costly part."""
    first_rows = dict(zip(reversed(texts), reversed(rows), strict=True))
    return [Cell(first_rows[text], column, text) for text in dict.fromkeys(texts)]


def _rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that hold anything, numbered as an editor numbers lines."""
    # The added blank lines are rows of their own, unless an open quote swallows them.
    lines = io.StringIO(text + "\n\n\n", newline=None)
    last = lines.getvalue().count("\n")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = 1
    for cells in reader:
        if cells and reader.line_num == last:
            raise csv.Error("the file ends inside a cell")
        if any(stripped := [cell.strip() for cell in cells]):
            yield number, stripped
        number = reader.line_num + 1


def _checked(rows: Iterator[Row]) -> Iterator[Row]:
    number = 0
    try:
        for number, cells in rows:
            yield number, cells
    except csv.Error as error:
        hint = "Look for a quote that is never closed."
        where = f"row {number}" if number else "the header"
        raise DataError(f"cannot read the row after {where}: {error}", hint) from None


def _key(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.casefold())


def _find_header(text: str, table: TableSpec) -> tuple[str, list[str], Iterator[Row]]:
    wanted = {_key(name): name for name in table.columns}
    best: list[str] = []
    for separator in SEPARATORS:
        rows = _rows(text, separator)
        try:
            for _, cells in islice(rows, HEADER_WITHIN):
                keys = [_key(cell) for cell in cells]
                if wanted.keys() <= set(keys):
                    return separator, keys, _checked(rows)
                best = max(best, keys, key=lambda row: len(wanted.keys() & set(row)))
        except csv.Error:
            continue
    if "\0" in text:
        message = "this is not UTF-8 text; it may be UTF-16 or a workbook"
        raise DataError(message, "Save it as 'CSV UTF-8'.")
    hint = f"The header must name the columns {listing(table.columns)}, in any order."
    if not best:
        raise DataError("there is no header row" if text.strip() else "the file is empty", hint)
    missing = next(key for key in wanted if key not in best)
    if near := nearest(missing, set(best) - wanted.keys()):
        hint = f"Is it '{clip(near, 40)}'? {hint}"
    raise DataError(f"the column '{wanted[missing]}' is missing", hint)


def _positions(header: list[str], table: TableSpec) -> dict[str, int]:
    """Where each declared column stands, in the file's own order."""
    for name in table.columns:
        if header.count(_key(name)) > 1:
            raise DataError(f"the header has the column '{name}' twice", "Rename or remove one.")
    positions = {name: header.index(_key(name)) for name in table.columns}
    return dict(sorted(positions.items(), key=lambda item: item[1]))
