"""Finds a table's header and its separator, under any title or comments."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from harness.model.spec import ColumnSpec
from harness.suite.tables.cells import could_be, is_free_text
from harness.support.errors import DataError
from harness.support.text import clip, listing, nearest

SEPARATORS = ",;\t| "
HEADER_WITHIN = 100

Columns = Mapping[str, ColumnSpec]
# With no space after it, a # may well start a cell: #1, #ff0000, #N/A.
COMMENT = re.compile(r" *#+( |$)")
HASHES = re.compile(r"^ *#+")
RULE = re.compile(r"[-=:+| \t]*[-=]{3}[-=:+| \t]*")


class Row(NamedTuple):
    number: int
    """As an editor numbers lines."""
    cells: list[str]
    text: str


@dataclass(frozen=True)
class Header:
    row: Row
    separator: str
    headings: list[str]
    columns: Columns

    @cached_property
    def keys(self) -> list[str]:
        return [heading_key(heading) for heading in self.headings]

    @property
    def commented(self) -> bool:
        """As numpy writes it. A cell that is only # heads a column of row numbers."""
        return bool(re.match(r" *#+[^#,;\t|]", self.row.text))

    @cached_property
    def positions(self) -> dict[str, int]:
        """Where each declared column stands, in the file's own order."""
        positions = {name: self.keys.index(heading_key(name)) for name in self.columns}
        return dict(sorted(positions.items(), key=lambda item: item[1]))

    @cached_property
    def width(self) -> int:
        """The number of cells, up to the last that has a heading."""
        return max(index for index, key in enumerate(self.keys) if key) + 1

    @cached_property
    def spellings(self) -> set[str]:
        """The declared headings as this file spells them, but for capitals."""
        return {self.headings[at].casefold() for at in self.positions.values()}

    def fits(self, cells: list[str]) -> bool:
        """Whether the cells would pass for a row of data."""
        return self.width <= len(cells) <= len(self.keys) and all(
            could_be(cells[at], self.columns[name]) for name, at in self.positions.items()
        )


def read_rows(text: str, separator: str) -> Iterator[Row]:
    """Every row that is not a blank line, comments included."""
    lines = io.StringIO(text, newline=None)
    number = 1
    for line in lines:
        taken = [line.rstrip("\n")]
        if '"' in line and not COMMENT.match(line):
            try:
                cells = next(_reader(chain([line], _more(lines, taken)), separator))
            except csv.Error as error:
                hint = "Look for a quote that is never closed."
                raise DataError(f"cannot read row {number}: {error}", hint) from None
            if separator == " " and taken[-1].endswith(" "):
                cells.pop()
            yield Row(number, [cell.strip() for cell in cells], "\n".join(taken))
        elif line.strip():
            yield Row(number, split_cells(taken[0], separator), taken[0])
        number += len(taken)


