"""What the report for a reviewer says. Markdown and the site each lay it out."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from harness.model import Result, Results, Status
from harness.model.results import FROM_THE_MAJORITY, FROM_THE_SUITE, summed
from harness.report.columns import place, sides
from harness.report.counts import extent, forgiven_sentence
from harness.support.text import clip, count, listing

MAX_ROWS = 100
MAX_FILES = 50
MAX_DIFFERENCES = 20
MAX_PASSES = 10
_WITHHELD = "not published, because git ignores a file"
_SOURCES = {
    FROM_THE_SUITE: "the values stored in the suite",
    FROM_THE_MAJORITY: "what most programs answer, or in a tie the first",
}

Cell = Sequence[str]
"""Its lines."""


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""


def overview(results: Results) -> list[str]:
    """Returns the sentence that follows the verdict, if the results can tell."""
    checked = _checked(results)
    if not (compared := extent(summed(result.compared for result in checked))):
        return []
    sources = _sources(checked)
    return [f"Compared {compared}{f' with {listing(sources, 4)}' if sources else ''}."]


def tables(results: Results) -> list[Table]:
    """Returns what was compared with what, under which rules, and what was let through."""
    return [_programs(results), _inputs(results), _rules(results), _forgiven(results)]


def side_by_side(result: Result) -> Table:
    shown = result.differences[:MAX_DIFFERENCES]
    rows = [[[place(each)], *([side] for side in sides(each))] for each in shown]
    title = count(result.different, "difference")
    if len(shown) < result.different:
        title = f"The first {len(shown)} of {title}"
    return Table(f"{title}, side by side", ["Where", *side_names(result)], rows)


def side_names(result: Result) -> tuple[str, str]:
    source = f" ({result.expected_from})" if result.expected_from else ""
    return f"Expected{source}", f"Actual ({result.port})"


def passes_with_errors(results: Results) -> list[Result]:
    """Returns those with the largest errors first."""
    passes = (
        result
        for result in _checked(results)
        if result.status is Status.PASS and any(column.digits for column in result.columns)
    )
    return sorted(passes, key=lambda result: result.digits or 0)


def passes_title(number: int) -> str:
    some = f": the {MAX_PASSES} largest of {number:,} cases" if number > MAX_PASSES else ""
    return f"Errors within the tolerance{some}"


def _checked(results: Results) -> list[Result]:
    """A reference agrees with itself, which shows nothing."""
    return [result for result in results.results if not result.is_reference]


def _sources(results: Iterable[Result]) -> list[str]:
    names = dict.fromkeys(result.expected_from for result in results if result.expected_from)
    return [_SOURCES.get(name, f"the answers of {name}") for name in names]


def _limited(title: str, headings: list[str], rows: list[list[Cell]], if_none: str) -> Table:
    note = "" if rows else if_none
    if len(rows) > MAX_ROWS:
        note = f"These are the first {MAX_ROWS} of {len(rows):,}. The JSON results hold them all."
    shown = [[[clip(line, 1000) for line in cell] for cell in row] for row in rows[:MAX_ROWS]]
    return Table(title, headings, shown, note)


def _hashes(files: Mapping[str, str], is_withheld: bool) -> Cell:
    if is_withheld and not files:
        return [_WITHHELD]
    lines = [f"{digest}  {name}" for name, digest in files.items()]
    more = [f"and {count(len(lines) - MAX_FILES, 'more file')}"] if lines[MAX_FILES:] else []
    return lines[:MAX_FILES] + more


def _programs(results: Results) -> Table:
    sources = {result.expected_from for result in results.results}
    rows: list[list[Cell]] = []
    for name, info in results.ports.items():
        toolchain = "on the host" if results.runtime == "host" else info.toolchain
        rows.append(
            [
                [name, "gave the expected answers"] if name in sources else [name],
                [line for line in (info.version, toolchain) if line],
                _hashes(info.files, info.is_private),
            ]
        )
    headings = ["Program", "Toolchain", "Sources by SHA-256"]
    return _limited("Programs", headings, rows, "These results do not record them.")


def _inputs(results: Results) -> Table:
    by_case: dict[tuple[str, str], list[Result]] = {}
    for result in _checked(results):
        by_case.setdefault((result.problem, result.case), []).append(result)
    rows: list[list[Cell]] = []
    for case in results.cases:
        own = by_case.get((case.problem, case.case), [])
        most = max((each.compared for each in own), key=lambda n: sum(n.values()), default={})
        given = [*_hashes(case.files, case.is_private)]
        given += [f"arguments: {shlex.join(case.args)}"] if case.args else []
        name = _case_name(results, case.problem, case.case)
        rows.append([[name], [extent(most) or "nothing"], _sources(own), given or ["none"]])
    title = "Inputs" if results.seed is None else f"Inputs, drawn from seed {results.seed}"
    headings = ["Case", "Compared", "With", "Input by SHA-256"]
    return _limited(title, headings, rows, "These results do not record them.")


def _case_name(results: Results, problem: str, case: str) -> str:
    return case if results.is_loose else f"{problem}/{case}"


def _rules(results: Results) -> Table:
    cases: dict[tuple[str, ...], list[str]] = {}
    for case in results.cases:
        rules = case.rules or (_WITHHELD,)
        cases.setdefault(rules, []).append(_case_name(results, case.problem, case.case))
    rows: list[list[Cell]] = [[[listing(names, 6)], rules] for rules, names in cases.items()]
    headings = ["Cases", "In force"]
    return _limited("Tolerances and rules", headings, rows, "These results do not record them.")


def _forgiven(results: Results) -> Table:
    rows: list[list[Cell]] = [[["all"], [f"Left out: {each}."]] for each in results.left_out]
    for port, group in results.by_port().items():
        checked = [result for result in group if not result.is_reference]
        lines = [forgiven_sentence(summed(result.forgiven for result in checked))]
        if files := sorted({name for result in checked for name in result.ignored_files}):
            lines.append(f"Ignored files: {listing(files, MAX_FILES)}.")
        if refused := sum(result.refused for result in checked):
            lines.append(f"{count(refused, 'input')} refused by all.")
        if silent := sum(result.silent for result in checked):
            lines.append(f"{count(silent, 'input')} with no output to compare.")
        for result in group:
            if result.status is Status.KNOWN_FAILURE or (result.tests and result.tests.known):
                lines.append(f"Known failure on {result.problem}/{result.case}: {result.message}")
        not_run = (result.message for result in group if result.status is Status.NOT_RUN)
        lines += [f"Not run: {why}" for why in dict.fromkeys(not_run)]
        if lines := [line for line in lines if line]:
            more = [f"And {len(lines) - MAX_ROWS:,} more."] if lines[MAX_ROWS:] else []
            rows.append([[port], lines[:MAX_ROWS] + more])
    if_none = "Nothing was forgiven or left out." if results.cases else "None is recorded."
    return _limited("Forgiven or left out", ["Program", "What, and how often"], rows, if_none)
