"""The files that a case names by a glob."""

import os
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path

_WILDCARD = re.compile(r"[*?[]")


@dataclass(frozen=True)
class Glob:
    folder: Path
    """Where the pattern starts."""
    pattern: str
    files: tuple[Path, ...]
    """What it matches now, and any file that holds the answer of a match."""

    @property
    def base(self) -> Path:
        """The deepest folder that the pattern names without a wildcard."""
        return Path(os.path.normpath(self.folder.joinpath(*self._fixed)))

    def name_of(self, file: Path) -> str:
        """Returns what reports and `known_failures` call a match."""
        return Path(os.path.relpath(file, self.base)).as_posix()

    def covers(self, path: Path) -> bool:
        """Whether the path is a match or may hold one, be it there or not."""
        rest = Path(self.pattern).parts[len(self._fixed) :]
        bases = (base for base in {self.base, self.base.resolve()} if path.is_relative_to(base))
        return any(_leads_to(path.relative_to(base).parts, rest, path.is_file()) for base in bases)

    @property
    def _fixed(self) -> list[str]:
        folders = Path(self.pattern).parts[:-1]
        return list(takewhile(lambda part: not _WILDCARD.search(part), folders))


def _leads_to(names: tuple[str, ...], parts: tuple[str, ...], is_file: bool) -> bool:
    """What is gone may have been a folder of matches, and so may a link or a submodule."""
    if not parts:
        return True
    if not names:
        return not is_file or parts == ("**",)
    if parts[0] == "**":
        return _leads_to(names, parts[1:], is_file) or _leads_to(names[1:], parts, is_file)
    return fnmatchcase(names[0], parts[0]) and _leads_to(names[1:], parts[1:], is_file)
