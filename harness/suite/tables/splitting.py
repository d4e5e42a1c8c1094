"""Splits text into rows of cells, in batches. It knows nothing of headers or declared columns."""

import io
from collections.abc import Iterator
from typing import IO

from harness.model.row_inputs import LINE
from harness.support.errors import DataError
from harness.support.frames import pl

TEXT, CELLS = "its text", "its cells"
MAX_LINE = 1_000_000
BATCH_CHARACTERS = 4_000_000
# With no space after it, a # may well start a cell: #1, #ff0000, #N/A.
COMMENT = r" *#+(?: .*)?"
_OPEN_QUOTE = r'"(?:[^"]|"")*'


def decoded(file: IO[bytes]) -> IO[str]:
    # Bytes that are not UTF-8 do no harm in a title or a spare column, and fail in any other.
    return io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")


def split_rows(file: IO[str], separator: str) -> Iterator[pl.DataFrame]:
    """Every row, even a blank one, with the `LINE` that it starts on, its `TEXT` and `CELLS`."""
    line, unfinished = 1, ""
    while text := file.read(BATCH_CHARACTERS):
        end_of_line = file.readline(MAX_LINE)
        text = unfinished + (text + end_of_line).removesuffix("\n")
        if len(end_of_line) == MAX_LINE:
            line += text.count("\n")
            raise DataError(f"a line is over {MAX_LINE:,} characters", "Is it a table?", line)
        if '"' in text:
            texts, unfinished = _quoted_rows(text, separator)
            heights = texts.str.count_matches("\n", literal=True) + 1
            lines = heights.cum_sum() - heights + line
            cells = _quoted_cells(texts, separator)
            line += int(heights.sum())
        else:
            texts = pl.Series([text]).str.split("\n").explode()
            lines = pl.int_range(line, line + len(texts), dtype=pl.UInt32, eager=True)
            cells = bare_cells(texts, separator, any(b in text for b in _blanks(separator)))
            line += len(texts)
        yield pl.DataFrame({LINE: lines, TEXT: texts, CELLS: cells})
        if len(unfinished) > MAX_LINE:
            break
    if unfinished:
        hint = 'Close it, or write "" for one.'
        raise DataError(f"row {line} has a quote that is never closed", hint, line)


def bare_cells(texts: pl.Series, separator: str, padded: bool = True) -> pl.Series:
    """The cells of each text, with no regard to quotes."""
    if separator == " ":
        return texts.str.extract_all(r"[^ \t]+")
    cells = texts.str.split(separator)
    return cells.list.eval(pl.element().str.strip_chars(" \t")) if padded else cells


def _blanks(separator: str) -> str:
    return " " if separator == "\t" else " \t"


def _quoted_rows(text: str, separator: str) -> tuple[pl.Series, str]:
    """The text of each row, and what is left if the text ends inside quotes."""
    gap, padding, bare = _patterns(separator)
    cell = rf'(?:{padding}{_OPEN_QUOTE}(?:"{padding}|\z)|{bare}|)'
    row = rf"{COMMENT}\n|{cell}(?:{gap}{cell})*(?:\n|\z)"
    # The blank line that is added here is the last row, unless an open quote takes it in.
    rows = pl.Series([text + "\n\n"]).str.extract_all(row).explode().str.strip_suffix("\n")
    return rows[:-1], rows[-1]


def _quoted_cells(texts: pl.Series, separator: str) -> pl.Series:
    gap, padding, bare = _patterns(separator)
    cells = (texts + separator).str.extract_all(
        rf'(?:{padding}{_OPEN_QUOTE}"{padding}|{bare}){gap}'
    )
    cells = cells.list.eval(pl.element().str.strip_suffix(separator).str.strip_chars(" \t"))
    cell = pl.element()
    inside = cell.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"')
    return cells.list.eval(
        pl.when(cell.str.contains(f'^{_OPEN_QUOTE}"$')).then(inside).otherwise(cell)
    )


def _patterns(separator: str) -> tuple[str, str, str]:
    """For the gap after a cell, the padding around its quotes, and a cell that has none."""
    if separator == " ":
        return r"[ \t]", "", r"[^ \t\n]+"
    return f"[{separator}]", f"[{_blanks(separator)}]*", rf"[^{separator}\n]*"
