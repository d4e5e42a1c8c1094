"""Installs, builds, sets up and runs one target, in any sandbox."""

import shlex
from dataclasses import replace

from harness.model import Job, Outcome, Progress, Stage, Target
from harness.runtime.builds import Builds
from harness.runtime.cache import Blob, Cache
from harness.runtime.interface import CannotRunError, Options, Sandbox
from harness.support.files import pack
from harness.support.text import tail


def run_command(target: Target, data: str) -> str:
    return target.spec.run.replace("{data}", shlex.quote(data))


class Session:
    """Runs cases one after another, each as if it were the first."""

    def __init__(
        self, sandbox: Sandbox, builds: Builds, cache: Cache, options: Options, progress: Progress
    ) -> None:
        self.sandbox, self._builds, self._target = sandbox, builds, builds.target
        self._cache, self._options, self._progress = cache, options, progress
        self._pristine: tuple[str, str] | None = None
        """The problem that is installed, and how the sandbox looks until a case leaves a trace."""

    def run(self, job: Job) -> Outcome:
        try:
            self._stage(job)
        except CannotRunError as failure:
            return self._builds.failures.setdefault(job.problem.name, failure.outcome)
        data = f"{self.sandbox.tmp}/{job.case.input.name}"
        return self._execute(run_command(self._target, data), Stage.RUN)

    def close(self) -> None:
        self.sandbox.close()

    def install(self, problem: str) -> None:
        """Always from an archive, so that a reused build is no different from a new one."""
        self._pristine = None
        with self._builds.locks[problem]:
            if failure := self._builds.failures.get(problem):
                raise CannotRunError(failure)
            self._check_toolchain()
            archive = self._builds.archives.get(problem) or self._build(problem)
        self.sandbox.clear()
        self.sandbox.unpack(archive)
        if setup := self._target.spec.setup:
            self._require(setup, Stage.SETUP)

    def _stage(self, job: Job) -> None:
        problem, given = job.problem.name, job.case.input
        if self._pristine and self._pristine == (problem, self.sandbox.deliver(given)):
            return
        self.install(problem)
        if (traces := self.sandbox.deliver(given)) is None:
            detail = "left no room for the case's file"
            raise CannotRunError(Outcome(code=1, detail=detail, stage=Stage.BUILD))
        # What a case does to a server's memory cannot be seen, so each case gets a new server.
        if not (self._target.spec.setup and self.sandbox.has_daemons()):
            self._pristine = problem, traces

    def _check_toolchain(self) -> None:
        if self._builds.version is not None:
            return
        self.sandbox.clear()
        command = self._target.spec.version
        asked = self._execute(command, Stage.TOOLCHAIN) if command else None
        self.sandbox.check_toolchain(asked)
        self._builds.version = asked.first_line() if asked and asked.succeeded else ""
        if asked and not asked.succeeded:
            said = tail(asked.stderr, 1) or asked.detail or f"status {asked.code}"
            self._progress.notice(f"{self._target.name}: `version` failed: {said}")
        elif key := self._builds.version_key():
            self._cache.put_json(key, self._builds.version)

    def _build(self, problem: str) -> Blob:
        name, command = self._target.name, self._target.spec.build
        key = command and self._builds.archive_key(problem)
        if key and (stored := self._cache.get(key)):
            return stored
        sources = Blob.of(pack(self._target.programs[problem].files, under="tmp/work/"))
        if not command:
            return sources
        self.sandbox.clear()
        self.sandbox.unpack(sources)
        self._progress.activity(name, f"compiling {problem}")
        try:
            warnings = self._require(command, Stage.BUILD).stderr
        finally:
            self._progress.activity(name, None)
        if warnings.strip():
            quoted = tail(warnings, 8).replace("\n", "\n  │ ")
            self._progress.notice(f"{name}: the build succeeded, but said:\n  │ {quoted}")
        archive = self._builds.archives[problem] = self.sandbox.save()
        if key := self._builds.archive_key(problem):
            self._cache.put(key, archive)
        return archive

    def _require(self, command: str, stage: Stage) -> Outcome:
        outcome = self._execute(command, stage)
        if not outcome.succeeded:
            raise CannotRunError(replace(outcome, stage=stage))
        return outcome

    def _execute(self, command: str, stage: Stage) -> Outcome:
        # make builds afresh, whatever was left among the sources; but once is enough.
        afresh = stage is Stage.BUILD or not self._target.spec.build
        env = {"MAKEFLAGS": "-B"} if afresh else {}
        limit = self._options.time_limit(self._target, stage)
        return self.sandbox.execute(command, stage, limit, env)
