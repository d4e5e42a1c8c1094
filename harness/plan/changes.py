"""Which ports a change in git can affect. In doubt, all of them."""

from pathlib import Path, PurePosixPath

from harness.git import GitError, git
from harness.suite.models import Suite
from harness.suite.ports import NOTES


def affected_ports(suite: Suite, since: str) -> tuple[list[str], str]:
    """The ports, and why they were chosen."""
    try:
        paths = _changed_paths(suite.root, since)
    except GitError as reason:
        return suite.port_names, f"every port, because {reason}"
    affected: set[str] = set()
    for path in paths:
        if (ports := _reach(suite, path)) is None:
            return suite.port_names, f"every port, because {path} changed"
        affected |= ports
    names = [name for name in suite.port_names if name in affected or name in suite.broken]
    return names, f"{len(names)} of {len(suite.port_names)} ports can be affected by the change"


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
        case ("expected", _, *rest) if rest != ["README.md"]:
            return None
        case ("docs" | "tests", *_) | ("LICENSE",):
            return set()
    return set() if path.suffix == ".md" else None


def _changed_paths(root: Path, since: str) -> list[PurePosixPath]:
    """Since the branch left `since`, unsaved work included. A rename counts at both ends."""
    inside = git(root, "rev-parse", "--show-prefix").strip()
    try:
        fork = git(root, "merge-base", "--end-of-options", since, "HEAD").strip()
    except GitError:
        shallow = git(root, "rev-parse", "--is-shallow-repository").strip() == "true"
        where = "this shallow clone" if shallow else "this repository"
        raise GitError(f"{where} has no history in common with '{since}'") from None
    names = git(root, "diff", "--name-only", "--no-renames", "--no-relative", "-z", fork, "--")
    names += git(root, "ls-files", "--others", "--exclude-standard", "--full-name", "-z")
    return [
        PurePosixPath(name.removeprefix(inside) if name.startswith(inside) else f"/{name}")
        for name in names.split("\0")
        if name
    ]
