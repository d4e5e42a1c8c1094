"""Puts a site in its folder, whole or not at all, and touches no file that it did not write."""

import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from harness.support.errors import UsageError
from harness.support.files import SITE_MARKER as MARKER
from harness.support.files import display_path

_HEADING = "# `conform report` wrote these files, and replaces them when it runs again."
_DRAFT = ".conform-draft"


def own_files(folder: Path) -> list[str]:
    """The files of an earlier site. Raises UsageError if the folder is someone else's."""
    hint = "Name a new or empty folder for the site."
    if not folder.exists():
        return []
    if not folder.is_dir():
        raise UsageError(f"{display_path(folder)} is not a folder", hint)
    if all(path.name == _DRAFT for path in folder.iterdir()):
        return []
    marker = folder / MARKER
    lines = marker.read_text("utf-8", "replace").splitlines() if marker.is_file() else []
    if lines[:1] != [_HEADING]:
        raise UsageError(
            f"{display_path(folder)} is not empty, and is not a site from conform", hint
        )
    home = folder.resolve()
    names = dict.fromkeys([*lines[1:], MARKER])
    return [name for name in names if (home / name).is_file() and _inside(home, name)]


def publish(files: Mapping[str, bytes], folder: Path) -> None:
    """Swaps files, not the folder: it may be a mount point, or hold a CNAME or a .git."""
    old, home = own_files(folder), folder.resolve()
    new = {MARKER: "\n".join([_HEADING, *sorted(files), ""]).encode(), **files}
    for name in sorted(new.keys() - old):
        path = home / name
        if path.exists() or not _inside(home, name) or any(p.is_file() for p in path.parents):
            message = f"cannot write {display_path(folder / name)}: a file of yours is in the way"
            raise UsageError(message, "Move it, or name another folder for the site.")
    draft = home / _DRAFT
    shutil.rmtree(draft, ignore_errors=True)  # left by a run that was killed
    draft.mkdir(parents=True)
    try:
        for name, content in new.items():
            (draft / "new" / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / "new" / name).write_bytes(content)
        # The marker leaves last and arrives first, so it always covers what is there.
        leaving = [(home / name, draft / "old" / name) for name in old]
        _move_all([*leaving, *((draft / "new" / name, home / name) for name in new)])
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        _prune(home, [*old, *new])


def _inside(home: Path, name: str) -> bool:
    """False for a name that leads elsewhere, by `..` or through a link."""
    path = home / name
    return path.is_relative_to(home) and path.resolve() == path


def _move_all(moves: Iterable[tuple[Path, Path]]) -> None:
    with ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            os.replace(source, target)
            undo.callback(os.replace, target, source)
        undo.pop_all()


def _prune(home: Path, names: Iterable[str]) -> None:
    folders = {parent for name in names for parent in Path(name).parents[:-1]}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # not empty
            (home / folder).rmdir()
