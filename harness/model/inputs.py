"""What a program is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from harness.support.files import digest


@dataclass(frozen=True, eq=False)
class Input:
    path: Path
    """Where it came from."""
    name: str
    """What the file is called for the program, which cannot tell cases apart by it."""
    size: int
    read: Callable[[], bytes]

    @classmethod
    def of(cls, path: Path, name: str, content: bytes) -> Self:
        return cls(path, name, len(content), lambda: content)

    @cached_property
    def digest(self) -> str:
        return digest(self.name, self.read())
