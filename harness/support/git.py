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
