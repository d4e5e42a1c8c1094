"""Reads a table as people save it, and writes the one plain form that ports receive.

`find_header` finds the header, `read_body` lines the rows up under it, and cells.py reads them.
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from harness.model.spec import ColumnSpec, TableSpec
from harness.suite.cells import Cell, could_be, is_free_text, plain_columns
from harness.support.errors import DataError
from harness.support.text import clip, count, listing, nearest

SEPARATORS = ",;\t| "
HEADER_WITHIN = 100

Columns = Mapping[str, ColumnSpec]
# With no space after it, a # may well start a cell: #1, #ff0000, #N/A.
_COMMENT = re.compile(r" *#+( |$)")
_HASHES = re.compile(r"^ *#+")
_RULE = re.compile(r"[-=:+| \t]*[-=]{3}[-=:+| \t]*")
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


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
        return [_key(heading) for heading in self.headings]

    @property
    def commented(self) -> bool:
        """As numpy writes it. A cell that is only # heads a column of row numbers."""
        return bool(re.match(r" *#+[^#,;\t|]", self.row.text))

    @cached_property
    def positions(self) -> dict[str, int]:
        """Where each declared column stands, in the file's own order."""
        positions = {name: self.keys.index(_key(name)) for name in self.columns}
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


def plain_table(content: bytes, table: TableSpec) -> bytes:
    # Bytes that are not UTF-8 do no harm in a title or a spare column, and fail in any other.
    text = content.decode("utf-8-sig", "replace")
    header = find_header(text, table.columns)
    body = read_body(text, header, table.max_rows)
    numbers = [row.number for row in body]
    columns = {name: [row.cells[at] for row in body] for name, at in header.positions.items()}
    distinct = {name: _distinct(name, texts, numbers) for name, texts in columns.items()}
    plain = plain_columns(distinct, table, header.separator)
    lines = zip(*(map(plain[name].__getitem__, columns[name]) for name in columns), strict=True)
    return ("\n".join(map(",".join, [columns, *lines])) + "\n").encode()


def _distinct(column: str, texts: Sequence[str], rows: list[int]) -> list[Cell]:
    """The first cell with each text. Values repeat, and reading one is the costly part."""
    first_rows = dict(zip(reversed(texts), reversed(rows), strict=True))
    return [Cell(first_rows[text], column, text) for text in dict.fromkeys(texts)]


def read_rows(text: str, separator: str) -> Iterator[Row]:
    """Every row that is not a blank line, comments included."""
    lines = io.StringIO(text, newline=None)
    number = 1
    for line in lines:
        taken = [line.rstrip("\n")]
        if '"' in line and not _COMMENT.match(line):
            try:
                cells = next(_reader(chain([line], _more(lines, taken)), separator))
            except csv.Error as error:
                hint = "Look for a quote that is never closed."
                raise DataError(f"cannot read row {number}: {error}", hint) from None
            if separator == " " and taken[-1].endswith(" "):
                cells.pop()
            yield Row(number, [cell.strip() for cell in cells], "\n".join(taken))
        elif line.strip():
            yield Row(number, _split(taken[0], separator), taken[0])
        number += len(taken)


