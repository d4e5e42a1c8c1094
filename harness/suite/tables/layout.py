"""Finds how a table is laid out: its header, its separator, and where each column stands."""

import io
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from harness.model import Case, Problem
from harness.model.rows import column
from harness.model.spec import ColumnSpec
from harness.suite.tables.cells import could_be, is_free_text
from harness.suite.tables.splitting import CELLS, COMMENT, split_rows
from harness.support.errors import DataError
from harness.support.frames import pl
from harness.support.text import clip, listing, nearest

SEPARATORS = ",;\t| "
HEADER_WITHIN = 100
RULE = r"[-=:+| \t]*[-=]{3}[-=:+| \t]*"


class Declared(NamedTuple):
    """What a problem says of its table. A `table:` has inputs alone."""

    inputs: Mapping[str, ColumnSpec]
    outputs: Mapping[str, ColumnSpec] = {}
    """The file may lack any of these."""
    refusal: str = ""
    names: Sequence[str] = ()
    """The columns of a file that needs no header."""
    fields: Sequence[str] = ()
    """The columns that name or choose rows."""

    @property
    def columns(self) -> dict[str, tuple[str, ColumnSpec]]:
        """The name and spec of each input and output, by its label in a frame."""
        inputs = {name: (name, spec) for name, spec in self.inputs.items()}
        return inputs | {column(name): (name, spec) for name, spec in self.outputs.items()}


def declared(problem: Problem, case: Case) -> Declared:
    outputs = {name: output.spec for name, output in problem.outputs.items()}
    return Declared(problem.inputs, outputs, problem.refusal, case.columns, case.selection.fields)


class Column(NamedTuple):
    name: str
    spec: ColumnSpec
    position: int


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        return bool(re.fullmatch(COMMENT, self.text))


NO_HEADER = Row(0, "", [])
Starts = Mapping[str, list[Row]]
"""A file's first rows, as each separator splits them."""


@dataclass(frozen=True)
class Layout:
    declared: Declared
    separator: str
    header: Row
    keys: list[str]
    """The heading over each cell of a row, as `heading_key` spells it."""
    rows_end_with_separator: bool = False

    @property
    def width(self) -> int:
        return len(self.keys)

    @property
    def is_commented(self) -> bool:
        """Whether the header is behind a #. A cell that is only # heads row numbers."""
        return bool(re.match(r" *#+[^#,;\t|]", self.header.text))

    @cached_property
    def columns(self) -> dict[str, Column]:
        """The declared columns in the file's own order, by the names that they have in a frame."""
        inputs = {heading_key(n): (n, n, spec) for n, spec in self.declared.inputs.items()}
        outputs = {heading_key(n): (column(n), n, s) for n, s in self.declared.outputs.items()}
        known = outputs | inputs
        found = ((at, *known[key]) for at, key in enumerate(self.keys) if key in known)
        return {label: Column(name, spec, at) for at, label, name, spec in found}

    @property
    def last(self) -> Column:
        return list(self.columns.values())[-1]

    def field(self, name: str) -> pl.Expr:
        """The cell of a column that names or chooses rows, which is null if there is none."""
        if self.keys.count(key := heading_key(name)) > 1:
            message = f"the header has the column '{name}' twice"
            raise DataError(message, "Rename or remove one.", self.header.line)
        return cell(self.keys.index(key)) if key in self.keys else pl.lit(None, pl.String)

    def is_refusal(self) -> pl.Expr:
        """Whether a row's first output says that the row must be refused."""
        first = self.columns.get(column(next(iter(self.declared.outputs), "")))
        if not first:
            return pl.lit(False)
        word = f"(?i)^{pl.escape_regex(self.declared.refusal)}$"
        return cell(first.position).fill_null("").str.contains(word)

    def fits(self) -> pl.Expr:
        """Whether a row's cells would pass for data."""
        kinds = (could_be(cell(each.position), each.spec) for each in self.columns.values())
        refusal = self.is_refusal() & (pl.col(CELLS).list.len() > 1)
        return (pl.all_horizontal(kinds) | refusal) & ~has_cells_past(self.width)

    def fits_row(self, row: Row) -> bool:
        frame = pl.DataFrame({CELLS: [row.cells]}, {CELLS: pl.List(pl.String)})
        return bool(frame.select(self.fits()).item())


