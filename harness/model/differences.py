"""A difference between two answers, the evidence for its cause, and what is concluded from that."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from harness.model.columns import Column
from harness.model.fields import Field
from harness.model.inputs import Input
from harness.model.rules import Leniency

NOTHING = "(nothing)"
"""How a side that has nothing is shown."""


@dataclass(frozen=True, slots=True)
class Difference:
    """Both sides are cut around the place where they differ. A side with nothing there is null."""

    where: str
    """Such as `line 17`, `out.json: accounts[2].balance` or `exit status`."""
    expected: str | None
    actual: str | None
    before: tuple[str, ...] = ()
    """The lines that led up to it."""
    allowed: str | None = None
    """For a number: the largest error that would have been forgiven."""
    inputs: dict[str, str] = dataclasses.field(default_factory=dict)
    """For a row of vectors: its cells."""


@dataclass(frozen=True, slots=True)
class ColumnSummary:
    """How one column, field or variable, or the lines of one text, compared as a whole."""

    name: str
    compared: int
    different: int = 0
    first: Difference | None = None
    worst: Difference | None = None
    """The largest relative error among the numbers that differ, or if none does, among all."""
    worst_digits: float | None = None
    relative: float = 0
    absolute: float = 0
    """With `relative`, the tolerance."""
    digits: tuple[float | None, ...] = ()
    """The column cut into equal stretches, and the least digits to which each agrees.

    A stretch with no number to measure has null. It is empty if no number has an error.
    """
    failing: tuple[int, ...] = ()
    """The stretches that hold a difference."""


@dataclass(frozen=True, slots=True)
class Pair:
    """One value of an answer beside the one expected, whether they agree or not.

    If both are numbers, the field is numeric and `Decimal` reads them. If not, it is one of text.
    """

    field: Field
    """For a number inside a line of text, it is named after the word before that number."""
    expected: str | None
    actual: str | None
    agrees: bool
    input: Input
    """What the program was given. For a row of vectors, it is that row alone."""
    where: str = ""
    step: int = 0
    """Which line, row or item of a list it is in."""
    position: int = 0
    """Which number of its line it is."""
    cells: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """For a row of vectors: its inputs."""
    whole: tuple[str | None, str | None] = (None, None)
    """Both values in full: for a number inside a line of text, the two lines."""
    columns: tuple[Column, Column] | None = None
    """Both columns in full, if they differ and are neither very long nor of rows."""

    @property
    def wanted(self) -> Decimal:
        """The expected number."""
        return Decimal(self.expected or "nan")

    @property
    def given(self) -> Decimal:
        """The actual number."""
        return Decimal(self.actual or "nan")

    @property
    def error(self) -> Decimal:
        return self.field.error(self.expected or "nan", self.actual or "nan")


@dataclass(frozen=True, slots=True)
class Finding:
    id: str | None
    """The name of a cause. A finding without one is no mistake of the port's."""
    sentence: str
    remedy: Leniency | None = None
    """What would forgive the differences. It is advised only after it has been seen to."""
