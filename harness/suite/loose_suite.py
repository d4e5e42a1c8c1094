"""A suite made on the spot from the programs and the inputs that a command line names."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from harness.model import Case, Problem, Rules, Suite, Target, Tolerance
from harness.suite.loose_programs import PROBLEM, loose_target, split_name
from harness.suite.own_inputs import own_inputs, read_own
from harness.suite.problems import read_input
from harness.support.errors import UsageError


def loose_suite(
    names: Sequence[str],
    data: Sequence[Path] = (),
    args: Sequence[str] = (),
    packages: Sequence[str] = (),
) -> Suite:
    """It holds nothing that a conform.yaml could not say, so that `init` can write it down."""
    paths = [split_name(name)[1] for name in names]
    if missing := [path for path in paths if not path.exists()]:
        raise UsageError(
            f"there is no file {missing[0]}", "Name source files alone, or ports of a suite alone."
        )
    if len({path.resolve() for path in paths}) < max(2, len(paths)):
        raise UsageError("it takes two different programs to compare", "Name each file once.")
    here = Path.cwd()
    problem = Problem(
        name=PROBLEM,
        file=here,
        keys=(),
        data_folder=here,
        readme=here,
        reference=None,
        tolerance=Tolerance(),
        rules=Rules(),
        table=None,
        inputs={},
        outputs={},
        refusal="error",
        cases=_cases(data, args),
    )
    ports = {}
    for name, path in zip(names, paths, strict=True):
        target = loose_target(name, [other for other in paths if other != path], packages)
        ports[target.name] = _taking_args(target)
    return Suite(here, {PROBLEM: problem}, ports, {})


def _cases(data: Sequence[Path], args: Sequence[str]) -> dict[str, Case]:
    """Unless arguments are given, the path of the data is the only one."""
    read, cases = cache(partial(read_input, table=None)), {}
    for name, own in own_inputs(data, args, lambda path: path.name).items():
        called = replace(own, args=("{data}",)) if own.data and own.args is None else own
        cases[name] = Case(name, read_own(called, read), Rules())
    return cases


def _taking_args(target: Target) -> Target:
    """With no {data} in `run`, the data is laid out, and a file is standard input too."""
    run = target.spec.run.rstrip().replace("{data}", "{args}")
    return replace(target, spec=target.spec.model_copy(update={"run": run}))
