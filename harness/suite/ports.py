"""Loads a port, and each of its variants, as a target."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from harness.model import Case, Problem, Program, Recipe, Target
from harness.model.spec import IMAGE_KEYS, DependenciesSpec, PortSpec
from harness.suite.document import Document, Keys
from harness.suite.programs import StockProgram, find_program, program_among, split_name
from harness.suite.projects import Surroundings
from harness.suite.toolchains import NOTES, PortEntry, Toolchains, check_one_image, stock_languages
from harness.suite.tree import Tree, children, confine, holds_files
from harness.support.errors import SuiteError, UsageError
from harness.support.files import display_path
from harness.support.text import listing, nearest, suggest

_BLANK = re.compile(r"(\{(?:data|args|problem)\})")


@dataclass(frozen=True)
class PortLoader:
    problems: Mapping[str, Problem]
    toolchains: Toolchains

    def load(self, entry: PortEntry) -> list[Target]:
        spec = entry.document.validate(PortSpec)
        check_one_image(entry, spec)
        targets = [self._target(entry.name, entry, spec.model_copy(update={"variants": {}}))]
        for name in spec.variants:
            variant = replace(entry, document=entry.document.section("variants", name))
            targets.append(self._target(f"{entry.name}@{name}", variant, spec.variant(name)))
        return targets

    def _target(self, name: str, entry: PortEntry, spec: PortSpec) -> Target:
        for index, problem in enumerate(spec.problems or ()):
            if problem not in self.problems:
                message, hint = f"there is no problem '{problem}'", suggest(problem, self.problems)
                raise entry.document.error(("problems", index), message, hint)
        found = self._stock_programs(entry, spec) if spec.program else {}
        document, manifests = entry.document, None
        if found:
            first = next(iter(found.values()))
            manifests = (
                None if spec.dependencies and spec.dependencies.run else first.dependency_files
            )
            spec = self._with_stock_commands(entry, spec, found)
        toolchain = self.toolchains.of(entry, spec, manifests)
        inherits_name = bool(toolchain.stock and not spec.name)
        if stock := toolchain.stock:
            # The name is part of the fingerprint, so it stays even where it is not shown.
            inherited = {"name": spec.name or stock.name, "version": spec.version or stock.version}
            architectures = spec.architectures or stock.architectures
            spec = spec.model_copy(update={**inherited, "architectures": architectures})
        if spec.min_version and not spec.version:
            hint = "Add the command that prints it."
            raise document.error(("min_version",), "'min_version' needs 'version'", hint)
        if found:
            programs = {problem: each.program for problem, each in found.items()}
            paths = {path for each in found.values() for path in each.paths}
        else:
            programs, paths = self._programs(entry, spec, toolchain.image)
        cases = {f"{p}/{c.name}": c for p in programs for c in self.problems[p].cases.values()}
        for index, title in enumerate(spec.cases or ()):
            _check_title(document, ("cases", index), title, list(cases))
        taken = list(spec.cases or cases)
        if "{args}" not in spec.run and (lost := [t for t in taken if cases[t].input.args]):
            hint = "Put {args} in it, or leave that case out with `cases` or `problems`."
            key = "args" if spec.program else "run"
            raise document.error((key,), f"'{key}' would drop the arguments of {lost[0]}", hint)
        for title in (title for title in taken if cases[title].tests):
            _check_known_files(document, spec, title, cases[title])
        answered = [title for title in taken if not cases[title].fails]  # `exit 1` passes the rest
        return Target(
            name=name,
            file=document.path,
            spec=spec,
            toolchain=toolchain.image,
            programs=programs,
            paths=toolchain.paths | paths,
            dependency_files=toolchain.dependency_files,
            known_rows=_known_rows(document, spec, {title: cases[title] for title in taken}),
            excuses_all=set(answered or taken) <= spec.known_failures.keys(),
            litter=toolchain.litter,
            is_misnamed=inherits_name and not _is_in(spec.toolchain or entry.name, programs),
        )

    def _stock_programs(self, entry: PortEntry, spec: PortSpec) -> dict[str, StockProgram]:
        """Finds what `program` names, for each problem."""
        assert spec.program
        named, path = split_name(spec.program)
        named = named or (spec.toolchain if spec.toolchain in stock_languages() else None)
        try:
            if entry.folder and self._program_folders(entry.folder, spec, None):
                listed, paths = self._programs(entry, spec, None)
            elif spec.sources:
                tree = self.toolchains.gather(entry, ("sources",), spec.sources)
                tree = self.toolchains.gather(entry, ("program",), [str(path)], tree)
                shared = Program(entry.folder or self.toolchains.root, tree.files)
                listed, paths = dict.fromkeys(spec.problems or self.problems, shared), tree.paths
            else:
                top = self.toolchains.check_path(entry, ("program",), str(path))
                place = Surroundings(self._other_programs(entry), self.toolchains.left_out, top)
                found = find_program(top / path, named, place)
                return dict.fromkeys(spec.problems or self.problems, found)
            return {
                problem: program_among(program, path, named, frozenset(paths))
                for problem, program in listed.items()
            }
        except UsageError as error:
            raise entry.document.error(("program",), error.message, error.hint) from None

    def _other_programs(self, entry: PortEntry) -> list[Path]:
        others = (
            e.document.value for e in self.toolchains.entries.values() if e.name != entry.name
        )
        names = (keys.get("program") for keys in others if isinstance(keys, dict))
        root = self.toolchains.root
        return [root / split_name(name)[1] for name in names if isinstance(name, str)]

    def _with_stock_commands(
        self, entry: PortEntry, spec: PortSpec, found: Mapping[str, StockProgram]
    ) -> PortSpec:
        """Fills in the keys that the port, or its variant, does not have itself."""
        first, *rest = found.values()
        commands = first.commands()
        if any(other.commands() != commands for other in rest):
            hint = "Name their files alike, or write `build` and `run`."
            raise entry.document.error(("program",), "its problems need different commands", hint)
        commands["run"] = _with_arguments(commands["run"], spec.args)
        stock: dict[str, str | None] = dict(commands)
        if not any(getattr(spec, key) for key in IMAGE_KEYS):
            has_dockerfile = entry.folder and (entry.folder / "Dockerfile").is_file()
            stock["toolchain"] = None if has_dockerfile else first.language
        unset = {key: value for key, value in stock.items() if not getattr(spec, key)}
        needs = _together(spec.dependencies, first.dependencies)
        return spec.model_copy(update={**unset, "dependencies": needs})

    def _programs(
        self, entry: PortEntry, spec: PortSpec, image: Recipe | str | None
    ) -> tuple[dict[str, Program], set[Path]]:
        root, left_out = self.toolchains.root, self.toolchains.left_out
        folders = self._program_folders(entry.folder, spec, image) if entry.folder else {}
        if entry.folder and not (folders or spec.sources or spec.problems):
            hint = f"Put it in a folder named after its problem: {listing(self.problems)}."
            raise SuiteError(f"{display_path(entry.folder)} holds no program", hint)
        sources = self.toolchains.gather(entry, ("sources",), spec.sources or [])
        shared, programs = Program(entry.folder or root, sources.files), {}
        for problem in spec.problems or folders or self.problems:
            programs[problem] = shared
            if folder := folders.get(problem):
                home = folder.parent.resolve()
                notes = confine(folder / NOTES, home)
                own = Tree(folder, home, left_out | {notes}).add(folder).files
                text = notes.read_text("utf-8-sig", "replace") if notes.is_file() else ""
                programs[problem] = Program(folder, (*shared.files, *own), text)
        return programs, sources.paths

    def _program_folders(
        self, port: Path, spec: PortSpec, image: Recipe | str | None
    ) -> dict[str, Path]:
        paths = [path for path in children(port) if not path.name.startswith((".", "_"))]
        folders = {p.name: p for p in paths if p.name in self.problems and holds_files(p)}
        lacking = [name for name in self.problems if name not in folders]
        if lacking and not (spec.problems or spec.sources or (spec.program and not folders)):
            for path in paths:
                is_stray = path.name not in folders and path not in self.toolchains.left_out
                if is_stray and holds_files(path) and _is_unused(path, image):
                    meant = nearest(path.name, lacking, cutoff=0)
                    hint = f"Rename it to {meant}; or, if it is no program, list `problems:`."
                    raise SuiteError(f"{display_path(path)} names no problem", hint)
        return folders


def _together(
    own: DependenciesSpec | None, listed: DependenciesSpec | None
) -> DependenciesSpec | None:
    """A port's packages add to what its manifest lists, and its own `run` replaces that."""
    if not (own and listed) or own.run:
        return own or listed
    apt = [*listed.apt, *own.apt]
    return own.model_copy(update={"apt": apt, "files": listed.files, "run": listed.run})


