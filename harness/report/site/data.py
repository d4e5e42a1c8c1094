"""The start of a case's data, and its download."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from harness.model import STDERR, STDOUT, Answer, Case, Problem
from harness.model.vectors import document_kind
from harness.report.site.limits import MAX_DOWNLOAD_BYTES
from harness.report.site.names import as_text
from harness.support.text import clip, count, size

SHOWN_ROWS = 8
SHOWN_COLUMNS = 40
PREVIEW_BYTES = 2**17
_DELIMITERS = {".csv": ",", ".tsv": "\t"}


@dataclass(frozen=True)
class Preview:
    """A table with its header, or else text, or else neither."""

    extent: str
    rows: list[list[str]] = field(default_factory=list)
    text: str = ""


def has_data(case: Case) -> bool:
    """A case of arguments alone is given an empty file, which is nowhere on disk."""
    return bool(case.input.size) or case.input.files is not None


def download_name(case: Case) -> str | None:
    """None if there is no download."""
    if not has_data(case) or case.input.size > MAX_DOWNLOAD_BYTES:
        return None
    return case.input.path.name + ("" if case.input.files is None else ".tar")


def preview(problem: Problem, case: Case) -> Preview:
    if tests := case.tests:
        return _files_preview({test.file_name: test.input.size for test in tests})
    if (glob := case.glob) and len(paths := case.vector_files) > 1:
        return _files_preview({glob.name_of(path): path.stat().st_size for path in paths})
    if (files := case.input.files) is not None:
        return _files_preview({file.path: len(file.content) for file in files})
    whole = case.input.size <= PREVIEW_BYTES
    text = as_text(_start(case))
    if text is None or ("\ufffd" in text[:-1] and not case.batches):
        return Preview("not text")
    delimiter = _DELIMITERS.get(case.input.path.suffix.lower())
    if case.batches and not document_kind(case.input.path):
        lines = [line for line in text.split("\n") if not line.lstrip(" ").startswith("# ")]
        rows = _vector_rows("\n".join(lines), case.columns, len(problem.inputs))
    elif case.fails:  # what is wrong with it may not survive being read as a table
        rows = []
    else:
        rows = _rows(text, "," if problem.table else delimiter)
    if not rows:
        return text_preview(text, whole)
    shown = [[clip(cell, 40) for cell in row[:SHOWN_COLUMNS]] for row in rows[: SHOWN_ROWS + 1]]
    return Preview(_extent(len(rows) - 1, "row", whole), rows=shown)


def _files_preview(sizes: Mapping[str, int]) -> Preview:
    rows = [[clip(name, 60), size(length)] for name, length in islice(sizes.items(), SHOWN_ROWS)]
    return Preview(_extent(len(sizes), "file", True), rows=[["File", "Size"], *rows])


def text_preview(text: str, whole: bool = True) -> Preview:
    lines = text.splitlines()
    start = "\n".join(clip(line, 200) for line in lines[:SHOWN_ROWS])
    return Preview(_extent(len(lines), "line", whole), text=start)


def stream_previews(answer: Answer) -> dict[str, Preview]:
    """Returns the start of what must be printed, and of the first few files, by their headings."""
    headings = {STDOUT: "Expected output", STDERR: "Expected on standard error"}
    previews = {}
    for name, content in islice((answer.streams or {}).items(), SHOWN_ROWS):
        heading = headings.get(name, f"Expected in {name}")
        if content is None:
            previews[f"Expected of {name}"] = Preview("it is removed")
        elif (text := as_text(content[:PREVIEW_BYTES])) is None:
            previews[heading] = Preview(f"{size(len(content))}, not text")
        else:
            previews[heading] = text_preview(text, len(content) <= PREVIEW_BYTES)
    return previews


def _start(case: Case) -> bytes:
    if not case.batches:
        return case.input.read()[:PREVIEW_BYTES]
    with case.input.path.open("rb") as file:  # a table of vectors may run to gigabytes
        return file.read(PREVIEW_BYTES)


def _rows(text: str, delimiter: str | None) -> list[list[str]]:
    if not delimiter:
        return []
    try:
        return [row for row in csv.reader(io.StringIO(text), delimiter=delimiter) if row]
    except csv.Error:
        return []


def _vector_rows(text: str, columns: Sequence[str], inputs: int) -> list[list[str]]:
    """Empty unless a separator gives even rows. The lines are then shown as they are."""
    for delimiter in "\t;|, ":
        rows = _rows(text, delimiter)
        if columns and rows[:1] != [list(columns)]:
            rows.insert(0, list(columns))
        widths = {len(row) for row in rows[: SHOWN_ROWS + 1]}
        if len(widths) == 1 and min(widths) >= max(inputs, 2):
            return rows
    return []


def _extent(number: int, noun: str, whole: bool) -> str:
    if not whole:
        return f"first {count(min(number, SHOWN_ROWS), noun)}"
    total = count(number, noun)
    return f"first {SHOWN_ROWS} of {total}" if number > SHOWN_ROWS else total
