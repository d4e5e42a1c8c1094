"""Reads folders of the suite. Their files come from strangers, so none may lead outside."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from harness.support.errors import SuiteError
from harness.support.files import YEAR_2000, File, display_path
from harness.support.text import size

MAX_SOURCE_BYTES = 32_000_000
_LITTER = re.compile(r"__pycache__|\.git|\.DS_Store|\..*\.sw.|\.#.*|.*~")


def children(folder: Path, ignored: Collection[Path] = ()) -> list[Path]:
    """Unlike a glob, this never takes a folder that it cannot read for an empty one."""
    try:
        found = sorted(folder.iterdir())
    except OSError as error:
        raise unreadable(folder, error) from None
    return [path for path in found if path not in ignored and not _LITTER.fullmatch(path.name)]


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


def read_tree(top: Path, home: Path, ignored: Collection[Path]) -> tuple[File, ...]:
    files, total = [], 0
    pending: list[tuple[Path, tuple[Path, ...]]] = [(top, ())]
    while pending:
        path, above = pending.pop()
        real, name = confine(path, home), path.relative_to(top).as_posix()
        total += 512 + (real.stat().st_size if real.is_file() else 0)
        if total > MAX_SOURCE_BYTES:
            hint = "Keep sources alone in it, or have git ignore the rest."
            raise SuiteError(f"{display_path(top)} is over {size(MAX_SOURCE_BYTES)}", hint)
        if real.is_file():
            status = real.stat()
            files.append(
                File(name, real.read_bytes(), bool(status.st_mode & 0o100), status.st_mtime_ns)
            )
        elif real.is_dir() and real not in above:
            inside = [path / child.name for child in children(real, ignored)]
            pending += [(child, (*above, real)) for child in inside]
            if not inside and path != top:
                files.append(File(f"{name}/", b""))
        else:
            hint = "Remove it: a broken or circular link, a pipe or a socket cannot be copied."
            raise SuiteError(f"{display_path(path)} is not a plain file or folder", hint)
    return tuple(sorted(_dated(files), key=lambda file: file.path))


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
        hint = "Replace it with a real file: a port may use only what is in its own folder."
        raise SuiteError(f"{display_path(path)} is a link that points outside the port", hint)
    return real
