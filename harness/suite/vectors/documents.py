"""Reads a file of JSON, JSON Lines or YAML into batches of checked columns."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from harness.model.row_inputs import LINE
from harness.model.rows import REFUSED
from harness.model.spec import ColumnSpec
from harness.model.vectors import document_kind
from harness.suite.tables.cells import Cells, DecimalMarks
from harness.suite.tables.filters import Filters, field
from harness.suite.tables.layout import Declared
from harness.suite.tables.reader import checked_cells
from harness.suite.vectors.fields import FAULT, PLACE, Form, Wanted, frames_of
from harness.suite.vectors.json_files import read_json
from harness.suite.vectors.json_lines import line_batches, parsed_rows, read_rows
from harness.suite.vectors.values import described
from harness.suite.vectors.walking import Row, find_rows
from harness.suite.vectors.yaml_files import read_yaml
from harness.support.errors import DataError
from harness.support.frames import pl
from harness.support.system import ahead
from harness.support.text import listing, nearest, size

MAX_BYTES = {"JSON": 64_000_000, "YAML": 16_000_000}
MAX_INHERITED = 256_000_000
"""How many bytes the cells may exceed their file by, since rows repeat what they inherit."""


class Document:
    """A file, to be read once."""

    def __init__(self, path: Path, declared: Declared, filters: Filters) -> None:
        self._path, self._declared, self._filters = path, declared, filters
        self._kind = document_kind(path) or ""
        self._held = "nothing"
        self._columns = declared.columns
        chosen = filters.selection
        self._wanted = {field(name): Wanted(name, "items") for name in chosen.fields} | {
            label: Wanted(chosen.renamed.get(name, name), _form(spec))
            for label, (name, spec) in self._columns.items()
        }

    def batches(self) -> Iterator[pl.DataFrame]:
        """Yields what `Table.batches` does."""
        marks, room = DecimalMarks(","), self._path.stat().st_size + MAX_INHERITED
        try:
            for frame in ahead(self._frames()):
                cells = frame.select(pl.col(pl.String).str.len_bytes().cast(pl.Int64).sum())
                room -= sum(cells.row(0)) if self._filters.selection.rows else 0
                if room < 0:
                    message = f"its rows inherit over {size(MAX_INHERITED)} in all"
                    raise DataError(message, "Give the large value to the program as a file.")
                if len(rows := self._chosen(frame)):
                    yield checked_cells(rows, self._declared, marks, is_utf8=True)
        except UnicodeDecodeError:
            raise DataError("it is not UTF-8 text", "Save it as UTF-8.") from None

    def _frames(self) -> Iterator[pl.DataFrame]:
        rows, path = self._rows(), self._filters.selection.rows
        if (first := next(rows, None)) is None:
            raise DataError("there are no rows", f"The file holds {self._held}.")
        self._filters.known_fields += first.keys
        if self._kind != "JSON Lines" or path:
            yield from frames_of(chain([first], rows), self._wanted)
            return
        with self._path.open(encoding="utf-8-sig") as file:
            for lines in line_batches(file):
                yield read_rows(lines, self._wanted)

    def _rows(self, first_line: int = 1) -> Iterator[Row]:
        """Parses every row by itself. With JSON Lines, those before that line are passed over."""
        path = self._filters.selection.rows
        with self._path.open(encoding="utf-8-sig") as file:
            if self._kind == "JSON Lines":
                for lines in line_batches(file):
                    yield from parsed_rows(lines.filter(pl.col(LINE) >= first_line), path)
                return
            if self._path.stat().st_size > (most := MAX_BYTES[self._kind]):
                raise DataError(f"it is over {size(most)}", "Split it, or use JSON Lines.")
            for root in (read_json if self._kind == "JSON" else read_yaml)(file.read()):
                self._held = described(root.value)
                yield from find_rows(root, path)

    def _chosen(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Returns the rows that count. Each has every input, and every output unless refused."""
        for name in self._filters.selection.fields:
            self._refuse_faults(frame, field(name))
        rows = self._filters.apply(frame.with_columns(pl.lit(False).alias(REFUSED)))
        answered = rows.filter(~pl.col(REFUSED))
        for label in self._columns:
            is_input = label in self._declared.inputs
            used = rows if is_input else answered
            self._refuse_faults(used, label)
            if used[label].has_nulls():
                self._refuse_missing(used, label, is_input)
                rows = rows.drop(label)
            elif self._columns[label][1].is_numeric:
                self._refuse_commas(answered, label)
        return rows

    def _refuse_commas(self, rows: pl.DataFrame, label: str) -> None:
        """In a table, one decimal comma would make a thousand and more of every 1.234."""
        cells = Cells(*self._columns[label], rows[LINE], rows[label])
        hint = "Write numbers with a decimal point, and with no groups."
        cells.refuse(cells.texts.str.contains(",", literal=True), "is not a number", hint)

    def _refuse_faults(self, rows: pl.DataFrame, label: str) -> None:
        faulty = rows.filter(pl.col(label).str.starts_with(FAULT))
        for line, cell in faulty.select(LINE, label).head(1).iter_rows():
            message = f"the field '{self._wanted[label].path}': {cell.removeprefix(FAULT)}"
            hint = "Fix it, or leave the row out with `unless`."
            if cell.startswith(f"{FAULT}it is "):
                hint = f"Only the type `json` takes null and objects. {hint}"
            raise DataError(message, hint, line)

    def _refuse_missing(self, rows: pl.DataFrame, label: str, is_input: bool) -> None:
        """An output that no row has is left to the reference, unless it seems to be misspelt."""
        name, path = self._columns[label][0], self._wanted[label].path
        line, place = rows.filter(pl.col(label).is_null()).select(LINE, PLACE).row(0)
        keys = next(r for r in self._rows(line) if r.line == line and r.place == place).keys
        spare = set(keys) - {each.path for each in self._wanted.values()}
        near = nearest(path, spare, cutoff=0.75)
        chosen = self._filters.selection
        is_needed = is_input or chosen.refused or name in chosen.renamed
        if not (is_needed or near or rows[label].count()):
            return
        hint = f"It has {listing(keys, 30) or 'no fields'}. "
        hint += f"Give the path, as in `from: {{{name}: {near or 'a.b'}}}`, "
        hint += "or set `rows` or `unless`." if is_input else "or set `refused` or `unless`."
        raise DataError(f"the row has no '{path}'", hint, line)


def _form(spec: ColumnSpec) -> Form:
    return "json" if spec.type in ("json", "list") else "text"
