"""conform diff"""

import re
import time
from contextlib import closing
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import click
from pydantic import ValidationError

from harness.cli import options
from harness.cli.outputs import claim
from harness.model import Problem, Suite, Tolerance
from harness.model.spec import ToleranceSpec
from harness.plan.jobs import Plan, choose, own_data, select, stored_cases
from harness.report.differences import show_comparison
from harness.report.terminal import Terminal
from harness.runtime.interface import Options
from harness.runtime.runner import Runner
from harness.suite.loader import load_suite
from harness.suite.loose_files import are_files, split_name, suite_of_files
from harness.support.errors import Exit, UsageError
from harness.support.files import write_whole
from harness.workflows.diff import Differ


def _tolerance(_: click.Context, option: click.Parameter, given: str | None) -> Decimal | None:
    try:
        part: Decimal | None = getattr(
            ToleranceSpec.model_validate({option.name: given}), str(option.name)
        )
    except ValidationError as error:
        raise click.BadParameter(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    return part


def _pattern(
    _: click.Context, __: click.Parameter, given: tuple[str, ...]
) -> re.Pattern[str] | None:
    try:
        # A flag such as (?i) may only start a whole pattern, or else a group.
        groups = (re.sub(r"^(?:\(\?([aimsx]+)\))?(.*)", r"(?\1:\2)", each) for each in given)
        return re.compile("|".join(groups)) if given else None
    except re.error as error:
        raise click.BadParameter(f"it is no regular expression: {error}") from None


@click.command("diff")
@click.argument("names", nargs=-1, metavar="[PORT|FILE]...", shell_complete=options.complete_port)
@options.problems
@options.cases
@click.option("--data", type=options.DATA, help="The input, in place of the suite's cases.")
@click.option(
    "--relative", callback=_tolerance, metavar="SHARE", help="By default the suite's, or 1e-4."
)
@click.option(
    "--absolute", callback=_tolerance, metavar="AMOUNT", help="By default the suite's, or 0."
)
@click.option(
    "--ignore",
    multiple=True,
    callback=_pattern,
    metavar="REGEX",
    help="Leave out lines that match, such as time stamps. May be repeated.",
)
@options.suite
@options.runtime
@options.jobs
@options.timeout
@options.json_file
def diff_command(
    names: tuple[str, ...],
    problems: tuple[str, ...],
    cases: tuple[str, ...],
    data: Path | None,
    relative: Decimal | None,
    absolute: Decimal | None,
    ignore: re.Pattern[str] | None,
    suite: Path | None,
    runtime: str,
    workers: int,
    timeout: float | None,
    json_file: Path | None,
) -> Exit:
    """Show where programs part, with no expected values.

    Compares ports of a suite, or source files such as old.f90 and new.py, which need no suite.
    Write perl:old.pl to name a file's toolchain.
    """
    if data and cases:
        raise UsageError("--data and --case both choose the input", "Use one of them.")
    began, terminal = time.monotonic(), Terminal()
    claim(
        {"--json": json_file},
        [*(split_name(name)[1] for name in names), *([data] if data else [])],
        suite,
    )
    if not suite and are_files(names):
        loaded = _with_tolerance(suite_of_files(names, data), relative, absolute)
        jobs = [job for target in loaded.ports.values() for job in loaded.stored_jobs(target)]
        plan = Plan(jobs, named=list(loaded.ports))
    else:
        loaded = _with_tolerance(load_suite(suite, need_metrics=False), relative, absolute)
        chosen, ports = choose("problem", problems, loaded.problems), options.port_names(names)
        inputs = [own_data(chosen, data)] if data else stored_cases(chosen, cases)
        plan = select(loaded, ports, inputs, problems, cases)
        # In a tie, the port that was named first is the one that the others differ from.
        plan.jobs.sort(key=lambda job: ports.index(job.target.name) if ports else 0)
    settings = Options(workers, timeout, reuse=False)
    with terminal.progress() as progress, closing(Runner(runtime, settings, progress)) as runner:
        found = Differ(runner, ignore).compare(plan)
    if json_file:
        write_whole(json_file, found.to_json())
    show_comparison(
        terminal, found, _describe({job.problem for job in plan.jobs}), time.monotonic() - began
    )
    return found.status


def _with_tolerance(suite: Suite, relative: Decimal | None, absolute: Decimal | None) -> Suite:
    """What is given takes the place of that part of every tolerance in the suite."""
    if relative is None and absolute is None:
        return suite

    def changed(own: Tolerance) -> Tolerance:
        return Tolerance(
            own.relative if relative is None else relative,
            own.absolute if absolute is None else absolute,
        )

    problems = {}
    for name, problem in suite.problems.items():
        tolerance = changed(problem.tolerance)
        outputs = {
            key: replace(output, tolerance=changed(output.tolerance))
            for key, output in problem.outputs.items()
        }
        cases = {key: replace(case, expected=()) for key, case in problem.cases.items()}
        problems[name] = replace(problem, tolerance=tolerance, outputs=outputs, cases=cases)
    return replace(suite, problems=problems)


def _describe(problems: set[Problem]) -> str:
    tolerances = {problem.tolerance for problem in problems}
    tolerances |= {output.tolerance for problem in problems for output in problem.outputs.values()}
    if len(tolerances) > 1:
        return "the suite's tolerances"
    (only,) = tolerances
    return f"relative {float(only.relative):g}" + (
        f", absolute {float(only.absolute):g}" if only.absolute else ""
    )
