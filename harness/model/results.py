"""Verdicts, and the JSON file that holds them. Every report reads these and nothing else."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Context, Decimal
from enum import StrEnum
from itertools import islice
from typing import Literal

from pydantic_core import to_json

from harness.model.differences import ColumnSummary, Difference
from harness.model.outcome import Ending, Outcome
from harness.support.errors import Exit
from harness.support.text import count, listing, shown_value

FORMAT = 1
MAX_ROWS_KEPT = 100
FROM_THE_SUITE, FROM_THE_MAJORITY = "the suite", "the majority"
STALE = "passes now, so its known_failures entry is stale; remove it"


class Status(StrEnum):
    PASS = "pass"
    MISMATCH = "mismatch"
    BAD_OUTPUT = "bad-output"
    CRASH = "crash"
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out-of-memory"
    BUILD_FAILED = "build-failed"
    KNOWN_FAILURE = "known-failure"
    NOT_RUN = "not-run"

    @property
    def failed(self) -> bool:
        return self not in (Status.PASS, Status.KNOWN_FAILURE, Status.NOT_RUN)


@dataclass(frozen=True, slots=True)
class MetricResult:
    name: str
    expected: str
    actual: str | None
    """The value as printed, in ordinary spelling; null if the program gave none."""
    ok: bool
    allowed: str = "0"
    """The largest error that conforms."""
    kind: Literal["number", "text", "list"] = "number"
    modulo: str | None = None
    note: str = ""
    """Where a list differs."""


@dataclass(frozen=True, slots=True)
class RowResult:
    line: int
    inputs: dict[str, str]
    expected: dict[str, str]
    """Empty if the row must be refused."""
    actual: dict[str, str]
    status: Status = Status.MISMATCH
    message: str = ""
    digits: float | None = None
    name: str = ""
    """What `known_failures` calls it, unless that is its line."""
    file: str = ""
    """In a case with a glob, the match that holds it."""

    def label(self, file: str) -> str:
        """Returns where it is and what it is called, given the file of its case."""
        return row_label(self.file or file, self.line, self.name)


@dataclass(frozen=True, slots=True)
class VectorResults:
    total: int
    failed: int
    rows: tuple[RowResult, ...] = ()
    """The first failures, in file order."""
    file: str = ""
    known: int = 0
    """Rows that fail as `known_failures` says. They are not among the failed."""
    skipped: int = 0
    """Lines below the header that are comments or empty, and so no rows."""
    unjudged: int = 0
    """Of the failed, those that were not run because too many others had crashed or hung."""
    worst: RowResult | None = None
    simplest: RowResult | None = None
    """From `conform fuzz`: the simplest row found that still fails."""
    lines: str | None = ""
    """Every row with a wrong answer, as `known_failures` would name them; null if too many."""
    by_digits: dict[int, int] = field(default_factory=dict)
    """How many rows agree to each whole number of digits."""
    keys: tuple[str, ...] = ()
    """The wrong rows whose keys are more than a number, and so are not in `lines`."""

    @property
    def passed(self) -> int:
        return self.total - self.failed - self.known


@dataclass(frozen=True, slots=True)
class FileResult:
    name: str
    """Its path from the folder in which the glob starts."""
    status: Status
    message: str
    differences: tuple[Difference, ...] = ()
    """The first of them."""


@dataclass(frozen=True, slots=True)
class FileResults:
    total: int
    failed: int
    known: int = 0
    """Files that fail as `known_failures` says. They are not among the failed."""
    failures: tuple[FileResult, ...] = ()
    """The first of them, by name."""

    @property
    def passed(self) -> int:
        return self.total - self.failed - self.known


@dataclass(frozen=True, slots=True)
class Result:
    port: str
    problem: str
    case: str
    status: Status
    cached: bool = False
    seconds: float = 0.0
    diagnosis: tuple[str, ...] = ()
    metrics: tuple[MetricResult, ...] = ()
    message: str = ""
    """One line on why the case did not pass."""
    explanations: tuple[str, ...] = ()
    """The diagnosis in sentences."""
    log: str = ""
    """The end of what the program or its build printed, less the metrics."""
    log_file: str | None = None
    """The whole log of a failure, on the machine that ran it."""
    repeat: str = ""
    """The command that repeats a failure."""
    digits: float | None = None
    """The least number of significant digits to which one of its numbers agrees."""
    as_published: bool = False
    """Its numbers round to the published ones, so it may agree to more digits than they show."""
    vectors: VectorResults | None = None
    files: FileResults | None = None
    """For a glob of files."""
    waiver: str = ""
    """The keys under `known_failures` that would excuse its failing rows or files, one a line."""
    at_fault: Literal["program", "image", "settings"] = "program"
    """Which of the port's files a failure points at."""
    flaky: bool = False
    """The same program on the same data has had another verdict too."""
    compared: dict[str, int] = field(default_factory=dict)
    """How many lines, rows, values, blocks of bytes or whole files were compared."""
    different: int = 0
    differences: tuple[Difference, ...] = ()
    """The first of them."""
    forgiven: dict[str, int] = field(default_factory=dict)
    """Each leniency that was in force, and how often it was used."""
    advice: tuple[str, ...] = ()
    """Options of `diff` and `fuzz` with which this port was seen to pass all of this problem."""
    answered: int = 0
    """Inputs on which some output was compared."""
    refused: int = 0
    """Inputs that every program refused, though no case says that it must."""
    silent: int = 0
    """Inputs on which every program left nothing to compare."""
    exit_status: int | None = None
    """Where it is not 0, and the program chose it."""
    is_reference: bool = False
    """The port gave the expected answer itself, so its pass shows only that it is steady."""
    expected_from: str = ""
    """Who gave the expected answer: a port, `reference.py`, `the suite` or `the majority`."""
    columns: tuple[ColumnSummary, ...] = ()
    """Those that differ or have an error, the worst of them if they are many."""
    ignored_files: tuple[str, ...] = ()
    """The first of the files that were written and, as the user asked, not compared."""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.port, self.problem, self.case

    @property
    def tests(self) -> VectorResults | FileResults | None:
        """Its rows or its files, if it holds a test for each."""
        return self.vectors or self.files


