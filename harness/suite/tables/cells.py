"""Turns the cells of a declared column into their plain form, or names the one at fault."""

import re
from collections.abc import Mapping
from decimal import Context, Decimal
from typing import NamedTuple

from harness.model.numbers import read_truth
from harness.model.spec import ColumnSpec, TableSpec
from harness.support.errors import DataError
from harness.support.text import clip

_WIDE = Context(prec=2000)


def _grammar(mark: str, groups: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{groups}' ’\u00a0\u202f][0-9]{{3}})+)"
    fraction = rf"[{mark}][0-9]"
    return re.compile(rf"[-+−]?(?:{whole}(?:{fraction}*)?|{fraction}+)(?:[eE][-+]?[0-9]{{1,3}})?")


BY_DECIMAL_MARK = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")


class Cell(NamedTuple):
    row: int
    column: str
    text: str

    def error(self, problem: str, hint: str) -> DataError:
        what = f"'{clip(self.text, 40)}'" if self.text else "the cell"
        return DataError(
            f"row {self.row}, column '{self.column}': {what} {problem}", hint, self.row
        )


def plain_columns(
    columns: Mapping[str, list[Cell]], table: TableSpec, separator: str
) -> dict[str, dict[str, str]]:
    """For each column, the plain form of each text in it."""
    for cells in columns.values():
        for cell in cells:
            if not cell.text:
                raise cell.error("is empty", "Fill it in, or remove the row.")
    numeric = (n for n, spec in table.columns.items() if spec.is_numeric)
    marks = {name: possible_marks(columns[name]) for name in numeric}
    shared = set(".,").intersection(*marks.values())
    plain = {}
    for name, cells in columns.items():
        spec = table.columns[name]
        if spec.words:
            plain[name] = {cell.text: declared_word(cell, spec.words) for cell in cells}
        elif spec.type == "boolean":
            plain[name] = {cell.text: truth(cell) for cell in cells}
        elif name in marks:
            mark = decimal_mark(cells, shared or marks[name], separator)
            plain[name] = {cell.text: _number(cell, mark, spec) for cell in cells}
        else:
            plain[name] = {cell.text: _text(cell) for cell in cells}
    return plain


def is_free_text(spec: ColumnSpec) -> bool:
    return spec.type == "text" and not spec.words


def split_number(spec: ColumnSpec) -> str:
    """A pattern for two cells between commas that could be one number, which lacks its quotes."""
    if spec.type == "integer":
        return r"^[-+−]?[0-9]{1,3},[0-9]{3}$"
    return r"^[-+−]?[0-9]+(\.[0-9]{3})*,[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$"


def could_be(text: str, spec: ColumnSpec) -> bool:
    """Whether the text is of the column's kind, whatever the limits and the other cells say."""
    if spec.words:
        return _find_word(text, spec.words) is not None
    if not spec.is_numeric:
        return bool(text if spec.type == "text" else read_truth(text))
    return any(grammar.fullmatch(text) for grammar in BY_DECIMAL_MARK.values())


def possible_marks(cells: list[Cell]) -> set[str]:
    misfits = {
        mark: [cell for cell in cells if len(cell.text) > 400 or not grammar.fullmatch(cell.text)]
        for mark, grammar in BY_DECIMAL_MARK.items()
    }
    if possible := {mark for mark, bad in misfits.items() if not bad}:
        return possible
    fewer, more = sorted(misfits.values(), key=len)
    if fewer[0] in more:
        hint = (
            "Write digits alone, with any minus in front and no unit or note, or declare it `text`."
        )
        raise fewer[0].error("is not a number", hint)
    raise fewer[0].error("has another decimal mark than the rest", "Use one mark in a column.")


def decimal_mark(cells: list[Cell], possible: set[str], separator: str) -> str:
    """Where only values like 1.234 occur, the separator says what they mean, or nothing does."""
    if len(possible) == 1:
        return min(possible)
    for cell in cells:
        if "," in cell.text and separator == ";":
            return ","
        if "," in cell.text or ("." in cell.text and separator == ";"):
            raise cell.error(
                "is ambiguous: its mark may start the decimals or group the thousands",
                "Remove the thousands separators, or give one of the decimals a fourth digit.",
            )
    return "."


def _number(cell: Cell, mark: str, spec: ColumnSpec) -> str:
    text = cell.text
    if mark != "." or not _PLAIN.fullmatch(text):
        text = re.sub(rf"[^0-9eE+\-{mark}]", "", text.replace("−", "-")).replace(mark, ".")
    value = Decimal(text)
    if spec.min and value < Decimal(spec.min):
        raise cell.error("is too small", f"The least that this problem takes is {spec.min}.")
    if spec.max and value > Decimal(spec.max):
        raise cell.error("is too large", f"The most that this problem takes is {spec.max}.")
    if spec.type == "integer":
        if value != value.to_integral_value():
            raise cell.error("is not a whole number", "Round it.")
        return str(int(value))
    if spec.decimals is not None and -int(value.as_tuple().exponent) > spec.decimals:
        value = value.quantize(Decimal(1).scaleb(-spec.decimals), context=_WIDE)
    return f"{value:zf}"


def declared_word(cell: Cell, words: list[str]) -> str:
    if word := _find_word(cell.text, words):
        return word
    raise cell.error(f"is not {' or '.join(words)}", "Correct it, or remove the row.")


def _find_word(text: str, words: list[str]) -> str | None:
    if text in words:
        return text
    # numpy saves a 1 as 1.000000000000000000e+00.
    zeros = r"^(\d+)[.,]0{1,2}$|^(\d+)\.0{4,}(?:[eE]\+00)?$"
    typed = re.sub(zeros, r"\1\2", text).casefold()
    return next((word for word in words if word.casefold() == typed), None)


def truth(cell: Cell) -> str:
    if (value := read_truth(cell.text)) is None:
        raise cell.error("is not true or false", "Write true or false, or 1 or 0.")
    return value


def _text(cell: Cell) -> str:
    if "\ufffd" in cell.text:
        raise cell.error("is not UTF-8 text", "Save the file as 'CSV UTF-8'.")
    if re.search(r'[,"\n]', cell.text):
        raise cell.error(
            "holds a comma, a quote or a line break", "Ports get no quotes; remove it."
        )
    return cell.text
