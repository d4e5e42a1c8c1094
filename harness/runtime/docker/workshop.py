"""What all sessions of one port share: its image, its compiled programs and its stored outcomes."""

import threading
from collections import defaultdict
from functools import cache
from pathlib import Path

import harness
from harness.files import digest, digest_files
from harness.outcome import Outcome
from harness.plan.jobs import Job
from harness.runtime.interface import Options
from harness.runtime.store import Blob, Store
from harness.suite.models import Port


@cache
def harness_identity() -> str:
    """The version, and the code that shapes an outcome in case it changed within a version."""
    runtime = Path(__file__).parent.parent
    code = (path for path in runtime.rglob("*") if path.suffix in (".py", ".sh"))
    return digest(harness.__version__, *(path.read_bytes() for path in sorted(code)))


class Workshop:
    def __init__(self, port: Port, image: str, options: Options, store: Store) -> None:
        self.port, self.image = port, image
        self.programs: dict[str, Blob | Outcome] = {}
        """By problem: the scratch space as the build left it, or why it cannot be run."""
        self.building: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._options, self._store = options, store
        self._sources = {name: digest_files(files) for name, files in port.programs.items()}
        self._settings = digest(dict(port.spec), options.case_limit(port))
        self._version_key = self._key("version", port.spec.version)
        self.version: str | None = store.get_json(self._version_key) if port.spec.version else ""

    def _key(self, *parts: object) -> str:
        return digest(harness_identity(), self.image, *parts)

    def _program_key(self, problem: str) -> str:
        spec = self.port.spec
        limits = spec.memory, self._options.build_limit(self.port)
        return self._key("program", self._sources[problem], spec.build, limits)

    def outcome_key(self, job: Job) -> str:
        sources = self._sources[job.problem.name]
        return self._key("outcome", sources, self._settings, job.file_name, job.case.content)

    def keep_version(self) -> None:
        self._store.put_json(self._version_key, self.version)

    def recall_program(self, problem: str) -> Blob | None:
        return self._store.get(self._program_key(problem))

    def keep_program(self, problem: str, program: Blob) -> None:
        self._store.put(self._program_key(problem), program)