def _reader(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _more(lines: Iterator[str], taken: list[str]) -> Iterator[str]:
    """The further lines of a quoted cell, which are noted in `taken`."""
    for line in lines:
        taken.append(line.rstrip("\n"))
        yield line
    raise csv.Error("the file ends inside a cell")


def split_cells(line: str, separator: str) -> list[str]:
    """The cells of a line, with no regard to quotes."""
    if separator == " ":
        return re.findall(r"[^ \t]+", line)
    return [cell.strip() for cell in line.split(separator)]


def heading_key(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.casefold())


def _headings(row: Row, separator: str) -> list[str]:
    """The cells of the row, without the # that would make a comment of it."""
    if HASHES.match(row.text):
        with suppress(DataError):
            return next(read_rows(HASHES.sub("", row.text), separator), row).cells
    return row.cells


def heading_keys(row: Row, separator: str) -> list[str]:
    """The row's headings for comparison; none if it is plainly parted by something else."""
    headings = _headings(row, separator)
    if separator == " " and re.search(r"[,;\t|]", row.text):
        return []  # In `id,net value`, the space is part of a heading.
    if len(headings) == 1 and "\t" in row.text:
        return []  # The tab before `value` follows the empty heading of an index.
    return [heading_key(heading) for heading in headings]


def find_header(text: str, columns: Columns) -> Header:
    """The row that names every column, and the separator with which it does."""
    starts = {separator: _first_rows(text, separator) for separator in SEPARATORS}
    found: dict[int, Header] = {}
    for separator, rows in starts.items():
        if header := _header_among(rows, separator, columns):
            found.setdefault(header.row.number, header)
    if not found:
        raise _no_header(text, columns, starts)
    # Separators disagree where a title names the columns too. Data follows the true header.
    for _, header in sorted(found.items()):
        below = _below(header, starts[header.separator])
        if below and below[0].number not in found and header.fits(below[0].cells):
            break
    else:
        header = min(found.values(), key=lambda header: header.commented)
    if len(header.keys) == len(columns) == 1:
        header = replace(header, separator=_lone_separator(header, starts[header.separator]))
    for name in columns:
        if header.keys.count(heading_key(name)) > 1:
            raise DataError(f"the header has the column '{name}' twice", "Rename or remove one.")
    return header


def _first_rows(text: str, separator: str) -> list[Row]:
    """The rows in which to seek the header. Any number of comments may come among them."""
    rows = []
    others = 0
    with suppress(DataError):  # A quote that is open with this separator may not be with another.
        for row in read_rows(text, separator):
            rows.append(row)
            others += not COMMENT.match(row.text)
            if others > HEADER_WITHIN:
                break
    return rows


def _header_among(rows: list[Row], separator: str, columns: Columns) -> Header | None:
    wanted = {heading_key(name) for name in columns}
    header = None
    for row in rows:
        keys = heading_keys(row, separator)
        if wanted <= set(keys) and (not header or _replaces(row, keys, header)):
            header = Header(row, separator, _headings(row, separator), columns)
        elif header and not COMMENT.match(row.text):
            break
    return header


def _replaces(row: Row, keys: list[str], earlier: Header) -> bool:
    """Of two rows above the data that name the columns, whether the later is the header."""
    if not COMMENT.match(row.text):
        return earlier.commented or len(keys) != len(earlier.keys)
    if earlier.commented and len(keys) == len(earlier.keys) and keys != earlier.keys:
        message = f"rows {earlier.row.number} and {row.number} could each be the header"
        raise DataError(message, "Remove the one that is not.")
    return earlier.commented and len(keys) <= len(earlier.keys)


def _below(header: Header, rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.number > header.row.number and not COMMENT.match(row.text)]


def _lone_separator(header: Header, rows: list[Row]) -> str:
    """One heading shows no separator, but rows that start with a name do: `1 100` is no 1100."""
    spec = next(iter(header.columns.values()))
    name = r' *"?[01]"?' if is_free_text(spec) else r' *(?:"[^"]*"|[^"\s]+?)'
    texts = [row.text.rstrip() for row in _below(header, rows) if any(row.cells)]
    for separator in SEPARATORS[1:]:
        rest = [separator in text.strip() for text in texts]
        if texts and re.match(name + re.escape(separator), texts[0]) and all(rest):
            return separator
    return ","


def _no_header(text: str, columns: Columns, starts: Mapping[str, list[Row]]) -> DataError:
    if "\0" in text:
        message = "this is not UTF-8 text; it may be UTF-16 or a workbook"
        return DataError(message, "Save it as 'CSV UTF-8'.")
    wanted = {heading_key(name): name for name in columns}
    every = (
        set(heading_keys(row, separator)) for separator, rows in starts.items() for row in rows
    )
    best = max(every, key=lambda keys: len(wanted.keys() & keys), default=set())
    hint = f"The header must name the columns {listing(columns)}, in any order."
    missing = next(key for key in wanted if key not in best)
    if near := nearest(missing, best - wanted.keys()):
        hint = f"Is it '{clip(near, 40)}'? {hint}"
    elif not wanted.keys() & best:
        return DataError("there is no header row" if text.strip() else "the file is empty", hint)
    return DataError(f"the column '{wanted[missing]}' is missing", hint)
