"""Reads .dockerignore, which says what a Dockerfile may not copy.

The rules are those of `docker build`. The SDK's matcher differs: it ignores case, for one.
"""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from harness.support.errors import SuiteError
from harness.support.text import clip

_MAX_DOUBLE_STARS = 8


def ignore_file(dockerfile: Path, context: Path) -> Path | None:
    choices = dockerfile.with_name(f"{dockerfile.name}.dockerignore"), context / ".dockerignore"
    return next((path for path in choices if path.is_file()), None)


class Ignored(Collection[Path]):
    """The paths that are left out already, and those that the rules exclude."""

    def __init__(self, rules: str, context: Path, left_out: Collection[Path]) -> None:
        self._context, self._left_out = context, left_out
        self._rules: list[tuple[list[str], bool]] = []
        """Each pattern's parts, and whether it makes an exception."""
        for line in rules.split("\n"):
            if (rule := line.strip()) and not line.startswith("#"):
                pattern = posixpath.normpath(rule.removeprefix("!").strip()).lstrip("/")
                self._rules += [(_parts(each), rule.startswith("!")) for each in _forms(pattern)]

    def excludes(self, name: str) -> bool:
        """The last rule that matches it, or a folder above it, decides."""
        parts = PurePosixPath(name).parts
        for pattern, is_exception in reversed(self._rules):
            if parts and len(pattern) in _reach(pattern, parts)[0]:
                return not is_exception
        return False

    def __contains__(self, path: object) -> bool:
        if path in self._left_out:
            return True
        if not (self._rules and isinstance(path, Path) and path.is_relative_to(self._context)):
            return False
        name = path.relative_to(self._context)
        exceptions = (pattern for pattern, is_exception in self._rules if is_exception)
        # An excluded folder is still entered if an exception may name something inside.
        return self.excludes(name.as_posix()) and not (
            path.is_dir() and any(_reach(pattern, name.parts)[1] for pattern in exceptions)
        )

    def __iter__(self) -> Iterator[Path]:
        return iter(self._left_out)

    def __len__(self) -> int:
        return len(self._left_out)


def _forms(pattern: str) -> list[str]:
    """Patterns that together match what this one does, in which `**` is a part of its own."""
    if pattern.count("**") > _MAX_DOUBLE_STARS:
        raise SuiteError(
            f"the .dockerignore rule {clip(pattern, 60)} has more than {_MAX_DOUBLE_STARS} `**`",
            "Write it as several rules.",
        )
    if re.fullmatch(r"\*\*[^/*?\[\]\\][^*?\[\]\\]*", pattern):  # `**.js`: any path with that end
        return [f"**/*{pattern[2:]}"]
    # Elsewhere `**` stands for nothing, or for text that ends in a slash; at the end, for any text.
    first, *pieces = re.split(r"\*\*/?", pattern)
    forms = [first]
    for number, piece in enumerate(pieces, 1):
        if number == len(pieces) and not piece:
            forms = [f"{form}*" for form in forms]
        elif all(form == "" or form.endswith("/") for form in forms):
            forms = [f"{form}**/{piece}" for form in forms]
        else:
            longer = [f"{form}*/**/{piece}" for form in forms]
            forms = [form + piece for form in forms] + longer
    return forms


def _parts(pattern: str) -> list[str]:
    """In the terms of fnmatch, where `!` and not `^` turns a set of characters around."""
    pattern = re.sub(r"\[!([^\]]+)\]", r"[\1!]", pattern).replace("[^", "[!")
    for special in "[*?":
        pattern = pattern.replace(f"\\{special}", f"[{special}]")
    return pattern.replace("\\", "").split("/")


def _reach(pattern: Sequence[str], parts: Sequence[str]) -> tuple[set[int], set[int]]:
    """How far into the pattern a path gets: at any of its folders, and at its end."""
    ever: set[int] = set()
    now = _past_stars(pattern, {0})
    for part in parts:
        open_ended = {index for index in now if index < len(pattern)}
        stays = {index for index in open_ended if pattern[index] == "**"}
        moves = {index + 1 for index in open_ended if fnmatchcase(part, pattern[index])}
        now = _past_stars(pattern, stays | moves)
        ever |= now
    return ever, now


def _past_stars(pattern: Sequence[str], reached: set[int]) -> set[int]:
    """`**` also matches no folder at all."""
    for index, part in enumerate(pattern):
        if index in reached and part == "**":
            reached.add(index + 1)
    return reached
