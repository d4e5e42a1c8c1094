"""Finds the files of a case whose `data` or `vectors` is a glob, and writes each out as a case."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness.model.cases_spec import CaseSpec
from harness.model.globs import Glob
from harness.suite.document import Document
from harness.suite.tree import Tree, children
from harness.support.errors import SuiteError
from harness.support.files import display_path
from harness.support.ignored import LeftOut
from harness.support.text import listing

_WILDCARD = re.compile(r"[*?[]")
_BLANK = re.compile(r"\{(stem|name)\}")


@dataclass(frozen=True)
class FileGlob:
    glob: Glob
    specs: Mapping[str, CaseSpec]
    """For each file, by its name."""
    ignored: tuple[str, ...]
    """The files that would match, and the folders that might hold some, but that git ignores."""


class _Matches(NamedTuple):
    files: list[Path]
    ignored: list[Path]


@dataclass(frozen=True)
class GlobFinder:
    document: Document
    data_folder: Path
    home: Path
    """What data must stay inside."""
    left_out: LeftOut

    def globs(self, cases: Mapping[str, CaseSpec], own: Collection[Path]) -> dict[str, FileGlob]:
        """No input is a file that some case expects, or one of the problem's `own` files."""
        names = [name for name, spec in cases.items() if self._is_glob(spec)]
        found = {name: self._matches(name, cases[name]) for name in names}
        specs = [spec for name, spec in cases.items() if name not in found]
        specs += [self._spec(cases[name], path) for name in found for path in found[name].files]
        answers = {*map(_real, own), *recordings(self.data_folder, specs)}
        return {name: self._glob(name, cases[name], found[name], answers) for name in found}

    def _is_glob(self, spec: CaseSpec) -> bool:
        """A path that exists is no glob, whatever it is called."""
        pattern = _pattern(spec)
        return bool(_WILDCARD.search(pattern)) and not os.path.lexists(self.data_folder / pattern)

    def _matches(self, name: str, spec: CaseSpec) -> _Matches:
        pattern = _pattern(spec)
        folder = Glob(self.data_folder, pattern, ()).base
        if spec.metrics:
            hint = 'Put the answers beside the files, like `output: "{stem}.out"`.'
            raise self._error(name, spec, "a glob of files cannot have 'metrics'", hint)
        if ".." in (rest := Path(pattern).parts[_fixed_parts(pattern) :]):
            raise self._error(name, spec, "a glob cannot have '..' after a wildcard", "Remove it.")
        if not _real(folder).is_relative_to(_real(self.home)):
            hint = f"Move the files into {display_path(self.data_folder)}."
            raise self._error(name, spec, f"'{_pattern(spec)}' is outside {self.home.name}/", hint)
        tree = Tree(folder, self.home, self.left_out)
        matches = tree.matches(folder, "/".join(rest))
        if not (files := [path for path in matches if not path.is_dir()]):
            raise self._error(
                name, spec, f"'{_pattern(spec)}' matches no file", self._what_is_in(folder)
            )
        return _Matches(files, sorted(filter(self.left_out.ignores, tree.passed_over)))

    def _glob(self, name: str, spec: CaseSpec, found: _Matches, answers: set[Path]) -> FileGlob:
        inputs = [path for path in found.files if answers.isdisjoint(_with_parents(_real(path)))]
        specs = {path: self._spec(spec, path) for path in inputs}
        named = (name for own in specs.values() for name in (own.output, own.files) if name)
        expected = (Path(os.path.normpath(self.data_folder / name)) for name in named)
        glob = Glob(self.data_folder, _pattern(spec), (*inputs, *expected))
        if not inputs:
            message = f"'{_pattern(spec)}' matches only files that hold answers"
            hint = f"Give inputs and answers different names. {self._what_is_in(glob.base)}"
            raise self._error(name, spec, message, hint)
        ignored = (glob.name_of(path) + "/" * path.is_dir() for path in found.ignored)
        by_name = {glob.name_of(path): own for path, own in specs.items()}
        return FileGlob(glob, by_name, tuple(ignored))

    def _spec(self, spec: CaseSpec, path: Path) -> CaseSpec:
        blanks = {"stem": path.stem, "name": path.name}
        paths = {"data": path}
        for key, template in (("output", spec.output), ("files", spec.files)):
            if template:
                paths[key] = path.parent / _BLANK.sub(lambda blank: blanks[blank[1]], template)
        names = {key: os.path.relpath(each, self.data_folder) for key, each in paths.items()}
        return spec.model_copy(update=names)

    def _what_is_in(self, folder: Path) -> str:
        nearest = next(each for each in _with_parents(folder) if os.path.isdir(each))  # noqa: PTH112
        names = [
            path.name + "/" * path.is_dir() + " (which git ignores)" * (path in self.left_out)
            for path in children(nearest)
        ]
        return f"In {display_path(nearest)} there is {listing(names, 20) or 'nothing'}."

    def _error(self, name: str, spec: CaseSpec, message: str, hint: str) -> SuiteError:
        key = "vectors" if spec.vectors else "data"
        return self.document.error(("cases", name, key), message, hint)


def recordings(data_folder: Path, specs: Collection[CaseSpec]) -> Iterator[Path]:
    """Yields the real path of each file and folder of answers that these cases name."""
    names = (name for spec in specs for name in (spec.output, spec.files) if name)
    return (_real(data_folder / name) for name in names)


def _pattern(spec: CaseSpec) -> str:
    return spec.vectors or spec.data or ""


def _fixed_parts(pattern: str) -> int:
    return next(at for at, part in enumerate(Path(pattern).parts) if _WILDCARD.search(part))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _with_parents(path: Path) -> tuple[Path, ...]:
    return (path, *path.parents)
