"""A file or a folder as a program: its language, its main, and its stock commands."""

import posixpath
import re
import shlex
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from harness.model import Program
from harness.model.spec import DependenciesSpec, StockSpec
from harness.suite.languages import claims, language_shown
from harness.suite.projects import Surroundings, read_around, read_folder
from harness.suite.sources import Sources, is_seldom_main
from harness.suite.toolchains import stock_languages
from harness.support.errors import UsageError
from harness.support.files import File, display_path, matches_glob
from harness.support.text import listing, size, suggest

MAX_COMMAND_BYTES = 100_000  # Linux takes no argument over 128 KiB
_BLANK = re.compile(r"\{(source|sources|spare|functions:\w+)\}")


@dataclass(frozen=True)
class StockProgram:
    language: str
    main: str
    """Its path among the files."""
    found: Program
    paths: frozenset[Path]
    is_whole: bool
    """A folder was named, so all of its sources are built, and not only those that are needed."""

    @property
    def stock(self) -> StockSpec:
        return stock_languages()[self.language]

    @cached_property
    def program(self) -> Program:
        """Returns the files, without what an earlier build has left."""
        return replace(self.found, files=tuple(f for f in self.found.files if not self._stale(f)))

    @cached_property
    def dependency_files(self) -> tuple[File, ...]:
        manifest = self.stock.manifest
        if not (manifest and re.search(manifest.lists, _manifest(self.stock, self.found))):
            return ()
        globs = [f"/{manifest.name}", *manifest.dependencies.files]
        return tuple(f for f in self.found.files if any(matches_glob(f.path, g) for g in globs))

    @property
    def dependencies(self) -> DependenciesSpec | None:
        if not (self.stock.manifest and self.dependency_files):
            return None
        files = [file.path for file in self.dependency_files]
        return self.stock.manifest.dependencies.model_copy(update={"files": files})

    def commands(self) -> dict[str, str]:
        """Returns the keys of a port that builds and runs it."""
        stock = self.stock
        needed, spare = Sources(stock, self.program.files).linked(self.main, self.is_whole)
        blanks = {
            "source": shlex.quote(self.main),
            "sources": shlex.join(f"./{path}" for path in needed),
            "spare": shlex.join(f"./{path}" for path in spare),
        }
        for name, language in stock_languages().items():
            blanks[f"functions:{name}"] = (language.functions or "").rstrip()
        templates = {"build": stock.build, "setup": stock.setup, "run": stock.run}
        commands = {
            key: _BLANK.sub(lambda blank: blanks[blank[1]], template)
            for key, template in templates.items()
            if template
        }
        if len(commands.get("build", "")) > MAX_COMMAND_BYTES:
            where = display_path(self.found.folder)
            message = f"the names of the sources in {where} are over {size(MAX_COMMAND_BYTES)}"
            raise UsageError(message, "Move the program, and what it needs, into a folder apart.")
        return commands

    def _stale(self, file: File) -> bool:
        is_built = any(matches_glob(file.path, glob) for glob in self.stock.stale)
        return file.content.startswith(b"\x7fELF") or (is_built and b"\0" in file.content)


def split_name(name: str) -> tuple[str | None, Path]:
    """`perl:old.pl` names its toolchain."""
    toolchain, colon, path = name.partition(":")
    return (toolchain, Path(path)) if colon and not Path(name).exists() else (None, Path(name))


def find_program(path: Path, language: str | None, place: Surroundings) -> StockProgram:
    _check_language(language)
    if path.is_dir():
        program, paths = read_folder(path.resolve(), place)
        return program_among(program, Path(), language, frozenset(paths))
    language, main = language or _language_of(path), path.parent.resolve() / path.name
    program, paths = read_around(main, stock_languages()[language], place)
    return program_among(program, main.relative_to(program.folder), language, frozenset(paths))


def program_among(
    program: Program, path: Path, language: str | None, paths: frozenset[Path]
) -> StockProgram:
    """`path` is one of the files, or a folder of them."""
    _check_language(language)
    if any(file.path == path.as_posix() for file in program.files):
        return StockProgram(language or _language_of(path), path.as_posix(), program, paths, False)
    mains = _mains(program, language)
    mains = {main: its for main, its in mains.items() if Path(main).is_relative_to(path)}
    mains = {main: its for main, its in mains.items() if not is_seldom_main(main)} or mains
    if len(mains) != 1:
        raise _no_one_main(program, path, mains, language)
    ((main, language),) = mains.items()
    return StockProgram(language, main, program, paths, True)


def _mains(program: Program, named: str | None) -> dict[str, str]:
    """Returns each file that may be the main program, with its language."""
    shown = {f.path: language_shown(PurePosixPath(f.path), f.content) for f in program.files}
    found: dict[str, str] = {}
    for language in [named] if named else sorted(set(filter(None, shown.values()))):
        stock = stock_languages()[language]
        mains = _declared_mains(stock, program) or Sources(stock, program.files).mains()
        found |= {main: language for main in mains if shown[main] == language}
    return found


def _declared_mains(stock: StockSpec, program: Program) -> list[str]:
    if not (stock.manifest and stock.manifest.main):
        return []
    declared = re.findall(stock.manifest.main, _manifest(stock, program))
    paths = set(map(posixpath.normpath, declared))
    return [file.path for file in program.files if file.path in paths]


def _manifest(stock: StockSpec, program: Program) -> str:
    assert stock.manifest
    contents = (file.content for file in program.files if file.path == stock.manifest.name)
    return next(contents, b"").decode("utf-8-sig", "replace")


def _no_one_main(
    program: Program, path: Path, mains: dict[str, str], language: str | None
) -> UsageError:
    where = display_path(program.folder / path)
    sources = [file.path for file in program.files if claims(PurePosixPath(file.path))]
    if not (mains or sources):
        hint = f"If it is the input, write --data {where}. What git ignores is left out."
        return UsageError(f"{where} holds no source in a stock language", hint)
    choices = sorted(mains) or sources
    hint = f"Name the main file, such as {display_path(program.folder / choices[0])}"
    if not mains:
        kind = f"{language} " if language else ""
        return UsageError(f"{where} has no {kind}main program among {listing(choices)}", f"{hint}.")
    if len(languages := sorted(set(mains.values()))) > 1:
        hint += f", or the language: {' or '.join(f'{each}:{where}' for each in languages)}"
    return UsageError(f"{where} has several main programs: {listing(choices, 20)}", f"{hint}.")


def _check_language(named: str | None) -> None:
    if named and named not in stock_languages():
        hint = suggest(named, stock_languages())
        raise UsageError(f"there is no stock toolchain '{named}'", hint)


def _language_of(path: Path) -> str:
    languages, shown = claims(path), display_path(path)
    if not languages:
        hint = (
            f"If it is the input, write --data {shown}. "
            f"Or name a toolchain like python:{shown}; there are: {listing(stock_languages(), 60)}."
        )
        raise UsageError(f"no stock toolchain has the suffix of {shown}", hint)
    if len(languages) > 1:
        hint = f"Name its toolchain: {' or '.join(f'{each}:{shown}' for each in languages)}."
        raise UsageError(f"{shown} may be {' or '.join(languages)}", hint)
    return languages[0]