def cell(position: int) -> pl.Expr:
    return pl.col(CELLS).list.get(position, null_on_oob=True)


def has_cells_past(width: int) -> pl.Expr:
    return pl.col(CELLS).list.slice(width).list.join("") != ""


def heading_key(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.strip().casefold())


def _heading_keys(row: Row, separator: str) -> list[str]:
    """The row read as a header, without the # that would make a comment of it."""
    if separator == " " and re.search(r"[,;\t|]", row.text):
        return []  # In `id,net value`, the space is part of a heading.
    if len(row.cells) == 1 and "\t" in row.text:
        return []  # The tab before `value` follows the empty heading of an index.
    if row.text.lstrip(" ").startswith("#"):
        row = next(iter(_first_rows(row.text.lstrip(" ").lstrip("#"), separator)), row)
    return [heading_key(heading) for heading in row.cells]


def find_layout(start: str, declared: Declared) -> Layout:
    """The layout of the file that starts with this text."""
    if "\0" in start.partition("\n")[0]:
        message = "this is not UTF-8 text; it may be UTF-16 or a workbook"
        raise DataError(message, "Save it as 'CSV UTF-8'.")
    if declared.names:
        return _from_names({each: _first_rows(start, each) for each in SEPARATORS}, declared)
    starts = {each: _first_rows(start, each) for each in SEPARATORS if each in start + ","}
    layout = _from_header(starts, declared)
    if layout.width == 1:
        layout = replace(layout, separator=_lone_separator(layout, starts[layout.separator]))
    _check_headings(layout)
    _check_row_above(layout, starts[layout.separator])
    return _with_extra_cell(layout, _data_below(layout.header, starts[layout.separator]))


def _first_rows(start: str, separator: str) -> list[Row]:
    """The rows in which to seek the header. Any number of comments may come among them."""
    rows: list[Row] = []
    limit = HEADER_WITHIN + len(re.findall(r"(?m)^ *(?:#|$)", start))
    with suppress(DataError):  # A quote that is open with this separator may not be with another.
        for batch in split_rows(io.StringIO(start), separator):
            rows += map(Row._make, batch.head(limit + 1 - len(rows)).iter_rows())
    return rows


def _data_below(header: Row, rows: list[Row]) -> list[Row]:
    below = (row for row in rows if row.line > header.line and any(row.cells))
    return [row for row in below if not (row.is_comment or re.fullmatch(RULE, row.text[:1000]))]


def _from_header(starts: Starts, declared: Declared) -> Layout:
    """The row that names every input. A title may do so too, but data follows the true header."""
    wanted = set(map(heading_key, declared.inputs))
    found: dict[int, Layout] = {}
    for separator, rows in starts.items():
        for row in (row for row in rows if max(wanted, key=len) in heading_key(row.text)):
            if wanted <= set(keys := _heading_keys(row, separator)):
                found.setdefault(row.line, Layout(declared, separator, row, keys))
    if not found:
        raise _no_header(starts, declared)
    headers = [found[line] for line in sorted(found)]
    followed = []
    for layout in headers if len(headers) > 1 else ():
        for row in _data_below(layout.header, starts[layout.separator])[:1]:
            if row.line not in found and len(row.cells) >= layout.width and layout.fits_row(row):
                followed.append((row.line, layout))
    if not followed:
        return min(headers, key=lambda layout: layout.is_commented)
    first, *rivals = (layout for line, layout in followed if line == followed[0][0])
    if rivals := [rival for rival in rivals if rival.columns != first.columns]:
        message = f"rows {first.header.line} and {rivals[0].header.line} could each be the header"
        raise DataError(message, "Remove the one that is not.", first.header.line)
    return first


