"""Asks git about the repository that a folder is in."""

import os
import subprocess
from pathlib import Path


class GitError(Exception):
    """There is no git, no repository, or no answer."""


def git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False)
    except FileNotFoundError:
        raise GitError("git is not installed") from None
    if done.returncode:
        raise GitError(f"git says: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout)


def repository_of(folder: Path) -> Path | None:
    return next((top for top in (folder, *folder.parents) if (top / ".git").exists()), None)


def ignored_paths(folder: Path) -> frozenset[Path]:
    """A folder is listed only if a rule names it, and then without what it holds."""
    if (top := repository_of(folder)) is None:
        return frozenset()
    flags = ["--porcelain", "-z", "--ignored=matching", "--untracked-files=all", "--no-renames"]
    try:
        status = git(folder, "--no-optional-locks", "status", *flags, "--ignore-submodules", ".")
    except GitError:
        return frozenset()
    ignored = frozenset(top / line[3:] for line in status.split("\0") if line.startswith("!! "))
    return ignored.union(*map(ignored_paths, _submodules(folder, top)))


def _submodules(folder: Path, top: Path) -> list[Path]:
    """Those under the folder that are checked out."""
    if not (top / ".gitmodules").exists():
        return []
    entries = git(folder, "ls-files", "--stage", "-z").split("\0")
    found = (folder / entry.partition("\t")[2] for entry in entries if entry.startswith("160000"))
    return [path for path in found if (path / ".git").exists()]