def _reader(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _more(lines: Iterator[str], taken: list[str]) -> Iterator[str]:
    """The further lines of a quoted cell, which are noted in `taken`."""
    for line in lines:
        taken.append(line.rstrip("\n"))
        yield line
    raise csv.Error("the file ends inside a cell")


def _split(line: str, separator: str) -> list[str]:
    """The cells of a line, with no regard to quotes."""
    if separator == " ":
        return re.findall(r"[^ \t]+", line)
    return [cell.strip() for cell in line.split(separator)]


def _key(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.casefold())


def _headings(row: Row, separator: str) -> list[str]:
    """The cells of the row, without the # that would make a comment of it."""
    if _HASHES.match(row.text):
        with suppress(DataError):
            return next(read_rows(_HASHES.sub("", row.text), separator), row).cells
    return row.cells


def _keys(row: Row, separator: str) -> list[str]:
    """The row's headings for comparison; none if it is plainly parted by something else."""
    headings = _headings(row, separator)
    if separator == " " and re.search(r"[,;\t|]", row.text):
        return []  # In `id,net value`, the space is part of a heading.
    if len(headings) == 1 and "\t" in row.text:
        return []  # The tab before `value` follows the empty heading of an index.
    return [_key(heading) for heading in headings]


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
        if header.keys.count(_key(name)) > 1:
            raise DataError(f"the header has the column '{name}' twice", "Rename or remove one.")
    return header


def _first_rows(text: str, separator: str) -> list[Row]:
    """The rows in which to seek the header. Any number of comments may come among them."""
    rows = []
    others = 0
    with suppress(DataError):  # A quote that is open with this separator may not be with another.
        for row in read_rows(text, separator):
            rows.append(row)
            others += not _COMMENT.match(row.text)
            if others > HEADER_WITHIN:
                break
    return rows


def _header_among(rows: list[Row], separator: str, columns: Columns) -> Header | None:
    wanted = {_key(name) for name in columns}
    header = None
    for row in rows:
        keys = _keys(row, separator)
        if wanted <= set(keys) and (not header or _replaces(row, keys, header)):
            header = Header(row, separator, _headings(row, separator), columns)
        elif header and not _COMMENT.match(row.text):
            break
    return header


def _replaces(row: Row, keys: list[str], earlier: Header) -> bool:
    """Of two rows above the data that name the columns, whether the later is the header."""
    if not _COMMENT.match(row.text):
        return earlier.commented or len(keys) != len(earlier.keys)
    if earlier.commented and len(keys) == len(earlier.keys) and keys != earlier.keys:
        message = f"rows {earlier.row.number} and {row.number} could each be the header"
        raise DataError(message, "Remove the one that is not.")
    return earlier.commented and len(keys) <= len(earlier.keys)


def _below(header: Header, rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.number > header.row.number and not _COMMENT.match(row.text)]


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
    wanted = {_key(name): name for name in columns}
    every = (set(_keys(row, separator)) for separator, rows in starts.items() for row in rows)
    best = max(every, key=lambda keys: len(wanted.keys() & keys), default=set())
    hint = f"The header must name the columns {listing(columns)}, in any order."
    missing = next(key for key in wanted if key not in best)
    if near := nearest(missing, best - wanted.keys()):
        hint = f"Is it '{clip(near, 40)}'? {hint}"
    elif not wanted.keys() & best:
        return DataError("there is no header row" if text.strip() else "the file is empty", hint)
    return DataError(f"the column '{wanted[missing]}' is missing", hint)


def read_body(text: str, header: Header, max_rows: int) -> list[Row]:
    """The rows of data, each with its cells under their headings."""
    body = list(islice(_data_rows(text, header), max_rows + 1))
    if not body:
        raise DataError("there are no rows below the header", "Add some.")
    if len(body) > max_rows:
        message = f"row {body[-1].number}: too many rows; the most is {max_rows:,}"
        raise DataError(message, "Use a part of the table.")
    if _has_row_names(body, header):
        body = [row._replace(cells=row.cells[1:]) for row in body]
    _check_long_rows(body, header)
    _check_short_rows(body, header)
    if header.separator == " ":
        _check_alignment(body, header)
    if _TOTAL.fullmatch(body[-1].cells[0]) and 0 not in header.positions.values():
        raise DataError(f"row {body[-1].number} is a total, not data", "Remove it.")
    return body


def _data_rows(text: str, header: Header) -> Iterator[Row]:
    typed = not all(map(is_free_text, header.columns.values()))
    for row in read_rows(text, header.separator):
        below = row.number - header.row.number
        if below == -1 and typed and header.fits(row.cells) and not _COMMENT.match(row.text):
            hint = "Move the header to the top. If that row is a title, put a blank line after it."
            raise DataError(f"row {row.number} looks like data, but is above the header", hint)
        if below <= 0 or (below == 1 and _RULE.fullmatch(row.text[:1000])):
            continue
        if _is_comment(row, header):
            continue
        # With one column, "" is how a missing value is saved; with more, it is an empty row.
        if any(row.cells) or (len(header.keys) == 1 and '"' in row.text):
            _check_is_one_row(row, header)
            yield row


def _is_comment(row: Row, header: Header) -> bool:
    if not _HASHES.match(row.text):
        return False
    comment = bool(_COMMENT.match(row.text))
    if comment != header.commented and (header.commented or header.fits(row.cells)):
        hint = "Remove it if it is a comment. If it is data, put quotes around its first cell."
        raise DataError(f"row {row.number} starts with #, and may be a comment or data", hint)
    keys = _keys(row, header.separator)
    if comment and keys != header.keys and sorted(keys) == sorted(header.keys):
        raise DataError(f"row {row.number} is a header in another order", "Use one table a file.")
    return comment


def _check_is_one_row(row: Row, header: Header) -> None:
    if header.spellings <= {cell.casefold() for cell in row.cells}:
        raise DataError(f"row {row.number} repeats the header", "Remove it.")
    lines = row.text.split("\n", 2)[:2]
    if len(lines) == 2 and all(header.fits(_split(line, header.separator)) for line in lines):
        message = f"a quote in row {row.number} takes in the row below it"
        raise DataError(message, "Remove the quote, or the line break inside the cell.")


def _has_row_names(body: list[Row], header: Header) -> bool:
    """R's write.table starts each row with its number in quotes, under no heading."""
    numbered = header.row.text.startswith('"') and all(
        len(row.cells) == len(header.keys) + 1 and re.match(r'"\d+"', row.text) for row in body
    )
    if numbered and not any(row.cells[-1] for row in body):
        message = "each row starts with a row name, or else ends with a separator too many"
        raise DataError(message, "Remove whichever it is (R: row.names=FALSE).")
    return numbered


def _width_error(row: Row, header: Header, hint: str) -> DataError:
    cells = count(len(row.cells), "cell")
    return DataError(f"row {row.number} has {cells}, but the header has {len(header.keys)}", hint)


def _check_long_rows(body: list[Row], header: Header) -> None:
    widths = {len(row.cells) for row in body}
    if widths == {len(header.keys) + 1}:
        hint = (
            "If the first cell is a row name or an index, give it a heading or leave it out "
            "(R: row.names=FALSE; pandas: index=False). Else look for a cell that holds "
            f"{header.separator!r} and has no quotes."
        )
    else:
        hint = f"Put quotes around a cell that holds {header.separator!r}, such as a decimal comma."
    # A cell split in two can push nothing but an empty spare cell past the end of its row.
    may_be_split = len(widths) > 1 and header.width - 1 not in header.positions.values()
    empty_from = header.width - 1 if may_be_split else header.width
    for row in body:
        if len(row.cells) > len(header.keys) and any(row.cells[empty_from:]):
            raise _width_error(row, header, hint)


def _check_short_rows(body: list[Row], header: Header) -> None:
    short = [row for row in body if len(row.cells) < header.width]
    if not short:
        return
    spaced = header.separator == " "
    if len(short) == len(body):
        hint = "Give each column one heading, with nothing before the first."
        more = " Spaces part the cells here, so write a heading as one word." if spaced else ""
        raise _width_error(short[0], header, hint + more)
    name, last = list(header.positions.items())[-1]
    # Spare cells may be left off the end, unless one could have moved up into a declared column.
    spare = (cell for row in body for cell in row.cells[last + 1 :])
    if spaced or any(could_be(cell, header.columns[name]) for cell in spare):
        hint = "Nothing shows which cell is missing. Fill it in, or remove the row."
        raise _width_error(short[0], header, hint)
    for row in short:
        row.cells.extend([""] * (header.width - len(row.cells)))


def _check_alignment(body: list[Row], header: Header) -> None:
    """In aligned columns, a gap and a cell or heading of two words can hide each other."""
    headings = _spans(header.row.text.replace("#", " "), r"[^ \t]+")
    if len(headings) != len(header.keys):
        return
    starts, ends = {0, *(start for start, _ in headings)}, {end for _, end in headings}
    for row in body:
        if "  " not in row.text or '"' in row.text:
            continue
        if all(start in starts or end in ends for start, end in _spans(row.text, r"\S+( \S+)*")):
            cells = _spans(row.text, r"[^ \t]+")
            for name, at in header.positions.items():
                if cells[at][1] <= headings[at][0] or headings[at][1] <= cells[at][0]:
                    hint = "Look for a missing cell, or a cell or heading with a space in it."
                    cell = Cell(row.number, name, row.cells[at])
                    raise cell.error("does not stand under its heading", hint)


def _spans(line: str, pattern: str) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(pattern, line)]
