"""Reads a table into batches of checked columns, a few megabytes at a time."""

import re
from collections.abc import Iterator
from typing import IO

from harness.model.row_inputs import LINE, NAME
from harness.model.rows import REFUSED
from harness.suite.tables.cells import Cells, DecimalMarks, read_words
from harness.suite.tables.filters import Filters, field
from harness.suite.tables.layout import Declared, cell, find_layout
from harness.suite.tables.rows import Widths, data_rows, refuse
from harness.suite.tables.splitting import CELLS, MAX_LINE, decoded, split_rows
from harness.support.errors import DataError
from harness.support.frames import pl
from harness.support.system import ahead

_START = 2**18
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


class Table:
    """An open file, to be read once."""

    def __init__(self, file: IO[bytes], declared: Declared) -> None:
        self._file = decoded(file)
        self.layout = find_layout(self._file.read(_START) + self._file.readline(MAX_LINE), declared)
        self.marks = DecimalMarks(self.layout.separator)
        self.skipped_lines = 0
        """How many comments and empty rows have been met below the header."""

    def all_rows(self) -> Iterator[pl.DataFrame]:
        """The whole file as `split_rows` gives it, with its title, header and comments."""
        self._file.seek(0)
        return split_rows(self._file, self.layout.separator)

    def batches(self, max_rows: int, filters: Filters | None = None) -> Iterator[pl.DataFrame]:
        """The data: each row's `LINE`, whether it must be `REFUSED`, and its declared cells."""
        layout, widths = self.layout, Widths(self.layout)
        total, last_row = 0, pl.DataFrame()
        for batch in ahead(self.all_rows()):  # The next is split while this one is checked.
            rows, skipped = data_rows(batch, layout)
            self.skipped_lines += skipped
            if total + len(rows) > max_rows:
                line = rows[LINE][max_rows - total]
                message = f"row {line}: too many rows; the most is {max_rows:,}"
                raise DataError(message, "Split the table into several cases.", line)
            if len(rows):
                total, last_row = total + len(rows), rows[-1]
                widths.check(rows)
                rows = filters.apply(self._picked(rows)) if filters else self._picked(rows)
                if len(rows):
                    yield checked_cells(rows, layout.declared, self.marks)
        if not total:
            hint = "Add some. A line that starts with # is a comment."
            raise DataError("there are no rows", hint, layout.header.line or 1)
        widths.finish()
        starts_spare = all(column.position for column in layout.columns.values())
        if starts_spare and _TOTAL.fullmatch(last_row[CELLS][0][0]):
            refuse(last_row, "is a total, not data", "Remove it, or give it another name.")

    def _picked(self, rows: pl.DataFrame) -> pl.DataFrame:
        layout = self.layout
        picked = {label: cell(column.position) for label, column in layout.columns.items()}
        picked |= {field(name): layout.field(name) for name in layout.declared.fields}
        return rows.select(LINE, layout.is_refusal().alias(REFUSED), **picked)


def checked_cells(
    given: pl.DataFrame, declared: Declared, marks: DecimalMarks, is_utf8: bool = False
) -> pl.DataFrame:
    """A row that must be refused may hold anything, so it is not checked and has no outputs."""
    columns = {n: declared.columns[n] for n in given.columns if n in declared.columns}
    refused = given[REFUSED]
    checked = given.select(pl.when(~refused).then(pl.all())) if refused.any() else given
    read = {
        n: Cells(name, spec, given[LINE], checked[n], is_utf8)
        for n, (name, spec) in columns.items()
    }
    read |= marks.read({n: cells for n, cells in read.items() if cells.spec.is_numeric})
    read |= {n: read_words(cells) for n, cells in read.items() if not cells.spec.is_numeric}
    texts = {label: cells.texts for label, cells in read.items()}
    if refused.any():
        for name, spec in declared.inputs.items():
            own = marks.with_point(name, given[name]) if spec.is_numeric else given[name]
            texts[name] = own.zip_with(refused, texts[name])
    names = {NAME: given[NAME]} if NAME in given.columns else {}
    return pl.DataFrame({LINE: given[LINE], REFUSED: refused, **names, **texts})
