"""The inputs of a batch of vectors. Importing this is slow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.model.inputs import Input
from harness.model.results import row_label, row_place
from harness.model.row_lines import ESCAPED, ESCAPES, cells_of
from harness.support.frames import pl

LINE = "the line"
"""The column that says where each row is in its file. No declared name has a space in it."""
NAME = "the name"
"""The column, if any, that holds each row's `id` as text, or null where it has none."""


@dataclass(frozen=True)
class Rows:
    """The inputs of a batch's rows, which are split into cells only where they are asked for."""

    given: Input
    names: Sequence[str]
    lines: pl.Series
    """Where each row is in its file."""
    ids: pl.Series | None = None
    """The `NAME` of each row."""
    file: str = ""
    """In a case with a glob, which of its matches they are from."""
    find_keys: Callable[[], pl.Series] | None = None

    @property
    def keys(self) -> pl.Series:
        """What `known_failures` calls each row, which is its line unless it has a name."""
        return self.find_keys() if self.find_keys else self.lines

    def name(self, index: int) -> str:
        """Returns a row's key, or nothing where its line says as much."""
        key = str(self.keys[index])
        has_id = self.ids is not None and self.ids[index]
        return key if self.find_keys and (has_id or key != str(self.lines[index])) else ""

    def inputs(self, index: int) -> dict[str, str]:
        return dict(zip(self.names, cells_of(self.given, self._texts[index]), strict=True))

    def place(self, index: int) -> str:
        """Returns a row's file and line, followed by its inputs."""
        where = row_label(self.file or self.given.path.name, self.lines[index], self.name(index))
        return row_place(where, self.inputs(index).values())

    def table(self) -> pl.DataFrame:
        """Returns the `LINE` of each row, and a column for each input."""
        cells = self._texts.str.splitn("\t", len(self.names)).struct.rename_fields(list(self.names))
        inputs = cells.struct.unnest()
        if self.given.name == ESCAPED:
            inputs = inputs.select(pl.all().str.replace_many(list(ESCAPES.values()), list(ESCAPES)))
        return inputs.insert_column(0, self.lines.alias(LINE))

    @cached_property
    def _texts(self) -> pl.Series:
        return pl.Series([self.given.read().decode()]).str.split("\n").explode()[:-1]
