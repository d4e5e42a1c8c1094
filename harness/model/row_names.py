"""Gives each row of a case a key of its own, and finds rows by key. Importing this is slow."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby

from harness.model.row_inputs import LINE, NAME, Rows
from harness.model.row_keys import NUMBER, NUMBERS, spans_in
from harness.model.rows import rows_of
from harness.model.suite import Case
from harness.support.frames import pl

MAX_NAME = 200


def with_keys(case: Case, batches: Sequence[Case]) -> list[Case]:
    """Returns the batches, whose rows now know their keys. Those are worked out on first use."""
    keyed = []
    for path, group in groupby(batches, lambda batch: batch.input.path):
        own = list(group)
        keys, file = cache(partial(_keys, own)), case.glob.name_of(path) if case.glob else ""
        keyed += [
            replace(batch, rows=partial(_keyed_rows, batch, file, keys, index))
            for index, batch in enumerate(own)
        ]
    return keyed


def _keyed_rows(batch: Case, file: str, keys: Callable[[], list[pl.Series]], index: int) -> Rows:
    return replace(rows_of(batch), file=file, find_keys=lambda: keys()[index])


def _keys(batches: Sequence[Case]) -> list[pl.Series]:
    """Returns the keys of one file's rows, by batch. The second row called `a` is `a#2`."""
    every = [rows_of(batch) for batch in batches]
    lines = pl.concat([rows.lines for rows in every])
    if all(rows.ids is None for rows in every) and (lines.diff() > 0).all():
        return [rows.lines for rows in every]
    ids = [r.lines.cast(pl.String).clear(len(r.lines)) if r.ids is None else r.ids for r in every]
    tidy = pl.col(NAME).str.replace_all(r"[\s\p{Cc}]+", " ").str.strip_chars()
    name, label, turn = pl.col(NAME), pl.col("label"), pl.col("turn")
    # Such a name would be read as a list of numbers, or as the repeat of another.
    misleads = label.str.contains(f"^{NUMBERS}$|#[0-9]+$") & ~label.str.contains(f"^{NUMBER}$")
    numbered = pl.format("{}#{}", label, turn)
    keys = (
        pl.DataFrame({LINE: lines, NAME: pl.concat(ids)})
        .with_row_index()
        .with_columns(tidy.str.head(MAX_NAME).str.strip_chars().replace("", None))
        .with_columns(label=name.fill_null(pl.col(LINE).cast(pl.String)))
        # Names come first, so that a row which moves to line 7 leaves the row named 7 its key.
        .sort(name.is_null(), maintain_order=True)
        .with_columns(turn=pl.int_range(1, pl.len() + 1).over(label))
        .sort("index")
        .select(pl.when((turn > 1) | misleads).then(numbered).otherwise(label))
        .to_series()
    )
    found, start = [], 0
    for rows in every:
        found.append(keys.slice(start, len(rows.lines)))
        start += len(rows.lines)
    return found


def numbers_of(keys: pl.Series) -> pl.Series:
    """Returns the keys that are numbers, and null for the others."""
    if keys.dtype != pl.String:
        return keys
    return keys.str.extract(f"^{NUMBER}$", 0).cast(pl.Int64)


def entries(rows: Rows, known: Sequence[str]) -> Iterator[tuple[str, str | range]]:
    """Yields each name or range that these keys have for the rows' file, after its key."""
    prefix = f"{rows.file}:" if rows.file else ""
    for key in known:
        if key.startswith(prefix):
            own = key.removeprefix(prefix)
            if spans := spans_in(own):
                yield from ((key, span) for span in spans)
            else:
                yield key, " ".join(own.split())


def among(rows: Rows, wanted: Sequence[str | range]) -> pl.Series:
    """Returns whether each row is one of those."""
    found = pl.repeat(False, len(rows.lines), eager=True)
    if names := [each for each in wanted if isinstance(each, str)]:
        found |= rows.keys.cast(pl.String).is_in(names)
    if spans := [each for each in wanted if isinstance(each, range) and each]:
        numbers = numbers_of(rows.keys).cast(pl.Int64).fill_null(-1)
        found |= numbers.is_in([span.start for span in spans if len(span) == 1])
        for span in (span for span in spans if len(span) > 1):
            found |= numbers.is_between(span.start, span[-1])
    return found


def excused_rows(rows: Rows, known: Sequence[str]) -> pl.Series:
    return among(rows, [entry for _, entry in entries(rows, known)])
