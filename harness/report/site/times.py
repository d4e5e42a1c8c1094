"""Ranks the ports by time on a log scale. The page draws it, so it fits any width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.model import Result, Status, Suite
from harness.report.site.ports import stored_case

# Results are rounded to the first; no time limit is as long as the second.
SHORTEST, LONGEST = 1e-4, 1e5
MAX_TICKS = 4


@dataclass(frozen=True)
class Ranking:
    """One case, since times on different data cannot be compared."""

    problem: str
    case: str
    results: list[Result]
    decades: range

    def place(self, seconds: float) -> str:
        low, high = self.decades[0], self.decades[-1]
        return f"{(_power(seconds) - low) / (high - low):.1%}"

    @property
    def ticks(self) -> list[float]:
        return [10.0**power for power in self.decades[:: math.ceil(len(self.decades) / MAX_TICKS)]]


def rankings(suite: Suite, results: Sequence[Result]) -> list[Ranking]:
    """For each problem, the earliest of the cases that the most ports answered rightly."""
    passes: dict[str, dict[str, list[Result]]] = {
        name: {case: [] for case in problem.cases} for name, problem in suite.problems.items()
    }
    for result in results:
        case = stored_case(suite, result)
        is_answer = result.status is Status.PASS and not (case and case.fails)
        if is_answer and 0 <= result.seconds <= LONGEST:
            passes.setdefault(result.problem, {}).setdefault(result.case, []).append(result)
    fields = (max(cases.values(), key=len) for cases in passes.values() if cases)
    return [_ranking(field) for field in fields if field]


def _ranking(results: list[Result]) -> Ranking:
    ranked = sorted(results, key=lambda result: (result.seconds, result.port))
    low = math.floor(_power(ranked[0].seconds))
    high = max(math.ceil(_power(ranked[-1].seconds)), low + 1)
    return Ranking(ranked[0].problem, ranked[0].case, ranked, range(low, high + 1))


def _power(seconds: float) -> float:
    return math.log10(max(seconds, SHORTEST))


def duration(seconds: float) -> str:
    if not 0 <= seconds <= LONGEST:
        return "no time"
    if seconds < SHORTEST:
        return f"< {duration(SHORTEST)}"
    rounded = float(f"{seconds:.2g}")
    return f"{rounded * 1000:g} ms" if rounded < 1 else f"{rounded:,g} s"
