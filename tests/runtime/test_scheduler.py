import threading
from contextlib import nullcontext
from dataclasses import replace

import pytest

from harness.model.outcome import Outcome
from harness.plan.jobs import Plan, select, shard, stored_cases
from harness.runtime import runner
from harness.runtime.scheduler import Scheduler
from harness.runtime.session import Session
from harness.suite.loader import load_suite
from harness.suite.tables import splitting as reading
from harness.support.errors import EngineError
from tests.repositories import vectors
from tests.support import DOUBLE, run_on_host, toy_suite


class Recorder:
    """A runtime that only notes what it is asked."""

    def __init__(self, workers, action=lambda: None):
        self.workers, self.action, self.sessions = workers, action, []

    def session(self, port):
        self.sessions.append(port.name)
        return nullcontext(self)

    def run_all(self, jobs):
        for _ in jobs:
            self.action()
            yield Outcome()


@pytest.fixture
def jobs(tmp_path):
    suite = load_suite(toy_suite(tmp_path, a=DOUBLE, b=DOUBLE, c=DOUBLE))
    return select(suite, (), stored_cases(list(suite.problems.values()), ())).jobs


def test_the_longest_port_starts_first(jobs):
    runtime = Recorder(workers=1)
    timings = {job.key: {"a": 1, "b": 9, "c": 4}[job.target.name] for job in jobs}
    assert len(list(Scheduler(runtime.session, jobs, timings, runtime.workers).outcomes())) == 9
    assert runtime.sessions == ["b", "c", "a"]


def test_idle_workers_share_a_slow_port(jobs):
    all_three_at_once = threading.Barrier(3, timeout=60)
    runtime = Recorder(3, all_three_at_once.wait)
    done = Scheduler(
        runtime.session, jobs[:3], {job.key: 5 for job in jobs}, runtime.workers
    ).outcomes()
    assert {job for job, _ in done} == set(jobs[:3])
    assert runtime.sessions == ["a"] * 3


def test_a_quick_port_keeps_to_one_session(jobs):
    runtime = Recorder(workers=3)
    assert len(list(Scheduler(runtime.session, jobs[:3], {}, runtime.workers).outcomes())) == 3
    assert runtime.sessions == ["a"]


def test_a_fault_in_a_worker_reaches_the_caller(jobs):
    def fail():
        raise EngineError("gone")

    with pytest.raises(EngineError):
        list(Scheduler(Recorder(2, fail).session, jobs, {}, 2).outcomes())


@pytest.mark.parametrize("total", range(1, 10))
def test_the_shards_together_are_exactly_the_whole(jobs, total):
    parts = [shard(Plan(jobs), index, total).jobs for index in range(1, total + 1)]
    assert all(parts)
    assert [job for part in parts for job in part] == jobs


def test_a_table_is_timed_by_its_longest_batch(tmp_path, monkeypatch):
    root = vectors(tmp_path)
    monkeypatch.setattr(reading, "BATCH_CHARACTERS", 9)
    seconds, really_run, seen = iter([1, 5, 2]), Session.run, []
    monkeypatch.setattr(
        Session, "run", lambda *given: replace(really_run(*given), seconds=next(seconds, 0))
    )
    run_on_host(root)
    monkeypatch.setattr(
        runner, "Scheduler", lambda *given: seen.append(given[2]) or Scheduler(*given)
    )
    run_on_host(root)
    assert seen == [{("a", "p", "t"): 5}]
