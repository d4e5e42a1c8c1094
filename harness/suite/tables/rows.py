"""Tells the rows of data from the other lines. One that could be either is refused by its line."""

import re

from harness.model.row_inputs import LINE
from harness.suite.tables.cells import could_be, is_free_text
from harness.suite.tables.layout import RULE, Layout, cell, has_cells_past
from harness.suite.tables.splitting import CELLS, COMMENT, TEXT, bare_cells
from harness.support.errors import DataError
from harness.support.frames import pl
from harness.support.text import clip, count

_LINE, _TEXT, _WIDTH = pl.col(LINE), pl.col(TEXT), pl.col(CELLS).list.len()
_SPREADSHEET_ERROR = r"^#[#¡¿\p{Lu}][^\p{Ll} ]*$"  # such as #N/A, #WERT! or #####
_WORD = r'[^#,;|"\s]+'


def refuse(rows: pl.DataFrame, problem: str, hint: str) -> None:
    """Raises an error for the first of the rows, if there is one."""
    if len(rows):
        raise DataError(f"row {rows[LINE][0]} {problem}", hint, rows[LINE][0])


def data_rows(rows: pl.DataFrame, layout: Layout) -> tuple[pl.DataFrame, int]:
    """The rows of data, and how many comments, empty rows and rules stood among them."""
    may_be_skipped = rows[TEXT].str.contains(r'^(?: *#|[-=:+|,;"\s]*$)')
    odd = rows.filter(may_be_skipped | rows[TEXT].str.contains("\n", literal=True))
    _refuse_second_header(rows, layout)
    rows = rows[int((rows[LINE] <= layout.header.line).sum()) :]
    if odd.is_empty():
        return rows, 0
    _refuse_swallowed_rows(odd.filter(layout.header.line <= _LINE), layout)
    odd = odd.filter(layout.header.line < _LINE)
    skipped = pl.concat([_comments(odd, layout), _empty_rows(odd, layout), _rule(odd, layout)])
    return rows.filter(~_LINE.is_in(skipped[LINE].implode())), len(skipped)


