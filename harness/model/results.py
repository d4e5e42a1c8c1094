"""Verdicts, and the JSON file that holds them. Every report reads these and nothing else."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Context, Decimal
from enum import StrEnum
from itertools import islice
from typing import Literal

from pydantic_core import to_json

from harness.model.outcome import Ending, Outcome
from harness.support.errors import Exit
from harness.support.text import listing, shown_value

FORMAT = 1
MAX_DIGITS = 17
MAX_ROWS_KEPT = 100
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


@dataclass(frozen=True, slots=True)
class VectorResults:
    total: int
    failed: int
    rows: tuple[RowResult, ...] = ()
    """The first failures, in file order."""
    file: str = ""
    known: int = 0
    """Rows that fail as `known_failures` says. They are not among the failed."""
    unjudged: int = 0
    """Of the failed, those that were not run because too many others had crashed or hung."""
    worst: RowResult | None = None
    simplest: RowResult | None = None
    """From `conform fuzz`: the simplest row found that still fails."""
    lines: str | None = ""
    """Every row with a wrong answer, as `known_failures` would name them; null if too many."""
    by_digits: dict[int, int] = field(default_factory=dict)
    """How many rows agree to each whole number of digits."""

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
    waiver: str = ""
    """The key under `known_failures` that would excuse its failing rows."""
    at_fault: Literal["program", "image", "settings"] = "program"
    """Which of the port's files a failure points at."""
    flaky: bool = False
    """The same program on the same data has had another verdict too."""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.port, self.problem, self.case


@dataclass(frozen=True, slots=True)
class PortInfo:
    name: str
    version: str = ""
    sources: str = ""
    """A fingerprint of the port's files."""


@dataclass(frozen=True, slots=True, order=True)
class Shard:
    whole: str
    """A fingerprint of the jobs that were split."""
    total: int
    index: int


@dataclass(frozen=True, kw_only=True)
class Results:
    """What `conform run --json` writes."""

    format: Literal[1] = 1
    suite: str = ""
    """A fingerprint of the suite's cases and expected values."""
    runtime: str = "docker"
    seed: int | None = None
    """Set by `conform fuzz`."""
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
    results: tuple[Result, ...]

    def to_json(self) -> bytes:
        return to_json(self, indent=1) + b"\n"

    def by_port(self) -> dict[str, list[Result]]:
        groups: dict[str, list[Result]] = {}
        for result in self.results:
            groups.setdefault(result.port, []).append(result)
        return groups

    def failing_ports(self) -> list[str]:
        """A port must pass something, though in one shard it may meet known failures alone."""
        failing, whole = [], not self.missing_shards()
        for port, group in self.by_port().items():
            statuses = {result.status for result in group}
            rows_pass = any(result.vectors and result.vectors.passed for result in group)
            unproven = whole and statuses == {Status.KNOWN_FAILURE} and not rows_pass
            if unproven or any(status.failed for status in statuses):
                failing.append(port)
        return failing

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
        groups = self.by_port()
        unproven = (port for port in self.failing_ports() if not verdict(groups[port]).failed)
        return [*(f"{port} passed no case" for port in unproven), *self.gaps()]

    def exit(self) -> Exit:
        if self.broken:
            return Exit.WRONG_CALL
        if self.failing_ports():
            return Exit.DOES_NOT_CONFORM
        if self.gaps() or all(result.status is Status.NOT_RUN for result in self.results):
            return Exit.COULD_NOT_RUN
        return Exit.CONFORMS


def row_place(file: str, line: int, inputs: Iterable[str]) -> str:
    return f"{file}:{line} ({', '.join(shown_value(cell, 40) for cell in inputs)})"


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
        answers += [vectors.failed, vectors.lines]
        answers += [
            (row.line, row.status, *map(_rough, row.actual.values())) for row in vectors.rows
        ]
    log = "" if result.status is Status.MISMATCH else result.log
    return result.problem, result.case, result.status, result.message, log, tuple(answers)


def _rough(text: str | None) -> str | None:
    number = Decimal(text or "", Context(traps=[]))
    return f"{number:.4e}" if number.is_finite() and "." in str(text) else text
