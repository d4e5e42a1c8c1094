"""conform fuzz, expect and audit: the commands that need a reference."""

import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import click

from harness.cli import options
from harness.cli.outputs import claim
from harness.model import Problem
from harness.oracle.reference import GUIDE, Reference, reference_of
from harness.plan.jobs import choose, select
from harness.report.tables import show_audit, show_results
from harness.report.terminal import Terminal
from harness.runtime.interface import Options
from harness.suite.loader import find_root, load_problems, load_suite
from harness.support.errors import Exit, SuiteError, UsageError
from harness.support.files import display_path, write_whole
from harness.support.text import count, listing
from harness.workflows.audit import audit
from harness.workflows.check import open_checker
from harness.workflows.expect import Difference, differences, rewritten
from harness.workflows.fuzz import draw_cases, fuzz

SHOWN_DIFFERENCES = 30


def _oracles(
    terminal: Terminal,
    names: tuple[str, ...],
    problems: Mapping[str, Problem],
    need: str = "a reference.py",
    fit: Callable[[Reference], object] = bool,
) -> list[Reference]:
    """Problems that lack what is needed are passed over, unless they were asked for."""
    chosen = choose("problem", names, problems)
    oracles = [reference_of(p) for p in chosen if p.reference and fit(reference_of(p))]
    lacking = sorted(set(names) - {oracle.problem.name for oracle in oracles})
    if lacking or not oracles:
        message = f"{lacking[0]} does not have {need}" if lacking else f"no problem has {need}"
        raise UsageError(message, GUIDE)
    if len(oracles) < len(chosen):
        others = [p.name for p in chosen if all(p is not oracle.problem for oracle in oracles)]
        terminal.line((f"Left out: {listing(others)}, for want of {need}.", "yellow"))
    return oracles


@click.command("fuzz")
@options.ports
@options.problems
@click.option("--seed", type=int, help="Draw the same data as the run that printed this seed.")
@click.option(
    "--count",
    "number",
    type=click.IntRange(1, 10_000),
    default=20,
    show_default=True,
    help="How many inputs to draw for each problem.",
)
@options.suite
@options.runtime
@options.jobs
@options.timeout
@options.json_file
def fuzz_command(
    ports: tuple[str, ...],
    problems: tuple[str, ...],
    seed: int | None,
    number: int,
    suite: Path | None,
    runtime: str,
    workers: int,
    timeout: float | None,
    json_file: Path | None,
) -> Exit:
    """Check ports against the reference on fresh data."""
    claim({"--json": json_file}, [], suite)
    began, terminal, loaded = time.monotonic(), Terminal(), load_suite(suite)
    names = choose("port", ports, {name: name for name in loaded.port_names})
    chosen = [loaded.ports[name] for name in names if name in loaded.ports]
    need = "a reference.py that defines `generate`"
    oracles = _oracles(
        terminal, problems, loaded.problems, need, lambda oracle: oracle.defines("generate")
    )
    seed = secrets.randbelow(10**9) if seed is None else seed
    terminal.line(f"seed {seed}")
    with (
        terminal.progress() as progress,
        open_checker(loaded, runtime, Options(workers, timeout, reuse=False), progress) as checker,
    ):
        progress.activity("reference", "drawing and solving the data")
        taken = [o for o in oracles if any(o.problem.name in port.programs for port in chosen)]
        if untaken := [o.problem.name for o in oracles if o not in taken and not ports]:
            terminal.line((f"Left out: {listing(untaken)}, which no port takes.", "yellow"))
        cases = [(o.problem, case) for o in taken for case in draw_cases(o, seed, number)]
        progress.activity("reference", None)
        results = replace(fuzz(checker, oracles, select(loaded, ports, cases, problems)), seed=seed)
    if json_file:
        write_whole(json_file, results.to_json())
    show_results(terminal, results, time.monotonic() - began)
    terminal.line((f"Draw the same data again with --seed {seed} --count {number}", "dim"))
    return results.exit()


@click.command("expect")
@options.problems
@click.option("--check", is_flag=True, help="Only compare, and fail on a difference.")
@options.suite
def expect_command(problems: tuple[str, ...], check: bool, suite: Path | None) -> Exit:
    """Write expected values from the reference."""
    terminal, status = Terminal(), Exit.CONFORMS
    for oracle in _oracles(terminal, problems, load_problems(find_root(suite), need_metrics=False)):
        path, found = oracle.problem.file, differences(oracle.problem)
        changes = [difference for difference in found if not difference.case.published]
        told = [difference for difference in found if check or difference.stored]
        for difference in told[:SHOWN_DIFFERENCES]:
            terminal.line(f"  {_describe(difference)}")
        if len(told) > SHOWN_DIFFERENCES:
            terminal.line(f"  and {len(told) - SHOWN_DIFFERENCES:,} more")
        if changes and not check:
            write_whole(path, rewritten(oracle.problem, changes))
            terminal.line(f"{display_path(path)}: wrote {count(len(changes), 'value')}")
        if not found:
            terminal.line(f"{display_path(path)} agrees with the reference")
        elif len(changes) < len(found):
            mend = "published values are never rewritten, so mend the reference or the data"
            terminal.line((f"{display_path(path)} differs from the reference; {mend}", "red"))
            status = Exit.DOES_NOT_CONFORM
        elif check:
            terminal.line((f"{display_path(path)} is out of date; run `conform expect`", "red"))
            status = Exit.DOES_NOT_CONFORM
    return status


def _describe(change: Difference) -> str:
    stored = (
        f"published as {change.stored}" if change.case.published else change.stored or "missing"
    )
    return (
        f"{change.case.name}: {change.metric} is {stored}, "
        f"and the reference gives {change.computed or 'no such metric'}"
    )


@click.command("audit")
@options.problems
@options.suite
def audit_command(problems: tuple[str, ...], suite: Path | None) -> Exit:
    """Show which case catches which known mistake."""
    terminal, missed = Terminal(), False
    need = "a reference.py that lists MISTAKES"
    known = load_problems(find_root(suite))
    for index, oracle in enumerate(_oracles(terminal, problems, known, need, lambda o: o.mistakes)):
        if index:
            terminal.line()
        if (found := audit(oracle.problem)).faults:
            message = f"{oracle.problem.name} cannot be audited: {listing(found.faults, 3)}"
            raise SuiteError(message, "Mend reference.py; `conform expect --check` shows more.")
        show_audit(terminal, found)
        missed |= bool(found.missed)
    return Exit.DOES_NOT_CONFORM if missed else Exit.CONFORMS
