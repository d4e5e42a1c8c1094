"""Checks whole columns against their declarations, and gives each cell its ordinary spelling."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any, Self

from harness.formats.json import Number, compact, parse
from harness.model import UnreadableError
from harness.model.numbers import TRUTH_VALUES, read_number
from harness.model.rows import is_extreme
from harness.model.spec import ColumnSpec
from harness.support.errors import DataError
from harness.support.frames import pl
from harness.support.text import clip, count


def _number_pattern(mark: str, groups: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{groups}' ’\u00a0\u202f][0-9]{{3}})+)"
    finite = rf"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    return rf"^[-+−]?(?:{finite}|(?i:nan|inf|infinity))$"


_OTHER_MARK = {".": ",", ",": "."}
_NUMBER = {mark: _number_pattern(mark, groups) for mark, groups in _OTHER_MARK.items()}
_WHOLE = "^[-+]?[0-9]{1,1000}$"
# A spreadsheet may save the word 1 as 1.00, and numpy as 1.000000000000000000e+00.
_ZEROS = r"(?:[.,]0{1,2}|\.0{4,}(?:[eE]\+00)?)"
_STARTS_AS_JSON = r'^\s*(?:[-\[{"0-9]|(?:true|false|null|NaN|Infinity)\s*$)'
_KINDS: dict[str, tuple[Any, str]] = {
    "list": (list, "a list"),
    "text": (str, "a string"),
    "boolean": (bool, "true or false"),
    "number": (Number, "a number"),
    "integer": (Number, "a number"),
}


class CellError(Exception):
    """What is wrong with a text, and a hint. `Cells.mapped` adds where it stands."""


@dataclass(frozen=True)
class Cells:
    """One column of a batch. A cell that is null is not checked."""

    name: str
    spec: ColumnSpec
    lines: pl.Series
    texts: pl.Series
    is_utf8: bool = False
    """The file is known to be UTF-8, so a replacement character is meant."""

    @property
    def doubles(self) -> pl.Series:
        return self.texts.cast(pl.Float64, strict=False)

    def refuse(self, which: pl.Series, problem: str, hint: str) -> None:
        """Raises an error for the first of those cells, if there is one."""
        if which.any():
            at = which.arg_true()[0]
            line, text = self.lines[at], self.texts[at]
            what = f"'{clip(text, 40)}' {problem}" if text else "the cell is empty"
            hint = hint if text else "Fill it in, or remove the row."
            raise DataError(f"row {line}, column '{self.name}': {what}", hint, line)

    def mapped(self, read: Callable[[str], str], which: pl.Series | None = None) -> Self:
        """Reads each distinct text once, of all the cells or of those given."""
        chosen = self.texts if which is None else self.texts.filter(which)
        changes = {}
        for text in chosen.drop_nulls().unique(maintain_order=True) if len(chosen) else ():
            try:
                if (spelling := read(text)) != text:
                    changes[text] = spelling
            except CellError as error:
                self.refuse(self.texts == text, *error.args)
        return replace(self, texts=self.texts.replace(changes)) if changes else self


def is_free_text(spec: ColumnSpec) -> bool:
    return spec.type == "text" and not spec.words


def could_be(cell: pl.Expr, spec: ColumnSpec) -> pl.Expr:
    """Whether a cell is of the column's kind, whatever the bounds and the other cells say."""
    if is_free_text(spec):
        return cell.is_not_null()
    if spec.is_nested:
        return cell.str.contains(_STARTS_AS_JSON).fill_null(False)
    words = "|".join(map(pl.escape_regex, spec.words or TRUTH_VALUES))
    pattern = "|".join(_NUMBER.values()) if spec.is_numeric else f"^(?i:{words}){_ZEROS}?$"
    return cell.str.strip_chars().str.contains(pattern).fill_null(False)


