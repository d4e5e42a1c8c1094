"""Which ports a change in git can affect. In doubt, all of them."""

import os
from pathlib import Path

from harness.model import Suite
from harness.suite.usage import Usage
from harness.support.git import GitError, git


def affected_ports(suite: Suite, since: str) -> tuple[list[str], str]:
    """The ports, and why they were chosen."""
    try:
        paths = _changed_paths(suite.root, since)
    except GitError as reason:
        return suite.port_names, f"every port, because {reason}"
    usage, affected = Usage(suite), set[str]()
    for path in paths:
        if (ports := usage.ports(path)) is None:
            return (
                suite.port_names,
                f"every port, because {os.path.relpath(path, suite.root)} changed",
            )
        affected |= ports
    names = [name for name in suite.port_names if name in affected or name in suite.broken]
    return names, f"{len(names)} of {len(suite.port_names)} ports can be affected by the change"


def _changed_paths(root: Path, since: str) -> list[Path]:
    """Since the branch left `since`, unsaved work included. A rename counts at both ends."""
    top = Path(git(root, "rev-parse", "--show-toplevel").removesuffix("\n"))
    try:
        fork = git(root, "merge-base", "--end-of-options", since, "HEAD").strip()
    except GitError:
        shallow = git(root, "rev-parse", "--is-shallow-repository").strip() == "true"
        where = "this shallow clone" if shallow else "this repository"
        raise GitError(f"{where} has no history in common with '{since}'") from None
    flags = ["--name-only", "--no-renames", "--no-relative", "--ignore-submodules=none", "-z"]
    names = git(root, "diff", *flags, fork, "--")
    names += git(root, "ls-files", "--others", "--exclude-standard", "--full-name", "-z")
    return [top / name for name in names.split("\0") if name]
