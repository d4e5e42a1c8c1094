"""What a program is given: arguments and a file or folder, or rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from harness.support.files import File, digest, digest_files, pack, spool


@dataclass(frozen=True, eq=False)
class Input:
    path: Path
    """Where it came from."""
    name: str
    """What it is called for the program, which cannot tell cases apart by it."""
    size: int
    read: Callable[[], bytes]
    """For a folder, a tar archive of it."""
    args: tuple[str, ...] = ()
    files: tuple[File, ...] | None = None
    """What a folder holds."""
    rows: int = 0
    """If not 0, each line is a test of its own."""
    skipped_lines: int = 0
    """For a table, or its first batch: how many comments and empty rows lie below the header."""
    filtered_rows: int = 0
    """For the first batch of a case: how many rows its `where` and `unless` leave out."""
    ignored: tuple[str, ...] = ()
    """What a folder holds on disk, but is no part of the input because git ignores it."""

    @classmethod
    def of(cls, path: Path, name: str, content: bytes, rows: int = 0) -> Self:
        return cls(path, name, len(content), spool(content), rows=rows)

    @classmethod
    def of_folder(cls, path: Path, files: tuple[File, ...]) -> Self:
        size = sum(len(file.content) for file in files)
        return cls(path, "case", size, lambda: pack(files), files=files)

    @property
    def has_data(self) -> bool:
        """False for arguments alone. An empty file is data, and is known by its full path."""
        return bool(self.size) or self.files is not None or self.path.is_absolute()

    def arguments(self, data: str) -> tuple[str, ...]:
        """Returns `args`, with that path for each {data} in them."""
        if not self.has_data:
            return self.args
        return tuple(word.replace("{data}", data) for word in self.args)

    @cached_property
    def digest(self) -> str:
        content = self.read() if self.files is None else digest_files(self.files)
        return digest(self.name, content, self.args, self.rows)
