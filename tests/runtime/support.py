"""Runs shell programs through a Runner, with no suite."""

from contextlib import closing
from pathlib import Path

from harness.model import Case, Input, Job, Leniency, Problem, Program, Progress, Rules, Target
from harness.model.spec import PortSpec
from harness.runtime.interface import Options
from harness.runtime.runner import Runner
from harness.suite.recipes import base_recipe
from harness.support.files import File


class Toy(Problem):
    """A runtime reads nothing of a problem but its name."""

    def __init__(self):
        object.__setattr__(self, "name", "toy")


def target(script, files=(), litter=(), toolchain=None, **settings):
    sources = (File("main.sh", script.encode()), *files)
    return Target(
        name="toy",
        file=Path("port.yaml"),
        spec=PortSpec.model_validate({"run": "sh -e main.sh {data}"} | settings),
        toolchain=toolchain or base_recipe(Path("port.yaml")),
        programs={"toy": Program(Path(), sources)},
        litter=lambda: litter,
    )


def job(port, given=b"1\n", ignore=(), name="case"):
    if isinstance(given, bytes):
        given = Input.of(Path("given.txt"), "case.txt", given)
    rules = Rules(is_declared=ignore is None, options=Leniency(ignored_files=ignore or ()))
    return Job(port, Toy(), Case(name, given, rules))


def opened(runtime):
    return closing(Runner(runtime[1], Options(), Progress()))


def in_one_session(runtime, jobs):
    """The outcomes in order, with every chance to run back to back."""
    with opened(runtime) as runner:
        runner.prepare([jobs[0].target])
        return list(runner.session(jobs[0].target).run_all(jobs))


def outcome_of(runtime, script, given=b"1\n", ignore=(), **settings):
    with opened(runtime) as runner:
        [(_, outcome)] = runner.outcomes([job(target(script, **settings), given, ignore)])
    return outcome
