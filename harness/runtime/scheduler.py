"""Runs jobs on a few workers: longest port first, and idle workers join whichever has most left."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from queue import Queue

from harness.model import Job, Outcome, Target
from harness.runtime.session import Session

WORTH_A_SESSION = 0.3  # seconds of work left; opening a session takes about half of this
SECONDS_AT_ONCE = 0.3  # quick cases go to a session together, which saves round trips
MAX_WAITING_BYTES = 64 * 2**20  # past this, workers wait for the judge
_LEAST_AT_ONCE = 0.03
_OVERHEAD = 0.002

Timings = Mapping[tuple[str, str, str], float]


class PortQueue:
    """The jobs that one port has left."""

    def __init__(self, jobs: list[Job], timings: Timings) -> None:
        self.target = jobs[0].target
        self.workers = 0
        self._timings = timings
        self._queues: dict[str, deque[Job]] = {}
        for job in sorted(jobs, key=lambda j: (-timings.get(j.key, 0), -j.case.input.size)):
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

    def take(self, problem: str | None) -> list[Job]:
        """Keeps a session on its problem, and starts a new session on another one."""
        waiting = [name for name, queue in self._queues.items() if queue]
        if not waiting:
            return []
        if problem not in waiting:
            problem = waiting[0]
            self._queues[problem] = self._queues.pop(problem)
        queue, jobs, seconds = self._queues[problem], list[Job](), 0.0
        # Towards the end, a worker takes no more than its share, so that all finish together.
        most = min(SECONDS_AT_ONCE, _LEAST_AT_ONCE + self.seconds_left / self.workers)
        while queue and (not jobs or seconds + self._estimate(queue[0]) < most):
            jobs.append(job := queue.popleft())
            seconds += self._estimate(job)
            self._timed -= self._timings.get(job.key, 0) + _OVERHEAD
            self._untimed -= job.key not in self._timings
        return jobs

    def _estimate(self, job: Job) -> float:
        """Batches of rows are handed out singly."""
        return math.inf if job.case.rows else self._timings.get(job.key, self._latest) + _OVERHEAD

    def observe(self, outcome: Outcome) -> None:
        self._latest = outcome.seconds


class Scheduler:
    def __init__(
        self,
        open_session: Callable[[Target], AbstractContextManager[Session]],
        jobs: Sequence[Job],
        timings: Timings,
        workers: int,
        spread: bool = True,
    ) -> None:
        by_port: dict[str, list[Job]] = {}
        for job in jobs:
            by_port.setdefault(job.target.name, []).append(job)
        queues = (PortQueue(group, timings) for group in by_port.values())
        self._unopened = deque(sorted(queues, key=lambda queue: -queue.seconds_left))
        self._open: list[PortQueue] = []
        self._open_session, self._count = open_session, len(jobs)
        self._workers, self._spread = workers, spread
        self._changed = threading.Condition()
        # Bounded, so that outputs never pile up ahead of the judge.
        self._done: Queue[tuple[Job, Outcome] | BaseException] = Queue(
            maxsize=2 if any(job.case.rows for job in jobs) else 256
        )
        self._waiting_bytes, self._room = 0, threading.Condition()

    def outcomes(self) -> Iterator[tuple[Job, Outcome]]:
        """Starts the workers at once; they are daemons, so an interrupt never waits for one."""
        count = min(self._workers, self._count)
        workers = [threading.Thread(target=self._work, daemon=True) for _ in range(count)]
        for worker in workers:
            worker.start()
        return self._collect(workers)

    def _collect(self, workers: list[threading.Thread]) -> Iterator[tuple[Job, Outcome]]:
        for _ in range(self._count):
            item = self._done.get()
            if isinstance(item, BaseException):
                raise item
            with self._room:
                self._waiting_bytes -= item[1].size
                self._room.notify_all()
            yield item
        for worker in workers:
            worker.join()

    def _work(self) -> None:
        try:
            while (queue := self._join()) is not None:
                with self._open_session(queue.target) as session:
                    jobs: list[Job] = []
                    while jobs := self._take(queue, jobs[0].problem.name if jobs else None):
                        for job, outcome in zip(jobs, session.run_all(jobs), strict=True):
                            with self._changed:
                                queue.observe(outcome)
                            self._hand_over(job, outcome)
        except BaseException as error:
            self._done.put(error)

    def _hand_over(self, job: Job, outcome: Outcome) -> None:
        with self._room:
            self._room.wait_for(lambda: self._waiting_bytes < MAX_WAITING_BYTES)
            self._waiting_bytes += outcome.size
        self._done.put((job, outcome))

    def _take(self, queue: PortQueue, problem: str | None) -> list[Job]:
        with self._changed:
            self._changed.notify_all()
            return queue.take(problem)

    def _join(self) -> PortQueue | None:
        with self._changed:
            if self._unopened:
                self._open.append(self._unopened.popleft())
                self._open[-1].workers = 1
                return self._open[-1]
            while self._spread and (busy := [queue for queue in self._open if queue]):
                self._open = busy
                shares = {queue: queue.seconds_left / queue.workers for queue in busy}
                slow = [queue for queue in busy if WORTH_A_SESSION < shares[queue] < math.inf]
                if slow:
                    slowest = max(slow, key=shares.__getitem__)
                    slowest.workers += 1
                    return slowest
                self._changed.wait()
            return None
