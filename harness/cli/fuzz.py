"""conform fuzz"""

import secrets
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from harness.cli import options
from harness.cli.leniency import Forgiving, leniency_options
from harness.cli.outputs import Outputs
from harness.model import Case, Input, Rules, Suite
from harness.model.fingerprints import fingerprint
from harness.plan.jobs import Plan, choose, select
from harness.report.tables import show_results
from harness.runtime.interface import Options
from harness.suite.loader import load_suite
from harness.suite.loose_programs import are_programs
from harness.support.errors import Exit, UsageError
from harness.support.text import listing
from harness.workflows.check import open_checker
from harness.workflows.fuzz.drawing import Drawer
from harness.workflows.fuzz.fuzzer import FILES, MAX_FILES, MAX_ROWS, ROWS, Fuzzer


@click.command("fuzz")
@options.ports
@options.problems
@click.option("--seed", type=int, help="Draw the same data as the run that printed this seed.")
@click.option(
    "--count",
    "number",
    type=click.IntRange(1, MAX_ROWS),
    metavar="N",
    help=f"How many inputs to draw for each problem. By default {ROWS:,} rows, or {FILES} files.",
)
@click.option(
    "--time",
    "budget",
    callback=options.duration,
    metavar="SECONDS",
    help="Draw until this time is up, such as 30 or 5m.",
)
@click.option("--keep", is_flag=True, help="Add each shrunk failure to the suite as a case.")
@leniency_options
@options.suite
@options.runtime
@options.jobs
@options.timeout
@options.json_file
@options.markdown_file
def fuzz_command(
    ports: tuple[str, ...],
    problems: tuple[str, ...],
    seed: int | None,
    number: int | None,
    budget: float | None,
    keep: bool,
    forgiving: Forgiving,
    suite: Path | None,
    runtime: str,
    workers: int,
    timeout: float | None,
    json_file: Path | None,
    markdown_file: Path | None,
) -> Exit:
    """Check ports on fresh data.

    Against the problem's reference, or with none, against each other.
    """
    if not suite and are_programs(ports):
        hint = "Write a conform.yaml with a port for each file; `conform init` starts one."
        raise UsageError("fuzz takes the ports of a suite, and not source files", hint)
    outputs = Outputs(json_file, markdown=markdown_file)
    outputs.claim([], suite)
    began, terminal = time.monotonic(), outputs.terminal
    written = load_suite(suite, need_metrics=False)
    loaded = forgiving.suite(written)
    plan = _plan(loaded, ports, problems)
    if (number or 0) > MAX_FILES and (
        files := [job.problem.name for job in plan.jobs if not job.problem.inputs]
    ):
        raise UsageError(
            f"{files[0]} takes files, of which {MAX_FILES:,} are the most",
            "Lower --count, or add --problem.",
        )
    seed = secrets.randbelow(10**9) if seed is None else seed
    terminal.line(f"seed {seed}")
    if unreferenced := list(
        dict.fromkeys(job.problem.name for job in plan.jobs if not job.problem.reference)
    ):
        terminal.line(
            f"With no reference for {listing(unreferenced)}, "
            "what most ports answer is expected; in a tie, the first's."
        )
    with (
        terminal.progress() as progress,
        open_checker(
            loaded, runtime, Options(workers, timeout, reuse=False, max_faults=20), progress
        ) as checker,
    ):
        fuzzer = Fuzzer(checker, seed, number, budget, keep)
        # --status changes the cases, but `conform report` finds the suite as it is written.
        results = replace(fuzzer.run(plan), suite=fingerprint(written))
    outputs.write(results)
    show_results(terminal, results, time.monotonic() - began)
    counts = set(fuzzer.drawn.values())
    again = (
        [f" --count {counts.pop()}"]
        if len(counts) == 1
        else [f" --problem {name} --count {n}" for name, n in fuzzer.drawn.items()]
    )
    terminal.line((f"Draw the same data again with --seed {seed}{', or'.join(again)}", "dim"))
    return results.exit()


def _plan(suite: Suite, ports: tuple[str, ...], names: tuple[str, ...]) -> Plan:
    """What cannot be fuzzed is left out, unless it was named."""
    chosen = choose("problem", names, suite.problems)
    barren = [problem.name for problem in chosen if not Drawer(problem, 0).can_draw]
    if barren and (names or len(barren) == len(chosen)):
        hint = "Declare its `inputs` or its `table`, or define `generate` in a reference.py."
        raise UsageError(f"there is nothing to draw inputs for {barren[0]} from", hint)
    any_case = Case("fuzz", Input.of(Path(), "case", b""), Rules(), stored=False)
    plan = select(suite, ports, [(p, any_case) for p in chosen if p.name not in barren], names)
    # The reference gives the answers, so to check it against them would show nothing.
    checked = [job for job in plan.jobs if job.target.name != job.problem.reference]
    takers = Counter(job.problem for job in checked)
    alone = [
        problem.name
        for problem in dict.fromkeys(job.problem for job in plan.jobs)
        if takers[problem] < (1 if problem.reference else 2)
    ]
    jobs = [job for job in checked if job.problem.name not in alone]
    compared = {job.target.name for job in plan.jobs if job.problem.name not in alone}
    if alone and (names or not jobs or set(ports) - compared):
        raise UsageError(
            f"{alone[0]} has only one port to compare",
            "Choose two ports, or one and name another as the `reference`.",
        )
    reasons = {
        "for want of anything to draw from": barren,
        "for want of a second port": alone,
    }
    left_out = (f"{listing(some)}, {why}" for why, some in reasons.items() if some)
    return replace(plan, jobs=jobs, left_out=(*plan.left_out, *left_out))