class DecimalMarks:
    """Which decimal mark each column has shown, in the batches that have been read."""

    def __init__(self, separator: str) -> None:
        self._usual = "," if separator == ";" else "."
        self._shown: dict[str, str] = {}

    @property
    def of_file(self) -> str:
        """The one mark that its columns have shown, or else the one that its separator suggests."""
        marks = set(self._shown.values())
        return marks.pop() if len(marks) == 1 else self._usual

    def read(self, columns: Mapping[str, Cells]) -> dict[str, Cells]:
        """Checks the columns of numbers together, since one may show the mark of another."""
        doubles = {label: cells.doubles for label, cells in columns.items()}
        is_plain = all(doubles[n].null_count() == c.texts.null_count() for n, c in columns.items())
        # Between semicolons, or beside a decimal comma, even 1.234 may be a thousand and more.
        if is_plain and "," not in (self._usual, *self._shown.values()):
            for label, cells in columns.items():
                if label not in self._shown and cells.texts.str.contains(".", literal=True).any():
                    self._shown[label] = "."
            return {label: _numbers(cells, doubles[label]) for label, cells in columns.items()}
        columns = {n: replace(c, texts=c.texts.str.strip_chars()) for n, c in columns.items()}
        for label, cells in columns.items():
            self._note_mark(label, cells)
        for label, cells in columns.items():
            self._refuse_ambiguous(label, cells)
            columns[label] = replace(cells, texts=self.with_point(label, cells.texts))
        return {label: _numbers(cells, cells.doubles) for label, cells in columns.items()}

    def with_point(self, label: str, texts: pl.Series) -> pl.Series:
        """Numbers get a decimal point and lose their groups. Any other text stays as it is."""
        mark = self._shown.get(label, self.of_file)
        changes = dict.fromkeys(".,' ’\u00a0\u202f", "") | {mark: ".", "−": "-"}
        return texts.str.replace_many(changes).zip_with(texts.str.contains(_NUMBER[mark]), texts)

    def _note_mark(self, label: str, cells: Cells) -> None:
        misfits = {mark: ~cells.texts.str.contains(pattern) for mark, pattern in _NUMBER.items()}
        hint = "Write digits alone, with any minus in front and no unit, or declare it `text`."
        cells.refuse(misfits["."] & misfits[","], "is not a number", hint)
        if misfits["."].any() or misfits[","].any():
            mark = self._shown.setdefault(label, min(misfits, key=lambda m: misfits[m].sum()))
            hint = "Use one mark in a column."
            cells.refuse(misfits[mark], "has another decimal mark than the rest", hint)

    def _refuse_ambiguous(self, label: str, cells: Cells) -> None:
        """Where only values like 1,234 occur, the separator says what they mean, or none does."""
        if label not in self._shown and len(set(self._shown.values())) != 1:
            cells.refuse(
                cells.texts.str.contains(_OTHER_MARK[self._usual], literal=True),
                "is ambiguous: its mark may start the decimals or group the thousands",
                "Remove the thousands separators, or give one of the decimals a fourth digit.",
            )
        # A later batch must not give another meaning to what has been read.
        if label not in self._shown and cells.texts.str.contains("[.,]").any():
            self._shown[label] = self.of_file


def _numbers(cells: Cells, doubles: pl.Series) -> Cells:
    spec = cells.spec
    # Doubles settle all but the cells at a bound or past it, which are read exactly.
    doubtful = is_extreme(cells.texts, doubles)
    if spec.min:
        doubtful |= doubles <= float(spec.min)
    if spec.max:
        doubtful |= doubles >= float(spec.max)
    cells = cells.mapped(partial(_bounded, spec), doubtful)
    if spec.type != "integer":
        return cells
    if not cells.texts.str.contains(_WHOLE).all():
        cells = replace(cells, texts=cells.texts.str.replace(r"([0-9])\.0*$", "${1}"))
        cells = cells.mapped(_whole, ~cells.texts.str.contains(_WHOLE))
    return cells


