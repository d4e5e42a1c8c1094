"""What all sessions of one target share, and the keys under which it is cached."""

import threading
from collections import defaultdict
from functools import cache
from pathlib import Path

import harness
from harness.model import Job, Outcome, Stage, Target
from harness.runtime.cache import Blob
from harness.runtime.interface import Options, Runtime
from harness.support.files import digest


@cache
def harness_identity() -> str:
    """The version, and the code that shapes an outcome in case it changed within a version."""
    code = (path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".sh"))
    return digest(harness.__version__, *(path.read_bytes() for path in sorted(code)))


class Builds:
    def __init__(self, target: Target, runtime: Runtime, options: Options) -> None:
        self.target, self._runtime, self._options = target, runtime, options
        self.version: str | None = None
        # By problem.
        self.archives: dict[str, Blob] = {}
        self.failures: dict[str, Outcome] = {}
        self.locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._settings = digest(dict(target.spec), options.time_limit(target, Stage.RUN))

    def version_key(self) -> str | None:
        return self._key("version", self.target.spec.version)

    def archive_key(self, problem: str) -> str | None:
        spec, limit = self.target.spec, self._options.time_limit(self.target, Stage.BUILD)
        sources = self.target.programs[problem].digest
        return self._key("archive", sources, spec.build, spec.memory, limit)

    def outcome_key(self, job: Job) -> str | None:
        return self._key("outcome", job.program.digest, self._settings, job.case.input.digest)

    def _key(self, *parts: object) -> str | None:
        image = self._runtime.image(self.target)
        return image and digest(harness_identity(), image, *parts)
