"""Reads a Dockerfile, with the files that it copies."""

import json
import posixpath
import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.model import Recipe
from harness.suite.dockerignore import Ignored, ignore_file
from harness.suite.tree import Tree, confine
from harness.support.files import File

FROM_BASE = "ARG BASE\nFROM ${BASE}\n"


def base_recipe(path: Path) -> Recipe:
    return Recipe(path, (File("Dockerfile", FROM_BASE.encode()),))


def read_recipe(
    path: Path, context: Path, home: Path, left_out: Collection[Path]
) -> tuple[Recipe, set[Path]]:
    """With the files that it copies, and the paths of them all."""
    recipe = Recipe(path, (File("Dockerfile", confine(path, home).read_bytes()),))
    # A Dockerfile is written for the top of its repository, or else for its own folder.
    trees, paths = {}, {path}
    for top in dict.fromkeys((context, path.parent)):
        rules = ignore_file(path, top)
        text = confine(rules, home).read_text("utf-8-sig", "replace") if rules else ""
        ignored = Ignored(text, top.resolve(), left_out)
        trees[top] = Tree(top, home, ignored), ignored
        paths |= {rules} if rules else set()
    for pattern in copied_paths(recipe):
        for top, (tree, ignored) in trees.items():
            if found := [
                match for match in tree.matches(top, pattern) if match.is_relative_to(top)
            ]:
                for each in found:
                    if each.resolve() not in ignored:
                        tree.add(each)
                break
    files: dict[str, File] = {}
    for tree, ignored in trees.values():
        files = {f.path: f for f in tree.files if not ignored.excludes(f.path)} | files
        paths |= tree.paths
    copied = (files[name] for name in sorted(files) if name != "Dockerfile")
    return replace(recipe, files=(*recipe.files, *copied)), paths


def copied_paths(recipe: Recipe) -> Iterator[str]:
    """The paths and globs that it copies or mounts from its context."""
    for _, step in recipe.steps():
        sources: list[str] = []
        if match := re.fullmatch(r"(?i)(?:COPY|ADD) ((?:--\S+ )*)(.*)", step):
            words = words_of(match[2])
            with suppress(ValueError):
                words = list(map(str, json.loads(match[2]))) if match[2][:1] == "[" else words
            sources = [] if "--from=" in match[1] else words[:-1]
        elif match := re.match(r"(?i)RUN((?: --\S+)+)", step):
            for flag in words_of(match[1]):
                name, _, mount = flag.partition("=")
                options = dict(option.partition("=")[::2] for option in mount.split(","))
                is_bound = name == "--mount" and options.get("type", "bind") == "bind"
                if is_bound and "from" not in options:
                    sources.append(options.get("source") or options.get("src") or ".")
        yield from map(_as_glob, sources)


def words_of(arguments: str) -> list[str]:
    """An instruction's words, without their quotes and escapes."""
    try:
        return shlex.split(arguments)
    except ValueError:  # a quote is left open, which the engine will report
        return arguments.split()


def _as_glob(source: str) -> str:
    """Docker lets no `..` lead out of the context. A variable may stand for anything in it."""
    if "$" in source:
        return "."
    return posixpath.normpath(f"/{source}").lstrip("/").replace("[^", "[!") or "."
