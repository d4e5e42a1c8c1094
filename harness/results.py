"""Verdicts, and the JSON file that holds them. Every report reads these and nothing else."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from harness.errors import Exit, UsageError
from harness.files import shown

FORMAT = 1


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
    """The number as printed, in ordinary spelling; null if the program gave none."""
    ok: bool
    allowed: str = "0"
    """The largest error that conforms."""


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

    @property
    def key(self) -> tuple[str, str, str]:
        return self.port, self.problem, self.case


@dataclass(frozen=True, slots=True)
class PortInfo:
    name: str
    version: str = ""


@dataclass(frozen=True, kw_only=True)
class Results:
    """What `conform run --json` writes."""

    format: Literal[1] = 1
    suite: str = ""
    """A fingerprint of the suite's cases and expected values."""
    runtime: str = "docker"
    seed: int | None = None
    """Set by `conform fuzz`."""
    ports: dict[str, PortInfo] = field(default_factory=dict)
    results: tuple[Result, ...]

    def to_json(self) -> bytes:
        return to_json(self, indent=1) + b"\n"

    def by_port(self) -> dict[str, list[Result]]:
        groups: dict[str, list[Result]] = {}
        for result in self.results:
            groups.setdefault(result.port, []).append(result)
        return groups

    def exit(self, named: Iterable[str] = ()) -> Exit:
        """`named` are the ports that the user asked for by name, which have to run."""
        if any(result.status.failed for result in self.results):
            return Exit.DOES_NOT_CONFORM
        skipped = [result.port for result in self.results if result.status is Status.NOT_RUN]
        if len(skipped) == len(self.results) or set(skipped) & set(named):
            return Exit.COULD_NOT_RUN
        return Exit.CONFORMS


def in_order(results: Iterable[Result]) -> tuple[Result, ...]:
    return tuple(sorted(results, key=lambda result: result.key))


def read_results(path: Path) -> Results:
    again = "Write it again with `conform run --json FILE`."
    content = path.read_bytes()
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        fault = "is cut short or damaged" if content.lstrip()[:1] in b"{" else "is not JSON"
        raise UsageError(f"{shown(path)} {fault}", again) from None
    if not isinstance(document, dict) or "format" not in document:
        raise UsageError(f"{shown(path)} is not a results file: it names no format", again)
    if document["format"] != FORMAT:
        message = f"{shown(path)} has the unknown format {document['format']!r}"
        raise UsageError(message, f"This version reads format {FORMAT}; upgrade conform.")
    try:
        return TypeAdapter(Results).validate_python(document)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise UsageError(f"{shown(path)} is damaged at {where}: {first['msg']}", again) from None


def merge(paths: Sequence[Path]) -> Results:
    """The results of several runs of one suite, such as the jobs of a matrix."""
    parts = {path: read_results(path) for path in paths}
    first = parts[paths[0]]
    merged: dict[tuple[str, str, str], Result] = {}
    ports: dict[str, PortInfo] = {}
    for path, part in parts.items():
        if part.suite != first.suite:
            raise UsageError(
                f"{shown(paths[0])} and {shown(path)} were made from different suites",
                "Their cases or expected values differ. Run both from the same commit.",
            )
        for result in part.results:
            earlier = merged.get(result.key)
            if earlier is None or earlier.status is Status.NOT_RUN:
                merged[result.key] = result
            elif result.status not in (earlier.status, Status.NOT_RUN):
                raise UsageError(
                    f"{shown(path)} says {result.status} for {result.port} on {result.problem}/"
                    f"{result.case}, but an earlier file says {earlier.status}",
                    "Leave out the file that is out of date.",
                )
        ports |= {
            name: info for name, info in part.ports.items() if info.version or name not in ports
        }
    runtime = " and ".join(sorted({part.runtime for part in parts.values()}))
    return Results(
        suite=first.suite, runtime=runtime, ports=ports, results=in_order(merged.values())
    )
