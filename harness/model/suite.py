"""A loaded suite, and the jobs that it is made of."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness.model.expectations import Expectation, Tolerance
from harness.model.inputs import Input
from harness.model.spec import TableSpec
from harness.model.target import Program, Target
from harness.support.errors import SuiteError
from harness.support.files import digest


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    input: Input
    expected: tuple[Expectation, ...]
    about: str = ""
    published: bool = False
    stored: bool = True
    """False for generated and user data."""


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    file: Path
    """Where its cases are written."""
    readme: Path
    reference: Path | None
    tolerance: Tolerance
    table: TableSpec | None
    cases: Mapping[str, Case]


@dataclass(frozen=True, eq=False, slots=True)
class Job:
    """One target on one case."""

    target: Target
    problem: Problem
    case: Case

    @property
    def key(self) -> tuple[str, str, str]:
        return self.target.name, self.problem.name, self.case.name

    @property
    def program(self) -> Program:
        return self.target.programs[self.problem.name]

    @property
    def title(self) -> str:
        return f"{self.problem.name}/{self.case.name}"

    @property
    def is_taken(self) -> bool:
        """Whether the target runs this case at all."""
        only = self.target.spec.cases
        listed = only is None or (self.case.stored and self.title in only)
        return listed and self.problem.name in self.target.programs

    @property
    def known_failure(self) -> str | None:
        return self.target.spec.known_failures.get(self.title) if self.case.stored else None


@dataclass(frozen=True, eq=False)
class Suite:
    root: Path
    problems: Mapping[str, Problem]
    ports: Mapping[str, Target]
    broken: Mapping[str, SuiteError]
    """The ports that could not be loaded."""

    @property
    def port_names(self) -> list[str]:
        return sorted([*self.ports, *self.broken])

    def stored_jobs(self, target: Target) -> list[Job]:
        every = (Job(target, p, case) for p in self.problems.values() for case in p.cases.values())
        return [job for job in every if job.is_taken]

    @cached_property
    def fingerprint(self) -> str:
        """Identifies the cases and what is expected of them, whichever ports ran."""
        return digest(
            *(
                digest(problem.name, case.name, case.input.read(), case.expected)
                for problem in self.problems.values()
                for case in problem.cases.values()
            )
        )[:16]
