"""Makes the recipe of an image: from a Dockerfile, or from a port's `dependencies`."""

import json
import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.model import Recipe
from harness.model.spec import PortSpec
from harness.model.target import FETCHED
from harness.suite.tree import Tree, confine
from harness.support.errors import SuiteError
from harness.support.files import File, display_path

_FROM_BASE = "ARG BASE\nFROM ${BASE}\n"
# The SDK drives the classic builder, which rejects --mount and silently drops a heredoc's body.
_NEEDS_BUILDKIT = re.compile(
    r"(?:RUN|COPY|ADD)\s+(?:--\S+\s+)*?(?P<flag>--(?:mount|network|security|link|chmod)\b)"
    r"|(?:RUN|COPY|ADD)\s(?:[^'\"<]|'[^']*'|\"[^\"]*\"|<(?!<))*<<-?['\"]?[A-Za-z_]",
    re.IGNORECASE,
)
# A container's /tmp hides the image's, so what was fetched there is set aside, to be copied back.
# It is dated before the sources, so that no build tool takes it for built from them.
_SET_ASIDE = f"""
mkdir -p {FETCHED}/tmp {FETCHED}/nonexistent
find /tmp/work ! -name '*.py' -exec touch -h -t 199901010000 {{}} +
find /tmp -mindepth 1 -maxdepth 1 -exec mv {{}} {FETCHED}/tmp \\;
find /root -mindepth 1 -maxdepth 1 -name '.*' -newer /.before -exec mv {{}} {FETCHED}/nonexistent \\;
chmod -R a+rX,u+w {FETCHED} && rm /.before
"""
_FETCHING_ENV = {
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "PIP_BREAK_SYSTEM_PACKAGES": "1",
    "PIP_NO_CACHE_DIR": "1",
    "PIP_ROOT_USER_ACTION": "ignore",
}


def base_recipe(path: Path) -> Recipe:
    return Recipe(path, (File("Dockerfile", _FROM_BASE.encode()),))


def read_recipe(path: Path, context: Path, home: Path, left_out: Collection[Path]) -> tuple[Recipe, set[Path]]:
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
            if found := [match for match in tree.matches(top, pattern) if match.is_relative_to(top)]:
                for match in found:
                    if match.resolve() not in left_out:
                        tree.add(match, top)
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


def with_dependencies(toolchain: Recipe | str, spec: PortSpec, files: tuple[File, ...], path: Path) -> Recipe | str:
    if (needs := spec.dependencies) is None or not (needs.apt or needs.run):
        return toolchain
    packages = [*needs.apt, "ca-certificates"] if needs.run else needs.apt
    install = f"apt-get install -y --no-install-recommends {shlex.join(packages)}"
    steps = ["USER 0", f"RUN apt-get update && {install} && rm -rf /var/lib/apt/lists/*"]
    if needs.run:
        env = [f"{name}={value}" for name, value in (_FETCHING_ENV | spec.env).items()]
        fetch = shlex.join(["env", *env, "sh", "-ec", needs.run])
        script = f"touch /.before; mkdir -p /tmp/work; cd /tmp/work; {fetch}; cd /{_SET_ASIDE}"
        steps += ["COPY files/ /tmp/work/"] if files else []
        steps.append(f"RUN {json.dumps(['sh', '-ec', script])}")
    dockerfile = File("Dockerfile", (_FROM_BASE + "\n".join(steps) + "\n").encode())
    context = (replace(file, path=f"files/{file.path}") for file in files)
    return Recipe(path, (dockerfile, *context), parent=toolchain)
