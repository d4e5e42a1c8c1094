"""Bytes are a column of blocks, each written in hexadecimal."""

from harness.model import Column, Field, Rule
from harness.model.columns import lines_of
from harness.model.fields import NOISE

BLOCK = 16


def read(content: bytes, _: Rule) -> list[Column]:
    blocks = lines_of(content.hex("\n", -BLOCK) + "\n") if content else []
    return [Column(Field("bytes", "bytes", NOISE), blocks, _offset)]


def _offset(block: int, digit: int) -> str:
    return f"offset {block * BLOCK + digit // 2}"
