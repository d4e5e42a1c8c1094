"""Groups ports by their answers to one input, where nothing is expected."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from harness.judge.verdict import sample_of
from harness.model import (
    Case,
    Difference,
    Items,
    Number,
    Outcome,
    Output,
    Pattern,
    Printed,
    Problem,
)
from harness.model.comparison import MAX_DIFFERENCES
from harness.model.lines import Key, Line, add_order, compare_lines, label, printed_line, read_lines
from harness.model.results import least_digits
from harness.support.text import decode

Groups = tuple[tuple[str, ...], ...]
_LINES_BEFORE = 3


@dataclass
class Grouping:
    compared: int = 0
    values: int = 0
    is_reordered: bool = False
    differences: list[Difference] = field(default_factory=list)
    patterns: dict[Groups, Pattern] = field(default_factory=dict)
    digits: dict[str, float | None] = field(default_factory=dict)
    evidence: dict[str, list[Printed]] = field(default_factory=dict)
    """For each port, its answers beside those of the largest group."""

    def outvoted(self, port: str) -> int:
        return sum(
            pattern.count for groups, pattern in self.patterns.items() if port not in groups[0]
        )


def group_lines(
    problem: Problem,
    case: Case,
    outcomes: Mapping[str, Outcome],
    ignore: re.Pattern[str] | None = None,
) -> Grouping:
    printed = {
        port: read_lines(decode(outcome.stdout), ignore) for port, outcome in outcomes.items()
    }
    outputs = outputs_of(problem, case)
    if printed:
        add_order(list(printed.values()), outputs)
    every: dict[Key, Line] = {}
    for lines in printed.values():
        every = every | {key: line for key, line in lines.items() if key not in every}
    keys = sorted(every, key=lambda key: every[key].number)
    found, leaders = Grouping(compared=len(keys)), {}
    found.is_reordered = len({tuple(lines) for lines in printed.values()}) > 1
    digits: dict[str, list[float | None]] = {port: [] for port in printed}
    outvoted: dict[str, set[Key]] = {port: set() for port in printed}
    for key in keys:
        groups: list[list[str]] = []
        for port, lines in printed.items():
            for group in groups:
                if (
                    agreement := compare_lines(printed[group[0]].get(key), lines.get(key), outputs)
                ).agrees:
                    group.append(port)
                    digits[port].append(agreement.digits)
                    digits[group[0]] += [agreement.digits] if len(group) == 2 else []
                    break
            else:
                groups.append([port])
        groups.sort(key=len, reverse=True)
        leaders[key] = leader = printed[groups[0][0]]
        found.values += max(1, len(every[key].words) - bool(key[0]))
        for port in (port for group in groups[1:] for port in group):
            outvoted[port].add(key)
            digits[port].append(
                compare_lines(leader.get(key), printed[port].get(key), outputs).digits
            )
        if len(groups) > 1:
            shape = tuple(map(tuple, groups))
            if shape not in found.patterns or len(found.differences) < MAX_DIFFERENCES:
                answers = [
                    line.text if (line := printed[g[0]].get(key)) else "(no such line)"
                    for g in groups
                ]
                difference = Difference(
                    label(every[key], every), groups, answers, f"{problem.name}/{case.name}"
                )
                if shape not in found.patterns:
                    difference = replace(difference, before=_before(leader, every[key]))
                    found.patterns[shape] = Pattern(difference)
                found.differences.append(difference)
            found.patterns[shape].count += 1
    for port, lines in printed.items():
        found.digits[port] = least_digits(digits[port])
        chosen = sample_of(keys, outvoted[port]) if outvoted[port] else keys[:30]
        found.evidence[port] = [
            printed_line(case.input, leaders[key].get(key), lines.get(key), outputs)
            for key in chosen
            if key in lines or key in leaders[key]
        ]
    return found


def outputs_of(problem: Problem, case: Case) -> Callable[[str], Output]:
    """As the problem declares them, but with any tolerance that the case gives a metric."""
    firsts = [
        each.items[0] if isinstance(each, Items) and each.items else each for each in case.expected
    ]
    own = {
        e.name: replace(problem.output(e.name), tolerance=e.tolerance)
        for e in firsts
        if isinstance(e, Number)
    }
    return cache(lambda name: own.get(name) or problem.output(name))


def _before(lines: dict[Key, Line], line: Line) -> list[str]:
    """The earlier lines of the same name, or failing those, any."""
    earlier = [other for other in lines.values() if other.number < line.number]
    kin = [other for other in earlier if other.key[0] == line.key[0]]
    return [other.text for other in (kin or earlier)[-_LINES_BEFORE:]]
