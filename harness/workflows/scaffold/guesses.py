"""Guesses what the fields of some rows of vectors are for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from harness.workflows.scaffold.samples import ANSWER, Row, Sample, fields_of

_IDS = ("id", "tcid", "test_id", "testid", "name", "title", "description", "desc", "comment")
_NOTES = ("comments", "note", "notes", "flags", "tags", "section", "reason", "source")
_SKIPS = ("disabled", "skip", "skipped", "ignore")
_ERRORS = ("error", "err", "fails", "throws", "must_fail", "should_fail", "expected_error")
_VERDICTS = {"valid", "invalid", "acceptable"}


@dataclass(frozen=True)
class Guess:
    inputs: dict[str, str]
    outputs: dict[str, str]
    """Each name, with its type."""
    keys: dict[str, object]
    """Of the case, all but `vectors`."""
    unused: list[str]
    names_its_answer: bool
    """False where the last field was taken for the output, for want of a better sign."""


def guess(sample: Sample, is_table: bool) -> Guess | None:
    """Returns None if the rows do not have both an input and an output."""
    fields = fields_of(sample.rows)
    verdicts = [name for name in fields if _is_verdict(name, sample.rows)]
    spare = (*_IDS, *_NOTES, *_SKIPS, *_ERRORS)
    free = [name for name in fields if name.lower() not in spare and name not in verdicts]
    free = [name for name in free if re.fullmatch(r"[^\W\d]\w*", name)]
    named = [name for name in free if ANSWER.fullmatch(name)]
    # Whether a row is valid may hang on any field, so a verdict alone is itself the answer.
    outputs = named or verdicts or free[-1:]
    keys, rows, answered = _filters(
        sample.rows, [name for name in fields if name not in outputs], verdicts
    )
    inputs = [name for name in free if name not in outputs and all(name in row for row in rows)]
    if is_table and not (named or verdicts):
        # The word that refuses a row stands in the first output's cell.
        first = next((n for n in free[1:] if any(row.get(n) == "error" for row in rows)), None)
        if first:
            inputs, outputs = free[: free.index(first)], free[free.index(first) :]
    if not (inputs and outputs):
        return None
    if is_table:
        answered = [row for row in answered if row.get(outputs[0]) != "error"]
    ids = [name for wanted in _IDS for name in fields if name.lower() == wanted]
    place: dict[str, object] = {"rows": sample.path} if sample.path else {}
    left = [name for name in fields if name.lower() not in spare and name not in verdicts]
    return Guess(
        {name: _type(name, answered if is_table else rows, is_table) for name in inputs},
        {name: _type(name, answered, is_table) for name in outputs},
        place | ({"id": ids[0]} if ids else {}) | keys,
        [name for name in (*left, *sample.inherited) if name not in (*inputs, *outputs)],
        bool(named or verdicts),
    )


def _filters(
    rows: list[Row], fields: list[str], verdicts: list[str]
) -> tuple[dict[str, object], list[Row], list[Row]]:
    """Returns `unless` and `refused`, the rows that are left, and those of them with an answer."""
    keys: dict[str, object] = {}
    skips = [(name, True) for name in fields if name.lower() in _SKIPS]
    for name, value in [*skips, *((name, "acceptable") for name in verdicts)]:
        if any(row.get(name) == value for row in rows):
            keys["unless"], rows = {name: value}, [row for row in rows if row.get(name) != value]
            break
    for name in fields:
        refused: object = name
        if name in verdicts:
            refused, answered = {name: "invalid"}, [row for row in rows if row[name] != "invalid"]
        elif name.lower() not in _ERRORS:
            continue
        elif any(row.get(name) is False for row in rows):
            refused, answered = {name: True}, [row for row in rows if row.get(name) is not True]
        else:
            answered = [row for row in rows if row.get(name) in (None, "")]
        if len(answered) < len(rows):
            return keys | {"refused": refused}, rows, answered
    return keys, rows, rows


def _is_verdict(name: str, rows: Sequence[Row]) -> bool:
    return all(isinstance(value := row.get(name), str) and value in _VERDICTS for row in rows)


def _type(name: str, rows: Sequence[Row], is_table: bool) -> str:
    kinds = {type(row[name]) for row in rows if name in row}
    if kinds == {bool}:
        return "boolean"
    if kinds and kinds <= {int, float, Decimal}:
        return "integer" if kinds == {int} else "number"
    return "text" if is_table or kinds <= {str} else "json"
