"""Pairs the rows of two tables by their keys. Importing this is slow."""

from array import array
from collections.abc import Sequence

from harness.model import Column, Rule
from harness.model.columns import ABSENT, Values, as_series
from harness.support.frames import pl

_USE, _INDEX = "use", "index"


def joined(columns: Sequence[Values]) -> pl.Series:
    cells = (pl.lit(as_series(values)).str.replace_all("\n", r"\n") for values in columns)
    return pl.select(pl.concat_str(cells, separator=", ")).to_series()


def order_by_key(
    expected: Sequence[Column], actual: Sequence[Column], rule: Rule
) -> tuple[Sequence[int], Sequence[int]]:
    """Of rows with one key, the first pairs with the first, and so on."""
    left, right = _keys(expected, rule), _keys(actual, rule)
    if left.equals(right):
        return range(len(left)), range(len(right))
    left, right = _with_uses(left), _with_uses(right)
    pairs = left.with_row_index(_INDEX).join(
        right.with_row_index(_INDEX), left.columns, "full", maintain_order="left_right"
    )
    indices = pairs.select(pl.col(_INDEX, f"{_INDEX}_right").cast(pl.Int64).fill_null(ABSENT))
    return array("q", indices.to_series(0)), array("q", indices.to_series(1))


def repeated_keys(keys: Sequence[Column], rule: Rule) -> set[int]:
    """Returns the rows whose key an earlier row has."""
    return set((_with_uses(_keys(keys, rule))[_USE] > 0).arg_true())


def _keys(columns: Sequence[Column], rule: Rule) -> pl.DataFrame:
    """Under a leniency, keys pair however they are padded. They are still compared as cells."""
    keys = pl.DataFrame({str(at): as_series(each.values) for at, each in enumerate(columns)})
    if not (rule.allow or rule.tolerance):
        return keys
    unpadded = pl.all().str.strip_chars().str.replace(r"^\+?0*([0-9]+?)(\.0*)?$", "$1")
    return keys.select(unpadded)


def _with_uses(keys: pl.DataFrame) -> pl.DataFrame:
    """Adds how many earlier rows have each key."""
    if keys.n_unique() == len(keys):
        return keys.with_columns(pl.lit(0, pl.Int64).alias(_USE))
    return keys.with_columns(pl.int_range(pl.len()).over(keys.columns).alias(_USE))
