"""Reads a declared table, and writes the one plain form that ports receive."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from harness.model.spec import TableSpec
from harness.suite.tables.cells import Cell, could_be, is_free_text, plain_columns, split_number
from harness.suite.tables.header import (
    COMMENT,
    HASHES,
    RULE,
    Header,
    Row,
    find_header,
    heading_keys,
    read_rows,
    split_cells,
)
from harness.support.cache import Cache, harness_identity
from harness.support.errors import DataError
from harness.support.files import digest
from harness.support.text import count

_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


def stored_plain_table(content: bytes, table: TableSpec) -> bytes:
    """Reading a table takes longer than a compiled program takes to answer it."""
    cache, key = Cache(), digest("table", harness_identity(), table, content)
    if stored := cache.get(key):
        return b"".join(stored)
    cache.put(key, [plain := plain_table(content, table)])
    return plain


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
        if below == -1 and typed and header.fits(row.cells) and not COMMENT.match(row.text):
            hint = "Move the header to the top. If that row is a title, put a blank line after it."
            raise DataError(f"row {row.number} looks like data, but is above the header", hint)
        if below <= 0 or (below == 1 and RULE.fullmatch(row.text[:1000])):
            continue
        if _is_comment(row, header):
            continue
        # With one column, "" is how a missing value is saved; with more, it is an empty row.
        if any(row.cells) or (len(header.keys) == 1 and '"' in row.text):
            _check_is_one_row(row, header)
            yield row


def _is_comment(row: Row, header: Header) -> bool:
    if not HASHES.match(row.text):
        return False
    comment = bool(COMMENT.match(row.text))
    if comment != header.commented and (header.commented or header.fits(row.cells)):
        hint = "Remove it if it is a comment. If it is data, put quotes around its first cell."
        raise DataError(f"row {row.number} starts with #, and may be a comment or data", hint)
    keys = heading_keys(row, header.separator)
    if comment and keys != header.keys and sorted(keys) == sorted(header.keys):
        raise DataError(f"row {row.number} is a header in another order", "Use one table a file.")
    return comment


def _check_is_one_row(row: Row, header: Header) -> None:
    if header.spellings <= {cell.casefold() for cell in row.cells}:
        raise DataError(f"row {row.number} repeats the header", "Remove it.")
    lines = row.text.split("\n", 2)[:2]
    if len(lines) == 2 and all(header.fits(split_cells(line, header.separator)) for line in lines):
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
            f"{header.separator!r} and has no quotes, or for one too many at the end."
        )
    else:
        hint = f"Put quotes around a cell that holds {header.separator!r}, such as a decimal comma."
    # A cell split in two can push nothing but an empty spare cell past the end of its row.
    ends_spare = header.width - 1 not in header.positions.values()
    for row in (row for row in body if len(row.cells) > len(header.keys)):
        may_be_split = ends_spare and (len(widths) > 1 or _may_hold_a_split_number(row, header))
        if any(row.cells[header.width - 1 if may_be_split else header.width :]):
            raise _width_error(row, header, hint)


def _may_hold_a_split_number(row: Row, header: Header) -> bool:
    """Under `value,note`, the row `1,5,` may be one and a half with no note."""
    splits = (
        re.match(split_number(header.columns[name]), header.separator.join(row.cells[at : at + 2]))
        for name, at in header.positions.items()
        if header.columns[name].is_numeric
    )
    name, last = list(header.positions.items())[-1]
    return any(splits) and could_be(row.cells[last + 1], header.columns[name])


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
