"""Decides which files come along with a program: its folder, its project, or its neighbours."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from harness.model import Program
from harness.model.spec import StockSpec
from harness.suite.tree import MAX_SOURCE_BYTES, Tree, children
from harness.support.errors import SuiteError, UsageError
from harness.support.files import File, display_path
from harness.support.ignored import LeftOut
from harness.support.text import size

_LARGE = 2**20
_TOOL_FOLDER_SIGNS = ("pyvenv.cfg", "CACHEDIR.TAG", "CMakeCache.txt")


@dataclass(frozen=True)
class Surroundings:
    others: Sequence[Path]
    """The programs that it is compared with."""
    left_out: LeftOut
    suite: Path | None = None
    """The folder that it may not leave, if it is a port."""


class _Unwanted(Collection[Path]):
    """What git ignores, the other programs, and folders that a tool has made."""

    def __init__(self, place: Surroundings) -> None:
        self._left_out = place.left_out | {other.resolve() for other in place.others}

    def __contains__(self, path: object) -> bool:
        if not isinstance(path, Path) or path in self._left_out or path.resolve() in self._left_out:
            return True
        return path.is_dir() and any((path / sign).exists() for sign in _TOOL_FOLDER_SIGNS)

    def __iter__(self) -> Iterator[Path]:
        return iter(self._left_out)

    def __len__(self) -> int:
        return len(self._left_out)


def read_folder(folder: Path, place: Surroundings, *named: Path) -> tuple[Program, set[Path]]:
    """Returns its files, and the paths that they came from. Git cannot hide one that is `named`."""
    tree = Tree(folder, place.suite or folder, _Unwanted(place)).add(folder)
    for path in named:
        tree.add(path)
    return Program(folder, tree.files), tree.paths


def read_around(main: Path, stock: StockSpec, place: Surroundings) -> tuple[Program, set[Path]]:
    """Returns the file with its project, or with its neighbours if that cannot be copied whole."""
    if main.stat().st_size > MAX_SOURCE_BYTES:
        message = f"{display_path(main)} is over {size(MAX_SOURCE_BYTES)}"
        raise UsageError(message, "Name its source file.")
    if top := _project_top(main, stock, place):
        with suppress(SuiteError):
            return read_folder(top, place, main)
    paths = [main, *_neighbours(main, stock, place)]
    files = (File(path.relative_to(main.parent).as_posix(), path.read_bytes()) for path in paths)
    return Program(main.parent, tuple(files)), {main.parent, *paths}


def _project_top(main: Path, stock: StockSpec, place: Surroundings) -> Path | None:
    """Returns the nearest folder with a manifest, or else the widest that is the program's own."""
    here, own = place.suite or Path.cwd(), None
    others = [other.resolve() for other in place.others]
    # A language with no rules for projects looks for its modules in the working folder.
    for folder in main.parents if stock.main else [main.parent]:
        if stock.manifest and (folder / stock.manifest.name).is_file():
            return folder
        is_shared = any(other.is_relative_to(folder) for other in others)
        is_repository = (folder / ".git").exists()
        if not is_shared and (here in folder.parents or is_repository) and folder != Path.home():
            own = folder
        if is_repository or folder == place.suite:
            break
        if is_shared and here.is_relative_to(folder):
            break
    return own


def _neighbours(main: Path, stock: StockSpec, place: Surroundings) -> list[Path]:
    """Returns the sources beside it, and those in the folders that they mention."""
    suffixes = {*map(str.lower, stock.suffixes), *stock.linked, *stock.included} - {""}
    unwanted, found, total = _Unwanted(place), list[Path](), 0
    words = _words(main) | set(stock.include_folders)
    included, folders = _included(main, stock), [main.parent]
    for folder in folders:
        paths = [path for path in children(folder, unwanted) if path != main]
        is_for_includes = folder.name.lower() in stock.include_folders
        for path in filter(Path.is_file, paths):
            is_source = path.suffix.lower() in suffixes or is_for_includes
            is_source = is_source or path.name.lower() in included
            if not is_source or place.left_out.ignores(path):
                continue
            if place.suite and not path.resolve().is_relative_to(place.suite):
                continue
            if path.stat().st_size < _LARGE or path.stem.lower() in words:
                total += 512 + path.stat().st_size
                if total > MAX_SOURCE_BYTES:
                    where = f"the sources beside {display_path(main)}"
                    hint = "Move it, and what it needs, into a folder of their own."
                    raise UsageError(f"{where} are over {size(MAX_SOURCE_BYTES)}", hint)
                found.append(path)
                words |= _words(path)
        below = (path for path in paths if path.is_dir() and not path.is_symlink())
        folders += [path for path in below if folder != main.parent or path.name.lower() in words]
    return found


def _included(path: Path, stock: StockSpec) -> set[str]:
    """Returns the names of the files that it includes, which may have any suffix."""
    if not stock.includes:
        return set()
    matches = re.finditer(stock.includes, path.read_text("utf-8", "replace"), re.MULTILINE)
    return {Path(name).name.lower() for match in matches for name in match.groups() if name}


def _words(path: Path) -> set[str]:
    return set(re.findall(r"[\w-]+", path.read_text("utf-8", "replace").lower()))
