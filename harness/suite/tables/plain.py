"""The one plain form in which ports receive a declared table."""

import io
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from harness.model.numbers import EXACT
from harness.model.spec import ColumnSpec, TableSpec
from harness.support.cache import Cache, harness_identity
from harness.support.files import digest

if TYPE_CHECKING:
    from polars import Series

    from harness.suite.tables.cells import Cells


class PlainTable(NamedTuple):
    content: bytes
    skipped_lines: int
    """The comments and empty rows below the header."""


def read_plain_cached(content: bytes, table: TableSpec) -> PlainTable:
    """Reading a table takes longer than a compiled program takes to answer it."""
    cache, key = Cache(), digest("table", harness_identity(), table, content)
    if stored := cache.get(key):
        skipped, _, rows = b"".join(stored).partition(b"\n")
        return PlainTable(rows, int(skipped))
    plain = read_plain(content, table)
    cache.put(key, [b"%d\n" % plain.skipped_lines, plain.content])
    return plain


def plain_table(content: bytes, table: TableSpec) -> bytes:
    return read_plain(content, table).content


def read_plain(content: bytes, table: TableSpec) -> PlainTable:
    # These import polars, which is slow, and which a stored table does not need.
    from harness.model.row_inputs import LINE
    from harness.suite.tables.cells import Cells
    from harness.suite.tables.layout import Declared
    from harness.suite.tables.reader import Table

    source, plain = Table(io.BytesIO(content), Declared(table.columns)), io.BytesIO()
    names = list(source.layout.columns)
    for rows in source.batches(table.max_rows):
        columns = (Cells(name, table.columns[name], rows[LINE], rows[name]) for name in names)
        rows.select(map(_plain_cells, columns)).write_csv(plain, include_header=not plain.tell())
    return PlainTable(plain.getvalue(), source.skipped_lines)


def _plain_cells(cells: "Cells") -> "Series":
    texts, spec = cells.texts, cells.spec
    if not spec.is_numeric:
        return texts
    decimals = "+" if spec.decimals is None else f"{{0,{spec.decimals}}}"
    is_plain = texts.str.contains(rf"^-?(0|[1-9][0-9]*)(\.[0-9]{decimals})?$")
    is_odd = ~is_plain | texts.str.contains(r"^-[0.]*$|\.$")
    too_long = texts.str.contains("[eE][-+]?0*[1-9][0-9]{3}")
    cells.refuse(too_long, "is too long to write in full", "Keep its exponent below 1000.")
    return cells.mapped(partial(_plain_number, spec), is_odd).texts


def _plain_number(spec: ColumnSpec, text: str) -> str:
    """The number with no exponent, no needless sign, and no more decimals than are declared."""
    value = Decimal(text)
    exponent = value.as_tuple().exponent  # It is a letter for NaN and the infinities.
    if spec.decimals is not None and isinstance(exponent, int) and -exponent > spec.decimals:
        value = value.quantize(Decimal(1).scaleb(-spec.decimals), context=EXACT)
    return f"{value:zf}"
