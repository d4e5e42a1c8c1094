"""Lays a suite out as a glotter2 project.

glotter2 copies in one source file and knows nothing of data files. So each container is sent one
archive with the cases and two scripts that hold port.yaml's commands, which costs it one call.
"""

import json
import shlex
from pathlib import Path

from harness.model.progress import Progress
from harness.model.suite import Problem
from harness.model.target import Target
from harness.runtime.docker.engine import connect
from harness.runtime.docker.images import Images
from harness.runtime.docker.limits import ENVIRONMENT
from harness.runtime.session import run_command
from harness.suite.loader import load_suite
from harness.support.files import File, pack, write_whole

TESTS = """
import json, pathlib, pytest
from glotter import project_fixture, project_test
from glotter.containerfactory import get_container_factory

EXPECTED = json.loads(pathlib.Path("{project}.json").read_text())


@project_fixture("{project}")
def program(request):
    source = request.param
    kit = pathlib.Path("kits", source.language, "{project}.tar").read_bytes()
    get_container_factory().get_container(source).put_archive("/src", kit)
    source.build()
    yield source
    source.cleanup()


@project_test("{project}")
@pytest.mark.parametrize("case", EXPECTED)
def test_{project}(program, case):
    lines = (line.replace("¯", "-").split() for line in program.run(case).splitlines())
    printed = {{words[0]: words[1] for words in lines if len(words) == 2}}
    for name, value in EXPECTED[case].items():
        assert float(printed[name]) == pytest.approx(value, rel=1e-4, abs=1.0001e-6)
"""


def write_project(suite_root: Path, folder: Path) -> Path:
    suite, images = load_suite(suite_root), Images(connect(), Progress())
    # glotter2 runs every case on every program, so a port that takes only some is left out.
    ports = [port for port in suite.ports.values() if port.spec.cases is None]
    projects = {problem.name.replace("-", ""): problem for problem in suite.problems.values()}
    settings = {
        "settings": {"source_root": "./ports"},
        "projects": {name: {"words": [name], "requires_parameters": True} for name in projects},
    }
    write_whole(folder / ".glotter.yml", json.dumps(settings))
    for port in ports:
        image, _, tag = images.name(port.toolchain).partition(":")
        container = {"image": image, "tag": tag, "build": "sh build.sh", "cmd": "sh run.sh"}
        info = {"folder": {"extension": ".src", "naming": "lower"}, "container": container}
        write_whole(folder / "ports" / port.name / "testinfo.yml", json.dumps(info, indent=1))
        for name, problem in projects.items():
            if problem.name in port.programs:
                write_whole(folder / "ports" / port.name / f"{name}.src", "")
                write_whole(folder / "kits" / port.name / f"{name}.tar", _kit(port, problem))
    for name, problem in projects.items():
        cases = [case for case in problem.cases.values() if case.metrics]
        expected = {c.name: {m.name: float(m.printed) for m in c.metrics} for c in cases}
        write_whole(folder / f"{name}.json", json.dumps(expected))
        write_whole(folder / f"test_{name}.py", TESTS.format(project=name))
    return folder


def _kit(port: Target, problem: Problem) -> bytes:
    spec = port.spec
    exports = "".join(f"export {name}={value}\n" for name, value in ENVIRONMENT.items())
    build, run = (
        spec.build or "true",
        run_command(port, problem.name, "CASE").replace("CASE", '"/src/$1.csv"'),
    )
    if spec.setup:  # servers refuse to run as root, which is how glotter2 runs everything
        unprivileged = "setpriv --reuid 65534 --regid 65534 --clear-groups sh -c"
        build = f"{unprivileged} {shlex.quote(f'{build} && {spec.setup}')} >/tmp/setup.log 2>&1"
        run = f'{unprivileged} {shlex.quote(run)} sh "$1"'
    return pack(
        [
            *port.programs[problem.name].files,
            *(File(f"{case.name}.csv", case.input.read()) for case in problem.cases.values()),
            File("build.sh", f"{exports}{build}\n".encode()),
            File("run.sh", f"{exports}{run}\n".encode()),
        ]
    )