@dataclass(frozen=True, slots=True)
class PortInfo:
    name: str
    version: str = ""
    sources: str = ""
    """A fingerprint of the port's files."""
    toolchain: str = ""
    """The name of its image, or a fingerprint of its Dockerfile."""
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each source."""
    is_private: bool = False
    """Git ignores one of them. It is set only where the results need no suite."""


@dataclass(frozen=True, slots=True)
class CaseInfo:
    problem: str
    case: str
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each file of the input."""
    args: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    """The tolerances and leniencies in force, in words."""
    is_private: bool = False
    """Git ignores one of its files. It is set only where no suite can tell."""


@dataclass(frozen=True, slots=True, order=True)
class Shard:
    whole: str
    """A fingerprint of the jobs that were split."""
    total: int
    index: int


@dataclass(frozen=True, kw_only=True)
class Results:
    """What `--json` writes. That of `conform diff` has further keys."""

    format: Literal[1] = 1
    suite: str = ""
    """A fingerprint of the suite's cases and expected values."""
    runtime: str = "docker"
    seed: int | None = None
    """Set by `conform fuzz`."""
    is_diff: bool = False
    """Set by `conform diff`, which holds programs to each other and not to stored values."""
    is_loose: bool = False
    """The programs were named as files or folders, and belong to no suite."""
    merged: bool = False
    """Set by `conform report`, for which every shard has to be there."""
    shards: tuple[Shard, ...] = ()
    required: tuple[str, ...] = ()
    """The ports for which `not-run` is no skip."""
    broken: dict[str, str] = field(default_factory=dict)
    """The ports whose folders could not be loaded, and why."""
    left_out: tuple[str, ...] = ()
    """Sentences on what the suite itself keeps from being checked."""
    ports: dict[str, PortInfo] = field(default_factory=dict)
    cases: tuple[CaseInfo, ...] = ()
    results: tuple[Result, ...]
    forgiven: dict[str, int] = field(default_factory=dict)
    """The sum over the results."""

    def __post_init__(self) -> None:
        compared = (result for result in self.results if not result.is_reference)
        object.__setattr__(self, "forgiven", summed(result.forgiven for result in compared))

    @property
    def stands_alone(self) -> bool:
        """Whether its site is the report for a reviewer alone, which needs no suite."""
        return self.is_diff or self.is_loose

    def to_json(self) -> bytes:
        return to_json(self, indent=1) + b"\n"

    def by_port(self) -> dict[str, list[Result]]:
        groups: dict[str, list[Result]] = {}
        for result in self.results:
            groups.setdefault(result.port, []).append(result)
        return groups

    def failing_ports(self) -> list[str]:
        return [
            port
            for port, group in self.by_port().items()
            if verdict(group).failed or self._why_unproven(group)
        ]

    def _why_unproven(self, group: Sequence[Result]) -> str | None:
        """A port must get some answer right, though in one shard it may meet none."""
        if self.missing_shards():
            return None
        some_pass = any(result.tests and result.tests.passed for result in group)
        if {result.status for result in group} == {Status.KNOWN_FAILURE} and not some_pass:
            return "passed no case"
        for problem in dict.fromkeys(result.problem for result in group):
            if why := why_unanswered([result for result in group if result.problem == problem]):
                return f"answered no input of {problem}: {why}"
        return None

    def missing_shards(self) -> list[str]:
        """The first few of each split."""
        missing, present = [], set(self.shards)
        for whole, total in sorted({(shard.whole, shard.total) for shard in present}):
            absent = (i for i in range(1, total + 1) if Shard(whole, total, i) not in present)
            missing += [f"{index}/{total}" for index in islice(absent, 100)]
        return missing

    def gaps(self) -> list[str]:
        """What was asked for and not checked."""
        gaps = [f"{port} was not checked: {why}" for port, why in self.broken.items()]
        skipped = {result.port for result in self.results if result.status is Status.NOT_RUN}
        if unchecked := sorted(skipped.intersection(self.required)):
            gaps.append(f"this machine could not run {listing(unchecked)}")
        if self.merged and (missing := self.missing_shards()):
            gaps.append(f"the results of shard {listing(missing)} are missing")
        return gaps

    def objections(self) -> list[str]:
        """Why the run is not green, other than its failed cases."""
        return [*self.unproven(), *self.gaps()]

    def unproven(self) -> list[str]:
        return [
            f"{port} {why}"
            for port, group in self.by_port().items()
            if not verdict(group).failed and (why := self._why_unproven(group))
        ]

    def exit(self) -> Exit:
        if self.broken:
            return Exit.WRONG_CALL
        if self.failing_ports():
            return Exit.DOES_NOT_CONFORM
        if self.gaps() or all(result.status is Status.NOT_RUN for result in self.results):
            return Exit.COULD_NOT_RUN
        return Exit.CONFORMS


