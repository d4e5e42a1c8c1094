"""Rows of vectors, held in columns so that millions can be handled. Importing this is slow.

A batch is a frame with a row's `LINE` in its file, and a column of text for each input. Answers,
expected or actual, are further columns of text, one an output, and `REFUSED`.
"""

import io
import signal
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

import polars as pl

from harness.model.expectations import ABOUT_ZERO, Output, Text, UnreadableError
from harness.model.inputs import Input
from harness.model.numbers import TRUTH_VALUES
from harness.model.outcome import REFUSAL, Outcome
from harness.model.printed import Printed
from harness.model.results import MAX_DIGITS, row_place
from harness.model.suite import Case, Problem
from harness.support.files import spool
from harness.support.text import decode

# No declared name has a space in it.
LINE, REFUSED, PRINTED, UNREADABLE = "the line", "is refused", "was printed", "is unreadable"
MAX_ROWS = 50_000_000
_WRONG_ROWS = 1000

# Importing polars puts in a handler under which Ctrl-C no longer ends a wait. This takes it out.
with suppress(ValueError, TypeError):  # not on the main thread
    signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))


def column(output: str) -> str:
    """An output may have the name of an input."""
    return f"output {output}"


def make_batch(case: Case, problem: Problem, rows: pl.DataFrame) -> Case:
    """The part of a case that has these rows."""
    lines = io.BytesIO()
    rows.select(list(problem.inputs)).write_csv(
        lines, include_header=False, separator="\t", quote_style="never"
    )
    given = Input(
        case.input.path, "case.tsv", lines.tell(), spool(lines.getvalue()), rows=len(rows)
    )
    return with_rows(replace(case, input=given, batches=None), rows)


def batch_of(
    problem: Problem, case: Case, cells: Sequence[Sequence[str]], first_line: int = 1
) -> Case:
    """A batch of rows that have inputs alone."""
    rows = pl.DataFrame(dict(zip(problem.inputs, zip(*cells, strict=True), strict=True)))
    return make_batch(
        case,
        problem,
        rows.with_row_index(LINE, first_line).with_columns(pl.lit(False).alias(REFUSED)),
    )


def with_rows(batch: Case, rows: pl.DataFrame) -> Case:
    rows.write_ipc(saved := io.BytesIO())
    read = spool(saved.getvalue())
    return replace(batch, rows=lambda: pl.read_ipc(read()))


def rows_of(batch: Case) -> pl.DataFrame:
    assert batch.rows
    return batch.rows()


def lacking(problem: Problem, rows: pl.DataFrame) -> list[str]:
    """The outputs that a batch has no column for."""
    return [name for name in problem.outputs if column(name) not in rows.columns]


def answered(
    problem: Problem,
    batch: Case,
    answers: Sequence[Mapping[str, Any] | None],
    without: Sequence[int] = (),
) -> Case:
    """The batch with these answers in place of its own, less the rows in `without`."""
    values = {column(n): [answer and answer[n] for answer in answers] for n in problem.outputs}
    frame = pl.DataFrame(values, dict.fromkeys(values, pl.String))
    refused = pl.Series(REFUSED, [answer is None for answer in answers])
    rows = with_answers(problem, rows_of(batch), frame.with_columns(refused))
    if without:
        return make_batch(batch, problem, rows.filter(~pl.int_range(pl.len()).is_in(without)))
    return with_rows(batch, rows)


