"""Text is a column of lines."""

import re

from harness.model import Column, Field, Rule
from harness.model.columns import lines_of
from harness.model.fields import NOISE

# A NUL, or a byte that is not UTF-8, is kept as one of the last private characters of Unicode.
_RAW_BYTES = 0x10FF00
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
NOT_IN_TEXT = "\U0010feff"
"""Another, which starts a note that stands in place of a value, and is never shown."""
_PRIVATE = re.compile("[\U0010ff00-\U0010ffff]")


def read(content: bytes, rule: Rule) -> list[Column]:
    field = Field("line", "words", rule.tolerance or NOISE)
    return [Column(field, lines_of(as_text(content)), lambda index, _: f"line {index + 1}")]


def as_text(content: bytes) -> str:
    """Decodes UTF-8 so that different bytes always give different text."""
    text = content.decode("utf-8", "surrogateescape")
    if text.isascii() and "\0" not in text:
        return text
    return _NOT_TEXT.sub(lambda found: chr(_RAW_BYTES + ord(found[0]) % 256), text)


def with_escaped_bytes(text: str) -> str:
    r"""Writes each byte that was no character like `\xfc`."""
    text = text.replace(NOT_IN_TEXT, "")
    return _PRIVATE.sub(lambda found: f"\\x{ord(found[0]) - _RAW_BYTES:02x}", text)
