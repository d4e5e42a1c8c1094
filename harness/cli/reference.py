"""conform expect and audit: the commands that hold a suite to its reference."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

import click

from harness.cli import options
from harness.model import Problem, Suite
from harness.plan.jobs import choose
from harness.report.tables import show_audit
from harness.report.terminal import Terminal
from harness.runtime.interface import Options
from harness.runtime.runner import Runner
from harness.sources.reference import reference_of
from harness.sources.script import GUIDE
from harness.suite.loader import load_suite
from harness.support.errors import Exit, SuiteError, UsageError
from harness.support.files import display_path
from harness.support.text import count, listing
from harness.workflows.answers import source_for
from harness.workflows.audit import audit
from harness.workflows.expect import SHOWN_DIFFERENCES, Update, plan_update


def _having(
    terminal: Terminal,
    suite: Suite,
    names: tuple[str, ...],
    need: str,
    has: Callable[[Problem], object],
    hint: str,
) -> list[Problem]:
    """Problems that lack what is needed are left out, unless they were asked for."""
    chosen = choose("problem", names, suite.problems)
    lacking = [problem.name for problem in chosen if not has(problem)]
    if lacking and (names or len(lacking) == len(chosen)):
        raise UsageError(f"{lacking[0]} does not have {need}", hint)
    if lacking:
        terminal.line((f"Left out: {listing(lacking)}, for want of {need}.", "yellow"))
    return [problem for problem in chosen if problem.name not in lacking]


@click.command("expect")
@options.problems
@click.option("--check", is_flag=True, help="Only compare, and fail on a difference.")
@options.no_cache
@options.suite
@options.runtime
@options.jobs
@options.timeout
def expect_command(
    problems: tuple[str, ...],
    check: bool,
    no_cache: bool,
    suite: Path | None,
    runtime: str,
    workers: int,
    timeout: float | None,
) -> Exit:
    """Write expected values from the reference."""
    terminal, loaded = Terminal(), load_suite(suite, need_metrics=False)
    hint = "Name a port or a Python file as its `reference`, or put a reference.py in its folder."
    chosen = _having(
        terminal, loaded, problems, "a reference", lambda problem: problem.reference, hint
    )
    with ExitStack() as stack:
        runner = None
        if any(isinstance(problem.reference, str) for problem in chosen):
            settings, progress = (
                Options(workers, timeout, reuse=not no_cache),
                stack.enter_context(terminal.progress()),
            )
            runner = stack.enter_context(closing(Runner(runtime, settings, progress)))
        updates = [
            plan_update(problem, source_for(loaded, problem, runner, not no_cache))
            for problem in chosen
        ]
    for update in () if check else updates:
        update.recording.refuse_shared_files(loaded)
        update.recording.rehearse()
    return max(_apply(terminal, update, check) for update in updates)


def _apply(terminal: Terminal, update: Update, check: bool) -> Exit:
    problem = update.recording.problem
    name = display_path(problem.file) + (f" ({problem.name})" if problem.keys else "")
    told = update.differences + (update.additions if check else [])
    for line in told[:SHOWN_DIFFERENCES]:
        terminal.line(f"  {line}")
    if (more := update.different + len(told) - len(update.differences) - SHOWN_DIFFERENCES) > 0:
        terminal.line(f"  and {more:,} more")
    if update.values and not check:
        recording = update.recording
        recording.write()
        files = [*recording.owned, *(case.input.path for case, _, _ in recording.tables)]
        where = f" into {listing(map(display_path, files))}" if files else ""
        terminal.line(
            f"{name}: wrote {count(update.values, 'answer' if files else 'value')}{where}"
        )
        for (case, key, *_), status in recording.edits.items():
            if key == "status" and status:
                terminal.line((f"  {case}: the reference exits with status {status}", "yellow"))
    if update.protected:
        fix = (
            "published values and cells of vectors are never rewritten, "
            "so fix the reference or the data"
        )
        terminal.line((f"{name} differs from the reference; {fix}", "red"))
        return Exit.DOES_NOT_CONFORM
    if update.values and check:
        terminal.line((f"{name} is out of date; run `conform expect`", "red"))
        return Exit.DOES_NOT_CONFORM
    if not update.values:
        terminal.line(f"{name} agrees with the reference")
    return Exit.CONFORMS


@click.command("audit")
@options.problems
@options.no_cache
@options.suite
def audit_command(problems: tuple[str, ...], no_cache: bool, suite: Path | None) -> Exit:
    """Show which case catches which known mistake."""

    def has_mistakes(problem: Problem) -> bool:
        return isinstance(problem.reference, Path) and bool(
            reference_of(problem, not no_cache).mistakes
        )

    terminal, missed = Terminal(), False
    chosen = _having(
        terminal,
        load_suite(suite),
        problems,
        "a reference.py that lists MISTAKES",
        has_mistakes,
        GUIDE,
    )
    for index, problem in enumerate(chosen):
        if index:
            terminal.line()
        if (found := audit(problem, not no_cache)).faults:
            message = f"{problem.name} cannot be audited: {listing(found.faults, 3)}"
            raise SuiteError(message, "Fix reference.py; `conform expect --check` shows more.")
        show_audit(terminal, found)
        missed |= bool(found.missed)
    return Exit.DOES_NOT_CONFORM if missed else Exit.CONFORMS
