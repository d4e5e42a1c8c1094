"""Rows are a line for each row of vectors, and a column for each output. Importing this is slow."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from harness.formats import json_rows
from harness.formats.json import parse
from harness.model import Answer, Column, Field, Job, Outcome, Problem, UnreadableError
from harness.model.columns import as_series
from harness.model.numbers import TRUTH_VALUES
from harness.model.rows import REFUSAL, answered_rows, is_extreme, refused_rows, refusing, rows_of
from harness.support.frames import pl
from harness.support.text import clip, decode


def read(job: Job, outcome: Outcome, expected: Answer | None) -> Answer:
    """A row that the program gave no line for, and a cell that is not of its type, hold None."""
    fields = list(job.problem.outputs.values())
    lines = printed_lines(outcome)
    values = _from_objects(lines, fields) if job.speaks_json else _from_cells(job, lines, expected)
    answer = Answer(columns=tuple(map(Column, fields, values)))
    return answer if expected else replace(answer, faults=_first_fault(job, outcome, answer, lines))


def _from_cells(job: Job, lines: pl.Series, expected: Answer | None) -> list[pl.Series]:
    fields = list(job.problem.outputs.values())
    refused = _refusals(lines, job.problem)
    if expected and fields[0].type == "text":
        refused &= refused_rows(expected)  # elsewhere, the line may be the very text expected
    cells = zip(fields, _split(lines, fields, job.target.spec.separator), strict=True)
    return [refusing(_read_values(field, texts), refused) for field, texts in cells]


def _from_objects(lines: pl.Series, fields: Sequence[Field]) -> list[pl.Series]:
    def cells(line: str | None) -> Sequence[str | None]:
        with suppress(UnreadableError):
            return _read_object(line or "", fields) or [REFUSAL] * len(fields)
        return [None] * len(fields)

    return [as_series(list(column)) for column in zip(*map(cells, lines), strict=True)]


def _read_object(line: str, fields: Sequence[Field]) -> list[str] | None:
    cells = json_rows.read_line(line, fields)
    if cells and REFUSAL in cells:
        raise UnreadableError(f"Conform keeps the text {REFUSAL!r} for a row that is refused")
    return cells


def _first_fault(job: Job, outcome: Outcome, answer: Answer, lines: pl.Series) -> tuple[str, ...]:
    if not len(unanswered := (~answered_rows(answer)).arg_true()):
        return ()
    index = unanswered[0]
    if fault := outcome.row_faults.get(index):
        what = fault.how_it_ended
    elif lines[index] is None:
        what = "gave up"
    else:
        what = f"printed {clip(lines[index], 80)!r}, and {why_unreadable(job, lines[index])},"
    return (f"it {what} on {rows_of(job.case).place(index)}",)


def printed_lines(outcome: Outcome) -> pl.Series:
    text = decode(
        outcome.stdout.replace(b"\r\n", b"\n") if b"\r" in outcome.stdout else outcome.stdout
    )
    lines = pl.Series([text]).str.split("\n").explode()[:-1]
    not_run = range(len(lines) - outcome.rows_not_run, len(lines))
    silent = [*outcome.row_faults, *not_run]
    return lines.scatter(silent, None) if silent else lines


def why_unreadable(job: Job, line: str) -> str | None:
    """Says why a line that is no refusal gives its row no answer, if it does not."""
    fields = list(job.problem.outputs.values())
    if job.speaks_json:
        try:
            _read_object(line, fields)
        except UnreadableError as error:
            return str(error)
        return None
    cells = _split(pl.Series([line]), fields, job.target.spec.separator)
    for field, (text,) in zip(fields, cells, strict=True):
        if text is None:
            return f"it has no {field.name}"
        try:
            _read(field, text)
        except UnreadableError as error:
            return f"its {field.name} {error}"
    return None


def is_refusal(line: str, job: Job) -> bool:
    if not job.speaks_json:
        return bool(_refusals(pl.Series([line]), job.problem)[0])
    with suppress(UnreadableError):
        return json_rows.read_line(line, ()) is None
    return False


def _refusals(lines: pl.Series, problem: Problem) -> pl.Series:
    refused = lines.str.contains(problem.refusal_line)
    if problem.refusal not in ("", "error"):
        refused |= lines.str.strip_chars() == problem.refusal
    return refused.fill_null(False)


def _split(lines: pl.Series, fields: Sequence[Field], separator: str | None) -> list[pl.Series]:
    """Splits a line at tabs if it has any, and else at spaces. The last cell takes the rest."""
    if len(fields) == 1:
        return [lines]
    if separator in (None, " ") and lines.str.contains(" ", literal=True).any():
        separator = " "
        if lines.str.contains("\t|  |^ | $").any():
            spaced = lines.str.strip_chars(" ")
            for _ in fields[1:]:
                spaced = spaced.str.replace(" +", "\t")
            lines = lines.zip_with(lines.str.contains("\t", literal=True), spaced)
            separator = "\t"
    return lines.str.splitn(separator or "\t", len(fields)).struct.unnest().get_columns()


def _read_values(field: Field, texts: pl.Series) -> pl.Series:
    """Gives each its ordinary spelling. What is not plainly a value goes to `Field.read`."""
    if field.type == "text":
        return texts
    if field.is_nested:
        return as_series([None if text is None else _read_or_none(field, text) for text in texts])
    if field.type == "boolean":
        words = texts.str.strip_chars(" ").str.to_lowercase()
        return words.replace_strict(TRUTH_VALUES, default=None, return_dtype=pl.String)
    doubles = texts.cast(pl.Float64, strict=False)
    if doubles.null_count():
        texts = texts.str.strip_chars(" ").str.replace(r"([0-9.])[dD]([-+]?[0-9])", "${1}e${2}")
        doubles = texts.cast(pl.Float64, strict=False)
    odd = (is_extreme(texts, doubles).fill_null(True) & texts.is_not_null()).arg_true()
    if len(odd):
        read_one = cache(partial(_read_or_none, field))
        values = pl.Series([read_one(text) for text in texts.gather(odd)], dtype=pl.String)
        texts = texts.clone().scatter(odd, values)
    return texts


def _read_or_none(field: Field, text: str) -> str | None:
    try:
        return _read(field, text)
    except UnreadableError:
        return None


def _read(field: Field, text: str) -> str:
    if not field.is_nested:
        return field.read(text)
    try:
        value = parse(text)
    except UnreadableError as error:
        raise UnreadableError(f"is no JSON ({error})") from None
    return json_rows.nested_cell(field, value)
