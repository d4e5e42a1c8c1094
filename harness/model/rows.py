"""Batches of rows of vectors, held in columns so that millions can be handled.

A batch's input has a line for each row, as row_lines.py describes. Its answer has a column for
each output, in which a refused row holds `REFUSAL`. Importing this is slow.
"""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.model.answers import Answer
from harness.model.columns import Column, as_series
from harness.model.inputs import Input
from harness.model.row_inputs import LINE, NAME, Rows
from harness.model.row_lines import ESCAPED, ESCAPES, PLAIN
from harness.model.suite import Case, Problem
from harness.support.errors import DataError, SuiteError
from harness.support.frames import pl

REFUSED = "is refused"
REFUSAL = "(refused)\n"
"""No output may be this text, whether it is stored or printed."""
MAX_ROWS = 50_000_000


def column(output: str) -> str:
    """Returns the name of an output's column in a table, where an input may have its own name."""
    return f"output {output}"


def make_batch(case: Case, problem: Problem, table: pl.DataFrame) -> Case:
    """Returns the part of a case that has these rows, with any outputs that the table holds."""
    names = list(problem.inputs)
    given = _as_input(case.input.path, table.select(names))
    rows = partial(Rows, given, names, table[LINE], table.get_column(NAME, default=None))
    batch = replace(case, input=given, answer=None, batches=None, rows=rows)
    for name, field in problem.outputs.items():
        if field.type == "text" and column(name) in table.columns:
            for line in table[LINE].filter((table[column(name)] == REFUSAL) & ~table[REFUSED])[:1]:
                message = f"'{name}' is {REFUSAL!r}, which Conform keeps for a row that is refused"
                raise DataError(message, "Declare the output `json`.", line)
    columns = tuple(
        Column(field, refusing(table[column(name)], table[REFUSED]))
        for name, field in problem.outputs.items()
        if column(name) in table.columns
    )
    return batch.expecting(Answer(columns=columns, is_stored=True)) if columns else batch


def _as_input(path: Path, cells: pl.DataFrame) -> Input:
    name, lines = PLAIN, _lines(cells)
    if lines.count(b"\t") + lines.count(b"\n") > cells.height * cells.width:
        name, lines = ESCAPED, _lines(cells.select(pl.all().str.replace_many(ESCAPES)))
    return Input.of(path, name, lines, len(cells))


def _lines(cells: pl.DataFrame) -> bytes:
    cells.write_csv(text := io.BytesIO(), include_header=False, separator="\t", quote_style="never")
    return text.getvalue()


def batch_of(
    problem: Problem, case: Case, cells: Sequence[Sequence[str]], first_line: int = 1
) -> Case:
    """Returns a batch of rows that have inputs alone."""
    rows = pl.DataFrame(dict(zip(problem.inputs, zip(*cells, strict=True), strict=True)))
    return make_batch(case, problem, rows.with_row_index(LINE, first_line))


def answered(problem: Problem, batch: Case, answers: Sequence[Mapping[str, object] | None]) -> Case:
    """Returns the batch, expecting these values of each row, or a refusal for None."""
    columns = (
        Column(field, as_series([REFUSAL if row is None else row[name] for row in answers]))
        for name, field in problem.outputs.items()
    )
    return batch.expecting(Answer(columns=tuple(columns)))


def rows_of(batch: Case) -> Rows:
    assert batch.rows
    return batch.rows()


def refusing(values: pl.Series, refused: pl.Series) -> pl.Series:
    return values.clone().scatter(refused.arg_true(), REFUSAL) if refused.any() else values


def refused_rows(answer: Answer) -> pl.Series:
    return as_series(answer.columns[0].values).eq_missing(REFUSAL)


def answered_rows(answer: Answer) -> pl.Series:
    """Whether each row has all of its values, or is refused."""
    present = (pl.lit(as_series(each.values).is_not_null()) for each in answer.columns)
    return pl.select(pl.all_horizontal(present)).to_series()


def with_missing_columns(batch: Case, stored: Answer, computed: Answer) -> Answer:
    """Returns the columns that a table stores, and a reference's for the outputs that it lacks."""
    refused = refused_rows(stored if stored.column(computed.columns[0].name) else computed)
    for index in (refused_rows(computed) & ~refused).arg_true()[:1]:
        message = f"the reference refuses {rows_of(batch).place(index)}, which has an answer"
        raise SuiteError(message, "Fix one of them.")
    chosen = (stored.column(each.name) or each for each in computed.columns)
    columns = (replace(each, values=refusing(as_series(each.values), refused)) for each in chosen)
    return replace(stored, columns=tuple(columns))


def cells_by_line(batch: Case, names: Sequence[str]) -> Iterator[tuple[int, list[str] | None]]:
    """Yields each row's line, and what is expected of those outputs, or None for a refusal."""
    answer = batch.expected
    assert answer
    columns = [each.values for each in answer.columns if each.name in names]
    for line, *cells in zip(rows_of(batch).lines, *columns, strict=True):
        yield line, None if cells[0] == REFUSAL else cells


def outputs_of(answer: Answer, index: int) -> dict[str, str]:
    """Returns the values of one row. A row that is refused has none."""
    values = {each.name: each.values[index] for each in answer.columns}
    return {name: value for name, value in values.items() if value not in (None, REFUSAL)}


def is_extreme(texts: pl.Series, doubles: pl.Series) -> pl.Series:
    """Not finite; or a zero that may be an underflow, with an exponent too long to compute with."""
    extreme, zeros = ~doubles.is_finite(), (doubles == 0).arg_true()
    return extreme.scatter(zeros, texts.gather(zeros).str.contains("[eE]"))
