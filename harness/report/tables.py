"""What the commands print: results, audits and the list of a suite."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from harness.model import Audit, Case, Recipe, Result, Results, Status, Suite, verdict
from harness.model.fields import MAX_DIGITS
from harness.model.results import port_digits
from harness.report import failures
from harness.report.counts import forgiven_sentence
from harness.report.terminal import Piece, Terminal
from harness.support.text import clip, count, digits_text, listing

SHOWN_KNOWN_FAILURES = 20
SHOWN_IN_FULL = 4
MAX_AUDIT_COLUMNS = 30
MARKS = {
    Status.PASS: ("✓", "green"),
    Status.MISMATCH: ("✗", "bold red"),
    Status.BAD_OUTPUT: ("?", "bold red"),
    Status.CRASH: ("!", "bold red"),
    Status.TIMEOUT: ("T", "bold red"),
    Status.OUT_OF_MEMORY: ("M", "bold red"),
    Status.BUILD_FAILED: ("B", "bold red"),
    Status.KNOWN_FAILURE: ("k", "yellow"),
    Status.NOT_RUN: ("-", "dim"),
}


def show_results(terminal: Terminal, results: Results, seconds: float | None = None) -> None:
    _show_grid(terminal, results)
    show_failures(terminal, results.results)
    if known := [result for result in results.results if result.status is Status.KNOWN_FAILURE]:
        terminal.line()
        for result in known[:SHOWN_KNOWN_FAILURES]:
            terminal.line(
                MARKS[result.status],
                f" {failures.headline(failures.Failure(result))}: {result.message}",
            )
    terminal.line()
    for sentence in results.left_out:
        terminal.line((f"Left out: {sentence}.", "yellow"))
    if sentence := forgiven_sentence(results.forgiven, not results.exit()):
        terminal.line((sentence, "dim"))
    for objection in results.objections():
        terminal.line((objection, "red"))
    ran = [
        port for port, group in results.by_port().items() if group[0].status is not Status.NOT_RUN
    ]
    if ran and set(results.required) - set(ran):
        terminal.line(f'To check only the others, name them: make conform PORTS="{" ".join(ran)}"')
    took = "" if seconds is None else f" ({seconds:.1f} s)"
    style = "bold red" if results.exit() else "bold green"
    terminal.line((": ".join(failures.summary(results)), style), (took, "dim"))


def show_failures(terminal: Terminal, results: Sequence[Result]) -> None:
    """The first few in full, so that many ports never make many screens."""
    for index, failure in enumerate(failures.distinct_failures(results)):
        terminal.line()
        terminal.line(MARKS[failure.result.status], " ", (failures.headline(failure), "bold"))
        for text, kind in failures.details(failure, brief=index >= SHOWN_IN_FULL):
            if kind == "fact":
                terminal.line(f"  {text}")
            else:
                terminal.sentence(text, "cyan" if kind == "cause" else "dim")


def _show_grid(terminal: Terminal, results: Results) -> None:
    """A row for each port, with a mark for each case while they fit and a count after that."""
    if not (ports := results.by_port()):
        return
    columns: dict[str, list[str]] = {}
    for problem, case in sorted({(result.problem, result.case) for result in results.results}):
        columns.setdefault(problem, []).append(case)
    name_width = max(map(len, ports))
    verdicts = {port: verdict(group) for port, group in ports.items()}
    unproven = {port for port in results.failing_ports() if verdicts[port] is Status.PASS}
    words = {port: "unproven" if port in unproven else verdicts[port] for port in ports}
    verdict_width = max(map(len, words.values()))
    room = terminal.width - name_width - verdict_width - 15
    marks_width = sum(len(cases) + 1 for cases in columns.values())
    sizes = (f"{problem} ({count(len(cases), 'case')})" for problem, cases in columns.items())
    terminal.line((", ".join(sizes), "dim"))
    for port, group in ports.items():
        cells = _marks(group, columns) if marks_width <= room - 13 else _tally(group)
        status = verdicts[port]
        left = room - sum(len(text) for text, _ in cells)
        if status is Status.NOT_RUN:
            note = group[0].message
        else:
            version = results.ports[port].version if port in results.ports else ""
            digits = port_digits(group)
            # Beside a failure, "every digit" would be true only of the numbers that are right.
            is_red = status.failed or port in unproven
            is_telling = digits is not None and not (is_red and digits >= MAX_DIGITS)
            agreement = digits_text(digits or 0) if is_telling else ""
            if all(result.is_reference for result in group):
                agreement = "reference"
            note = (
                f"{_time(group):>8}  {agreement:<11}  "
                f"{clip(version, left - 13) if left > 21 else ''}"
            )
        style = MARKS[Status.MISMATCH if port in unproven else status][1]
        word = (f" {words[port]:<{verdict_width}} ", style)
        terminal.line(f"{port:<{name_width}}  ", *cells, word, (note, "dim"))
    seen = Counter(result.status for result in results.results)
    if marks_width <= room - 13 and set(seen) != {Status.PASS}:
        terminal.line(("  ".join(f"{MARKS[s][0]} {s}" for s in MARKS if s in seen), "dim"))


def _marks(group: Sequence[Result], columns: dict[str, list[str]]) -> list[tuple[str, str]]:
    marks = {(result.problem, result.case): MARKS[result.status] for result in group}
    gap = (" ", "")
    return [
        marks.get((name, case), gap) for name, cases in columns.items() for case in [*cases, ""]
    ]


def _tally(group: Sequence[Result]) -> list[tuple[str, str]]:
    passed = sum(result.status is Status.PASS for result in group)
    return [(f"{passed}/{len(group)} ".rjust(10), "")]


def _time(group: Sequence[Result]) -> str:
    if all(result.cached for result in group):
        return "cached"
    return f"{sum(result.seconds for result in group):.2f} s"


def show_audit(terminal: Terminal, audit: Audit) -> None:
    cases = [name for name, case in audit.problem.cases.items() if case.metrics or case.batches]
    width = max(len(mistake.id) for mistake, _ in audit.catches) + 2
    terminal.line((audit.problem.name, "bold"))
    as_grid = len(cases) <= MAX_AUDIT_COLUMNS
    for index, case in enumerate(cases if as_grid else ()):
        terminal.line(" " * width, ("│ " * index + "┌ ", "dim"), case)
    for mistake, caught in audit.catches:
        cells: list[Piece] = [
            f"caught by {count(len(caught), 'case')}: {listing(caught, 3)}" if caught else ""
        ]
        if as_grid:
            cells = [("✓ ", "green") if case in caught else ("· ", "dim") for case in cases]
        terminal.line(f"{mistake.id:<{width}}", *cells, ("" if caught else " MISSED", "bold red"))
    total = len(audit.catches)
    style = "bold red" if audit.missed else "bold green"
    terminal.line((f"{total - len(audit.missed)} of {total} caught", style))
    for mistake in audit.missed:
        terminal.line(f"No case catches {mistake.does}. Add one on which it changes a metric.")
    if loose := audit.loosely_held:
        terminal.line(
            f"`absolute`, not `relative`, decides {count(len(loose), 'value')}, allowing:"
        )
        for name, share in loose[:20]:
            terminal.line(f"  {share:7.2%}  {name}")


def _contents(case: Case) -> str:
    if case.tests:
        return f"{count(len(case.tests), 'file')}, each: {_contents(case.tests[0])}"
    if case.batches:
        source = case.glob.pattern if case.glob else case.input.path.name
        return f"{count(sum(part.input.rows for part in case.parts), 'row')} in {source}"
    if case.metrics:
        return count(len(case.metrics), "metric")
    if case.fails or (case.status and case.rules.is_declared):
        return "must be refused"
    return "all of its output" if case.answer else "no stored answer"


def show_suite(terminal: Terminal, suite: Suite) -> None:
    for problem in suite.problems.values():
        terminal.line((problem.name, "bold"), f": {count(len(problem.cases), 'case')}")
        width = max(map(len, problem.cases), default=0)
        for case in problem.cases.values():
            about = case.about or _contents(case)
            lines = textwrap.wrap(about, max(30, terminal.width - width - 4))
            terminal.line(
                f"  {case.name:<{width}}  ", (f"\n{' ' * (width + 4)}".join(lines), "dim")
            )
        terminal.line()
    terminal.line((count(len(suite.ports), "port"), "bold"))
    width = max(map(len, suite.ports), default=0)
    titles = max((len(port.title) for port in suite.ports.values()), default=0)
    for port in suite.ports.values():
        takes = listing(port.programs)
        if port.spec.cases:
            takes += f" ({count(len(port.spec.cases), 'case')})"
        if not isinstance(port.toolchain, Recipe):
            takes += f", in {port.toolchain}"
        terminal.line(f"  {port.name:<{width}}  {port.title:<{titles}}  ", (takes, "dim"))
