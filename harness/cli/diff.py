"""conform diff"""

import time
from contextlib import closing
from pathlib import Path

import click

from harness.cli import options
from harness.cli.leniency import Forgiving, leniency_options
from harness.cli.outputs import Outputs
from harness.plan.jobs import Plan, choose, own_data, select, stored_cases
from harness.report.differences import show_agreement
from harness.runtime.interface import Options
from harness.runtime.runner import Runner
from harness.suite.loader import load_suite
from harness.suite.loose_files import are_files, split_name, suite_of_files
from harness.support.errors import Exit, UsageError
from harness.workflows.diff import Differ


@click.command("diff")
@click.argument("names", nargs=-1, metavar="[PORT|FILE]...", shell_complete=options.complete_port)
@options.problems
@options.cases
@click.option("--data", type=options.DATA, help="The input, in place of the suite's cases.")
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
    data: Path | None,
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
    if data and cases:
        raise UsageError("--data and --case both choose the input", "Use one of them.")
    outputs = Outputs(json_file, markdown=markdown_file)
    began, terminal = time.monotonic(), outputs.terminal
    outputs.claim(
        [*(split_name(name)[1] for name in names), *([data] if data else [])],
        suite,
    )
    if not suite and are_files(names):
        loaded = forgiving.suite(suite_of_files(names, data))
        jobs = [job for target in loaded.ports.values() for job in loaded.stored_jobs(target)]
        plan = Plan(jobs, named=list(loaded.ports))
    else:
        loaded = forgiving.suite(load_suite(suite, need_metrics=False))
        chosen, ports = choose("problem", problems, loaded.problems), options.port_names(names)
        inputs = [own_data(chosen, data)] if data else stored_cases(chosen, cases)
        inputs = [(problem, forgiving.with_status(case)) for problem, case in inputs]
        plan = select(loaded, ports, inputs, problems, cases)
        # In a tie, the port that was named first is the one that the others differ from.
        plan.jobs.sort(key=lambda job: ports.index(job.target.name) if ports else 0)
    settings = Options(workers, timeout, reuse=False)
    with terminal.progress() as progress, closing(Runner(runtime, settings, progress)) as runner:
        found, results = Differ(loaded, runner).compare(plan)
    outputs.write(results, found)
    show_agreement(terminal, found, results, time.monotonic() - began)
    return found.status