def why_unanswered(results: Sequence[Result]) -> str | None:
    """Agreeing on refusals and silence alone shows nothing, unless a case asks for them."""
    if any(result.answered for result in results):
        return None
    if refused := next((result for result in results if result.refused), None):
        why = "every program refuses them all"
        if status := refused.exit_status:
            why += (
                f", with status {status}. If that is a proper answer, write `status: {status}` on "
                f"the case, or give `diff` and `fuzz` the option `--status {status}`"
            )
        return why
    return "there was no output to compare" if any(result.silent for result in results) else None


def how_many_differ(different: int, compared: Mapping[str, int]) -> str:
    """Returns words such as `2 of 100 lines differ`."""
    units = [unit for unit, number in compared.items() if number]
    total = count(max(different, sum(compared.values())), units[0] if len(units) == 1 else "place")
    return f"{different:,} of {total} {'differs' if different == 1 else 'differ'}"


def summed(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    """Unlike the sum of Counters, this keeps a count of 0."""
    total = Counter[str]()
    for each in counts:
        total.update(each)
    return dict(total)


def row_label(file: str, line: int, name: str) -> str:
    return f"{file}:{line} [{name}]" if name else f"{file}:{line}"


def row_place(label: str, inputs: Iterable[str]) -> str:
    return f"{label} ({', '.join(shown_value(cell, 40) for cell in inputs)})"


def status_of(failure: Outcome) -> Status:
    match failure.ending:
        case Ending.TIMED_OUT:
            return Status.TIMEOUT
        case Ending.OUT_OF_MEMORY:
            return Status.OUT_OF_MEMORY
        case Ending.TOO_MUCH_OUTPUT:
            return Status.BAD_OUTPUT
        case Ending.EXITED | Ending.BROKE_THE_SANDBOX:
            return Status.BAD_OUTPUT if failure.succeeded else Status.CRASH


def least_digits(each: Iterable[float | None]) -> float | None:
    """Rounded down, so that it never claims too much."""
    least = min((digits for digits in each if digits is not None), default=None)
    return None if least is None else math.floor(least * 10 + 1e-6) / 10


def port_digits(results: Sequence[Result]) -> float | None:
    """How short a published value is says nothing of the port, unless nothing else is known."""
    measured = least_digits(result.digits for result in results if not result.as_published)
    return least_digits(result.digits for result in results) if measured is None else measured


def in_order(results: Iterable[Result]) -> tuple[Result, ...]:
    return tuple(sorted(results, key=lambda result: result.key))


def verdict(results: Sequence[Result]) -> Status:
    """One status for several results: the commonest failure, or else what qualifies the pass."""
    statuses = Counter(result.status for result in results)
    failures = (status for status, _ in statuses.most_common() if status.failed)
    others = (status for status in (Status.NOT_RUN, Status.KNOWN_FAILURE) if status in statuses)
    return next(failures, next(others, Status.PASS))


def signature(result: Result) -> Hashable:
    """Equal for two ports that give the same wrong answer, however they spell it."""
    if result.status is Status.PASS:
        return result.problem, result.case
    answers: list[object] = [_rough(metric.actual) for metric in result.metrics if not metric.ok]
    if vectors := result.vectors:
        answers += [vectors.failed, vectors.lines, vectors.keys]
        answers += [
            (row.line, row.status, *map(_rough, row.actual.values())) for row in vectors.rows
        ]
    if result.files:
        answers += [(each.name, each.message) for each in result.files.failures]
    if not (result.metrics or result.vectors):
        answers += [(each.where, _rough(each.actual)) for each in result.differences]
    log = "" if result.status is Status.MISMATCH else result.log
    return result.problem, result.case, result.status, result.message, log, tuple(answers)


def _rough(text: str | None) -> str | None:
    """Five digits of a number, so that 180 and 180.000 are one; but all of a long whole one."""
    number = Decimal(text or "", Context(traps=[]))
    if not number.is_finite():
        return text
    is_long_and_whole = number.adjusted() in range(5, 1000) and number == number.to_integral_value()
    return f"{number:.0f}" if is_long_and_whole else f"{number:z.4e}" if number else "0"
