"""The front page's table of ports against cases."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from harness.model import Result, Suite
from harness.report.site.marks import Mark, mark_of, representative
from harness.report.site.ports import PortSummary
from harness.support.text import count

# Past these, cases share a column: a problem's own, those of all problems, and those from outside.
MAX_CASE_COLUMNS = 30
MAX_COLUMNS = 90
MAX_OTHER_COLUMNS = 6


@dataclass(frozen=True)
class Column:
    label: str
    cases: Sequence[str]


@dataclass(frozen=True)
class Cell:
    problem: str
    label: str
    is_first: bool
    """Of its problem."""
    mark: Mark
    opens: Result | None


def columns(suite: Suite, results: Iterable[Result]) -> dict[str, list[Column]]:
    """By problem, for the cases that have a result."""
    seen: dict[str, set[str]] = {}
    for result in results:
        seen.setdefault(result.problem, set()).add(result.case)
    groups = _columns(suite, seen, MAX_CASE_COLUMNS)
    return _columns(suite, seen, 1) if sum(map(len, groups.values())) > MAX_COLUMNS else groups


def _columns(suite: Suite, seen: Mapping[str, set[str]], most: int) -> dict[str, list[Column]]:
    groups = {}
    for problem, cases in sorted(seen.items()):
        listed = suite.problems[problem].cases if problem in suite.problems else {}
        own, others = [case for case in listed if case in cases], sorted(cases.difference(listed))
        groups[problem] = _folded(own, most, "case") + _folded(others, MAX_OTHER_COLUMNS, "other")
    return groups


def _folded(cases: Sequence[str], most: int, noun: str) -> list[Column]:
    if len(cases) > most:
        return [Column(count(len(cases), noun), cases)]
    return [Column(case, [case]) for case in cases]


def cells(summary: PortSummary, groups: Mapping[str, Sequence[Column]]) -> list[Cell]:
    row = []
    for problem, group in groups.items():
        by_case = {result.case: result for result in summary.on(problem)}
        for index, column in enumerate(group):
            results = [by_case[case] for case in column.cases if case in by_case]
            opens = representative(results) if results else None
            row.append(Cell(problem, column.label, index == 0, mark_of(results), opens))
    return row