def with_answers(problem: Problem, rows: pl.DataFrame, answers: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(answers.select(REFUSED, *map(column, problem.outputs)).get_columns())


def place(problem: Problem, batch: Case, row: Mapping[str, Any]) -> str:
    return row_place(batch.input.path.name, row[LINE], [row[name] for name in problem.inputs])


def shown_answer(problem: Problem, row: Mapping[str, Any]) -> dict[str, str]:
    values = {name: row[column(name)] for name in problem.outputs}
    return (
        {} if row[REFUSED] else {name: value for name, value in values.items() if value is not None}
    )


def evidence(
    problem: Problem, batch: Case, expected: pl.DataFrame, actual: pl.DataFrame, agree: pl.Series
) -> list[Printed]:
    """Rows for a diagnosis. Of very many wrong ones it takes a spread, and the extremes."""
    wrong, right = (~agree).arg_true(), agree.arg_true()
    chosen = {*wrong.gather_every(len(wrong) // _WRONG_ROWS + 1)}
    # Right rows are thinned as much as wrong ones where they can be, to keep their proportion.
    wanted = (
        max(20, min(_WRONG_ROWS, len(right) * len(chosen) // max(1, len(wrong))))
        if len(wrong)
        else 20
    )
    chosen |= {*right.gather_every(len(right) // wanted + 1)}
    if len(wrong) >= _WRONG_ROWS:
        measures = [(expected[REFUSED] | actual[REFUSED]).cast(pl.Float64)]
        for output in problem.outputs.values():
            texts = [frame[column(output.name)] for frame in (expected, actual)]
            e, a = (each.cast(pl.Float64, strict=False) for each in texts)
            measures += (
                [a - e, (a - e).abs(), a / e, (a - e).is_finite().cast(pl.Float64)]
                if output.is_numeric
                else [(texts[0] == texts[1]).cast(pl.Float64)]
            )
        for measure in (each.gather(wrong) for each in measures):
            chosen |= {wrong[at] for at in (measure.arg_min(), measure.arg_max()) if at is not None}
    pairs = zip(
        *(frame[sorted(chosen)].iter_rows(named=True) for frame in (expected, actual)), strict=True
    )
    return [_printed(problem, batch, *pair) for pair in pairs]


def _printed(
    problem: Problem, batch: Case, expected: Mapping[str, Any], actual: Mapping[str, Any]
) -> Printed:
    cells = {name: expected[name] for name in problem.inputs}
    given = Input.of(
        batch.input.path, batch.input.name, "\t".join(cells.values()).encode() + b"\n", 1
    )
    wanted, values = shown_answer(problem, expected), shown_answer(problem, actual)
    if len(wanted) == len(values) == len(problem.outputs):
        return Printed(
            given, tuple(problem.outputs[n].one(v) for n, v in wanted.items()), values, cells
        )
    same = expected[REFUSED] and actual[REFUSED]
    return Printed(given, () if same else (Text("answer", "expected"),), {"answer": "other"}, cells)


def read_answers(outcome: Outcome, problem: Problem, separator: str | None) -> pl.DataFrame:
    """The answers in what a program printed. `UNREADABLE` says why a row has none."""
    outputs = list(problem.outputs.values())
    text = decode(outcome.stdout)
    text = text.replace("\r\n", "\n") if "\r" in text else text
    printed = pl.Series(PRINTED, [text]).str.split("\n").explode()[:-1]
    refused = printed.str.contains(REFUSAL)
    if problem.refusal not in ("", "error"):
        refused |= printed.str.strip_chars() == problem.refusal
    cells = _split(printed, text, outputs, separator)
    answers = pl.DataFrame([printed, refused.alias(REFUSED)])
    unreadable = pl.repeat(None, len(printed), dtype=pl.String, eager=True)
    for output, texts in zip(outputs, cells, strict=True):
        values = _read_values(output, texts)
        answers = answers.with_columns(values.alias(column(output.name)))
        if len(bad := (values.is_null() & ~refused & unreadable.is_null()).arg_true()):
            why = cache(partial(_why_unreadable, output))
            unreadable.scatter(bad, [why(cell) for cell in texts.gather(bad)])
    answers = answers.with_columns(unreadable.alias(UNREADABLE))
    if silent := [*outcome.row_faults, *range(len(answers) - outcome.rows_not_run, len(answers))]:
        spoke = ~pl.int_range(pl.len()).is_in(silent)
        answers = answers.with_columns(pl.when(spoke).then(pl.exclude(REFUSED)).name.keep())
    return answers


def _split(
    lines: pl.Series, text: str, outputs: list[Output], separator: str | None
) -> list[pl.Series]:
    """At tabs if a line has any, and otherwise at spaces. The last cell takes the rest."""
    if len(outputs) == 1:
        return [lines]
    if separator in (None, " ") and " " in text:
        if "\t" in text or "  " in text or "\n " in text or " \n" in text or text[0] == " ":
            spaced = lines.str.strip_chars(" ")
            for _ in outputs[1:]:
                spaced = spaced.str.replace(" +", "\t")
            lines = lines.zip_with(lines.str.contains("\t", literal=True), spaced)
            separator = None
        else:
            separator = " "
    return lines.str.splitn(separator or "\t", len(outputs)).struct.unnest().get_columns()


def _read_values(output: Output, texts: pl.Series) -> pl.Series:
    """In ordinary spelling, or null. What is not plainly a value goes to `Output.read`."""
    if output.type == "text":
        return texts
    if output.type == "boolean":
        return (
            texts.str.strip_chars(" ").str.to_lowercase().replace_strict(TRUTH_VALUES, default=None)
        )
    doubles = texts.cast(pl.Float64, strict=False)
    if doubles.null_count():
        texts = texts.str.strip_chars(" ").str.replace(r"([0-9.])[dD]([-+]?[0-9])", "${1}e${2}")
        doubles = texts.cast(pl.Float64, strict=False)
    if len(odd := (is_extreme(texts, doubles).fill_null(True) & texts.is_not_null()).arg_true()):
        read = cache(partial(_read_or_none, output))
        values = pl.Series([read(text) for text in texts.gather(odd)], dtype=pl.String)
        texts = texts.clone().scatter(odd, values)
    return texts


def is_extreme(texts: pl.Series, doubles: pl.Series) -> pl.Series:
    """Not finite; or a zero that may be an underflow, with an exponent too long to compute with."""
    extreme, zeros = ~doubles.is_finite(), (doubles == 0).arg_true()
    return extreme.scatter(zeros, texts.gather(zeros).str.contains("[eE]"))


def _read_or_none(output: Output, text: str) -> str | None:
    try:
        return output.read(text)
    except UnreadableError:
        return None


def _why_unreadable(output: Output, text: str | None) -> str:
    try:
        output.read(text) if text is not None else None
    except UnreadableError as error:
        return f"its {output.name} {error}"
    return f"it has no {output.name}"


def compare(
    outputs: Sequence[Output], expected: pl.DataFrame, actual: pl.DataFrame
) -> tuple[pl.Series, pl.Series]:
    """For each row: whether the answers agree, and to how many digits."""
    agree = pl.repeat(True, len(expected), eager=True)
    digits = [pl.repeat(None, len(expected), dtype=pl.Float64, eager=True)]
    for output in outputs:
        wanted, given = expected[column(output.name)], actual[column(output.name)]
        if output.is_numeric:
            same, places = _compare_numbers(output, wanted, given)
            digits.append(places)
        else:
            same = (wanted == given).fill_null(False)
        agree &= same
    # Text that starts with the word `error` is no refusal where that very text is expected.
    agree = actual[REFUSED].zip_with(expected[REFUSED], agree)
    least = pl.select(pl.min_horizontal(pl.lit(series) for series in digits)).to_series()
    return agree, least.zip_with(~(expected[REFUSED] | actual[REFUSED]), digits[0])


def _compare_numbers(
    output: Output, wanted: pl.Series, given: pl.Series
) -> tuple[pl.Series, pl.Series]:
    """Doubles settle all but the close calls, which `Number` settles on the decimal text."""
    exact = output.type == "integer"
    doubles = [texts.cast(pl.Float64, strict=False) for texts in (wanted, given)]
    gaps, modulo = (doubles[1] - doubles[0]).abs(), float(output.modulo or 0)
    if modulo:
        gaps %= modulo
        gaps = gaps.zip_with(gaps <= modulo / 2, modulo - gaps)
    # An expression is computed again wherever it is used, so these are made series first.
    e, a, gap, alike = map(pl.lit, (*doubles, gaps, wanted == given))
    relative, absolute = float(output.tolerance.relative), float(output.tolerance.absolute)
    allowed = pl.lit(0.0) if exact else pl.max_horizontal(relative * e.abs(), absolute)
    doubt = 1e-15 * (a.abs() + e.abs() + allowed + modulo) + 1e-300
    verdict = (
        pl.when(pl.lit(wanted.is_null() | given.is_null())).then(False)
        .when(alike).then(True)
        .when(~(a.is_finite() & e.is_finite() & gap.is_finite())).then(None)
        .when(gap + doubt < allowed).then(True)
        .when(gap - doubt > allowed).then(False)
    )  # fmt: skip
    digits = (
        pl.when(alike | (gap == 0)).then(float(MAX_DIGITS))
        .when((e.abs() <= ABOUT_ZERO * absolute) & (gap <= allowed)).then(None)
        .otherwise((-(gap / e.abs()).log10()).fill_nan(0).clip(0, MAX_DIGITS))
    )  # fmt: skip
    same, places = pl.select(same=verdict, digits=digits).get_columns()
    if len(close := same.is_null().arg_true()):
        matches = cache(lambda expected, actual: output.one(expected).matches(actual))
        pairs = zip(wanted.gather(close), given.gather(close), strict=True)
        same = same.scatter(close, [matches(*pair) for pair in pairs])
    return same, places
