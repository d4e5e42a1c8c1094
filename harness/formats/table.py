"""A table is a column for each heading. Its cells are text, whatever their quotes and line ends."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from harness.formats.text import NOT_IN_TEXT, as_text
from harness.model import Column, Rule, UnreadableError
from harness.model.columns import LONG, Collector
from harness.model.numbers import read_number

NO_CELL = f"{NOT_IN_TEXT}(no cell)"
"""Stands where a short row has none."""
MAX_COLUMNS = 20_000
MAX_CELLS_FOR_A_BYTE = 4
_SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons"}

csv.field_size_limit(2**30)


def read(content: bytes, rule: Rule) -> list[Column]:
    text = as_text(content).removeprefix("\ufeff")
    separator = _separator(text, rule)
    rows = _rows(text, separator)
    if "spacing" in rule.allow:
        rows = (row for row in rows if len(row) > 1 or "".join(row).strip())
    try:
        first = list(islice(rows, 2))
        headings = first.pop(0) if _has_a_header(first, rule) else []
        cells = _columns(chain(first, rows), len(headings), MAX_CELLS_FOR_A_BYTE * len(text))
    except csv.Error as error:
        raise UnreadableError(f"its quotes do not match ({error})") from None
    shape = f"cells between {_SEPARATORS.get(separator, 'spaces')}"
    return [
        Column(rule.field(name, "words"), own.values(), shape=shape, row_name="row")
        for name, own in zip(_names(headings, len(cells), rule), cells, strict=True)
    ]


def _separator(text: str, rule: Rule) -> str:
    """Spaces separate cells only where a rule names this format, as no .csv file means that."""
    first_line = text[: text.find("\n") + 1 or None]
    commonest = max(_SEPARATORS, key=first_line.count)
    return " " if rule.format and commonest not in first_line else commonest


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    if separator == " ":
        return (line.split() for line in lines)
    return csv.reader(lines, delimiter=separator, strict=True)


def _has_a_header(first_rows: list[list[str]], rule: Rule) -> bool:
    """A first row that has a number above another is data, unless the rule names its cells."""
    if not first_rows:
        return False
    top, below = first_rows[0], first_rows[-1]
    if not {cell.strip() for cell in top}.isdisjoint([*rule.key, *rule.fields]):
        return True
    pairs = zip(top, below, strict=False)
    return not any(read_number(one.strip()) and read_number(other.strip()) for one, other in pairs)


def _columns(rows: Iterator[list[str]], headings: int, most_cells: int) -> list[Collector]:
    columns, height = [Collector() for _ in range(headings)], 0
    while some := list(islice(rows, LONG)):
        width = max(len(columns), 1, *map(len, some))
        if width > MAX_COLUMNS or width * (height + len(some)) > most_cells + 100_000:
            raise UnreadableError(f"it has a row of {width:,} cells, which is too wide")
        columns += [Collector([NO_CELL] * height) for _ in range(width - len(columns))]
        by_column = zip_longest(*some, fillvalue=NO_CELL)
        for column in columns:
            column.extend(next(by_column, [NO_CELL] * len(some)))
        height += len(some)
    return columns


def _names(headings: list[str], width: int, rule: Rule) -> list[str]:
    """A column with no heading goes by its number, and so does one whose heading is taken."""
    if "spacing" in rule.allow:
        headings = [heading.strip() for heading in headings]
    uses, names = Counter(headings), []
    for number, heading in enumerate(headings + [""] * (width - len(headings)), 1):
        if not heading:
            names.append(f"column {number}")
        else:
            names.append(heading if uses[heading] == 1 else f"{heading} (column {number})")
    if len(set(names)) < len(names):
        raise UnreadableError("two of its columns have one name")
    return names
