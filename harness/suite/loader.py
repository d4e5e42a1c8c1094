"""Finds a suite and loads it."""

from pathlib import Path

from harness.errors import SuiteError, UsageError
from harness.files import shown
from harness.suite.models import Problem, Suite
from harness.suite.ports import load_ports
from harness.suite.problems import load_problem
from harness.suite.spec import NAME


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
    root = find_root(given)
    problems = load_problems(root)
    return Suite(root, problems, load_ports(subfolders(root / "implementations"), problems))


def load_problems(root: Path, need_metrics: bool = True) -> dict[str, Problem]:
    folders = subfolders(root / "expected")
    if not folders:
        raise SuiteError(f"{shown(root / 'expected')} is empty", "Add <problem>/expected.yaml.")
    return {folder.name: load_problem(folder, need_metrics) for folder in folders}


def subfolders(parent: Path) -> list[Path]:
    """The folders that hold something: git leaves empty ones behind when a branch changes."""
    found = []
    for folder in sorted(parent.glob("[!._]*/")):
        if not any(path.is_file() and path.suffix != ".pyc" for path in folder.rglob("[!.]*")):
            continue
        if not NAME.fullmatch(folder.name):
            hint = "Rename it with letters, digits and - _ . + alone."
            raise SuiteError(f"{shown(folder)}: this folder's name cannot be used", hint)
        found.append(folder)
    return found
