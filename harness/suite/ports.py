"""Loads implementations/<port>/. Its files come from strangers, so none may lead outside it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness.errors import SuiteError
from harness.files import File, shown
from harness.suite.document import Document, Keys
from harness.suite.models import Port, Problem, Recipe
from harness.suite.spec import PortSpec
from harness.text import listing, nearest, size, suggest

MOST_SOURCE_BYTES = 32_000_000
NOTES = "notes.md"
_LITTER = re.compile(r"__pycache__|\.git|\.DS_Store|\..*\.sw.|\.#.*|.*~")
# The SDK drives the classic builder, which rejects --mount and silently drops a heredoc's body.
_NEEDS_BUILDKIT = re.compile(
    r"(?:RUN|COPY|ADD)\s+(?:--\S+\s+)*?(?P<flag>--(?:mount|network|security|link|chmod)\b)"
    r"|(?:RUN|COPY|ADD)\s(?:[^'\"<]|'[^']*'|\"[^\"]*\"|<(?!<))*<<-?['\"]?[A-Za-z_]",
    re.IGNORECASE,
)


def load_ports(folders: list[Path], problems: Mapping[str, Problem]) -> dict[str, Port]:
    documents = {folder.name: _read_spec(folder) for folder in folders}
    specs = {name: document.validate(PortSpec) for name, document in documents.items()}
    own = {f.name: _own_toolchain(f, documents[f.name], specs[f.name], problems) for f in folders}
    owners = {name: toolchain for name, toolchain in own.items() if toolchain}
    ports = {}
    for folder in folders:
        document, spec = documents[folder.name], specs[folder.name]
        owner = spec.toolchain or folder.name
        if owner not in owners:
            message = f"'{owner}' is not a port with a Dockerfile or an image of its own"
            raise document.error(("toolchain",), message, suggest(owner, owners))
        port = Port(folder.name, folder, spec, owners[owner], _programs(folder, problems))
        _check_case_names(port, document, problems)
        ports[port.name] = port
    return ports


def _read_spec(folder: Path) -> Document:
    path = folder / "port.yaml"
    _confine(folder, folder.parent.resolve() / folder.name)
    if not path.is_file():
        hint = "Every folder under implementations/ is a port, and needs a file of that name."
        raise SuiteError(f"{shown(folder)} has no port.yaml", hint)
    return Document.read(_confine(path, folder.resolve()))


def _own_toolchain(
    folder: Path, document: Document, spec: PortSpec, problems: Mapping[str, Problem]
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
        raise SuiteError(f"{shown(folder)} has no Dockerfile", hint)
    recipe = Recipe(folder.name, (File(path.name, _confine(path, folder.resolve()).read_bytes()),))
    steps = list(instructions(recipe.dockerfile))
    for line, step in steps:
        if match := _NEEDS_BUILDKIT.match(step):
            raise SuiteError(
                f"{shown(path)}:{line}: {match['flag'] or 'a heredoc'} needs BuildKit",
                "Images are built with Docker's classic builder; use plain RUN and COPY lines.",
            )
    if not any(re.match(r"(COPY|ADD)\s(?!.*--from=)", step, re.IGNORECASE) for _, step in steps):
        return recipe
    apart = {"Dockerfile", "port.yaml", NOTES, "README.md", *problems}
    return Recipe(folder.name, (*recipe.files, *_read_tree(folder, folder, apart)))


def instructions(dockerfile: str) -> Iterator[tuple[int, str]]:
    """Each instruction on one line, with the number of the line it starts on."""
    start, words = 0, list[str]()
    for number, line in enumerate(map(str.strip, dockerfile.split("\n")), 1):
        if line and not line.startswith("#"):
            start = start if words else number
            words += line.removesuffix("\\").split()
            if not line.endswith("\\"):
                yield start, " ".join(words)
                words = []


def _programs(folder: Path, problems: Mapping[str, Problem]) -> dict[str, tuple[File, ...]]:
    names = sorted(path.name for path in folder.glob("[!.]*/") if any(path.iterdir()))
    for name in names:
        meant = nearest(name, problems.keys() - names, cutoff=0.8)
        if name not in problems and meant:
            raise SuiteError(f"{shown(folder / name)} names no problem", f"Rename it to {meant}.")
    programs = {n: _read_tree(folder / n, folder, {NOTES}) for n in names if n in problems}
    if not programs:
        hint = f"Put it in a folder named after its problem: {listing(problems)}."
        raise SuiteError(f"{shown(folder)} holds no program", hint)
    return programs


def _read_tree(top: Path, port: Path, apart: set[str]) -> tuple[File, ...]:
    files, total, home = [], 0, port.resolve()
    pending: list[tuple[Path, tuple[Path, ...]]] = [(top, ())]
    while pending:
        path, above = pending.pop()
        real = _confine(path, home)
        total += 512 + (real.stat().st_size if real.is_file() else 0)
        if total > MOST_SOURCE_BYTES:
            hint = "Keep sources alone in it; compiled files are made in the container."
            raise SuiteError(f"{shown(top)} is over {size(MOST_SOURCE_BYTES)}", hint)
        if real.is_file():
            executable = bool(real.stat().st_mode & 0o100)
            files.append(File(path.relative_to(top).as_posix(), real.read_bytes(), executable))
        elif real.is_dir() and real not in above:
            pending += [
                (child, (*above, real))
                for child in path.iterdir()
                if not _LITTER.fullmatch(child.name) and not (path == top and child.name in apart)
            ]
        else:
            hint = "Remove it: a broken or circular link, a pipe or a socket cannot be copied."
            raise SuiteError(f"{shown(path)} is not a plain file or folder", hint)
    return tuple(sorted(files, key=lambda file: file.path))


def read_notes(port: Port, problem: str) -> str:
    path = port.folder / problem / NOTES
    if not path.is_file():
        return ""
    return _confine(path, port.folder.resolve()).read_text("utf-8-sig", "replace")


def _confine(path: Path, home: Path) -> Path:
    try:
        real = path.resolve()
    except RuntimeError:
        raise SuiteError(f"{shown(path)} is a link to itself", "Remove it.") from None
    if not real.is_relative_to(home):
        hint = "Replace it with a real file: a port may use only what is in its own folder."
        raise SuiteError(f"{shown(path)} is a link that points outside the port", hint)
    return real


def _check_case_names(port: Port, document: Document, problems: Mapping[str, Problem]) -> None:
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
