"""What a problem's reference.py is written against.

A reference defines `solve`, and any of the rest:

    def solve(data: Data) -> Metrics              the right answer
    def check(data: Data) -> None                 raises Unsuitable for data the method cannot take
    def generate(rng: random.Random) -> Data      a fresh input, for `conform fuzz`
    def pictures(data: Data) -> list[Picture]     drawn for the first case, on the site
    MISTAKES: list[Mistake]                       wrong ways to solve it
    TWINS: list[Solver]                           other right ways, which expose unstable data
"""

import csv
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Self


@dataclass(frozen=True)
class Data:
    """One input, exactly as a port receives it."""

    content: bytes
    """Its file. For a row of vectors, a CSV file of that one row."""
    args: tuple[str, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict, hash=False)
    """For a folder: what it holds, by path."""
    inputs: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """For a row of vectors: each input, as a float, int, str or bool, or as `json.loads` would."""

    @classmethod
    def from_rows(cls, rows: Sequence[Mapping[str, object]]) -> Self:
        """A CSV file whose header is the first row's keys."""
        text = io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        return cls(text.getvalue().encode())

    @property
    def text(self) -> str:
        return self.content.decode()

    @cached_property
    def rows(self) -> list[dict[str, str]]:
        """The content read as CSV with a header."""
        return list(csv.DictReader(io.StringIO(self.text)))


# An int is a count and must match exactly; a float is held to the tolerance. Text and truth
# values are for outputs that the problem declares so, and so is anything nested.
Value = int | float | str | bool | Sequence["Value"] | Mapping[str, "Value"] | None
Metrics = Mapping[str, Value]
Solver = Callable[[Data], Metrics]


class Unsuitable(Exception):  # noqa: N818 - reads as a verdict on the data
    """The method cannot take this data. The message is shown; a row of vectors is refused."""


@dataclass(frozen=True)
class Mistake:
    """A wrong way to solve the problem, reported as "this matches <does>; <mend>"."""

    id: str
    does: str
    mend: str
    solve: Solver


@dataclass(frozen=True)
class Series:
    label: str
    points: Sequence[tuple[float, float]]
    style: Literal["line", "dots"] = "line"


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False


@dataclass(frozen=True)
class Grid:
    """Numbers in labelled rows and columns, such as a confusion matrix."""

    title: str
    row_labels: Sequence[str]
    column_labels: Sequence[str]
    values: Sequence[Sequence[float]]


Picture = Chart | Grid