def _with_arguments(run: str, args: list[str] | None) -> str:
    words = "{args}" if args is None else " ".join(map(_quoted, args))
    return f"{run.rstrip().removesuffix(' {data}')} {words}".rstrip()


def _quoted(word: str) -> str:
    """Quotes all of a word but its blanks, which are quoted as they are filled in."""
    parts = filter(None, _BLANK.split(word))
    return "".join(part if _BLANK.fullmatch(part) else shlex.quote(part) for part in parts) or "''"


def _is_in(language: str, programs: Mapping[str, Program]) -> bool:
    """Some of the source is in that stock language, and no more of it is in any other."""
    sizes = Counter[str]()
    for program in programs.values():
        for file in program.files:
            sizes[Path(file.path).suffix.lower()] += len(file.content)
    shares = {
        name: sum(sizes[suffix] for suffix in set(map(str.lower, stock.suffixes)))
        for name, stock in stock_languages().items()
    }
    return shares[language] > 0 and shares[language] == max(shares.values())


def _is_unused(path: Path, image: Recipe | str | None) -> bool:
    """Neither the Dockerfile nor a link in the port refers to it."""
    while isinstance(image, Recipe):
        if any(file.path.startswith(f"{path.name}/") for file in image.files):
            return False
        image = image.parent
    links = (link for link in path.parent.rglob("*") if link.is_symlink() and link.exists())
    return not any(link.resolve().is_relative_to(path.resolve()) for link in links if link != path)


