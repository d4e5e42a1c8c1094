"""Which ports agree with which. Two agree on a case if both pass, or both fail in one way."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from harness.model import Status
from harness.model.results import signature
from harness.report.site.ports import PortSummary

MAX_GROUPS = 48


@dataclass(frozen=True, eq=False)
class Group:
    """Ports that ran the same cases and agree on them all. They share a row and a column."""

    ports: list[PortSummary]
    cases: frozenset[tuple[str, str]]
    answers: frozenset[Hashable]


@dataclass(frozen=True)
class Pair:
    shared: int
    """The cases that both ran."""
    different: int


@dataclass(frozen=True)
class Agreement:
    ports: int
    unanimous: bool
    groups: list[Group]
    """The largest first."""
    pairs: list[list[Pair]]

    @property
    def not_shown(self) -> int:
        return self.ports - sum(len(group.ports) for group in self.groups)


def agreement(summaries: Iterable[PortSummary]) -> Agreement | None:
    """None unless two ports ran the same case."""
    groups: dict[frozenset[Hashable], Group] = {}
    for summary in summaries:
        if ran := [result for result in summary.results if result.status is not Status.NOT_RUN]:
            answers = frozenset(map(signature, ran))
            cases = frozenset((result.problem, result.case) for result in ran)
            groups.setdefault(answers, Group([], cases, answers)).ports.append(summary)
    every = sorted(groups.values(), key=lambda group: (-len(group.ports), -len(group.cases)))
    distinct_cases = len({case for group in every for case in group.cases})
    if sum(len(group.ports) * len(group.cases) for group in every) == distinct_cases:
        return None
    unanimous = len({answer for group in every for answer in group.answers}) == distinct_cases
    shown = [] if unanimous else every[:MAX_GROUPS]
    pairs = [[_pair(row, column) for column in shown] for row in shown]
    return Agreement(sum(len(group.ports) for group in every), unanimous, shown, pairs)


def _pair(one: Group, other: Group) -> Pair:
    shared = len(one.cases & other.cases)
    return Pair(shared, shared - len(one.answers & other.answers))
