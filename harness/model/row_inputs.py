"""The inputs of a batch of vectors. Importing this is slow."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.model.inputs import Input
from harness.model.results import row_place
from harness.support.frames import pl

LINE = "the line"
"""The column that says where each row is in its file. No declared name has a space in it."""


@dataclass(frozen=True)
class Rows:
    """The inputs of a batch's rows, which are split into cells only where they are asked for."""

    given: Input
    names: Sequence[str]
    lines: pl.Series
    """Where each row is in its file."""

    def inputs(self, index: int) -> dict[str, str]:
        return dict(zip(self.names, self._texts[index].split("\t"), strict=True))

    def place(self, index: int) -> str:
        """Returns a row's file and line, followed by its inputs."""
        return row_place(self.given.path.name, self.lines[index], self.inputs(index).values())

    def table(self) -> pl.DataFrame:
        """Returns the `LINE` of each row, and a column for each input."""
        cells = self._texts.str.splitn("\t", len(self.names)).struct.rename_fields(list(self.names))
        return cells.struct.unnest().insert_column(0, self.lines.alias(LINE))

    @cached_property
    def _texts(self) -> pl.Series:
        return pl.Series([self.given.read().decode()]).str.split("\n").explode()[:-1]
