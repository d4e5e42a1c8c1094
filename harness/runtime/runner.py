"""Turns jobs into outcomes, on whichever runtime a call asks for."""

from collections.abc import Iterable, Iterator, Sequence

from harness.model import Job, Outcome, Progress, Target
from harness.runtime.builds import Builds
from harness.runtime.cache import Cache
from harness.runtime.host import HostRuntime
from harness.runtime.interface import Options, Runtime
from harness.runtime.scheduler import Scheduler, Timings
from harness.runtime.session import Session
from harness.support.errors import NoEngineError

RUNTIMES = ("docker", "host", "auto")


class Runner:
    def __init__(self, kind: str, options: Options, progress: Progress) -> None:
        self.options, self.progress, self.cache = options, progress, Cache()
        self.runtime = _open_runtime(kind, options, progress)
        self._builds: dict[Target, Builds] = {}

    def prepare(self, targets: Iterable[Target]) -> None:
        new = [target for target in dict.fromkeys(targets) if target not in self._builds]
        self.runtime.prepare(new)
        for target in new:
            builds = self._builds[target] = Builds(target, self.runtime, self.options)
            if key := builds.version_key():
                builds.version = self.cache.get_json(key)

    def key(self, job: Job) -> str | None:
        """Stands for all that shapes the job's outcome, if that is known."""
        return self._builds[job.target].outcome_key(job)

    def version(self, target: Target) -> str:
        return self._builds[target].version or ""

    def session(self, target: Target) -> Session:
        sandbox = self.runtime.sandbox(target)
        return Session(sandbox, self._builds[target], self.cache, self.options, self.progress)

    def outcomes(self, jobs: Sequence[Job], timings: Timings) -> Iterator[tuple[Job, Outcome]]:
        # A build on the host may hold the path of its folder, so it cannot serve a second session.
        spread = self.runtime.sandboxed
        return Scheduler(self.session, jobs, timings, self.options.workers, spread).outcomes()

    def close(self) -> None:
        self.runtime.close()
        self.cache.trim()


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
    return HostRuntime()
