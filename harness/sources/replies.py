"""Gets the solvers' replies on all cores, and keeps them while nothing that they read changes."""

import os
import signal
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.model import Field
from harness.reference import Data
from harness.sources.script import Script
from harness.sources.solvers import Reply, Solvers
from harness.support.cache import Cache, harness_identity
from harness.support.files import digest, digest_file
from harness.support.system import cores

# For fewer seconds of work, starting other processes would cost more than it saves.
_WORTH_PROCESSES = 1.0
MAX_KEPT = 200_000

Task = tuple[str, Data]


class Replies:
    def __init__(self, solvers: Solvers, reuse: bool) -> None:
        self._solvers, self._script = solvers, solvers.script
        self._key = digest(
            "replies", harness_identity(), sys.version, self._script.path, dict(solvers.outputs)
        )
        self._known: dict[str, Reply] = {}
        self._read: dict[str, str | None] = {}
        # Python tells of each file that a script opens, but not of the variables that it reads.
        self._environment = digest(sorted(os.environ.items()))
        stored = Cache().get_json(self._key) if reuse else None
        if stored and self._still_holds(stored):
            self._read = stored["read"]
            self._known = {key: Reply(*reply) for key, reply in stored["replies"].items()}

    def get(self, tasks: Mapping[str, Task], keep: bool = False) -> dict[str, Reply]:
        """Each task's key stands for its solver and its data."""
        missing = {key: task for key, task in tasks.items() if key not in self._known}
        self._known |= zip(missing, self._compute(list(missing.values())), strict=True)
        if keep and missing and self._script.is_self_contained and len(self._known) <= MAX_KEPT:
            self._read |= {
                path: _state(path) for path in self._script.files_read - self._read.keys()
            }
            self._read[str(self._script.path)] = self._script.digest
            stored = {"environment": self._environment, "read": self._read, "replies": self._known}
            Cache().put_json(self._key, stored)
        return {key: self._known[key] for key in tasks}

    def _still_holds(self, stored: Mapping[str, Any]) -> bool:
        files = (_state(path) == state for path, state in stored["read"].items())
        return stored["environment"] == self._environment and all(files)

    def _compute(self, tasks: list[Task]) -> list[Reply]:
        replies: list[Reply] = []
        began = time.monotonic()
        with self._script.calling():
            for task in tasks:
                left, spent = len(tasks) - len(replies), time.monotonic() - began
                seconds_left = left * spent / len(replies) if replies and spent > 0.02 else 0
                if seconds_left > _WORTH_PROCESSES and min(cores(), left) > 1:
                    break
                replies.append(self._solvers.call(*task))
        return [*replies, *self._in_processes(tasks[len(replies) :])]

    def _in_processes(self, tasks: Sequence[Task]) -> Iterator[Reply]:
        if not tasks:
            return
        import multiprocessing  # slow to import
        from concurrent.futures import ProcessPoolExecutor

        size = max(1, len(tasks) // (16 * cores()))
        chunks = [tasks[start : start + size] for start in range(0, len(tasks), size)]
        setup = self._script.path, dict(self._solvers.outputs)
        # Not forked, since other threads may hold locks.
        pool = ProcessPoolExecutor(
            min(cores(), len(chunks)), multiprocessing.get_context("spawn"), _start_worker, setup
        )
        try:
            for replies, files_read, is_self_contained in pool.map(_work, chunks):
                self._script.files_read |= files_read
                self._script.is_self_contained &= is_self_contained
                yield from replies
        finally:
            for worker in list(pool._processes.values()):  # else Ctrl-C would wait for a solver
                worker.kill()
            pool.shutdown(cancel_futures=True)


def _state(path: str) -> str | None:
    with suppress(OSError):
        return (
            digest(sorted(each.name for each in Path(path).iterdir()))
            if Path(path).is_dir()
            else digest_file(Path(path))
        )
    return None


_worker: list[Solvers] = []


def _start_worker(path: Path, outputs: Mapping[str, Field]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    _worker.append(Solvers(Script(path), outputs))


def _work(tasks: Sequence[Task]) -> tuple[list[Reply], set[str], bool]:
    (solvers,) = _worker
    with solvers.script.calling():
        replies = [solvers.call(*task) for task in tasks]
    return replies, solvers.script.files_read, solvers.script.is_self_contained
