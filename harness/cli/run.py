"""conform run"""

import os
import time
from pathlib import Path

import click

from harness.cli import options
from harness.cli.outputs import Outputs
from harness.plan.jobs import choose, own_cases, select, shard, stored_cases
from harness.report.github import annotations
from harness.report.tables import show_results
from harness.runtime.interface import Options
from harness.suite.loader import find_root, load_suite
from harness.support.errors import Exit, UsageError
from harness.workflows.check import open_checker


@click.command("run")
@options.ports
@options.problems
@options.cases
@click.option(
    "--data",
    type=options.DATA,
    multiple=True,
    help="Check against the reference on your own data. May be repeated.",
)
@options.suite
@options.runtime
@options.jobs
@options.timeout
@options.no_cache
@click.option(
    "--shard", "part", metavar="I/N", callback=options.parse_shard, help="Run the I-th of N parts."
)
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved.")
@options.json_file
@options.markdown_file
@options.junit_file
def run_command(
    ports: tuple[str, ...],
    problems: tuple[str, ...],
    cases: tuple[str, ...],
    data: tuple[Path, ...],
    suite: Path | None,
    runtime: str,
    workers: int,
    timeout: float | None,
    no_cache: bool,
    part: tuple[int, int] | None,
    watch: bool,
    json_file: Path | None,
    markdown_file: Path | None,
    junit_file: Path | None,
) -> Exit:
    """Check ports against the expected values."""
    if data and cases:
        raise UsageError("--data and --case both choose the input", "Use one of them.")
    outputs = Outputs(json_file, junit_file, markdown_file)
    terminal = outputs.terminal

    def once() -> Exit:
        began = time.monotonic()
        outputs.claim(data, suite)
        loaded = load_suite(suite)
        chosen = choose("problem", problems, loaded.problems)
        settings = Options(workers, timeout, reuse=not no_cache)
        with terminal.progress() as progress:
            inputs = own_cases(chosen, data) if data else stored_cases(chosen, cases)
            plan = select(loaded, ports, inputs, problems, cases)
            plan = shard(plan, *part) if part else plan
            with open_checker(loaded, runtime, settings, progress) as checker:
                results = checker.check(plan)
        outputs.write(results)
        show_results(terminal, results, time.monotonic() - began)
        if os.getenv("GITHUB_ACTIONS") == "true":
            terminal.console.file.writelines(f"{line}\n" for line in annotations(loaded, results))
        return results.exit()

    if watch:
        from harness.cli.watch import watch_forever

        watch_forever(
            terminal, once, find_root(suite), data, ignored=[json_file, junit_file, markdown_file]
        )
    return once()
