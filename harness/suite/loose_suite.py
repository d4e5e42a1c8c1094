"""A suite made on the spot from the programs and the inputs that a command line names."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.model import Case, Input, Problem, Rules, Suite, Target, Tolerance
from harness.suite.loose_programs import PROBLEM, loose_target, split_name
from harness.suite.problems import read_input
from harness.support.errors import UsageError


def loose_suite(names: Sequence[str], data: Path | None) -> Suite:
    """The data is each program's argument, its standard input, and a file beside it."""
    paths = [split_name(name)[1] for name in names]
    if missing := [path for path in paths if not path.exists()]:
        raise UsageError(
            f"there is no file {missing[0]}", "Name source files alone, or ports of a suite alone."
        )
    if len({path.resolve() for path in paths}) < max(2, len(paths)):
        raise UsageError("it takes two different programs to compare", "Name each file once.")
    here = Path.cwd()
    given = read_input(data.absolute(), None) if data else Input.of(Path("no-data"), "case", b"")
    case = Case(data.name if data else "no-data", given, Rules())
    problem = Problem(
        name=PROBLEM,
        file=here,
        keys=(),
        data_folder=here,
        readme=here,
        reference=None,
        tolerance=Tolerance(),
        rules=case.rules,
        table=None,
        inputs={},
        outputs={},
        refusal="error",
        cases={case.name: case},
    )
    others = [[other for other in paths if other != path] for path in paths]
    targets = [
        _given_input(loose_target(name, rest), given if data else None)
        for name, rest in zip(names, others, strict=True)
    ]
    return Suite(here, {PROBLEM: problem}, {target.name: target for target in targets}, {})


def _given_input(target: Target, given: Input | None) -> Target:
    run = target.spec.run.rstrip()
    if given is None:
        run = run.replace(" {data}", "")
    elif given.files is None:
        run = f"{run} < {{data}}"
    return replace(target, spec=target.spec.model_copy(update={"run": run}))
