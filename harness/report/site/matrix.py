"""The columns of the front page's table of ports against cases."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.model import Result, Suite

# Fuzzing makes hundreds of cases, which then share a column.
MAX_OTHER_COLUMNS = 6


@dataclass(frozen=True)
class Column:
    label: str
    cases: frozenset[str]

    def among(self, results: Sequence[Result]) -> list[Result]:
        return [result for result in results if result.case in self.cases]


def columns(suite: Suite, results: Sequence[Result]) -> dict[str, list[Column]]:
    """By problem, for the cases that have a result."""
    groups = {}
    for problem in sorted({result.problem for result in results}):
        seen = {result.case for result in results if result.problem == problem}
        listed = suite.problems[problem].cases if problem in suite.problems else {}
        others = sorted(seen.difference(listed))
        folded = len(others) > MAX_OTHER_COLUMNS
        apart = [case for case in listed if case in seen] + ([] if folded else others)
        groups[problem] = [Column(case, frozenset([case])) for case in apart]
        if folded:
            groups[problem].append(Column(f"{len(others):,} others", frozenset(others)))
    return groups
