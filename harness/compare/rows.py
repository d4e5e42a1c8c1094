"""Reads a comparison of vectors row by row, since each is a test. Importing this is slow."""

from dataclasses import replace

from harness.compare.comparison import DECLARED, Comparison
from harness.compare.pairing import Pairing
from harness.model import Case
from harness.model.rows import rows_of
from harness.support.frames import pl


def rows_that_agree(comparison: Comparison) -> pl.Series:
    pairings = comparison.pairings[DECLARED]
    agree = pl.repeat(True, len(pairings[0]), eager=True)
    for pairing in pairings:
        agree.scatter(pairing.matches.wrong, False)
    return agree


def digits_by_row(comparison: Comparison) -> pl.Series:
    """Returns the least number of digits to which the numbers of each row agree."""
    columns = (pl.lit(pairing.matches.digits) for pairing in comparison.pairings[DECLARED])
    return pl.select(pl.min_horizontal(columns)).to_series()


def with_row_places(comparison: Comparison, batch: Case) -> Comparison:
    """Returns the comparison, in which each value knows its row's line and inputs."""
    rows = rows_of(batch)

    def placed(pairing: Pairing) -> Pairing:
        def where(index: int, _: int) -> str:
            return f"{pairing.field.name} of {rows.place(index)}"

        column = replace(pairing.actual.column, place=where)
        return replace(pairing, actual=replace(pairing.actual, column=column))

    return replace(
        comparison, pairings={DECLARED: list(map(placed, comparison.pairings[DECLARED]))}
    )