def _no_header(starts: Starts, declared: Declared) -> DataError:
    known = set(map(heading_key, [*declared.inputs, *declared.outputs]))
    hint = f"The header must name the columns {listing(declared.inputs)}, in any order."
    if declared.outputs:
        hint += " For a file with no header, give the case `columns:`."
    rows = [(row, sep) for sep, rows in starts.items() for row in rows[:HEADER_WITHIN]]
    if not any(row.text.strip() for row, _ in rows):
        return DataError("the file is empty", hint, 1)
    headers = ((row.line, set(_heading_keys(row, separator))) for row, separator in rows)
    line, keys = max(headers, key=lambda header: len(known & header[1]))
    missing = next((name for name in declared.inputs if heading_key(name) not in keys), "")
    if near := nearest(missing, keys - known):
        hint = f"Is it '{clip(near, 40)}'? {hint}"
    elif not known & keys:
        return DataError("there is no header row", hint, 1)
    return DataError(f"the column '{missing}' is missing", hint, line)


def _lone_separator(layout: Layout, rows: list[Row]) -> str:
    """One heading shows no separator, but rows that start with a name do: `1 100` is no 1100."""
    name = r' *"?[01]"?' if is_free_text(layout.last.spec) else r' *(?:"[^"]*"|[^"\s]+?)'
    texts = [row.text.strip() for row in _data_below(layout.header, rows)]
    for separator in SEPARATORS[1:]:
        starts_with_name = texts and re.match(name + re.escape(separator), texts[0])
        if starts_with_name and all(separator in text for text in texts):
            return separator
    return ","


def _check_headings(layout: Layout) -> None:
    names, line = [*layout.declared.inputs, *layout.declared.outputs], layout.header.line
    spare = set(layout.keys) - set(map(heading_key, [*names, *layout.declared.fields]))
    for name in names:
        if layout.keys.count(heading_key(name)) > 1:
            message = f"the header has the column '{name}' twice"
            raise DataError(message, "Rename or remove one.", line)
        # A reference would answer in place of a misspelt output, which would go unchecked.
        if heading_key(name) not in layout.keys and (near := nearest(name, spare, cutoff=0.75)):
            hint = f"Is it '{near}'? Rename that, or the output."
            raise DataError(f"the column '{name}' is missing", hint, line)


def _check_row_above(layout: Layout, rows: list[Row]) -> None:
    for row in rows:
        if row.line == layout.header.line - 1 and not row.is_comment:
            # A lone text is a title, though it would fit where every column is one of text.
            is_title = sum(map(bool, row.cells)) < 2 and is_free_text(layout.last.spec)
            if any(row.cells) and not is_title and layout.fits_row(row):
                message = f"row {row.line} looks like data, but is above the header"
                hint = "Move the header to the top. If that is a title, put a blank line after it."
                raise DataError(message, hint, row.line)


def _with_extra_cell(layout: Layout, rows: list[Row]) -> Layout:
    """Rows may all end with a separator, or start with R's quoted numbers under no heading."""
    if not rows or any(len(row.cells) <= layout.width for row in rows):
        return layout
    if not layout.header.text.startswith('"') or not all(re.match(r'"\d+"', r.text) for r in rows):
        return replace(layout, rows_end_with_separator=True)
    if not any(row.cells[-1] for row in rows):
        message = "each row starts with a row name, or else ends with a separator too many"
        raise DataError(message, "Remove whichever it is (R: row.names=FALSE).", rows[0].line)
    return replace(layout, keys=["", *layout.keys])


def _from_names(starts: Starts, declared: Declared) -> Layout:
    keys = [heading_key(name) for name in declared.names]

    def evenness(separator: str) -> int:
        widths = [len(row.cells) for row in _data_below(NO_HEADER, starts[separator])]
        return 2 * widths.count(len(keys)) + sum(width > 1 for width in widths)

    # Commas come last but for spaces: between the others they may be decimal marks.
    separator = max("\t;|, ", key=evenness) if len(keys) > 1 else "\t"
    for row in starts[separator]:
        found = _heading_keys(row, separator)
        if set(keys) - {"_"} <= set(found) and (len(found) == len(keys) or not row.is_comment):
            return Layout(declared, separator, row, keys)
        if any(row.cells) and not row.is_comment:
            break
    layout = Layout(declared, separator, NO_HEADER, keys)
    return _with_extra_cell(layout, _data_below(NO_HEADER, starts[separator]))
