"""Which ports a change in git can affect. In doubt, all of them."""

import subprocess
from pathlib import Path, PurePosixPath

from harness.suite.models import Suite
from harness.suite.ports import NOTES


class CannotTellError(Exception):
    pass


def affected_ports(suite: Suite, since: str) -> tuple[list[str], str]:
    """The ports, and why they were chosen."""
    try:
        paths = _changed_paths(suite.root, since)
    except CannotTellError as reason:
        return list(suite.ports), f"every port, because {reason}"
    affected: set[str] = set()
    for path in paths:
        if (ports := _reach(suite, path)) is None:
            return list(suite.ports), f"every port, because {path} changed"
        affected |= ports
    names = [name for name in suite.ports if name in affected]
    return names, f"{len(names)} of {len(suite.ports)} ports can be affected by the change"


def _reach(suite: Suite, path: PurePosixPath) -> set[str] | None:
    """The ports that one file bears on, or None for all."""
    match path.parts:
        case ("implementations", _, problem, name) if problem in suite.problems and name == NOTES:
            return set()
        case ("implementations", port, problem, _, *_) if problem in suite.problems:
            return {port}
        case ("implementations", _, name) if name in (NOTES, "README.md"):
            return set()
        case ("implementations", port, _, *_):
            return {port} | {p.name for p in suite.ports.values() if p.spec.toolchain == port}
        case ("data" | "harness", *_):
            return None
        case ("docs" | "tests", *_) | ("LICENSE",):
            return set()
    return set() if path.suffix == ".md" else None


def _changed_paths(root: Path, since: str) -> list[PurePosixPath]:
    """Since the branch left `since`, unsaved work included. A rename counts at both ends."""
    inside = _git(root, "rev-parse", "--show-prefix").strip()
    try:
        fork = _git(root, "merge-base", "--end-of-options", since, "HEAD").strip()
    except CannotTellError:
        shallow = _git(root, "rev-parse", "--is-shallow-repository").strip() == "true"
        where = "this shallow clone" if shallow else "this repository"
        raise CannotTellError(f"{where} has no history in common with '{since}'") from None
    names = _git(root, "diff", "--name-only", "--no-renames", "--no-relative", "-z", fork, "--")
    names += _git(root, "ls-files", "--others", "--exclude-standard", "--full-name", "-z")
    return [
        PurePosixPath(name.removeprefix(inside) if name.startswith(inside) else f"/{name}")
        for name in names.split("\0")
        if name
    ]


def _git(root: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=False)
    except FileNotFoundError:
        raise CannotTellError("git is not installed") from None
    if done.returncode:
        raise CannotTellError(f"git says: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout.decode(errors="replace")
