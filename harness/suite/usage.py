"""Which ports a file bears on."""

from fnmatch import fnmatchcase
from pathlib import Path

from harness.model import Problem, Suite, Target
from harness.suite.loader import DATA, PORTS, PROBLEMS, SUITE_FILE
from harness.suite.toolchains import NOTES


def watched_folders(root: Path) -> list[Path]:
    return (
        [root]
        if (root / SUITE_FILE).exists()
        else [root / name for name in (PROBLEMS, DATA, PORTS)]
    )


def is_part_of(suite: Suite, path: Path) -> bool:
    folders = () if (suite.root / SUITE_FILE).exists() else (PROBLEMS, DATA, PORTS, "schemas")
    if any(path.is_relative_to((suite.root / name).resolve()) for name in folders):
        return True
    if any(
        _defines(problem, path) or path == problem.readme for problem in suite.problems.values()
    ):
        return True
    return any(path in port.paths or path == port.file for port in suite.ports.values())


def ports_using(suite: Suite, path: Path) -> set[str] | None:
    """None stands for all."""
    if any(_defines(problem, path) for problem in suite.problems.values()):
        return None
    users = {name for name, port in suite.ports.items() if _uses(port, path)}
    inside = path.relative_to(suite.root).parts if path.is_relative_to(suite.root) else ()
    if (by_folder := _by_folder(suite, inside, path)) is None:
        return None
    users |= by_folder
    return None if any(p.reference in users for p in suite.problems.values()) else users


def _defines(problem: Problem, path: Path) -> bool:
    if (
        isinstance(script := problem.reference, Path)
        and path.suffix == ".py"
        and path.parent == script.parent
    ):
        return True  # it may import what lies beside it
    cases = problem.cases.values()
    data = [case.input.path for case in cases]
    data += [case.transcript.path for case in cases if case.transcript and case.transcript.path]
    return path == problem.file or any(
        path.is_relative_to(own) or path == own.resolve() for own in data
    )


def _uses(port: Target, path: Path) -> bool:
    """A file that is gone can only be matched by the patterns, and loosely."""
    if path in port.paths or path == port.file:
        return True
    patterns = [str(pattern) for pattern in port.patterns] if not path.exists() else []
    patterns += [pattern.replace("**/", "") for pattern in patterns]
    steps = [str(step) for step in (path, *path.parents)]
    return any(
        step == pattern or fnmatchcase(step, pattern) for step in steps for pattern in patterns
    )


def _by_folder(suite: Suite, parts: tuple[str, ...], path: Path) -> set[str] | None:
    def family(port: str) -> set[str]:
        return {name for name in suite.port_names if name.partition("@")[0] == port}

    one_file = (suite.root / SUITE_FILE).exists()
    match parts:
        case ("conform.yaml",):
            return None
        case ("implementations", port, *rest) if rest and (
            not one_file or (suite.root / PORTS / port / "port.yaml").exists()
        ):
            if (rest[-1] == NOTES and len(rest) <= 2) or rest == ["README.md"]:
                return set()
            borrowers = {p.name for p in suite.ports.values() if p.spec.toolchain == port}
            return family(port) if rest[0] in suite.problems else family(port) | borrowers
        case (".github", *rest) if any(part.startswith("conform") for part in rest):
            return None
        case _ if one_file:
            return set()
        case ("expected", _, "README.md") | ("docs" | "tests", *_) | ("LICENSE",):
            return set()
        case ("data" | "expected" | "harness", *_):
            return None
    return set() if path.suffix == ".md" else None
