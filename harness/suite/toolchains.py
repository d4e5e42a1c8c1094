"""Decides which image a port gets: its own, another port's, or a stock toolchain."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

import harness
from harness.model import Recipe
from harness.model.spec import IMAGE_KEYS, PortSpec, StockSpec
from harness.suite.dependencies import with_dependencies
from harness.suite.document import Document, Keys
from harness.suite.recipes import base_recipe, read_recipe
from harness.suite.tree import Tree, children, confine
from harness.support.errors import SuiteError
from harness.support.files import File, display_path
from harness.support.ignored import LeftOut
from harness.support.text import suggest

NOTES, STOCK_FILE = "notes.md", "toolchain.yaml"
_OTHER_NAMES = {
    "node": "javascript",
    "js": "javascript",
    "ts": "typescript",
    "gcc": "c",
    "c++": "cpp",
    "c#": "csharp",
    "dotnet": "csharp",
    "golang": "go",
}
_PACKAGE = Path(harness.__file__).resolve().parent
# The bundled ports. A wheel holds a copy; a checkout has them at its top.
STOCK = (
    _PACKAGE / "stock" if (_PACKAGE / "stock").is_dir() else _PACKAGE.with_name("implementations")
)


@dataclass(frozen=True)
class PortEntry:
    name: str
    document: Document
    folder: Path | None
    """Its own, unless it is written in conform.yaml."""

    @classmethod
    def in_folder(cls, folder: Path) -> "PortEntry":
        confine(folder, folder.parent.resolve() / folder.name)
        if not (path := folder / "port.yaml").is_file():
            hint = "Every folder under implementations/ is a port, and needs a file of that name."
            raise SuiteError(f"{display_path(folder)} has no port.yaml", hint)
        return cls(folder.name, Document.read(confine(path, folder.resolve())), folder)


@cache
def _litter_of(language: str) -> tuple[str, ...]:
    return tuple(Document.read(STOCK / language / STOCK_FILE).validate(StockSpec).litter)


@cache
def _litter_of_all() -> tuple[str, ...]:
    return tuple(sorted({glob for spec in stock_languages().values() for glob in spec.litter}))


@dataclass(frozen=True)
class Toolchain:
    image: Recipe | str
    paths: frozenset[Path] = frozenset()
    """The files of the suite that it is made from."""
    stock: PortSpec | None = None
    """The bundled port, if it is a stock toolchain."""
    dependency_files: tuple[File, ...] = ()
    litter: Callable[[], tuple[str, ...]] = _litter_of_all
    """Unless it is a stock toolchain, it may hold any language."""


@cache
def stock_languages() -> dict[str, StockSpec]:
    files = sorted(STOCK.glob(f"*/{STOCK_FILE}"))
    return {path.parent.name: Document.read(path).validate(StockSpec) for path in files}


def is_stock(name: str) -> bool:
    return any(
        folder.name == name and (folder / STOCK_FILE).is_file() for folder in children(STOCK)
    )


def stock_toolchain(name: str) -> Toolchain:
    folders = [folder for folder in children(STOCK) if (folder / STOCK_FILE).is_file()]
    entry = PortEntry.in_folder(STOCK / name)
    spec = entry.document.validate(PortSpec)
    lender = {f.name: PortEntry.in_folder(f) for f in folders if f.name == spec.toolchain}
    own = Toolchains(STOCK, lender, LeftOut(STOCK, obeys_git=False), ()).of(entry, spec)
    return Toolchain(own.image, stock=spec, litter=partial(_litter_of, name))


@dataclass(frozen=True)
class Toolchains:
    root: Path
    entries: Mapping[str, PortEntry]
    left_out: LeftOut
    """What git ignores, and `expected`."""
    problems: tuple[str, ...]
    expected: frozenset[Path] = frozenset()
    """The files that hold expected values."""
    broken: Mapping[str, SuiteError] = field(default_factory=dict)

    def of(
        self, entry: PortEntry, spec: PortSpec, manifests: tuple[File, ...] | None = None
    ) -> Toolchain:
        """`manifests` stand for `dependencies.files` where those were found and not written."""
        found = self._own(entry, spec) or self._named(entry, spec)
        listed = spec.dependencies.files if spec.dependencies and not manifests else []
        tree = self.gather(entry, ("dependencies", "files"), listed)
        files = manifests or tree.files
        image = with_dependencies(found.image, spec, files, entry.document.path)
        return replace(found, image=image, paths=found.paths | tree.paths, dependency_files=files)

    def check_path(self, entry: PortEntry, keys: Keys, path: str) -> Path:
        """Returns the folder at which a path of the port's starts."""
        top = self._top(entry, keys, path, Tree(self.root, self.root, self.left_out))
        if not (top / path).exists():
            raise entry.document.error(keys, f"there is no {path}", "Name one file or folder.")
        confine(top / path, self.root)
        return top

    def gather(
        self, entry: PortEntry, keys: Keys, patterns: list[str], tree: Tree | None = None
    ) -> Tree:
        """Paths start at the port's own folder if it has one, and otherwise at the suite."""
        tree = tree or Tree(self.root, self.root, self.left_out)
        for index, pattern in enumerate(patterns):
            place = (*keys, index)
            top = self._top(entry, place, pattern, tree)
            for path in tree.matches(top, pattern):
                if Path(os.path.realpath(path)) in self.expected:
                    hint = "Remove it: a program may not see the answers."
                    raise entry.document.error(place, f"'{pattern}' holds expected values", hint)
                try:
                    tree.add(path, top)
                except SuiteError as error:
                    raise entry.document.error(place, error.message, error.hint) from None
        return tree

    def _top(self, entry: PortEntry, place: Keys, pattern: str, tree: Tree) -> Path:
        if os.path.isabs(pattern) or os.path.normpath(pattern).split("/")[0] == "..":  # noqa: PTH117
            hint = "Write a path from the top of the suite, or move conform.yaml further up."
            raise entry.document.error(place, f"'{pattern}' leads out of the suite", hint)
        tops = [entry.folder, self.root] if entry.folder else [self.root]
        top = next((top for top in tops if tree.matches(top, pattern)), None)
        if top is None:
            near = suggest(
                pattern, (p.relative_to(self.root).as_posix() for p in self._near(pattern))
            )
            raise entry.document.error(place, f"'{pattern}' matches no file", near)
        return top

    def _near(self, pattern: str) -> list[Path]:
        folder = next(path for path in (self.root / pattern).parents if os.path.isdir(path))  # noqa: PTH112
        return children(folder, self.left_out)

    def _own(self, entry: PortEntry, spec: PortSpec) -> Toolchain | None:
        folder, error = entry.folder, entry.document.error
        if spec.dockerfile:
            tops = [folder, self.root] if folder else [self.root]
            if not (top := next((top for top in tops if (top / spec.dockerfile).is_file()), None)):
                hint = "Write its path from the top of the suite."
                raise error(("dockerfile",), f"there is no file {spec.dockerfile}", hint)
            recipe, paths = read_recipe(top / spec.dockerfile, top, self.root, self.left_out)
            return Toolchain(recipe, frozenset(paths))
        if spec.image or spec.toolchain or not (folder and (folder / "Dockerfile").is_file()):
            return Toolchain(spec.image) if spec.image else None
        home = folder.resolve()
        apart = {
            home / name for name in ("port.yaml", STOCK_FILE, NOTES, "README.md", *self.problems)
        }
        recipe, paths = read_recipe(folder / "Dockerfile", folder, home, self.left_out | apart)
        return Toolchain(recipe, frozenset(paths))

    def _named(self, entry: PortEntry, spec: PortSpec) -> Toolchain:
        name = spec.toolchain
        if name is None:
            if entry.folder and not spec.dependencies:
                hint = "Add one, or set `toolchain: NAME` or `image: REF` in port.yaml."
                raise SuiteError(f"{display_path(entry.folder)} has no Dockerfile", hint)
            if not entry.folder and is_stock(entry.name):
                return stock_toolchain(entry.name)
            return Toolchain(base_recipe(entry.document.path))
        if name in self.broken:
            raise self.broken[name]
        if lender := self.entries.get(name):
            lent = lender.document.validate(PortSpec)
            if self._own(lender, lent) or (
                lender.folder and lent.dependencies and not lent.toolchain
            ):
                return self.of(lender, lent)
        if is_stock(name):
            return stock_toolchain(name)
        message = f"'{name}' is neither a stock toolchain nor a port with an image of its own"
        known = {*stock_languages(), *self.entries} - {name, entry.name}
        hint = suggest(_OTHER_NAMES.get(name.lower(), name), sorted(known))
        raise entry.document.error(("toolchain",), message, hint)


def check_one_image(entry: PortEntry, spec: PortSpec) -> None:
    keys = [key for key in IMAGE_KEYS if getattr(spec, key) not in (None, "Dockerfile")]
    if keys and entry.folder and (entry.folder / "Dockerfile").exists():
        hint = f"Remove the '{keys[0]}' line or the Dockerfile."
        raise entry.document.error(
            (keys[0],), f"the port has both '{keys[0]}' and a Dockerfile", hint
        )
