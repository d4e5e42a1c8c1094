"""Turns the rows of a document into frames, with a column for each field that is wanted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from harness.model.row_inputs import LINE
from harness.suite.tables.filters import BETWEEN_ITEMS
from harness.suite.tables.splitting import BATCH_CHARACTERS
from harness.suite.vectors.values import UnclearError, as_json, as_text
from harness.suite.vectors.walking import Row, Scope, follow
from harness.support.frames import pl

PLACE = "its place"
FAULT = "\0\ufdd0\0"
"""Starts a cell that says what is wrong with its field. That counts only if the row is used."""


Form = Literal["text", "json", "items"]


class Wanted(NamedTuple):
    path: str
    form: Form
    """A single value; any value, as JSON; or what a condition tests, which may be a list."""


def cell_of(scope: Scope, wanted: Wanted) -> str | None:
    """Returns None if there is no such field."""
    try:
        value = follow(scope, wanted.path)
        if wanted.form == "json":
            return as_json(value)
        if wanted.form == "text":
            return as_text(value)
        items = value if isinstance(value, list) else [value]
        texts = (as_text(v) if isinstance(v, str) else as_json(v) for v in items if v is not None)
        return BETWEEN_ITEMS.join(texts)
    except KeyError:
        return None
    except UnclearError as error:
        return f"{FAULT}{error}".encode(errors="replace").decode()


def frames_of(rows: Iterable[Row], wanted: Mapping[str, Wanted]) -> Iterator[pl.DataFrame]:
    records: list[Sequence[object]] = []
    characters = 0
    scopes: list[Scope | None] = [None] * len(wanted)
    cells: list[str | None] = [None] * len(wanted)
    for row in rows:
        for at, each in enumerate(wanted.values()):
            # What rows inherit may be large, so it is worked out once for all of them.
            if (scope := row.scope_of(each.path)) is not scopes[at]:
                scopes[at], cells[at] = scope, cell_of(scope, each)
        records.append([row.line, row.place, *cells])
        characters += sum(len(cell or "") + 4 for cell in cells)
        if characters > BATCH_CHARACTERS:
            yield _frame(records, wanted)
            records, characters = [], 0
    if records:
        yield _frame(records, wanted)


def _frame(records: Sequence[Sequence[object]], labels: Iterable[str]) -> pl.DataFrame:
    schema = {LINE: pl.get_index_type(), **dict.fromkeys([PLACE, *labels], pl.String)}
    return pl.DataFrame(records, schema, orient="row")
