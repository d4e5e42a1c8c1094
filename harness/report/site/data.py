"""The start of a case's data."""

import csv
import io
from contextlib import suppress
from dataclasses import dataclass, field

from harness.model import Case, Problem
from harness.report.site.names import as_text
from harness.support.text import clip, count

SHOWN_ROWS = 8
_DELIMITERS = {".csv": ",", ".tsv": "\t"}


@dataclass(frozen=True)
class Preview:
    """A table with its header, or else text, or else neither."""

    extent: str
    rows: list[list[str]] = field(default_factory=list)
    text: str = ""


def preview(problem: Problem, case: Case) -> Preview:
    text = as_text(case.input.read())
    if text is None or "\ufffd" in text:
        return Preview("not text")
    if delimiter := "," if problem.table else _DELIMITERS.get(case.input.path.suffix.lower()):
        with suppress(csv.Error):
            if rows := [row for row in csv.reader(io.StringIO(text), delimiter=delimiter) if row]:
                shown = [[clip(cell, 40) for cell in row[:40]] for row in rows[: SHOWN_ROWS + 1]]
                return Preview(_extent(len(rows) - 1, "row"), rows=shown)
    lines = text.splitlines()
    start = "\n".join(clip(line, 200) for line in lines[:SHOWN_ROWS])
    return Preview(_extent(len(lines), "line"), text=start)


def _extent(number: int, noun: str) -> str:
    total = count(number, noun)
    return f"first {SHOWN_ROWS} of {total}" if number > SHOWN_ROWS else total
