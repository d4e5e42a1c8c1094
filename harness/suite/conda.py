"""Turns the `conda` packages of a port's `dependencies` into a layer on top of its toolchain."""

import json
from pathlib import Path

from harness.model import Recipe
from harness.model.spec import DependenciesSpec
from harness.support.files import File, digest

# It starts from the bare base, so it is the same for every port. The label has the engine keep it.
_INSTALLER_STAGE = """\
ARG BASE
ARG BARE_BASE
FROM ${BARE_BASE} AS installer
RUN apt-get update \\
 && apt-get install -y --no-install-recommends ca-certificates patchelf python3-pip \\
 && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir --break-system-packages --root-user-action=ignore py-rattler==0.30.0
COPY install.py /
LABEL conform.shared=yes
"""

_INSTALL_SCRIPT = """\
import asyncio, json, os, sys
import rattler

def name_in(spec):
    return rattler.MatchSpec(spec).name.normalized

async def install(prefix, specs, omitted):
    system = rattler.VirtualPackage.detect()
    solved = await rattler.solve(["conda-forge"], specs, virtual_packages=system)
    unvisited = {record.name.normalized: record for record in solved}
    for name in omitted:
        unvisited.pop(name, None)
    # What only an omitted package needs is never reached, so it is left out too.
    records, wanted = [], list(specs)
    while wanted:
        if record := unvisited.pop(name_in(wanted.pop()), None):
            records.append(record)
            wanted += record.depends
    await rattler.install(records, prefix, cache_dir="/tmp/packages", show_progress=False)

try:
    asyncio.run(install(**json.loads(sys.argv[1])))
    status = 0
except Exception as error:
    print(f"cannot install from conda-forge: {error}", file=sys.stderr, flush=True)
    status = 1
# os._exit skips Python's shutdown, in which rattler's threads sometimes crash.
os._exit(status)
"""


def with_conda(toolchain: Recipe | str, needs: DependenciesSpec, path: Path) -> Recipe | str:
    if not needs.conda:
        return toolchain
    # A folder of its own leaves alone the packages of a toolchain that also came from conda-forge.
    prefix = f"/opt/conda/{digest(needs.conda, needs.conda_omit, needs.conda_tidy)[:8]}"
    request = json.dumps({"prefix": prefix, "specs": needs.conda, "omitted": needs.conda_omit})
    # One step, so that neither the downloads nor what is tidied away are ever saved as a layer.
    script = 'python3 /install.py "$1"; rm -rf /tmp/packages /root/.cache; cd "$2"; sh -ec "$3"'
    command = ["sh", "-ec", script, "sh", request, prefix, needs.conda_tidy or ":"]
    steps = [
        "FROM installer AS packages",
        "LABEL conform.shared=no",
        f"RUN {json.dumps(command)}",
        "FROM ${BASE}",
        f"COPY --from=packages {prefix} {prefix}",
        f"ENV PATH={prefix}/bin:$PATH CONDA_PREFIX={prefix}",
    ]
    dockerfile = _INSTALLER_STAGE + "\n".join(steps) + "\n"
    files = File("Dockerfile", dockerfile.encode()), File("install.py", _INSTALL_SCRIPT.encode())
    return Recipe(path, files, parent=toolchain)
