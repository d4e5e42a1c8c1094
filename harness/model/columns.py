"""A column holds the values of one field: in a list while they are few, and else in polars.

polars is slow to import, so it is imported only once a column is long.
"""

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from harness.model.fields import Field
from harness.support.files import spool

if TYPE_CHECKING:
    from polars import Series

Values: TypeAlias = "list[Any] | Series"
"""Text, with None where there is no value.

A series may hold binary numbers instead. Each then stands for the text that `str` gives it.
"""
LONG = 2000
ABSENT = -1
"""The index of a value that is not there."""


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    field: Field
    values: Values
    place: Callable[[int, int], str] | None = None
    """Says where a character is, from its value's index and its own. By default, the name does."""
    keys: "Values | None" = None
    """What pairs each value with one of another answer. Without keys, their order does."""
    is_list: bool = False
    """It is a metric that is printed as a list, even if it has one value or none."""
    shape: str = ""
    """Such as `3 × 4`. Two columns of different shapes differ as a whole."""
    row_name: str = ""
    """If its values are the cells of a table, what one row of that is called."""
    element_type: str = ""
    """If its numbers are binary, their type, such as `float32`. This is their spelling."""

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def printed(self) -> str:
        """A metric's value as it follows the name."""
        return " ".join(self.values)

    def where(self, index: int, offset: int = 0) -> str:
        if self.place:
            return self.place(index, offset)
        return f"{self.name}[{index + 1}]" if self.is_list else self.name

    def spooled(self) -> Callable[[], "Column"]:
        """Keeps a long column on disk until the function that is returned is called."""
        if isinstance(self.values, list):
            return lambda: self
        from harness.support.frames import pl

        self.values.to_frame().write_ipc(saved := io.BytesIO())
        read, empty = spool(saved.getvalue()), replace(self, values=[])
        return lambda: replace(empty, values=pl.read_ipc(read()).to_series())


def as_series(values: Values) -> "Series":
    from harness.support.frames import pl

    return pl.Series(values=values, dtype=pl.String) if isinstance(values, list) else values


def as_texts(values: Values) -> Values:
    """Writes out binary numbers. It is slow for very many."""
    if isinstance(values, list) or not values.dtype.is_numeric():
        return values
    return as_series([None if each is None else str(each) for each in values])


class Collector:
    """Gathers texts, of which only the latest few thousand are Python objects."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._latest: list[str] = []
        self._earlier: list[Series] = []
        self.extend(texts)

    def add(self, text: str) -> None:
        self.extend((text,))

    def extend(self, texts: Iterable[str]) -> None:
        self._latest.extend(texts)
        if len(self._latest) >= LONG:
            self._earlier.append(as_series(self._latest))
            self._latest = []

    def values(self) -> Values:
        if not self._earlier:
            return self._latest
        from harness.support.frames import pl

        return pl.concat([*self._earlier, as_series(self._latest)], rechunk=True)


def lines_of(text: str) -> Values:
    """Splits text at LF. Each line keeps its end, since that may differ too."""
    if text.count("\n") < LONG:
        return list(io.StringIO(text, newline="\n"))
    lines = as_series([text]).str.split("\n", inclusive=True).explode()
    return lines.filter(lines != "")


def picked(values: Values, indices: Sequence[int]) -> Values:
    """Returns the values at those indices, with None for each that is ABSENT."""
    if indices == range(len(values)):
        return values
    if isinstance(values, list):
        return [None if index == ABSENT else values[index] for index in indices]
    from harness.support.frames import pl

    return values.gather(pl.Series(values=indices, dtype=pl.Int64).replace(ABSENT, None))


def are_equal(one: Values, other: Values) -> bool:
    """Whether they hold the same values. One that is None equals nothing."""
    if isinstance(one, list) and isinstance(other, list):
        return one == other and None not in one
    return as_series(one).equals(as_series(other), null_equal=False)
