"""Finds a suite and loads it."""

from pathlib import Path

from harness.errors import SuiteError, UsageError
from harness.files import shown
from harness.git import ignored_paths
from harness.suite.models import Problem, Suite
from harness.suite.ports import PortLoader
from harness.suite.problems import load_problem
from harness.suite.spec import NAME
from harness.suite.tree import children, holds_files, unreadable


def find_root(given: Path | None) -> Path:
    start = (given or Path.cwd()).resolve()
    for folder in [start] if given else [start, *start.parents]:
        if (folder / "expected").is_dir():
            return folder
    raise UsageError(
        f"no suite in {start}{'' if given else ' or above it'}: there is no expected/ folder",
        "Name a suite with --suite DIR, or start one with `conform init DIR`.",
    )


def load_suite(given: Path | None = None) -> Suite:
    """A port that cannot be loaded is set aside, so that it stops no other."""
    root = find_root(given)
    problems, parent = load_problems(root), root / "implementations"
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
        folders = [folder for folder in _entries(root / "expected") if _is_in_use(folder)]
        problems = {folder.name: load_problem(folder, need_metrics) for folder in folders}
    except OSError as error:
        raise unreadable(root, error) from None
    if not problems:
        raise SuiteError(f"{shown(root / 'expected')} is empty", "Add <problem>/expected.yaml.")
    return problems


def _entries(parent: Path) -> list[Path]:
    return [path for path in children(parent) if not path.name.startswith((".", "_"))]


def _is_in_use(folder: Path) -> bool:
    if not holds_files(folder):
        return False
    if not NAME.fullmatch(folder.name):
        hint = "Rename it with letters, digits and - _ . + alone."
        raise SuiteError(f"{shown(folder)}: this folder's name cannot be used", hint)
    return True
