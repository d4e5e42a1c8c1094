"""conform diff"""

import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import click

from harness.cli import inputs, options
from harness.cli.leniency import Forgiving, leniency_options
from harness.cli.outputs import Outputs
from harness.model import Result
from harness.plan.jobs import Plan, choose, own_cases, select, stored_cases
from harness.report.differences import show_agreement
from harness.report.terminal import Terminal
from harness.runtime.interface import Options, lacks_package
from harness.runtime.runner import Runner
from harness.suite.loader import load_suite
from harness.suite.loose_programs import are_programs, split_name
from harness.suite.loose_suite import loose_suite
from harness.support.errors import Exit, UsageError
from harness.workflows.diff import Differ

_MANY_OPTIONS = 4


def _refuse_unknown(packages: Sequence[str], failures: Sequence[Result]) -> None:
    """A package that does not exist is a mistake in the call, and none of a program's."""
    for name in packages:
        if any(lacks_package(name) in failure.message for failure in failures):
            hint = "--with takes Debian's name for it, such as python3-numpy or libnetcdff-dev."
            raise UsageError(f"Debian has no package '{name}'", hint)


@click.command("diff")
@click.argument("names", nargs=-1, metavar="[PORT|FILE]...", shell_complete=options.complete_port)
@options.problems
@options.cases
@inputs.data
@inputs.args
@inputs.packages
@leniency_options
@options.suite
@options.runtime
@options.jobs
@options.timeout
@options.json_file
@options.markdown_file
def diff_command(
    names: tuple[str, ...],
    problems: tuple[str, ...],
    cases: tuple[str, ...],
    data: tuple[Path, ...],
    args: tuple[str, ...],
    packages: tuple[str, ...],
    forgiving: Forgiving,
    suite: Path | None,
    runtime: str,
    workers: int,
    timeout: float | None,
    json_file: Path | None,
    markdown_file: Path | None,
) -> Exit:
    """Show where programs differ, with no expected values.

    Compares ports of a suite, or source files such as old.f90 and new.py, which need no suite.
    Write perl:old.pl to name a file's toolchain.
    """
    if (data or args) and cases:
        option = "--data" if data else "--args"
        raise UsageError(f"{option} and --case both choose the input", "Use one of them.")
    outputs = Outputs(json_file, markdown=markdown_file)
    began, terminal = time.monotonic(), outputs.terminal
    outputs.claim(
        [*(split_name(name)[1] for name in names), *data],
        suite,
    )
    if not suite and are_programs(names):
        loaded = forgiving.suite(loose_suite(names, data, args, packages))
        if len(data + args + packages) + len(forgiving.leniency.as_options()) // 2 >= _MANY_OPTIONS:
            tip = "`conform init` in place of `conform diff` keeps this call in a conform.yaml."
            Terminal(stderr=True).line((tip, "dim"))
        jobs = [job for target in loaded.ports.values() for job in loaded.stored_jobs(target)]
        plan = Plan(jobs, named=list(loaded.ports))
    else:
        if packages:
            hint = "In a suite, list them in the port, as `dependencies: {apt: [...]}`."
            raise UsageError("--with is for programs that have no suite", hint)
        loaded = forgiving.suite(load_suite(suite, need_metrics=False))
        chosen, ports = choose("problem", problems, loaded.problems), options.port_names(names)
        pairs = own_cases(chosen, data, args) if data or args else stored_cases(chosen, cases)
        pairs = [(problem, forgiving.with_status(case)) for problem, case in pairs]
        plan = select(loaded, ports, pairs, problems, cases)
        # In a tie, the port that was named first is the one that the others differ from.
        plan.jobs.sort(key=lambda job: ports.index(job.target.name) if ports else 0)
    settings = Options(workers, timeout, reuse=False)
    with terminal.progress() as progress, closing(Runner(runtime, settings, progress)) as runner:
        found, results = Differ(loaded, runner).compare(plan)
        _refuse_unknown(packages, found.failures)
    outputs.write(results, found)
    show_agreement(terminal, found, results, time.monotonic() - began)
    return found.status
