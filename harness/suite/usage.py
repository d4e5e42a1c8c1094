"""Which ports a file bears on."""

import re
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from harness.model import Suite, Target
from harness.suite.loader import DATA, PORTS, PROBLEMS, SUITE_FILE
from harness.suite.toolchains import NOTES
from harness.support.ignored import RULES_FILE

_QUOTED = re.compile(r"""["']([^"'\s]+)["']""")
_IMPORTED = re.compile(r"^ *(?:import|from) +(\w+)", re.MULTILINE)


def watched_folders(root: Path) -> list[Path]:
    return (
        [root]
        if (root / SUITE_FILE).exists()
        else [root / name for name in (PROBLEMS, DATA, PORTS)]
    )


class Usage:
    """A change may touch thousands of files, so what does not depend on them is worked out once."""

    def __init__(self, suite: Suite) -> None:
        self._suite, problems = suite, suite.problems.values()
        files = [problem.file for problem in problems]
        files += [path for p in problems for case in p.cases.values() for path in case.paths]
        self._defining = {s for file in files if file.is_absolute() for s in (file, file.resolve())}
        self._case_globs = [case.glob for p in problems for case in p.cases.values() if case.glob]
        # A submodule or a link changes as a whole, and with it all that lies below.
        self._above = {folder for file in self._defining for folder in file.parents}
        scripts = (p.reference for p in problems if isinstance(p.reference, Path))
        self._names = {script: _names_in(script) for script in scripts}
        self._globs = {name: _globs(port) for name, port in suite.ports.items()}

    def includes(self, path: Path) -> bool:
        suite = self._suite
        folders = () if (suite.root / SUITE_FILE).exists() else (PROBLEMS, DATA, PORTS, "schemas")
        if any(path.is_relative_to((suite.root / name).resolve()) for name in folders):
            return True
        if self._defines_a_problem(path) or any(path == p.readme for p in suite.problems.values()):
            return True
        return any(path in port.paths or path == port.file for port in suite.ports.values())

    def ports(self, path: Path) -> set[str] | None:
        """None stands for all."""
        suite, suite_file = self._suite, self._suite.root / SUITE_FILE
        if path in (suite_file, suite_file.resolve()) or self._defines_a_problem(path):
            return None
        if any(glob.covers(path) for glob in self._case_globs):
            return None
        if path.name == RULES_FILE and self._reaches_the_suite(path.parent):
            return None
        users = {name for name, port in suite.ports.items() if _uses(port, self._globs[name], path)}
        inside = path.relative_to(suite.root).parts if path.is_relative_to(suite.root) else ()
        if (by_folder := _by_folder(suite, inside, path)) is None:
            return None
        users |= by_folder
        return None if any(p.reference in users for p in suite.problems.values()) else users

    def needs(self, path: Path) -> bool:
        """Whether it is, or holds, something that the suite names or has gathered."""
        return path in self._needed

    def is_read_by_a_script(self, path: Path) -> bool:
        return any(_may_read(script, names, path) for script, names in self._names.items())

    @cached_property
    def _needed(self) -> set[Path]:
        paths = set(self._defining)
        for port in self._suite.ports.values():
            paths |= {port.file, *port.paths, *(each.folder for each in port.programs.values())}
        return paths.union(*(path.parents for path in paths))

    def _reaches_the_suite(self, folder: Path) -> bool:
        """A port's own folder is left to the usual rules, which name that port alone."""
        return self.needs(folder) and self._suite.root / PORTS not in folder.parents

    def _defines_a_problem(self, path: Path) -> bool:
        if self.is_read_by_a_script(path):
            return True
        return path in self._above or not self._defining.isdisjoint((path, *path.parents))


def _names_in(script: Path) -> set[str]:
    text = script.read_text("utf-8", "replace")
    quoted = {part for each in _QUOTED.findall(text) for part in each.split("/")}
    return quoted.union(_IMPORTED.findall(text))


def _may_read(script: Path, names: set[str], path: Path) -> bool:
    """A script may import what lies beside it, and a package, a folder or a file that it names."""
    if path.suffix == ".py" and path.parent == script.parent:
        return True
    is_below = path.is_relative_to(script.parent)
    return not names.isdisjoint(path.relative_to(script.parent).parts if is_below else [path.name])


def _globs(port: Target) -> list[str]:
    globs = [str(own) for own in port.paths if re.search(r"[*?[]", str(own))]
    return globs + [pattern.replace("**/", "") for pattern in globs]


def _uses(port: Target, globs: list[str], path: Path) -> bool:
    """A file that is gone can only be matched by its folders and the globs, and loosely."""
    if path in port.paths or path == port.file:
        return True
    if path.exists():
        return path.is_dir() and any(own.is_relative_to(path) for own in port.paths)
    return any(
        step in port.paths or any(fnmatchcase(str(step), pattern) for pattern in globs)
        for step in (path, *path.parents)
    )


def _by_folder(suite: Suite, parts: tuple[str, ...], path: Path) -> set[str] | None:
    def family(port: str) -> set[str]:
        return {name for name in suite.port_names if name.partition("@")[0] == port}

    one_file = (suite.root / SUITE_FILE).exists()
    match parts:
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
