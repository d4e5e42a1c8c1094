"""Says what a user keeps out of version control, with or without a repository or a working git."""

import codecs
import io
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, cached_property, partial
from pathlib import Path

from dulwich.config import ConfigFile, StackedConfig
from dulwich.ignore import Pattern, default_user_ignore_filter_path, read_ignore_patterns
from dulwich.wildmatch import MalformedPattern

from harness.support.errors import SuiteError
from harness.support.files import display_path
from harness.support.git import GitError, git

RULES_FILE = ".gitignore"


class LeftOut(Collection[Path]):
    """What git ignores, and any paths that are added with `|`. Only those can be listed.

    A folder is in it without what it holds, so a folder that is named outright is copied whole.
    Each answer is worked out when it is asked for, so no folder is ever searched.
    """

    def __init__(self, root: Path, obeys_git: bool = True) -> None:
        self._obeys_git = obeys_git
        self._added: frozenset[Path] = frozenset()
        self._repository, self._rules = cache(self._find_repository), cache(self._read_rules)
        self._is_excluded, self._is_ignored = cache(self._find_excluded), cache(self._find_ignored)
        self._root = root.resolve()
        self._home = {self._root, *self._root.parents}

    def ignores(self, path: Path) -> bool:
        """Whether git ignores the path, a folder above it, or what it is a link to."""
        spellings = Path(os.path.normpath(path.absolute())), Path(os.path.realpath(path))
        return any(map(self._is_ignored, spellings))

    def __contains__(self, path: object) -> bool:
        if path in self._added:
            return True
        return (
            isinstance(path, Path) and self._is_ignored(path) and not self._is_ignored(path.parent)
        )

    def __or__(self, paths: Iterable[Path]) -> "LeftOut":
        wider = copy(self)
        wider._added = self._added.union(paths)
        return wider

    def __iter__(self) -> Iterator[Path]:
        return iter(self._added)

    def __len__(self) -> int:
        return len(self._added)

    def _find_ignored(self, path: Path) -> bool:
        if not self._obeys_git or path in self._home or path == path.parent:
            return False
        if self._is_ignored(path.parent):
            return True
        return self._is_excluded(path) and not self._repository(path.parent).tracks(path)

    def _find_excluded(self, path: Path) -> bool:
        """By the rules alone. The last that matches decides, but none reopens a folder."""
        folder = path.parent
        if self._is_closed(folder) and not (folder == self._root and self._is_root_ignored):
            return True
        rule = next((rule for rule in reversed(self._rules(folder)) if rule.matches(path)), None)
        return rule is not None and rule.pattern.is_exclude

    def _is_closed(self, folder: Path) -> bool:
        return folder != self._repository(folder).top and self._is_excluded(folder)

    @cached_property
    def _is_root_ignored(self) -> bool:
        """If so, the rules that ignore all of it are dropped, since they set nothing apart."""
        root = self._root
        return self._is_closed(root) and not self._repository(root).tracks(root)

    def _read_rules(self, folder: Path) -> list["_Rule"]:
        """Those for what a folder holds, weakest first."""
        repository = self._repository(folder)
        above = repository.rules if folder == repository.top else self._rules(folder.parent)
        if folder == self._root and self._is_root_ignored:
            above = [rule for rule in above if not any(map(rule.matches, self._home))]
        return above + repository.read(folder / RULES_FILE, folder)

    def _find_repository(self, folder: Path) -> "_Repository":
        if folder == folder.parent or os.path.lexists(folder / ".git"):
            return _Repository(folder)
        return self._repository(folder.parent)


@dataclass(frozen=True)
class _Rule:
    folder: Path
    pattern: Pattern

    def matches(self, path: Path) -> bool:
        name = os.fsencode("/".join(path.parts[len(self.folder.parts) :]))
        if not name or not self.pattern.matches(name, is_dir=True):
            return False
        return self.pattern.matches(name, path.is_dir() and not path.is_symlink())


class _Repository:
    """Where there is none, the top of the file system stands in for one that tracks nothing."""

    def __init__(self, top: Path) -> None:
        self.top = top
        with _refusing(top):
            self._own = _followed(top / ".git", "gitdir:") or top / ".git"
            shared = _followed(self._own / "commondir") or self._own
            settings = self._settings(shared)
            self._any_case = bool(settings.get_boolean(b"core", b"ignoreCase"))
            users = top / Path(default_user_ignore_filter_path(settings)).expanduser()
        self.rules = self.read(users, top) + self.read(shared / "info/exclude", top)

    def read(self, path: Path, folder: Path) -> list[_Rule]:
        if not os.path.isfile(path):  # noqa: PTH113 (Path's own raises in another user's home)
            return []
        with _refusing(path):
            text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        rules = []
        for line in read_ignore_patterns(io.BytesIO(text)):
            with suppress(MalformedPattern):  # in git, such a line matches nothing
                rules.append(_Rule(folder, Pattern(line, self._any_case)))
        return rules

    def tracks(self, path: Path) -> bool:
        """Whether it is a tracked file, or a folder that holds one."""
        return path.relative_to(self.top).as_posix() in self._tracked

    @cached_property
    def _tracked(self) -> set[str]:
        found: set[str] = set()
        for name in self._tracked_names():
            while name and name not in found:
                found.add(name)
                name = name.rpartition("/")[0]
        return found

    def _tracked_names(self) -> list[str]:
        if not (self._own / "index").exists():
            return []
        with suppress(GitError):  # git itself is faster, and knows every form of index
            return git(self.top, "ls-files", "-z").split("\0")
        from dulwich.index import Index  # seldom needed

        with _refusing(self._own / "index"):
            if any(self._own.glob("sharedindex.*")):
                raise ValueError("only git can read a split index")
            return [os.fsdecode(name) for name in Index(self._own / "index")]

    def _settings(self, shared: Path) -> StackedConfig:
        users = os.environ.get("GIT_CONFIG_GLOBAL")
        config_home = Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config")
        strongest_first = [
            self._own / "config.worktree",
            shared / "config",
            *([Path(users)] if users else [Path("~/.gitconfig"), config_home / "git/config"]),
            Path(os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig")),
        ]
        read = partial(ConfigFile.from_path, condition_matchers={"gitdir:": self._lies_in})
        paths = (os.path.expanduser(path) for path in strongest_first)  # noqa: PTH111
        return StackedConfig([read(path) for path in paths if os.path.isfile(path)])  # noqa: PTH113

    def _lies_in(self, glob: str) -> bool:
        """The condition of an `includeIf` in git's settings."""
        glob = os.path.expanduser(glob) + ("*" if glob.endswith("/") else "")  # noqa: PTH111
        return fnmatchcase(str(self._own), glob if glob.startswith("/") else f"*/{glob}")


def _followed(pointer: Path, prefix: str = "") -> Path | None:
    """A worktree or a submodule has a file that says where its repository is."""
    if not pointer.is_file():
        return None
    name = os.fsdecode(pointer.read_bytes()).removeprefix(prefix).strip()
    return (pointer.parent / name).resolve(strict=True)


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # dulwich has no one class for a damaged file
        raise SuiteError(
            f"cannot tell what git ignores, from {display_path(path)}: {error}",
            "Make `git status` work there, so that no private file is copied or published.",
        ) from None
