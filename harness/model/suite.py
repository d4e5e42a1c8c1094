"""A loaded suite, and the jobs that it is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from harness.model.answers import Answer
from harness.model.columns import Column
from harness.model.fields import Field, Tolerance
from harness.model.globs import Glob
from harness.model.inputs import Input
from harness.model.rules import Leniency, Rules
from harness.model.spec import ColumnSpec, TableSpec
from harness.model.target import Program, Target
from harness.model.vectors import Selection
from harness.support.errors import SuiteError

if TYPE_CHECKING:
    from harness.model.row_inputs import Rows


@dataclass(frozen=True, eq=False, slots=True)
class Case:
    name: str
    input: Input
    rules: Rules
    answer: Callable[[], Answer] | None = None
    """Loads what is expected. A case that stores no answer gets one from a source."""
    about: str = ""
    published: bool = False
    stored: bool = True
    """False for generated and user data."""
    fails: bool = False
    """The case says that its input must be refused."""
    status: int | None = None
    """The exit status that the case says is right."""
    output: Path | None = None
    files: Path | None = None
    """Where standard output, and the files that a program writes, are recorded."""
    batches: Callable[[], Sequence["Case"]] | None = None
    """For a table of vectors: reads it, once, into cases that each hold some of its rows."""
    rows: Callable[[], "Rows"] | None = None
    """For such a batch: gives the inputs of its rows."""
    columns: tuple[str, ...] = ()
    """For a table of vectors that has no header."""
    selection: Selection = Selection()  # noqa: RUF009 - it is frozen
    """For vectors: where their rows and fields are, and which count."""
    tolerance: Tolerance | None = None
    """Its own, which takes the place of that of each declared value."""
    drawn_from: "Case | None" = None
    """For a case that `fuzz` drew: the stored one whose rules it has."""
    tests: tuple["Case", ...] = ()
    """For a glob of files: a case for each, named `case:file`. Its own input is their folder."""
    file_name: str = ""
    """For such a test: the name of its file in the glob."""

    @property
    def whole_name(self) -> str:
        """What the suite calls it, or the glob that it is a test of."""
        return self.name.removesuffix(f":{self.file_name}")

    @property
    def singles(self) -> Sequence["Case"]:
        """The tests of a glob, and any other case itself."""
        return self.tests or [self]

    glob: Glob | None = None
    """For a case whose vectors or data are named by a glob."""

    @property
    def expected(self) -> Answer | None:
        return self.answer() if self.answer else None

    @property
    def metrics(self) -> tuple[Column, ...]:
        """The values that are expected of it as `name value` lines."""
        has_metrics = self.rules.is_declared and not self.rows
        return self.answer().columns if has_metrics and self.answer else ()

    @property
    def ignored_files(self) -> tuple[str, ...] | None:
        """The globs to leave out of the files that a program writes; None if no file counts."""
        return None if self.rules.is_declared else self.rules.ignored_files

    @property
    def paths(self) -> list[Path]:
        """Of its data, of what is recorded for it, and of the layouts of its records."""
        layouts = [rule.layout.path for rule in self.rules.streams.values() if rule and rule.layout]
        data = self.glob.files if self.glob else (self.input.path,)
        return [path for path in (*data, self.output, self.files, *layouts) if path]

    @property
    def vector_files(self) -> Sequence[Path]:
        if not self.batches:
            return ()
        return self.glob.files if self.glob else (self.input.path,)

    @property
    def parts(self) -> Sequence["Case"]:
        """What is run for it."""
        return self.batches() if self.batches else self.singles

    def expecting(self, answer: Answer) -> "Case":
        if self.tolerance:
            columns = (replace(each, field=self.applied_to(each.field)) for each in answer.columns)
            answer = replace(answer, columns=tuple(columns))
        return replace(self, answer=answer.spooled())

    def applied_to(self, field: Field) -> Field:
        return replace(field, tolerance=self.tolerance) if self.tolerance else field

    def with_leniency(self, leniency: Leniency) -> "Case":
        tests = tuple(test.with_leniency(leniency) for test in self.tests)
        changed = replace(self, rules=self.rules.with_leniency(leniency), tests=tests)
        if not (batches := self.batches):
            return changed
        lenient = cache(lambda: [batch.with_leniency(leniency) for batch in batches()])
        return replace(changed, batches=lenient)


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
    """For declared answers."""
    rules: Rules
    """For an input that is none of its cases."""
    table: TableSpec | None
    inputs: Mapping[str, ColumnSpec]
    outputs: Mapping[str, Field]
    refusal: str
    cases: Mapping[str, Case]

    @property
    def singles(self) -> list[Case]:
        """Its cases, with each glob of files replaced by its tests."""
        return [each for case in self.cases.values() for each in case.singles]

    def output(self, name: str) -> Field:
        return self.outputs.get(name) or Field(name, None, self.tolerance)

    @property
    def refusal_line(self) -> str:
        """The pattern of a line with which a program refuses its row."""
        # A text may well start with that word, as `error in line 3` does.
        starts_with_text = next(iter(self.outputs.values())).type == "text"
        after = r"(:|\s*$)" if starts_with_text else r"(:|\s|$)"
        return rf"(?im)^[ \t]*error{after}"

    @property
    def unexpected_outputs(self) -> list[str]:
        """Those that no case checks, where the cases all list their metrics."""
        answered = [case for case in self.cases.values() if not case.fails]
        if not all(case.metrics for case in answered) or not answered:
            return []
        expected = {metric.name for case in answered for metric in case.metrics}
        return [name for name in self.outputs if name not in expected]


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
    def speaks_json(self) -> bool:
        """Whether the target gets its rows, and answers them, as JSON Lines."""
        if protocol := self.target.spec.protocol:
            return protocol == "jsonl"
        inputs, outputs = self.problem.inputs.values(), self.problem.outputs.values()
        return any(each.is_nested for each in inputs) or any(each.is_nested for each in outputs)

    @property
    def is_taken(self) -> bool:
        """Whether the target runs this case at all."""
        only = self.target.spec.cases
        listed = only is None or (self.case.stored and self.title in only)
        return listed and self.problem.name in self.target.programs

    @property
    def known_rows(self) -> Mapping[str, str]:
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
