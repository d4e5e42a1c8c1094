"""Selects the jobs of a run. A selection that matches nothing is an error, never a pass."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from harness.errors import UsageError
from harness.suite.models import Case, Port, Problem, Suite
from harness.text import count, suggest

Named = TypeVar("Named")


@dataclass(frozen=True, eq=False, slots=True)
class Job:
    """One port on one case."""

    port: Port
    problem: Problem
    case: Case

    @property
    def key(self) -> tuple[str, str, str]:
        return self.port.name, self.problem.name, self.case.name

    @property
    def file_name(self) -> str:
        """What the case's file is called for the program, which cannot tell cases apart by it."""
        return "case.csv" if self.problem.table else f"case{self.case.path.suffix}"

    @property
    def known_failure(self) -> str | None:
        name = f"{self.problem.name}/{self.case.name}"
        return self.port.spec.known_failures.get(name) if self.case.stored else None


def choose(kind: str, names: Collection[str], known: Mapping[str, Named]) -> list[Named]:
    """Those named, or all if none is."""
    for name in names:
        if name not in known:
            raise UsageError(f"there is no {kind} '{name}'", suggest(name, known))
    return [item for name, item in known.items() if not names or name in names]


def stored_cases(problems: Sequence[Problem], names: Collection[str]) -> list[tuple[Problem, Case]]:
    """A case is named as `case` or as `problem/case`."""
    every = {f"{p.name}/{c.name}": (p, c) for p in problems for c in p.cases.values()}
    short = {case.name for _, case in every.values()}
    for name in names:
        if name not in every and name not in short:
            hint = suggest(name, every if "/" in name else sorted(short))
            raise UsageError(f"there is no case '{name}'", hint)
    return [pc for full, pc in every.items() if not names or full in names or pc[1].name in names]


def select(
    suite: Suite, ports: Collection[str], cases: Iterable[tuple[Problem, Case]]
) -> list[Job]:
    pairs = list(cases)
    jobs = [
        Job(port, problem, case)
        for port in choose("port", ports, suite.ports)
        for problem, case in pairs
        if port.takes(problem, case)
    ]
    hint = "`conform list` shows what each port takes."
    if idle := sorted(set(ports) - {job.port.name for job in jobs}):
        raise UsageError(f"the port '{idle[0]}' takes none of the chosen cases", hint)
    if not jobs:
        hint = hint if suite.ports else "Add a port with `conform new PORT`."
        raise UsageError("no port takes any of the chosen cases", hint)
    return jobs


def shard(jobs: Sequence[Job], index: int, total: int) -> list[Job]:
    """The index-th of `total` even runs of jobs, so that a shard needs few ports' images."""
    if total > len(jobs):
        message = f"{count(len(jobs), 'job')} cannot fill {total} shards"
        raise UsageError(message, f"Use at most {len(jobs)}.")
    return list(jobs[len(jobs) * (index - 1) // total : len(jobs) * index // total])
