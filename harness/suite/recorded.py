"""How all that a program printed and wrote is kept in a suite: a file, and a folder of files."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness.model import STDERR, STDOUT, Case
from harness.suite.tree import unreadable
from harness.support.errors import SuiteError
from harness.support.files import display_path

# Two files of the folder are no files of the program's.
STDERR_FILE = "{stderr}"
REMOVED_FILE = "{removed}"
"""It lists the files that the program removed, one a line."""
_PLACEHOLDERS = (".gitkeep", ".DS_Store")


def read_recorded(case: Case) -> dict[str, bytes | None]:
    streams: dict[str, bytes | None] = {STDOUT: case.output.read_bytes() if case.output else b""}
    for path in recorded_files(case.files) if case.files else ():
        assert case.files
        name, content = path.relative_to(case.files).as_posix(), path.read_bytes()
        if name == REMOVED_FILE:
            streams |= dict.fromkeys(map(os.fsdecode, content.splitlines()))
        else:
            streams[STDERR if name == STDERR_FILE else name] = content
    return streams


def recorded_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise unreadable(folder, error)

    for parent, folders, names in os.walk(folder, onerror=refuse) if folder.exists() else ():
        for path in (Path(parent, name) for name in sorted([*folders, *names])):
            if path.is_symlink() or not (path.is_file() or path.is_dir()):
                hint = "Replace it with the file that a program must write."
                raise SuiteError(f"{display_path(path)} is not a plain file", hint)
            if path.is_file() and path.name not in _PLACEHOLDERS:
                yield path


def as_files(streams: Mapping[str, bytes | None]) -> dict[str, bytes]:
    """Returns what the folder holds for these streams, by path."""
    removed = [os.fsencode(name) for name, content in streams.items() if content is None]
    files = {name: content for name, content in streams.items() if content is not None}
    files.pop(STDOUT, None)
    unfit = [
        name
        for name in files
        if name in (STDERR_FILE, REMOVED_FILE) or Path(name).name in _PLACEHOLDERS
    ]
    unfit += [os.fsdecode(name) for name in removed if len(name.splitlines()) > 1]
    if unfit:
        hint = "Leave it out with `ignore` under `compare`."
        raise SuiteError(f"a file called {unfit[0]!r} cannot be recorded", hint)
    if stderr := files.pop(STDERR, None):
        files[STDERR_FILE] = stderr
    if removed:
        files[REMOVED_FILE] = b"".join(name + b"\n" for name in removed)
    return files
