"""Turns a port's `dependencies` into a layer on top of its toolchain."""

import shlex
from dataclasses import replace
from pathlib import Path

from harness.model import Recipe
from harness.model.fetching import FETCHED, fetch_command
from harness.model.spec import DependenciesSpec, PortSpec
from harness.suite.conda import with_conda
from harness.suite.recipes import FROM_BASE
from harness.support.files import File

# A container's /tmp hides the image's, so what was fetched there is set aside, to be copied back.
# It is dated before the sources, so that no build tool takes it for built from them.
_SET_ASIDE = f"""
mkdir -p {FETCHED}/tmp {FETCHED}/nonexistent
find /tmp/work ! -name '*.py' -exec touch -h -t 199901010000 {{}} +
find /tmp -mindepth 1 -maxdepth 1 -exec mv {{}} {FETCHED}/tmp \\;
find /root -mindepth 1 -maxdepth 1 -newer /.before -exec mv {{}} {FETCHED}/nonexistent \\;
chmod -R a+rX,u+w {FETCHED} && rm /.before
"""
_FETCHING_ENV = {
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "PIP_BREAK_SYSTEM_PACKAGES": "1",
    "PIP_NO_CACHE_DIR": "1",
    "PIP_ROOT_USER_ACTION": "ignore",
}


def together(
    own: DependenciesSpec | None, listed: DependenciesSpec | None
) -> DependenciesSpec | None:
    """A port's packages add to what its manifest lists, and its own `run` replaces that."""
    if not (own and listed) or own.run:
        return own or listed
    apt = [*listed.apt, *own.apt]
    return own.model_copy(update={"apt": apt, "files": listed.files, "run": listed.run})


def with_dependencies(
    toolchain: Recipe | str, spec: PortSpec, files: tuple[File, ...], path: Path
) -> Recipe | str:
    if (needs := spec.dependencies) is None:
        return toolchain
    toolchain = with_conda(toolchain, needs, path)
    if not (needs.apt or needs.run):
        return toolchain
    packages = [*needs.apt, "ca-certificates"] if needs.run else needs.apt
    install = f"apt-get install -y --no-install-recommends {shlex.join(packages)}"
    steps = ["USER 0", f"RUN apt-get update && {install} && rm -rf /var/lib/apt/lists/*"]
    context = [replace(file, path=f"files/{file.path}") for file in files]
    if needs.run:
        env = [f"{name}={value}" for name, value in (_FETCHING_ENV | spec.env).items()]
        fetch = shlex.join(["env", *env, "sh", "-ec", fetch_command(needs.run, files)])
        script = f"touch /.before; mkdir -p /tmp/work; cd /tmp/work\n{fetch}\ncd /{_SET_ASIDE}"
        # In a file, so that a failed build's log shows what the command said, and not all this.
        context.append(File("fetch.sh", script.encode()))
        steps += ["COPY files/ /tmp/work/"] if files else []
        steps += ["COPY fetch.sh /.fetch.sh", "RUN sh -e /.fetch.sh"]
    dockerfile = File("Dockerfile", (FROM_BASE + "\n".join(steps) + "\n").encode())
    return Recipe(path, (dockerfile, *context), parent=toolchain)
