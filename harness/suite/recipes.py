"""Reads a Dockerfile, with the files that it copies."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.model import Recipe
from harness.suite.tree import Tree, confine
from harness.support.errors import SuiteError
from harness.support.files import File, display_path

FROM_BASE = "ARG BASE\nFROM ${BASE}\n"
# The SDK drives the classic builder, which rejects --mount and silently drops a heredoc's body.
_NEEDS_BUILDKIT = re.compile(
    r"(?:RUN|COPY|ADD)\s+(?:--\S+\s+)*?(?P<flag>--(?:mount|network|security|link|chmod)\b)"
    r"|(?:RUN|COPY|ADD)\s(?:[^'\"<]|'[^']*'|\"[^\"]*\"|<(?!<))*<<-?['\"]?[A-Za-z_]",
    re.IGNORECASE,
)


def base_recipe(path: Path) -> Recipe:
    return Recipe(path, (File("Dockerfile", FROM_BASE.encode()),))


def read_recipe(
    path: Path, context: Path, home: Path, left_out: Collection[Path]
) -> tuple[Recipe, set[Path]]:
    """With the files that it copies, and the paths of them all."""
    recipe = Recipe(path, (File("Dockerfile", confine(path, home).read_bytes()),))
    for line, step in recipe.steps():
        if match := _NEEDS_BUILDKIT.match(step):
            raise SuiteError(
                f"{display_path(path)}:{line}: {match['flag'] or 'a heredoc'} needs BuildKit",
                "Images are built with Docker's classic builder; use plain RUN and COPY lines.",
            )
    tree = Tree(context, home, left_out)
    for pattern in _copied(recipe):
        # A Dockerfile is written for the top of its repository, or else for its own folder.
        for top in (context, path.parent):
            if found := [
                match for match in tree.matches(top, pattern) if match.is_relative_to(top)
            ]:
                for each in found:
                    if each.resolve() not in left_out:
                        tree.add(each, top)
                break
    files = (file for file in tree.files if file.path != "Dockerfile")
    return replace(recipe, files=(*recipe.files, *files)), {path, *tree.paths}


def _copied(recipe: Recipe) -> Iterator[str]:
    """The paths and globs that it copies from its context."""
    for _, step in recipe.steps():
        if match := re.fullmatch(r"(?i)(?:COPY|ADD) ((?:--\S+ )*)(.*)", step):
            words = match[2].split()
            with suppress(ValueError):
                words = list(map(str, json.loads(match[2]))) if match[2][:1] == "[" else words
            if "--from=" not in match[1]:
                yield from ("." if "$" in word else word.lstrip("/") or "." for word in words[:-1])
