"""Finds a suite and loads it."""

from pathlib import Path, PurePosixPath

from harness.model import Problem, Suite
from harness.model.spec import NAME
from harness.suite.ports import NOTES, PortLoader
from harness.suite.problems import load_problem
from harness.suite.tree import children, holds_files, unreadable
from harness.support.errors import SuiteError, UsageError
from harness.support.files import display_path
from harness.support.git import ignored_paths

PROBLEMS, DATA, PORTS = "expected", "data", "implementations"


def find_root(given: Path | None) -> Path:
    start = (given or Path.cwd()).resolve()
    for folder in [start] if given else [start, *start.parents]:
        if (folder / PROBLEMS).is_dir():
            return folder
    raise UsageError(
        f"no suite in {start}{'' if given else ' or above it'}: there is no expected/ folder",
        "Name a suite with --suite DIR, or start one with `conform init DIR`.",
    )


def load_suite(given: Path | None = None) -> Suite:
    """A port that cannot be loaded is set aside, so that it stops no other."""
    root = find_root(given)
    problems, parent = load_problems(root), root / PORTS
    loader, ports, broken = PortLoader(problems, ignored_paths(root)), {}, {}
    for folder in _entries(parent) if parent.exists() or parent.is_symlink() else ():
        try:
            if _is_in_use(folder):
                ports[folder.name] = loader.load(folder)
        except SuiteError as error:
            broken[folder.name] = error
        except OSError as error:
            broken[folder.name] = unreadable(folder, error)
    return Suite(root, problems, ports, broken)


def load_problems(root: Path, need_metrics: bool = True) -> dict[str, Problem]:
    try:
        folders = [folder for folder in _entries(root / PROBLEMS) if _is_in_use(folder)]
        problems = {
            folder.name: load_problem(folder, root / DATA / folder.name, need_metrics)
            for folder in folders
        }
    except OSError as error:
        raise unreadable(root, error) from None
    if not problems:
        raise SuiteError(
            f"{display_path(root / PROBLEMS)} is empty", "Add <problem>/expected.yaml."
        )
    return problems


def own_paths(root: Path) -> list[Path]:
    """Where the files of the suite are."""
    return [root / name for name in (PROBLEMS, DATA, PORTS, "schemas")]


def ports_using(suite: Suite, path: PurePosixPath) -> set[str] | None:
    """The ports that one file bears on, or None for all."""
    match path.parts:
        case ("implementations", port, problem, *rest) if problem in suite.problems and rest:
            return set() if rest == [NOTES] else {port}
        case ("implementations", _, name) if name in (NOTES, "README.md"):
            return set()
        case ("implementations", port, _, *_):
            return {port} | {p.name for p in suite.ports.values() if p.spec.toolchain == port}
        case ("expected", _, "README.md") | ("docs" | "tests", *_) | ("LICENSE",):
            return set()
        case ("data" | "expected" | "harness", *_):
            return None
    return set() if path.suffix == ".md" else None


def _entries(parent: Path) -> list[Path]:
    return [path for path in children(parent) if not path.name.startswith((".", "_"))]


def _is_in_use(folder: Path) -> bool:
    if not holds_files(folder):
        return False
    if not NAME.fullmatch(folder.name):
        hint = "Rename it with letters, digits and - _ . + alone."
        raise SuiteError(f"{display_path(folder)}: this folder's name cannot be used", hint)
    return True
