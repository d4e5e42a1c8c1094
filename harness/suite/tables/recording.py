"""Adds columns to a table of vectors, and leaves every byte of it that was there."""

from collections.abc import Iterator, Sequence

from harness.model import Case, Problem
from harness.model.rows import LINE, REFUSED, column, lacking, rows_of
from harness.suite.tables.layout import find_layout, split_row
from harness.support.files import replacing


def add_outputs(problem: Problem, case: Case, answers: Sequence[Case]) -> None:
    layout, missing = find_layout(problem, case), lacking(problem, rows_of(case.parts[0]))
    # With one column, any separator would do, and people expect the suffix's own.
    alone = layout.width == 1 and case.input.path.suffix == ".tsv"
    separator = "\t" if alone else layout.separator
    additions = _cells(problem, missing, answers, separator)
    line, cells = (layout.header_line, missing) if layout.header_line else next(additions)
    path = case.input.path
    with (
        path.open(encoding="utf-8", errors="surrogateescape", newline="") as old,
        replacing(path) as new,
    ):
        number = 0
        for text in old:
            if (number := number + 1) == line:
                while (present := split_row(text.rstrip("\r\n"), layout.separator)) is None:
                    text, number = text + next(old), number + 1
                body = text.rstrip("\r\n")
                lacks_a_name = layout.has_row_names and number == layout.header_line
                width = layout.width - 1 if lacks_a_name else layout.width
                ending, spare = text[len(body) :], len(present) - width
                body = body.rsplit(layout.separator, spare)[0] if spare > 0 else body
                text = (
                    separator.join([body, *["" if separator != " " else "_"] * -spare, *cells])
                    + ending
                )
                line, cells = next(additions, (0, []))
            new.write(text.encode("utf-8", "surrogateescape"))


def _cells(
    problem: Problem, names: list[str], answers: Sequence[Case], separator: str
) -> Iterator[tuple[int, list[str]]]:
    first = next(iter(problem.outputs))
    refusal = [problem.refusal if name == first else "" for name in names]
    for answer in answers:
        for line, refused, *values in (
            rows_of(answer).select(LINE, REFUSED, *map(column, names)).iter_rows()
        ):
            cells = refusal if refused else values
            if separator == ";":  # there, a point may part the thousands
                cells = [
                    cell.replace(".", ",") if problem.outputs[name].is_numeric else cell
                    for name, cell in zip(names, cells, strict=True)
                ]
            yield line, [quoted(cell, separator) for cell in cells]


def quoted(cell: str, separator: str) -> str:
    plain = (
        separator not in cell
        and '"' not in cell
        and cell == cell.strip()
        and not cell.startswith("#")
    )
    return cell if plain and (cell or separator != " ") else '"' + cell.replace('"', '""') + '"'
