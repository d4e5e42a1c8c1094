"""A loaded suite, and the jobs that it is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from harness.model.expectations import Expectation, Output, Tolerance
from harness.model.inputs import Input
from harness.model.spec import ColumnSpec, TableSpec
from harness.model.target import Program, Target
from harness.support.errors import SuiteError
from harness.support.files import digest, digest_file

if TYPE_CHECKING:
    from polars import DataFrame


@dataclass(frozen=True, slots=True)
class Transcript:
    """All that a program must print, compared word by word."""

    text: str
    path: Path | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Case:
    name: str
    input: Input
    expected: tuple[Expectation, ...]
    about: str = ""
    published: bool = False
    stored: bool = True
    """False for generated and user data."""
    fails: bool = False
    transcript: Transcript | None = None
    batches: Callable[[], Sequence["Case"]] | None = None
    """For a table of vectors: reads it, once, into cases that each hold some of its rows."""
    rows: Callable[[], "DataFrame"] | None = None
    """For such a batch: see model/rows.py."""
    columns: tuple[str, ...] = ()
    """For a table of vectors that has no header."""
    skipped_lines: int = 0
    """On a table's first batch: how many comments and empty rows the table has below its header."""

    @property
    def paths(self) -> list[Path]:
        """Of its data, and of its stored output if it has one."""
        output = self.transcript.path if self.transcript else None
        return [self.input.path, output] if output else [self.input.path]

    @property
    def parts(self) -> Sequence["Case"]:
        """What is run for it."""
        return self.batches() if self.batches else [self]


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    file: Path
    keys: tuple[str, ...]
    """Where in that file it is written."""
    data_folder: Path
    """Where the paths of its data start."""
    readme: Path
    reference: Path | str | None
    """A Python file, or the name of a port."""
    tolerance: Tolerance
    table: TableSpec | None
    inputs: Mapping[str, ColumnSpec]
    outputs: Mapping[str, Output]
    refusal: str
    cases: Mapping[str, Case]

    def output(self, name: str) -> Output:
        return self.outputs.get(name) or Output(name, None, self.tolerance)

    @property
    def unexpected_outputs(self) -> list[str]:
        """Those that no case checks, where the cases all list their metrics."""
        answered = [case for case in self.cases.values() if not case.fails]
        if not all(case.expected for case in answered) or not answered:
            return []
        expected = {metric.name for case in answered for metric in case.expected}
        return [name for name in self.outputs if name not in expected]

    def fingerprint(self, case: Case) -> str:
        if case.batches:
            layout = list(self.inputs), list(self.outputs.values()), self.refusal, case.columns
            return digest(self.name, case.name, digest_file(case.input.path), layout)
        if case.fails or case.transcript or case.input.args or case.input.files:
            rest = case.expected, case.fails, case.transcript and case.transcript.text
            return digest(self.name, case.name, case.input.digest, rest)
        return digest(self.name, case.name, case.input.read(), case.expected)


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
    def known_rows(self) -> Mapping[range, str]:
        return self.target.known_rows.get(self.title, {}) if self.case.stored else {}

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
        problems = self.problems.values()
        cases = [p.fingerprint(case) for p in problems for case in p.cases.values()]
        unstored = [p for p in problems if not all(c.expected or c.fails for c in p.cases.values())]
        return digest(*cases, *map(self._beyond_metrics, unstored))[:16]

    def _beyond_metrics(self, problem: Problem) -> str:
        """What decides a case that does not store each number with its tolerance."""
        if isinstance(problem.reference, Path):
            reference = digest_file(problem.reference)
        else:
            port = self.ports.get(problem.reference or "")
            reference = port.fingerprint if port else ""
        return digest(problem.tolerance, list(problem.outputs.values()), reference)
