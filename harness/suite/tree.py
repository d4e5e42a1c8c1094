"""Reads folders of the suite. Their files come from strangers, so none may lead outside."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from harness.support.errors import SuiteError
from harness.support.files import SITE_MARKER, YEAR_2000, File, display_path
from harness.support.text import size

MAX_SOURCE_BYTES = 32_000_000
# How a report of ours begins, by the option that asks for it. Each shows expected values.
REPORTS = {
    "--json": re.compile(rb'\{\n "(format": 1,\n "suite|compared)"'),
    "--junit": re.compile(rb'<\?xml.*\n<testsuites [^>]*name="conform"'),
    "--markdown": re.compile(rb"Green: all jobs|Red: .*\.\n\n|## .*: [0-9,]+ cases? passed"),
}
_LITTER = re.compile(r"__pycache__|\.git|\.conform|\.DS_Store|\..*\.sw.|\.#.*|.*~")


def children(folder: Path, ignored: Collection[Path] = ()) -> list[Path]:
    """Unlike a glob, this never takes a folder that it cannot read for an empty one."""
    try:
        found = sorted(folder.iterdir())
    except OSError as error:
        raise unreadable(folder, error) from None
    return [path for path in found if not _LITTER.fullmatch(path.name) and path not in ignored]


def unreadable(path: Path, error: OSError) -> SuiteError:
    hint = "Check its permissions, or if it is a link, what it points to."
    return SuiteError(
        f"cannot read {display_path(Path(error.filename or path))}: {error.strerror}", hint
    )


def holds_files(path: Path) -> bool:
    """Whether it is a folder with something in it: git leaves empty ones behind."""
    if path.is_symlink() and not path.exists():
        raise SuiteError(
            f"{display_path(path)} is a link that leads nowhere", "Mend it, or remove it."
        )
    if not path.is_dir():
        return False
    visible = [child for child in children(path) if not child.name.startswith(".")]
    return any(child.is_symlink() or not child.is_dir() or holds_files(child) for child in visible)


class Tree:
    """Gathers files, under their paths from `top`."""

    def __init__(self, top: Path, home: Path, left_out: Collection[Path]) -> None:
        self._top, self._home, self._left_out = top, home, left_out
        self._files: dict[str, File] = {}
        self._total = 0
        self.paths: set[Path] = set()
        self.passed_over: set[Path] = set()
        """What a glob would have matched or entered, had it not been left out."""

    @property
    def files(self) -> tuple[File, ...]:
        return tuple(sorted(_dated(list(self._files.values())), key=lambda file: file.path))

    def add(self, start: Path, top: Path | None = None) -> "Tree":
        pending: list[tuple[Path, tuple[Path, ...]]] = [(start, ())]
        named = confine(start, self._home)
        while pending:
            path, above = pending.pop()
            real, name = confine(path, self._home), path.relative_to(top or self._top).as_posix()
            if name in self._files or (path.is_symlink() and self._is_left_out(real, named)):
                continue
            self._total += 512 + (real.stat().st_size if real.is_file() else 0)
            if self._total > MAX_SOURCE_BYTES:
                hint = "Keep sources alone in it, or have git ignore the rest."
                raise SuiteError(f"{display_path(start)} is over {size(MAX_SOURCE_BYTES)}", hint)
            if real.is_file():
                status, content = real.stat(), real.read_bytes()
                if not any(signature.match(content) for signature in REPORTS.values()):
                    executable = bool(status.st_mode & 0o100)
                    self._files[name] = File(name, content, executable, status.st_mtime_ns)
                    self.paths |= {path, real}
            elif real.is_dir() and real not in above:
                inside = [path / child.name for child in children(real, self._left_out)]
                if not (real / SITE_MARKER).exists():
                    self.paths |= {path, real}
                    pending += [(child, (*above, real)) for child in inside]
                if not inside and name != ".":
                    self._files[f"{name}/"] = File(f"{name}/", b"")
            else:
                hint = "Remove it: a broken or circular link, a pipe or a socket cannot be copied."
                raise SuiteError(f"{display_path(path)} is not a plain file or folder", hint)
        return self

    def matches(self, folder: Path, pattern: str) -> list[Path]:
        """What a path or a glob names. Only a path can name what git ignores."""
        self.paths |= {folder / pattern, Path(os.path.realpath(folder / pattern))}
        if os.path.lexists(folder / pattern):
            return [Path(os.path.normpath(folder / pattern))]
        found = set(self._glob(folder, Path(pattern).parts, folder.resolve()))
        return sorted((path for path in found if path.is_dir() or pattern[-1] != "/"), key=str)

    def _glob(self, path: Path, parts: Sequence[str], start: Path) -> Iterator[Path]:
        """Unlike the standard glob, this never enters a folder that is left out."""
        if not parts:
            yield path
        elif path.is_dir():
            part, rest = parts[0], parts[1:]
            if part in ("**", ".."):
                yield from self._glob(path if part == "**" else path / part, rest, start)
            for child in children(path):
                if not fnmatchcase(child.name, part):
                    continue
                if not self._is_kept(child, start):
                    if child.is_dir() or not rest:
                        self.passed_over.add(child)
                    continue
                if part != "**":
                    yield from self._glob(child, rest, start)
                elif child.is_dir() and not path.resolve().is_relative_to(child.resolve()):
                    yield from self._glob(child, parts, start)
                elif not rest:
                    yield child

    def _is_kept(self, path: Path, start: Path) -> bool:
        itself, real = path.parent.resolve() / path.name, Path(os.path.realpath(path))
        return itself not in self._left_out and not self._is_left_out(real, start)

    def _is_left_out(self, real: Path, named: Path) -> bool:
        """A link may lead deep into a folder that is left out. What was named does not count."""
        steps = (step for step in (real, *real.parents) if not named.is_relative_to(step))
        return any(step in self._left_out for step in steps)


def _dated(files: list[File]) -> list[File]:
    """Build tools go by time stamps, so what was compiled by hand must not look up to date.

    Files keep the order in which they changed, except that binary ones are the oldest.
    """
    oldest_first = sorted(files, key=lambda file: (b"\0" not in file.content, file.modified))
    return [replace(file, modified=YEAR_2000 + rank) for rank, file in enumerate(oldest_first)]


def confine(path: Path, home: Path) -> Path:
    try:
        real = path.resolve()
    except RuntimeError:
        raise SuiteError(f"{display_path(path)} is a link to itself", "Remove it.") from None
    if not real.is_relative_to(home):
        hint = f"Replace it with a real file: only what is in {display_path(home)} can be used."
        raise SuiteError(
            f"{display_path(path)} is a link that points outside the port's files", hint
        )
    return real
