"""Finds the records in a file: of one length, as lines, or each after its length."""

import io
from dataclasses import dataclass, field

from harness.formats.records.encodings import Encoding
from harness.formats.records.slots import Record
from harness.formats.text import as_text
from harness.model import UnreadableError
from harness.model.columns import Collector, Values

LINE_END, LENGTH = "line end", "record length"
_HEADER = 4
_HEADERS = {0: "records after their lengths", _HEADER: "records after descriptor words"}
"""By how much of the header the length counts: GnuCOBOL's counts none, and IBM's all."""


@dataclass(frozen=True)
class Records:
    area: bytes
    """All of them, each padded to the full length."""
    shape: str
    frames: dict[str, Values] = field(default_factory=dict)
    """What else the file holds for each record, by name."""


def split_records(content: bytes, record: Record, encoding: Encoding) -> Records:
    if not content:
        return Records(content, "no records")
    for counted in _HEADERS if record.varies else ():
        if records := _after_lengths(content, record, encoding.byte(" "), counted):
            return records
    whole, rest = divmod(len(content), record.size)
    has_a_first_line = b"\n" in content[: record.size + len(b"\r\n")]
    could_be_lines = record.is_text and not encoding.is_ebcdic and has_a_first_line
    if could_be_lines and (rest or content.endswith(b"\n")):
        return _lines(content, record)
    if rest:
        raise UnreadableError(
            f"record {whole + 1:,} is cut off after {rest:,} of its {record.size:,} bytes"
        )
    return Records(content, "records of fixed length")


def _lines(content: bytes, record: Record) -> Records:
    """A line may lack its last blanks, so those that it has count as part of its end."""
    _refuse_much_padding(content.count(b"\n"), content, record)
    area, ends = bytearray(), Collector()
    for line in io.BytesIO(content):
        text = line.removesuffix(b"\n").removesuffix(b"\r")[: record.size].rstrip(b" ")
        area += text.ljust(record.size)
        ends.add(as_text(line[len(text) :]))
    return Records(bytes(area), "records as lines", {LINE_END: ends.values()})


def _after_lengths(content: bytes, record: Record, blank: bytes, counted: int) -> Records | None:
    """Returns None unless the headers lead exactly to the end of the file."""
    area, lengths, end = bytearray(), Collector(), 0
    while end < len(content):
        header, start = content[end : end + _HEADER], end + _HEADER
        length = int.from_bytes(header[:2], "big") - counted
        end = start + length
        if header[2:] != b"\0\0" or not 0 < length <= record.size or end > len(content):
            return None
        _refuse_much_padding(len(area) // record.size, content, record)
        area += content[start:end].ljust(record.size, blank)
        lengths.add(str(length))
    return Records(bytes(area), _HEADERS[counted], {LENGTH: lengths.values()})


def _refuse_much_padding(records: int, content: bytes, record: Record) -> None:
    """A small file of short records must not fill the memory."""
    cells, padded = records * len(record.slots), records * record.size
    if cells > 4 * len(content) + 100_000 or padded > 20 * len(content) + 50_000_000:
        raise UnreadableError(f"its records are far shorter than {record.size:,} bytes")
