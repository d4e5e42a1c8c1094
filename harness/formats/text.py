"""Text is a column of lines."""

import re

from harness.model import Column, Field, Rule
from harness.model.columns import lines_of
from harness.model.fields import NOISE

# A NUL, or a byte that is not UTF-8, is kept as one of the last private characters of Unicode.
_RAW_BYTES = 0x10FF00
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_PRIVATE = re.compile("[\U0010ff00-\U0010ffff]")


def read(content: bytes, rule: Rule) -> list[Column]:
    text = content.decode("utf-8", "surrogateescape")
    if not text.isascii() or "\0" in text:
        text = _NOT_TEXT.sub(lambda found: chr(_RAW_BYTES + ord(found[0]) % 256), text)
    field = Field("line", "words", rule.tolerance or NOISE)
    return [Column(field, lines_of(text), lambda index, _: f"line {index + 1}")]


def with_escaped_bytes(text: str) -> str:
    r"""Writes each byte that was no character like `\xfc`."""
    return _PRIVATE.sub(lambda found: f"\\x{ord(found[0]) - _RAW_BYTES:02x}", text)
