"""Records are a column for each elementary field of a COBOL copybook.

Different bytes always give different columns, so that no byte of a file goes unchecked.
"""

import struct
from dataclasses import replace

from harness.formats.records.encodings import Encoding, encoding_named
from harness.formats.records.framing import split_records
from harness.formats.records.slots import Slot, record_of
from harness.formats.records.values import decoder
from harness.model import Column, Field, Rule, UnreadableError
from harness.model.columns import LONG, Collector, Values
from harness.model.fields import NO_NOISE, NOISE


def read(content: bytes, rule: Rule) -> list[Column]:
    if not rule.layout:
        raise UnreadableError("it has no layout")
    record, encoding = record_of(rule.layout), encoding_named(rule.layout.encoding)
    records = split_records(content, record, encoding)
    columns = [
        (_field(slot.name, slot.is_exact, rule), _values(records.area, record.size, slot, encoding))
        for slot in record.slots
    ]
    columns += [(_field(name, False, rule), values) for name, values in records.frames.items()]
    return [Column(*column, shape=records.shape, row_name="record") for column in columns]


def _field(name: str, is_exact: bool, rule: Rule) -> Field:
    field = rule.field(name, "text" if is_exact else "words")
    return replace(field, tolerance=NO_NOISE) if field.tolerance == NOISE else field


def _values(area: bytes, record_size: int, slot: Slot, encoding: Encoding) -> Values:
    decode, values = decoder(slot.storage, encoding), Collector()
    cut = struct.Struct(f"{slot.start}x{slot.storage.size}s{record_size - slot.end}x")
    for start in range(0, len(area), LONG * record_size):
        some = memoryview(area)[start : start + LONG * record_size]
        values.extend([decode(cell) for (cell,) in cut.iter_unpack(some)])
    return values.values()