def _comments(rows: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    rows = rows.filter(_TEXT.str.contains("^ *#"))
    first = next(iter(layout.columns.values()))
    takes_any_text = first.position > 0 or is_free_text(first.spec)
    # Such a line is a row even if it has a mistake, which must then be reported.
    starts_a_row = cell(0).str.contains(_SPREADSHEET_ERROR) | takes_any_text
    spaced = _TEXT.str.contains(f"^{COMMENT}$")
    is_row = ~spaced & (layout.fits() | (starts_a_row & (layout.last.position < _WIDTH)))
    may_be_row = spaced & layout.fits() & (min(2, layout.width) <= _WIDTH)
    refuse(
        rows.filter(is_row if layout.is_commented else may_be_row),
        "starts with #, and may be a comment or data",
        "Remove it if it is a comment. If it is data, put quotes around its first cell.",
    )
    return rows.filter(~is_row)


def _empty_rows(rows: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    rows = rows.filter(~has_cells_past(0))
    has_quotes = _TEXT.str.contains('"')
    refuse(
        rows.filter(~has_quotes & (_WIDTH > 1) & layout.fits()),
        "may be an empty row, or a row of empty cells",
        'Remove it, or write "" for its first cell.',
    )
    # With one column, "" is how a missing value is saved.
    return rows.filter(~(has_quotes & (layout.fits() | (layout.width == 1))))


def _rule(rows: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """A line of dashes under the header, as Markdown has."""
    rule = rows.filter(layout.header.line + 1 == _LINE, _TEXT.str.contains(f"^{RULE}$"))
    if layout.separator != "|":
        hint = "Remove it if it is a rule. If it is data, put quotes around its first cell."
        refuse(rule.filter(layout.fits()), "may be a rule under the header, or data", hint)
    return rule


def _refuse_second_header(rows: pl.DataFrame, layout: Layout) -> None:
    """A header behind # may come again, but not in another order."""
    if not (headings := re.findall(_WORD, layout.header.text.lower())):
        return
    found = rows[TEXT].str.contains_any([max(headings, key=len)], ascii_case_insensitive=True)
    found &= rows[LINE] != layout.header.line
    if found.any():
        words = _TEXT.str.to_lowercase().str.extract_all(_WORD)
        rows = rows.filter(found).filter(words.list.sort() == sorted(headings))
        is_comment = _TEXT.str.contains("^ *#[^,;\t|]") & (words == headings)
        refuse(rows.filter(~is_comment), "repeats the header", "Use one table a file.")


def _refuse_swallowed_rows(rows: pl.DataFrame, layout: Layout) -> None:
    """Two stray quotes, such as ditto marks, make one cell of all that lies between them."""
    rows = rows.filter(_TEXT.str.contains("\n"))
    lines = rows.select(LINE, _TEXT.str.replace_all('"', "").str.split("\n")).explode(TEXT)
    lines = lines.with_columns(bare_cells(lines[TEXT], layout.separator).alias(CELLS))
    is_not_data = (layout.header.line == _LINE) | _TEXT.str.contains("^ *#")
    is_whole = layout.fits() | (_LINE.is_first_distinct() & is_not_data)
    refuse(
        lines.filter(is_whole).filter(_LINE.is_duplicated()),
        "has a quote that takes in the row below it",
        "Remove the quote, or the line break inside the cell.",
    )


class Widths:
    """Refuses a row whose cells may not stand under their headings, over all batches of a file."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._headings = max(at for at, key in enumerate(layout.keys) if key) + 1
        self._short_row = pl.DataFrame()
        self._has_full_row = self._spare_could_move = False

    def check(self, rows: pl.DataFrame) -> None:
        layout, last, widths = self._layout, self._layout.last, rows[CELLS].list.len()
        if (widths > layout.width).any():
            hint = (
                f"Put quotes around a cell that holds {layout.separator!r}, such as a decimal "
                "comma. Give row names a heading, or leave them out (R: row.names=FALSE; pandas: "
                "index=False)."
            )
            self._refuse(rows.filter(has_cells_past(layout.width) | self._may_be_split()), hint)
        if (widths < self._headings).any():
            self._check_short(rows.filter(self._headings > _WIDTH))
        self._has_full_row |= (widths >= self._headings).any()
        for position in range(last.position + 1, self._headings):
            self._spare_could_move |= rows.select(self._could_be_last(position).any()).item()
        if layout.separator == " " and layout.header.line:
            _check_alignment(rows, layout)

    def finish(self) -> None:
        """Spare cells may be left off a row's end, unless one could have moved up."""
        if not self._has_full_row:
            hint = "Give each column one heading, with nothing before the first."
            self._refuse(self._short_row, hint)
        if self._spare_could_move:
            hint = "Nothing shows which cell is missing. Fill it in, or remove the row."
            self._refuse(self._short_row, hint)

    def _check_short(self, rows: pl.DataFrame) -> None:
        layout = self._layout
        # A row that must be refused needs no other output.
        last_input = max(layout.columns[name].position for name in layout.declared.inputs)
        rows = rows.filter(~(layout.is_refusal() & (last_input < _WIDTH)))
        hint = "Fill in the missing cell, or remove the row."
        if layout.separator == " ":
            self._refuse(rows, f"{hint} Spaces separate cells, so write a heading as one word.")
        self._refuse(rows.filter(layout.last.position >= _WIDTH), hint)
        if self._short_row.is_empty():
            self._short_row = rows.head(1)

    def _could_be_last(self, position: int) -> pl.Expr:
        return (cell(position) != "") & could_be(cell(position), self._layout.last.spec)

    def _may_be_split(self) -> pl.Expr:
        """Under `value,note`, the row `1,5,` may be one and a half with no note."""
        layout = self._layout
        splits = [pl.lit(not layout.rows_end_with_separator)]
        for _, spec, position in layout.columns.values():
            pair = pl.col(CELLS).list.slice(position, 2).list.join(layout.separator)
            if spec.is_numeric:
                is_grouped = pair.str.contains(",[0-9]{3}$") | (spec.type == "number")
                splits.append(could_be(pair, spec) & is_grouped)
        was_pushed = self._could_be_last(layout.last.position + 1)
        return (layout.width < _WIDTH) & was_pushed & pl.any_horizontal(splits)

    def _refuse(self, rows: pl.DataFrame, hint: str) -> None:
        if len(rows):
            cells = count(len(rows[CELLS][0]), "cell")
            refuse(rows, f"has {cells}, but the header has {self._layout.width}", hint)


def _check_alignment(rows: pl.DataFrame, layout: Layout) -> None:
    """In aligned columns, a gap and a cell or heading of two words can hide each other."""
    headings = _spans(layout.header.text.replace("#", " "), r"[^ \t]+")
    if len(headings) != layout.width:
        return
    starts, ends = {0, *(start for start, _ in headings)}, {end for _, end in headings}
    rows = rows.filter(_TEXT.str.contains("  "), ~_TEXT.str.contains('"'), layout.width == _WIDTH)
    shapes = rows.filter(_TEXT.str.replace_all(r"[^ \t]", "x").is_first_distinct())
    for line, text, cells in shapes.iter_rows():
        if all(start in starts or end in ends for start, end in _spans(text, r"\S+( \S+)*")):
            spans = _spans(text, r"[^ \t]+")
            for name, _, at in layout.columns.values():
                if spans[at][1] <= headings[at][0] or headings[at][1] <= spans[at][0]:
                    place = f"row {line}, column '{name}': '{clip(cells[at], 40)}'"
                    hint = "Look for a missing cell, or a cell or heading with a space in it."
                    raise DataError(f"{place} does not stand under its heading", hint, line)


def _spans(text: str, pattern: str) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(pattern, text)]
