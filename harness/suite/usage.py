"""Which ports a file bears on."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

from harness.model import Problem, Suite, Target
from harness.suite.loader import DATA, PORTS, PROBLEMS, SUITE_FILE
from harness.suite.toolchains import NOTES

_QUOTED = re.compile(r"""["']([^"'\s]+)["']""")
_IMPORTED = re.compile(r"^ *(?:import|from) +(\w+)", re.MULTILINE)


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
    if path == (suite.root / SUITE_FILE).resolve():
        return None
    if any(_defines(problem, path) for problem in suite.problems.values()):
        return None
    users = {name for name, port in suite.ports.items() if _uses(port, path)}
    inside = path.relative_to(suite.root).parts if path.is_relative_to(suite.root) else ()
    if (by_folder := _by_folder(suite, inside, path)) is None:
        return None
    users |= by_folder
    return None if any(p.reference in users for p in suite.problems.values()) else users


def _defines(problem: Problem, path: Path) -> bool:
    if isinstance(script := problem.reference, Path) and _may_read(script, path):
        return True
    cases = problem.cases.values()
    files = [problem.file, *(case.input.path for case in cases)]
    files += [case.transcript.path for case in cases if case.transcript and case.transcript.path]
    spellings = (each for file in files if file.is_absolute() for each in (file, file.resolve()))
    # A submodule or a link changes as a whole, and with it all that lies below.
    return any(path.is_relative_to(own) or own.is_relative_to(path) for own in spellings)


def _may_read(script: Path, path: Path) -> bool:
    """A script may import what lies beside it, and a package, a folder or a file that it names."""
    if path.suffix == ".py" and path.parent == script.parent:
        return True
    text = script.read_text("utf-8", "replace")
    named = {part for quoted in _QUOTED.findall(text) for part in quoted.split("/")}
    named.update(_IMPORTED.findall(text))
    is_below = path.is_relative_to(script.parent)
    return not named.isdisjoint(path.relative_to(script.parent).parts if is_below else [path.name])


def _uses(port: Target, path: Path) -> bool:
    """A file that is gone can only be matched by its folders and the globs, and loosely."""
    if path in port.paths or path == port.file:
        return True
    if path.exists():
        return path.is_dir() and any(own.is_relative_to(path) for own in port.paths)
    globs = [str(own) for own in port.paths if re.search(r"[*?[]", str(own))]
    globs += [pattern.replace("**/", "") for pattern in globs]
    return any(
        step in port.paths or any(fnmatchcase(str(step), pattern) for pattern in globs)
        for step in (path, *path.parents)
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