def _check_title(document: Document, keys: Keys, title: str, known: list[str]) -> None:
    if title not in known:
        whole = [choice for choice in known if choice.endswith(f"/{title}")]
        message = f"'{title}' is not a problem/case that this port runs"
        raise document.error(keys, message, suggest(whole[0] if whole else title, known))


def _check_known_files(document: Document, spec: PortSpec, title: str, case: Case) -> None:
    """Each key must name a file of the glob, and together they may not name all."""
    files = {f"{title}:{test.file_name}" for test in case.tests}
    own = [key for key in spec.known_failures if key.partition(":")[0] == title]
    hint = f"Name single files, as in {min(files)}; `conform run` prints the keys."
    is_whole = files.issubset(own)
    for key in own:
        keys, name = ("known_failures", key), key.partition(":")[2]
        if not name or is_whole:
            raise document.error(keys, "a glob of files cannot be excused whole", hint)
        if key not in files:
            names = [test.file_name for test in case.tests]
            raise document.error(keys, f"{title} has no file '{name}'", suggest(name, names))


def _known_rows(
    document: Document, spec: PortSpec, taken: Mapping[str, Case]
) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for key, reason in spec.known_failures.items():
        keys, (title, colon, rows) = ("known_failures", key), key.partition(":")
        _check_title(document, keys, title, list(taken))
        if taken[title].tests:
            continue
        hint = f"Name its failing rows, as in {title}:75,80-82; `conform run` prints the keys."
        if taken[title].batches and not rows.strip():
            raise document.error(keys, "a case of vectors cannot be excused whole", hint)
        if colon and not taken[title].batches:
            raise document.error(keys, f"{title} has no rows", "Remove the colon and what follows.")
        if colon:
            found.setdefault(title, {})[rows] = reason
    return found
