"""What all sessions of one target share, and the keys under which it is cached."""

import re
import shlex
import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from harness.model import Job, Outcome, Stage, Target
from harness.runtime.interface import Options, Runtime
from harness.runtime.laying_out import own_name
from harness.runtime.protocol import protocol_key
from harness.support.cache import Blob, harness_identity
from harness.support.files import digest


def fill(
    command: str, problem: str, data: str = "{data}", args: Sequence[str] | None = None
) -> str:
    """In one pass, so that nothing in an argument is taken for a blank."""

    def value(blank: re.Match[str]) -> str:
        if blank[0] == "{data}":
            return data
        if blank[0] == "{problem}":
            return problem
        return blank[0] if args is None else shlex.join(args)

    # Quotes around {args} would undo those of each argument.
    return re.sub(r"""\{data\}|(?<!\$)\{problem\}|(?<!\$)(["']?)\{args\}\1""", value, command)


class Builds:
    def __init__(self, target: Target, runtime: Runtime, options: Options) -> None:
        self.target, self._runtime, self._options = target, runtime, options
        self.version: str | None = None
        # By what is installed, which several problems may share.
        self.archives: dict[str, Blob] = {}
        self.failures: dict[str, Outcome] = {}
        self.locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self.given_up: set[tuple[str, str, str]] = set()
        """Cases of vectors on which too many rows have crashed or hung."""
        self._settings = digest(dict(target.spec), options.time_limit(target, Stage.RUN))
        self.installation = cache(self._installation)

    def _installation(self, problem: str) -> str:
        commands = (self.target.spec.build, self.target.spec.setup)
        sources = self.target.programs[problem].digest
        return digest(sources, *(fill(command or "", problem) for command in commands))

    def version_key(self) -> str | None:
        return self._key("version", self.target.spec.version, self.target.spec.env)

    def archive_key(self, problem: str) -> str | None:
        spec, limit = self.target.spec, self._options.time_limit(self.target, Stage.BUILD)
        sources = self.target.programs[problem].digest
        return self._key(
            "archive", sources, fill(spec.build or "", problem), spec.env, spec.memory, limit
        )

    def outcome_key(self, job: Job) -> str | None:
        run = fill(self.target.spec.run, job.problem.name)
        return self._key(
            "outcome",
            self.installation(job.problem.name),
            run,
            self._settings,
            job.case.input.digest,
            own_name(job),
            protocol_key(job),
            job.case.ignored_files,
            None if job.case.ignored_files is None else self.target.litter(),
        )

    def _key(self, *parts: object) -> str | None:
        image = self._runtime.image(self.target)
        return image and digest(harness_identity(), image, *parts)
