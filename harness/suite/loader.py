"""Finds a suite and loads it, from conform.yaml, from its folders, or from both."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.model import Problem, Suite, Target
from harness.model.cases_spec import SuiteSpec
from harness.model.spec_values import NAME
from harness.suite.document import Document
from harness.suite.ports import PortLoader
from harness.suite.problems import ProblemEntry, load_problem
from harness.suite.toolchains import PortEntry, Toolchains
from harness.suite.tree import children, holds_files, unreadable
from harness.support.errors import SuiteError, UsageError
from harness.support.files import display_path
from harness.support.ignored import LeftOut
from harness.support.text import suggest

SUITE_FILE = "conform.yaml"
PROBLEMS, DATA, PORTS = "expected", "data", "implementations"


def find_root(given: Path | None) -> Path:
    start = (given or Path.cwd()).resolve()
    for folder in [start] if given else [start, *start.parents]:
        if (folder / SUITE_FILE).is_file() or (folder / PROBLEMS).is_dir():
            return folder
        if (folder / "conform.yml").is_file():
            raise UsageError(
                f"{display_path(folder / 'conform.yml')} is not read", f"Rename it to {SUITE_FILE}."
            )
    raise UsageError(
        f"no suite in {start}{'' if given else ' or above it'}: no {SUITE_FILE} and no expected/",
        "Name a suite with --suite DIR, or start one with `conform init DIR`.",
    )


def load_suite(given: Path | None = None, need_metrics: bool = True) -> Suite:
    """A port that cannot be loaded is set aside, so that it stops no other."""
    root = find_root(given)
    document, ignored = _suite_file(root), LeftOut(root)
    try:
        entries = list(_problem_entries(root, document))
        problems = {entry.name: load_problem(entry, need_metrics, ignored) for entry in entries}
    except OSError as error:
        raise unreadable(root, error) from None
    if not problems:
        where = display_path(root / (SUITE_FILE if document else PROBLEMS))
        hint = "Add one under `problems:`." if document else "Add <problem>/expected.yaml."
        raise SuiteError(f"{where} is empty of problems", hint)
    broken: dict[str, SuiteError] = {}
    port_entries = _port_entries(root, document, broken)
    expected = frozenset(path for problem in problems.values() for path in _answer_files(problem))
    toolchains = Toolchains(
        root, port_entries, ignored | expected, tuple(problems), expected, dict(broken)
    )
    ports: dict[str, Target] = {}
    for name, entry in sorted(port_entries.items()):
        with _setting_aside(name, root, broken):
            ports |= {
                target.name: target for target in PortLoader(problems, toolchains).load(entry)
            }
    suite = Suite(root, problems, ports, broken)
    for each in entries:
        _check_reference(suite, problems[each.name], each.document)
    return suite


def _suite_file(root: Path) -> Document | None:
    if not (root / SUITE_FILE).is_file():
        return None
    document = Document.read(root / SUITE_FILE)
    # Each entry is checked by itself, later.
    outline = document.value
    if isinstance(outline, dict):
        outline = {key: {} if isinstance(value, dict) else value for key, value in outline.items()}
    Document(document.path, document.text, outline, document.lines).validate(SuiteSpec)
    return document


def _sections(document: Document | None, key: str) -> Iterator[tuple[str, Document]]:
    for name in document.section(key).value or () if document else ():
        assert document
        if not NAME.fullmatch(name):
            raise document.error(
                (key, name), f"'{name}' cannot be a name", "Use letters, digits and - _ . +"
            )
        yield name, document.section(key, name)


def _problem_entries(root: Path, document: Document | None) -> Iterator[ProblemEntry]:
    written = dict(_sections(document, "problems"))
    for name, section in written.items():
        yield ProblemEntry(name, section, root / PROBLEMS / name, root, root)
    for folder in _folders(root / PROBLEMS, "expected.yaml" if document else None):
        if not _is_in_use(folder):
            continue
        if not (path := folder / "expected.yaml").is_file():
            hint = (
                "Every folder under expected/ is a problem, and needs a file of exactly that name."
            )
            raise SuiteError(f"{display_path(folder)} has no expected.yaml", hint)
        if folder.name in written:
            raise written[folder.name].error(
                (), f"{display_path(path)} has this problem too", "Keep one."
            )
        yield ProblemEntry(
            folder.name, Document.read(path), folder, root / DATA / folder.name, root / DATA
        )


def _port_entries(
    root: Path, document: Document | None, broken: dict[str, SuiteError]
) -> dict[str, PortEntry]:
    entries = {
        name: PortEntry(name, section, None) for name, section in _sections(document, "ports")
    }
    for folder in _folders(root / PORTS, "port.yaml" if document else None):
        if folder.name in entries:
            raise entries[folder.name].document.error(
                (), f"{display_path(folder)} is this port too", "Keep one."
            )
        with _setting_aside(folder.name, folder, broken):
            if _is_in_use(folder):
                entries[folder.name] = PortEntry.in_folder(folder)
    return entries


@contextmanager
def _setting_aside(name: str, folder: Path, broken: dict[str, SuiteError]) -> Iterator[None]:
    try:
        yield
    except SuiteError as error:
        broken[name] = error
    except OSError as error:
        broken[name] = unreadable(folder, error)


def _folders(parent: Path, holding: str | None) -> list[Path]:
    """Beside conform.yaml, folders of these names may be the user's own, so `holding` decides."""
    if not (parent.is_dir() if holding else os.path.lexists(parent)):
        return []
    visible = (path for path in children(parent) if not path.name.startswith((".", "_")))
    return [path for path in visible if holding is None or (path / holding).is_file()]


def _is_in_use(folder: Path) -> bool:
    if not holds_files(folder):
        return False
    if not NAME.fullmatch(folder.name):
        hint = "Rename it with letters, digits and - _ . + alone."
        raise SuiteError(f"{display_path(folder)}: this folder's name cannot be used", hint)
    return True


def _answer_files(problem: Problem) -> list[Path]:
    tables = [path for case in problem.cases.values() for path in case.vector_files]
    for case in problem.singles:
        tables += [case.output] if case.output else []
        tables += [case.files, *case.files.rglob("*")] if case.files else []
    script = [problem.reference] if isinstance(problem.reference, Path) else []
    return [path.resolve() for path in (problem.file, *tables, *script)]


def _check_reference(suite: Suite, problem: Problem, document: Document) -> None:
    name = problem.reference
    if not isinstance(name, str) or name.partition("@")[0] in suite.broken:
        return
    if name not in suite.ports:
        raise document.error(
            ("reference",),
            f"there is no port '{name}'",
            f"{suggest(name, suite.ports)} If it is retired, remove this line.",
        )
    if problem.name not in suite.ports[name].programs:
        hint = "Add it to that port's `problems`, or name another."
        raise document.error(("reference",), f"{name} does not take {problem.name}", hint)