def _bounded(spec: ColumnSpec, text: str) -> str:
    if (number := read_number(text)) is None:
        raise CellError("is not a number that can be compared", "Shorten it, or its exponent.")
    value = Decimal(number)
    if value.is_nan() and (spec.min or spec.max):
        raise CellError("is not a number within the column's bounds", "Write one that is.")
    if spec.min and value < Decimal(spec.min):
        raise CellError("is too small", f"The least that this problem takes is {spec.min}.")
    if spec.max and value > Decimal(spec.max):
        raise CellError("is too large", f"The most that this problem takes is {spec.max}.")
    return text if value.is_finite() else number


def _whole(text: str) -> str:
    value = Decimal(read_number(text) or "NaN")
    if not value.is_finite() or value.adjusted() > 1000 or value != value.to_integral_value():
        raise CellError("is not a whole number", "Round it, or declare the column a `number`.")
    return str(int(value))


def read_words(cells: Cells) -> Cells:
    """Checks a column of anything but numbers."""
    if cells.spec.is_nested:
        return _utf8(cells).mapped(partial(_nested, cells.spec))
    if cells.spec.pattern:
        return _utf8(cells).mapped(partial(_matching, cells.spec.pattern))
    if is_free_text(cells.spec):
        return _utf8(cells)
    return cells.mapped(partial(_word, cells.spec.words))


def _utf8(cells: Cells) -> Cells:
    broken = cells.texts.str.contains("\ufffd", literal=True) & (not cells.is_utf8)
    cells.refuse(broken, "is not UTF-8 text", "Save the file as 'CSV UTF-8'.")
    return cells


def _matching(pattern: str, text: str) -> str:
    if not re.fullmatch(pattern, text):
        raise CellError(f"does not match {pattern}", "Correct it, or the `pattern`.")
    return text


def _nested(spec: ColumnSpec, text: str) -> str:
    try:
        return compact(_checked(spec, parse(text), ""))
    except UnreadableError as error:
        hint = 'Write it like [1, 2] or {"a": "b"}, with double quotes around a string.'
        raise CellError(f"is not JSON: {error}", hint) from None


def _checked(spec: ColumnSpec, value: Any, path: str) -> Any:
    """Checks a list and each of its items, which get their ordinary spelling."""
    try:
        value = _checked_alone(spec, value)
    except CellError as error:
        problem, hint = error.args
        raise CellError(f"has an item {path} that {problem}" if path else problem, hint) from None
    if spec.type != "list" or not spec.of:
        return value
    return [_checked(spec.of, item, f"{path}[{at}]") for at, item in enumerate(value)]


def _checked_alone(spec: ColumnSpec, value: Any) -> Any:
    if spec.type == "json":
        return value
    kind, name = _KINDS[spec.type]
    if type(value) is not kind:
        raise CellError(f"is not {name}", "Correct it, or declare the type `json`.")
    if spec.type == "list":
        _check_length(spec, len(value))
    elif spec.words and kind is not bool:
        return kind(_word(spec.words, value))
    elif spec.pattern:
        return _matching(spec.pattern, value)
    elif spec.is_numeric:
        number = _bounded(spec, value)
        return Number(_whole(number) if spec.type == "integer" else number)
    return value


def _check_length(spec: ColumnSpec, items: int) -> None:
    problem = f"has {count(items, 'item')}"
    if items < (spec.min_items or 0):
        raise CellError(problem, f"The least that this problem takes is {spec.min_items}.")
    if spec.max_items is not None and items > spec.max_items:
        raise CellError(problem, f"The most that this problem takes is {spec.max_items}.")


def _word(words: list[str] | None, text: str) -> str:
    """The word as it is declared. A column of booleans declares none."""
    if words and text in words:
        return text
    known = {word.casefold(): word for word in words} if words else TRUTH_VALUES
    if word := known.get(re.sub(rf"^(\d+){_ZEROS}$", r"\1", text.strip()).casefold()):
        return word
    choices = " or ".join(words or ["true", "false"])
    raise CellError(f"is not {choices}", "Correct it, or remove the row.")
