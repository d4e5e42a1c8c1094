"""Fills templates in, and writes them without losing anything."""

import os
from collections.abc import Mapping
from pathlib import Path

from harness.support.errors import UsageError
from harness.support.files import File, display_path, refuse_read_only, write_whole

_TEMPLATES = Path(__file__).parent


def template(name: str, **blanks: str) -> list[File]:
    """A name's `dot-` stands for a leading dot, which packaging tools would drop or obey."""
    files = []
    for path in sorted((_TEMPLATES / name).rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            text = path.read_text("utf-8")
            for blank, value in blanks.items():
                text = text.replace(f"@{blank}@", value)
            target = path.relative_to(_TEMPLATES / name).as_posix().replace("dot-", ".")
            files.append(File(target, text.encode()))
    return files


def appended(path: Path, lines: bytes) -> bytes:
    """The file's content with some lines of ASCII added, which end as its own do."""
    old = path.read_bytes()
    if b"\0" in old:
        raise UsageError(f"{display_path(path)} is not UTF-8 text", "Save it as UTF-8.")
    if old and not old.endswith(b"\n"):
        lines = b"\n" + lines
    return old + (lines.replace(b"\n", b"\r\n") if b"\r\n" in old else lines)


def write_new(folder: Path, files: list[File], edits: Mapping[Path, bytes] = {}) -> list[Path]:
    """The edits give the new content of files that exist. Any refusal comes before any write."""
    files = [file for file in files if not file.is_folder]
    paths = [Path(os.path.normpath(folder.resolve() / file.path)) for file in files]
    if taken := [path for path in paths if path.exists() or path.is_symlink()]:
        hint = "Nothing was written. Move it away, or choose another folder."
        raise UsageError(f"{display_path(taken[0])} already exists", hint)
    if blocking := [parent for path in paths for parent in path.parents if parent.is_file()]:
        raise UsageError(
            f"{display_path(blocking[0])} is not a folder", "Nothing was written. Move it away."
        )
    for path in (*paths, *edits):
        refuse_read_only(path)
    for path, file in zip(paths, files, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o777 if file.executable else 0o666, exist_ok=False)
        path.write_bytes(file.content)
    for path, content in edits.items():
        write_whole(path, content)
    return [*paths, *edits]
