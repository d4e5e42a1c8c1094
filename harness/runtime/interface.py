"""What the scheduler needs of a runtime, and what both report to while they work."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from harness.outcome import Outcome, Stage
from harness.plan.jobs import Job
from harness.results import Result
from harness.suite.models import Port
from harness.text import tail


class Progress:
    """Hears how a run is going, from any thread. This one ignores it all."""

    def notice(self, text: str) -> None:
        """Something the user should read."""

    def warnings(self, port: str, build: Outcome) -> None:
        if build.stderr.strip():
            quoted = tail(build.stderr, 8).replace("\n", "\n  │ ")
            self.notice(f"{port}: the build succeeded, but said:\n  │ {quoted}")

    def planned(self, jobs: int) -> None:
        """That many more results are coming."""

    def activity(self, subject: str, doing: str | None) -> None:
        """Something slow began, or with None, ended."""

    def finished(self, result: Result) -> None:
        """A job has its verdict."""


@dataclass(frozen=True)
class Options:
    workers: int = 1
    timeout: float | None = None
    """Overrides every port's own."""
    reuse: bool = True
    """Whether stored outcomes may stand in for running."""
    spread: bool = True
    """Whether a slow port may take several sessions at once."""

    def case_limit(self, port: Port) -> float:
        return self.timeout or port.spec.timeout

    def build_limit(self, port: Port) -> float:
        return port.spec.build_timeout or max(30, 5 * self.case_limit(port))


class Session(Protocol):
    """One place where a port's cases run, one after another."""

    def run(self, job: Job) -> Outcome: ...

    def close(self) -> None: ...


class Runtime(Protocol):
    name: str
    options: Options

    def prepare(self, ports: Sequence[Port]) -> None:
        """Does what these ports have in common, before any of them runs."""

    def key(self, job: Job) -> str | None:
        """Stands for all that shapes the job's outcome, if that is known."""

    def session(self, port: Port) -> Session: ...

    def version(self, port: Port) -> str: ...

    def close(self) -> None:
        """Ends whatever is still running, at once."""


def run_command(port: Port, data: str) -> str:
    return port.spec.run.replace("{data}", shlex.quote(data))


def make_flags(port: Port, stage: Stage) -> str:
    """Has make build afresh, whatever was left among the sources; but once is enough."""
    return "-B" if stage is Stage.BUILD or not port.spec.build else ""


def version_line(outcome: Outcome) -> str:
    lines = (outcome.stdout.strip() or outcome.stderr.strip()).splitlines()
    return lines[0].strip()[:200] if lines and outcome.succeeded else ""
