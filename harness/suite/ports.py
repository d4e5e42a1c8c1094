"""Loads implementations/<port>/."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from harness.model import Problem, Program, Recipe, Target
from harness.model.spec import PortSpec
from harness.suite.document import Document, Keys
from harness.suite.tree import children, confine, holds_files, read_tree
from harness.support.errors import SuiteError
from harness.support.files import File, display_path
from harness.support.text import listing, nearest, suggest

NOTES = "notes.md"
# The SDK drives the classic builder, which rejects --mount and silently drops a heredoc's body.
_NEEDS_BUILDKIT = re.compile(
    r"(?:RUN|COPY|ADD)\s+(?:--\S+\s+)*?(?P<flag>--(?:mount|network|security|link|chmod)\b)"
    r"|(?:RUN|COPY|ADD)\s(?:[^'\"<]|'[^']*'|\"[^\"]*\"|<(?!<))*<<-?['\"]?[A-Za-z_]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PortLoader:
    problems: Mapping[str, Problem]
    ignored: frozenset[Path]

    def load(self, folder: Path) -> Target:
        document = _read_spec(folder)
        spec = document.validate(PortSpec)
        toolchain = self._own_toolchain(folder, document, spec) or self._borrowed(folder, document)
        port = Target(
            folder.name, document.path, spec, toolchain, self._programs(folder, toolchain)
        )
        taken = _check_case_names(port, document, self.problems)
        return replace(port, excuses_all=set(taken) <= spec.known_failures.keys())

    def _borrowed(self, folder: Path, document: Document) -> Recipe | str:
        name = document.value["toolchain"]
        others = {path.name: path for path in children(folder.parent) if path != folder}
        if name in others:
            lender = _read_spec(others[name])
            if toolchain := self._own_toolchain(others[name], lender, lender.validate(PortSpec)):
                return toolchain
        message = f"'{name}' is not a port with a Dockerfile or an image of its own"
        raise document.error(("toolchain",), message, suggest(name, others.keys() - {name}))

    def _own_toolchain(
        self, folder: Path, document: Document, spec: PortSpec
    ) -> Recipe | str | None:
        path = folder / "Dockerfile"
        if spec.toolchain or spec.image:
            key = "toolchain" if spec.toolchain else "image"
            if path.exists():
                hint = f"Remove the '{key}' line or the Dockerfile."
                raise document.error((key,), f"the port has both '{key}' and a Dockerfile", hint)
            return spec.image
        if not path.is_file():
            hint = "Add one, or set `toolchain: PORT` or `image: REF` in port.yaml."
            raise SuiteError(f"{display_path(folder)} has no Dockerfile", hint)
        home = folder.resolve()
        recipe = Recipe(path, (File(path.name, confine(path, home).read_bytes()),))
        steps = list(recipe.steps())
        for line, step in steps:
            if match := _NEEDS_BUILDKIT.match(step):
                raise SuiteError(
                    f"{display_path(path)}:{line}: {match['flag'] or 'a heredoc'} needs BuildKit",
                    "Images are built with Docker's classic builder; use plain RUN and COPY lines.",
                )
        if not any(re.match(r"(?i)(COPY|ADD)\s(?!.*--from=)", step) for _, step in steps):
            return recipe
        apart = {home / n for n in ("Dockerfile", "port.yaml", NOTES, "README.md", *self.problems)}
        return Recipe(path, (*recipe.files, *read_tree(folder, home, self.ignored | apart)))

    def _programs(self, folder: Path, toolchain: Recipe | str) -> dict[str, Program]:
        home = folder.resolve()
        paths = [path for path in children(folder) if not path.name.startswith((".", "_"))]
        paths = [path for path in paths if path.name in self.problems or path not in self.ignored]
        programs = {
            path.name: self._program(path, home)
            for path in paths
            if path.name in self.problems and holds_files(path)
        }
        if lacking := [name for name in self.problems if name not in programs]:
            for path in paths:
                if path.name not in programs and holds_files(path) and _is_unused(path, toolchain):
                    meant = nearest(path.name, lacking, cutoff=0) or lacking[0]
                    hint = f"Rename it to {meant}; or, if it is no program, start its name with _."
                    raise SuiteError(f"{display_path(path)} names no problem", hint)
        if not programs:
            hint = f"Put it in a folder named after its problem: {listing(self.problems)}."
            raise SuiteError(f"{display_path(folder)} holds no program", hint)
        return programs

    def _program(self, folder: Path, home: Path) -> Program:
        files = read_tree(folder, home, self.ignored | {confine(folder, home) / NOTES})
        notes = confine(folder / NOTES, home)
        text = notes.read_text("utf-8-sig", "replace") if notes.is_file() else ""
        return Program(folder, files, text)


def _is_unused(path: Path, toolchain: Recipe | str) -> bool:
    """Neither the Dockerfile nor a link in the port refers to it."""
    named = rf"(?<![\w-]){re.escape(path.name)}(?![\w-])"
    steps = toolchain.steps() if isinstance(toolchain, Recipe) else ()
    if any(re.search(named, step) for _, step in steps):
        return False
    links = (link for link in path.parent.rglob("*") if link.is_symlink() and link.exists())
    return not any(link.resolve().is_relative_to(path.resolve()) for link in links if link != path)


def _read_spec(folder: Path) -> Document:
    path = folder / "port.yaml"
    confine(folder, folder.parent.resolve() / folder.name)
    if not path.is_file():
        hint = "Every folder under implementations/ is a port, and needs a file of that name."
        raise SuiteError(f"{display_path(folder)} has no port.yaml", hint)
    return Document.read(confine(path, folder.resolve()))


def _check_case_names(
    port: Target, document: Document, problems: Mapping[str, Problem]
) -> list[str]:
    """Returns the cases that the port takes."""
    known = [f"{problem}/{case}" for problem in port.programs for case in problems[problem].cases]

    def check(keys: Keys, name: str, among: list[str]) -> None:
        if name not in among:
            whole = [choice for choice in among if choice.endswith(f"/{name}")]
            message = f"'{name}' is not a problem/case that this port runs"
            raise document.error(keys, message, suggest(whole[0] if whole else name, among))

    for index, name in enumerate(port.spec.cases or ()):
        check(("cases", index), name, known)
    for name in port.spec.known_failures:
        check(("known_failures", name), name, port.spec.cases or known)
    return port.spec.cases or known
