"""What the child process sends for each variable, and how a variable is named."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.model.fields import FieldType

_PLAIN_NAME = re.compile(r"[\w-]+")


@dataclass(frozen=True)
class Variable:
    name: str
    shape: str
    lengths: list[int] = field(default_factory=list)
    field_type: FieldType = "literal"
    element_type: str = ""
    texts: list[str] = field(default_factory=list)
    """Its values, unless they are many numbers. Those follow it as bytes."""
    sent_as: str = ""
    """The NumPy type of those bytes."""


def member(path: str, name: str) -> str:
    """Any unusual name is in quotes, so that no two things have one path."""
    if not _PLAIN_NAME.fullmatch(name):
        return f"{path}[{quoted(name)}]"
    return f"{path}.{name}" if path else name


def attribute(path: str, name: str) -> str:
    own = name if _PLAIN_NAME.fullmatch(name) else quoted(name)
    return f"{path}.@{own}" if path else f"@{own}"


def detail(path: str, name: str) -> str:
    """Names what a file says of a variable other than by an attribute, such as its dimensions."""
    return f"{path}.({name})" if path else f"({name})"


def indexed(path: str, indices: Sequence[int]) -> str:
    return f"{path}[{', '.join(map(str, indices))}]" if indices else path


def quoted(text: str | bytes) -> str:
    """A byte that is not UTF-8 is kept, as an escape."""
    if isinstance(text, bytes):
        text = text.decode("utf-8", "surrogateescape")
    return json.dumps(text, ensure_ascii=False).encode("utf-8", "backslashreplace").decode()


def shape_of(lengths: Sequence[int]) -> str:
    if len(lengths) == 1:
        return f"an array of {lengths[0]}"
    return " × ".join(map(str, lengths)) or "a scalar"
