"""Checks whole columns of vectors against their types, and gives each cell its plain spelling."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import partial

import polars as pl

from harness.model.numbers import read_number
from harness.model.rows import LINE, REFUSED, column, is_extreme
from harness.model.spec import ColumnSpec
from harness.suite.tables.cells import (
    BY_DECIMAL_MARK,
    Cell,
    decimal_mark,
    declared_word,
    possible_marks,
    truth,
)


class CellReader:
    """A row that must be refused may hold anything, so its cells are not checked."""

    def __init__(self, specs: Mapping[str, ColumnSpec], separator: str) -> None:
        self._specs, self._separator = specs, separator
        self._marks: dict[str, str] = {}

    def read(self, rows: pl.DataFrame) -> pl.DataFrame:
        names = [name for name in self._specs if name in rows.columns]
        numeric = [name for name in names if self._specs[name].is_numeric]
        doubles = {name: rows[name].cast(pl.Float64, strict=False) for name in numeric}
        odd = [name for name in numeric if (doubles[name].is_null() & ~rows[REFUSED]).any()]
        # Between semicolons, even 1.234 may be a thousand and more.
        if marked := numeric if self._separator == ";" else odd:
            rows = self._with_points(rows, marked)
            doubles |= {name: rows[name].cast(pl.Float64, strict=False) for name in marked}
        for name in names:
            spec = self._specs[name]
            if spec.words:
                rows = _mapped(rows, name, partial(declared_word, words=spec.words))
            elif spec.type == "boolean":
                rows = _mapped(rows, name, truth)
            elif spec.is_numeric:
                rows = _numbers(rows, name, spec, doubles[name])
            if not spec.is_numeric or rows[REFUSED].any():
                _check_text(rows, name)
        outputs = pl.col(name for name in names if name.startswith(column("")))
        return rows.with_columns(pl.when(~pl.col(REFUSED)).then(outputs).name.keep())

    def _with_points(self, rows: pl.DataFrame, names: list[str]) -> pl.DataFrame:
        """One cell of each shape is enough to show the decimal mark."""
        samples = {}
        for name in names:
            texts = rows[name]
            is_word = texts.str.contains(r"(?i)^[-+]?(nan|inf|infinity)$")
            shapes = texts.str.replace_all("[2-9]", "1").str.replace_all(r"\B0", "1")
            samples[name] = _cells(rows, name, shapes.is_first_distinct() & ~is_word)
            if empty := [cell for cell in samples[name] if not cell.text]:
                raise empty[0].error("is empty", "Fill it in, or remove the row.")
        marks = {name: possible_marks(cells) for name, cells in samples.items()}
        shared = set(".,").intersection(*marks.values())
        for name, cells in samples.items():
            known = self._marks.get(name)
            mark = (
                known
                if known in marks[name]
                else decimal_mark(cells, shared or marks[name], self._separator)
            )
            if self._marks.setdefault(name, mark) != mark:
                raise cells[0].error(
                    "has another decimal mark than the rows above", "Use one mark."
                )
            text = pl.col(name)
            plain = (
                text.str.replace("−", "-")
                .str.replace_all(rf"[^0-9eE+\-{mark}]", "")
                .str.replace(",", ".")
            )
            is_number = text.str.contains(f"^(?:{BY_DECIMAL_MARK[mark].pattern})$")
            rows = rows.with_columns(pl.when(is_number).then(plain).otherwise(text).alias(name))
        return rows


def _cells(rows: pl.DataFrame, name: str, which: pl.Series, refused: bool = False) -> list[Cell]:
    chosen = rows.filter(which if refused else which & ~rows[REFUSED])
    title = name.removeprefix(column(""))
    return [Cell(line, title, text) for line, text in zip(chosen[LINE], chosen[name], strict=True)]


def _first(rows: pl.DataFrame, name: str, which: pl.Series, refused: bool = False) -> Cell | None:
    found = (which if refused else which & ~rows[REFUSED]).arg_true()
    return _cells(rows[found[0]], name, pl.Series([True]), True)[0] if len(found) else None


def _mapped(
    rows: pl.DataFrame, name: str, read: Callable[[Cell], str], which: pl.Series | None = None
) -> pl.DataFrame:
    """Reads each distinct text once."""
    if which is not None and not which.any():
        return rows
    chosen = rows.filter(~rows[REFUSED] if which is None else which & ~rows[REFUSED])
    plain = {
        cell.text: read(cell) for cell in _cells(chosen, name, chosen[name].is_first_distinct())
    }
    return rows.with_columns(pl.col(name).replace(plain)) if plain else rows


def _numbers(rows: pl.DataFrame, name: str, spec: ColumnSpec, doubles: pl.Series) -> pl.DataFrame:
    if cell := _first(rows, name, doubles.is_null()):
        raise cell.error("is not a number", "Write digits alone, or declare the column as `text`.")
    if spec.min and (cell := _first(rows, name, doubles < float(spec.min))):
        raise cell.error("is too small", f"The least that this problem takes is {spec.min}.")
    if spec.max and (cell := _first(rows, name, doubles > float(spec.max))):
        raise cell.error("is too large", f"The most that this problem takes is {spec.max}.")
    if spec.type == "integer":
        return _mapped(rows, name, _whole, ~rows[name].str.contains("^[-+]?[0-9]{1,1000}$"))
    return _mapped(rows, name, _extreme, is_extreme(rows[name], doubles))


def _extreme(cell: Cell) -> str:
    if (number := read_number(cell.text)) is None:
        raise cell.error("is not a number that can be compared", "Shorten its exponent.")
    return cell.text if Decimal(number).is_finite() else number


def _whole(cell: Cell) -> str:
    value = Decimal(read_number(cell.text) or "NaN")
    if not value.is_finite() or value.adjusted() > 1000 or value != value.to_integral_value():
        raise cell.error("is not a whole number", "Round it, or declare the column a `number`.")
    return str(int(value))


def _check_text(rows: pl.DataFrame, name: str) -> None:
    if cell := _first(rows, name, rows[name].str.contains("\ufffd")):
        raise cell.error("is not UTF-8 text", "Save the file as 'CSV UTF-8'.")
    if cell := _first(rows, name, rows[name].str.contains("[\t\n]"), refused=True):
        raise cell.error(
            "holds a tab or a line break", "A row is one line, parted by tabs; escape it."
        )
