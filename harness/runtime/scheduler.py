"""Runs jobs on a few workers: longest port first, and idle workers join whichever has most left."""

import math
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from queue import Queue

from harness.outcome import Outcome
from harness.plan.jobs import Job
from harness.runtime.interface import Runtime

WORTH_A_SESSION = 0.6  # seconds of work left; opening a session takes about a third of this
_OVERHEAD = 0.005

Timings = Mapping[tuple[str, str, str], float]


class Lane:
    """The jobs that one port has left."""

    def __init__(self, jobs: list[Job], timings: Timings) -> None:
        self.port = jobs[0].port
        self.workers = 0
        self._timings = timings
        self._queues: dict[str, deque[Job]] = {}
        for job in sorted(jobs, key=lambda j: (-timings.get(j.key, 0), -len(j.case.content))):
            self._queues.setdefault(job.problem.name, deque()).append(job)
        self._timed = sum(timings.get(job.key, 0) + _OVERHEAD for job in jobs)
        self._untimed = sum(job.key not in timings for job in jobs)
        self._latest = math.inf

    def __bool__(self) -> bool:
        return any(self._queues.values())

    @property
    def seconds_left(self) -> float:
        """Jobs never timed count as long as the latest one, or before that as endless."""
        return self._timed + (self._untimed * self._latest if self._untimed else 0)

    def take(self, problem: str | None) -> Job | None:
        """Keeps a session on its problem, and starts a new session on another one."""
        waiting = [name for name, queue in self._queues.items() if queue]
        if not waiting:
            return None
        if problem not in waiting:
            problem = waiting[0]
            self._queues[problem] = self._queues.pop(problem)
        job = self._queues[problem].popleft()
        self._timed -= self._timings.get(job.key, 0) + _OVERHEAD
        self._untimed -= job.key not in self._timings
        return job

    def observe(self, outcome: Outcome) -> None:
        self._latest = outcome.seconds


class Scheduler:
    def __init__(self, runtime: Runtime, jobs: Sequence[Job], timings: Timings) -> None:
        by_port: dict[str, list[Job]] = {}
        for job in jobs:
            by_port.setdefault(job.port.name, []).append(job)
        lanes = (Lane(group, timings) for group in by_port.values())
        self._unopened = deque(sorted(lanes, key=lambda lane: -lane.seconds_left))
        self._open: list[Lane] = []
        self._runtime, self._count = runtime, len(jobs)
        self._changed = threading.Condition()
        # Bounded, so that outputs never pile up ahead of the judge.
        self._done: Queue[tuple[Job, Outcome] | BaseException] = Queue(maxsize=16)

    def outcomes(self) -> Iterator[tuple[Job, Outcome]]:
        """Starts the workers at once; they are daemons, so an interrupt never waits for one."""
        count = min(self._runtime.options.workers, self._count)
        workers = [threading.Thread(target=self._work, daemon=True) for _ in range(count)]
        for worker in workers:
            worker.start()
        return self._collect(workers)

    def _collect(self, workers: list[threading.Thread]) -> Iterator[tuple[Job, Outcome]]:
        for _ in range(self._count):
            item = self._done.get()
            if isinstance(item, BaseException):
                raise item
            yield item
        for worker in workers:
            worker.join()

    def _work(self) -> None:
        try:
            while (lane := self._join()) is not None:
                with closing(self._runtime.session(lane.port)) as session:
                    job = None
                    while job := self._take(lane, job):
                        outcome = session.run(job)
                        with self._changed:
                            lane.observe(outcome)
                        self._done.put((job, outcome))
        except BaseException as error:
            self._done.put(error)

    def _take(self, lane: Lane, previous: Job | None) -> Job | None:
        with self._changed:
            self._changed.notify_all()
            return lane.take(previous.problem.name if previous else None)

    def _join(self) -> Lane | None:
        with self._changed:
            if self._unopened:
                self._open.append(self._unopened.popleft())
                self._open[-1].workers = 1
                return self._open[-1]
            while self._runtime.options.spread and (busy := [lane for lane in self._open if lane]):
                self._open = busy
                shares = {lane: lane.seconds_left / lane.workers for lane in busy}
                slow = [lane for lane in busy if WORTH_A_SESSION < shares[lane] < math.inf]
                if slow:
                    slowest = max(slow, key=shares.__getitem__)
                    slowest.workers += 1
                    return slowest
                self._changed.wait()
            return None
