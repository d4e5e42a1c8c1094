import threading

import pytest

from harness.errors import EngineError
from harness.outcome import Outcome
from harness.plan.jobs import Plan, select, shard, stored_cases
from harness.runtime.interface import Options
from harness.runtime.scheduler import Scheduler
from harness.suite.loader import load_suite
from tests.support import DOUBLE, toy_suite


class Recorder:
    """A runtime that only notes what it is asked."""

    def __init__(self, options, action=lambda: None):
        self.options, self.action, self.sessions = options, action, []

    def session(self, port):
        self.sessions.append(port.name)
        return self

    def run(self, job):
        self.action()
        return Outcome()

    def close(self):
        pass


@pytest.fixture
def jobs(tmp_path):
    suite = load_suite(toy_suite(tmp_path, a=DOUBLE, b=DOUBLE, c=DOUBLE))
    return select(suite, (), stored_cases(list(suite.problems.values()), ())).jobs


def test_the_longest_port_starts_first(jobs):
    runtime = Recorder(Options(workers=1))
    timings = {job.key: {"a": 1, "b": 9, "c": 4}[job.port.name] for job in jobs}
    assert len(list(Scheduler(runtime, jobs, timings).outcomes())) == 9
    assert runtime.sessions == ["b", "c", "a"]


def test_idle_workers_share_a_slow_port(jobs):
    all_three_at_once = threading.Barrier(3, timeout=60)
    runtime = Recorder(Options(workers=3), all_three_at_once.wait)
    done = Scheduler(runtime, jobs[:3], {job.key: 5 for job in jobs}).outcomes()
    assert {job for job, _ in done} == set(jobs[:3])
    assert runtime.sessions == ["a"] * 3


def test_a_quick_port_keeps_to_one_session(jobs):
    runtime = Recorder(Options(workers=3))
    assert len(list(Scheduler(runtime, jobs[:3], {}).outcomes())) == 3
    assert runtime.sessions == ["a"]


def test_a_fault_in_a_worker_reaches_the_caller(jobs):
    def fail():
        raise EngineError("gone")

    with pytest.raises(EngineError):
        list(Scheduler(Recorder(Options(workers=2), fail), jobs, {}).outcomes())


@pytest.mark.parametrize("total", range(1, 10))
def test_the_shards_together_are_exactly_the_whole(jobs, total):
    parts = [shard(Plan(jobs), index, total).jobs for index in range(1, total + 1)]
    assert all(parts)
    assert [job for part in parts for job in part] == jobs
