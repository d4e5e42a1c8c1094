"""Turns jobs into outcomes, on whichever runtime a call asks for."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from harness.model import Input, Job, Outcome, Progress, Target
from harness.runtime.builds import Builds
from harness.runtime.host import HostRuntime
from harness.runtime.interface import Options, Runtime
from harness.runtime.protocol import refuse_unfit
from harness.runtime.scheduler import Scheduler, Timings
from harness.runtime.session import Session
from harness.support.cache import Cache
from harness.support.errors import NoEngineError
from harness.support.system import in_background

RUNTIMES = ("docker", "host", "auto")
IDLE_SESSIONS = 3
_Run = tuple[Target, Input, tuple[str, ...] | None]


class Runner:
    def __init__(self, kind: str, options: Options, progress: Progress) -> None:
        self.options, self.progress, self.cache = options, progress, Cache()
        self.runtime = _open_runtime(kind, options, progress)
        self._host_was_asked_for = kind == "host"
        self._builds: dict[Target, Builds] = {}
        self._idle: list[Session] = []
        self._warming: dict[Target, Callable[[], Session]] = {}
        self._lock = threading.Lock()
        self._remembered: dict[_Run, Callable[[], Outcome]] = {}

    def prepare(self, targets: Iterable[Target]) -> None:
        new = [target for target in dict.fromkeys(targets) if target not in self._builds]
        if new:
            self.runtime.prepare(new)
        for target in new:
            builds = self._builds[target] = Builds(target, self.runtime, self.options)
            if key := builds.version_key():
                builds.version = self.cache.get_json(key)

    def warm_up(self, jobs: Sequence[Job]) -> None:
        """Builds the programs in the background while their inputs are read, drawn or solved."""
        firsts = {job.target: job for job in reversed(jobs) if job.target not in self._builds}
        # With more of them, the workers would start on others, and there would be too many at once.
        if self.runtime.sandboxed and len(firsts) <= min(self.runtime.workers, IDLE_SESSIONS):
            self.prepare(firsts)
            for target, job in firsts.items():
                self._warming[target] = in_background(partial(self._warmed, job))

    def _warmed(self, job: Job) -> Session:
        session = self.session(job.target)
        session.warm_up(job.problem.name)
        return session

    def key(self, job: Job) -> str | None:
        """Stands for all that shapes the job's outcome, if that is known."""
        return self._builds[job.target].outcome_key(job)

    def may_skip(self, target: Target) -> bool:
        """Whether it may go unchecked for want of its toolchain, unless it was named."""
        return self._host_was_asked_for or self.runtime.excludes(target)

    def version(self, target: Target) -> str:
        return self._builds[target].version or ""

    def session(self, target: Target) -> Session:
        with self._lock:
            if idle := [session for session in self._idle if session.target is target]:
                self._idle.remove(idle[0])
                return idle[0]
        sandbox = self.runtime.sandbox(target)
        return Session(sandbox, self._builds[target], self.cache, self.options, self.progress)

    @contextmanager
    def _borrowed(self, target: Target) -> Iterator[Session]:
        """The latest sessions stay open, since shrinking and diagnosis come back for them."""
        warming = self._warming.pop(target, None)
        session = warming() if warming else self.session(target)
        yield session
        with self._lock:
            self._idle.append(session)
            surplus = self._idle.pop(0) if len(self._idle) > IDLE_SESSIONS else None
        if surplus:
            surplus.close()

    def outcomes(
        self, jobs: Sequence[Job], timings: Timings | None = None
    ) -> Iterator[tuple[Job, Outcome]]:
        """In no fixed order."""
        self.prepare(job.target for job in jobs)
        fresh = []
        for job in jobs:
            refuse_unfit(job)
            if remembered := self._remembered.pop(_run_of(job), None):
                yield job, remembered()
            else:
                fresh.append(job)
        # A build on the host may hold the path of its folder, so it cannot serve a second session.
        spread = self.runtime.sandboxed
        yield from Scheduler(
            self._borrowed, fresh, timings or {}, self.runtime.workers, spread
        ).outcomes()

    def remember(self, job: Job, outcome: Outcome) -> None:
        """It stands in for the next run of that target on that input."""
        self._remembered[_run_of(job)] = outcome.spooled()

    def close(self) -> None:
        self.runtime.close()
        self.cache.trim()


def _run_of(job: Job) -> _Run:
    return job.target, job.case.input, job.case.ignored_files


def _open_runtime(kind: str, options: Options, progress: Progress) -> Runtime:
    if kind != "host":
        from harness.runtime.docker.runtime import DockerRuntime  # the SDK is slow to import

        try:
            return DockerRuntime(options.workers, progress)
        except NoEngineError as error:
            if kind == "docker":
                raise
            progress.notice(f"Not using Docker: {error.message}")
    progress.notice("Running with this machine's own toolchains. Programs are not sandboxed.")
    return HostRuntime(options.workers)
