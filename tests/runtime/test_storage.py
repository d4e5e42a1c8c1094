"""Outcomes in the cache, on disk and in the scheduler's queue."""

import io
import threading
from contextlib import nullcontext
from dataclasses import fields, replace
from pathlib import Path

import pytest

from harness.model import Ending, Outcome, Stage
from harness.runtime import scheduler
from harness.support.files import spool_folder
from harness.workflows.history import History
from tests.runtime.support import job, opened, target

FULL = Outcome(
    ending=Ending.TIMED_OUT,
    code=4,
    stdout=b"\xef\xbb\xbf\xff\n",
    stderr=b"\0",
    seconds=0.1,
    detail="é",
    stage=Stage.BUILD,
    row_faults={7: Outcome(code=139, stderr=b"\n"), 2: Outcome(stdout=b"x")},
    rows_not_run=3,
    files={"a\nb": b"{}\n", "empty": b"", "gone": None, "\udcff": bytes(range(256))},
    ignored=("x.log",),
)


def test_every_field_is_stored():
    assert all(getattr(FULL, f.name) != getattr(Outcome(), f.name) for f in fields(Outcome))
    assert Outcome.load(io.BytesIO(b"".join(FULL.dump()))) == FULL


def test_many_small_files_wait_on_disk_at_their_own_size():
    large = replace(FULL, files={str(n): b"\xff" * 2**18 for n in range(8)})
    folder = Path(spool_folder().name)
    before = set(folder.iterdir())
    read = large.spooled()
    [path] = set(folder.iterdir()) - before
    assert 2**21 < path.stat().st_size < 2**21 + 2000
    assert read() == read() == large
    del read
    assert not path.exists()


@pytest.mark.parametrize(
    ("change", "same"),
    [
        ({"stderr": b"", "seconds": 9}, True),
        ({"ending": Ending.EXITED}, False),
        ({"code": 5}, False),
        ({"stdout": b"\xff\n"}, False),
        ({"files": FULL.files | {"empty": None}}, False),
        ({"row_faults": {}}, False),
    ],
)
def test_what_makes_two_runs_the_same(change, same):
    assert FULL.same_as(replace(FULL, **change)) is same


def test_history_keeps_files_apart_by_what_is_left_out(base):
    first = job(target("echo 1 > x"))
    others = [job(first.target, ignore=ignore) for ignore in (None, ("x",))]
    others.append(job(target("echo 1 > x", litter=("x",))))
    with opened(("--runtime", "docker")) as runner:
        [(_, outcome)] = runner.outcomes([first])
        History(runner).keep(first, [outcome, FULL])
    with opened(("--runtime", "docker")) as runner:
        runner.prepare(each.target for each in [first, *others])
        assert outcome.files == {"x": b"1\n"}
        assert History(runner).kept(first) == [outcome, FULL]
        assert [History(runner).kept(other) for other in others] == [[], [], []]


def test_a_remembered_outcome_serves_only_the_same_globs():
    first = job(target("echo 1 > x"))
    other = job(first.target, first.case.input, ignore=("x",))
    with opened(("--runtime", "host")) as runner:
        runner.remember(first, FULL)
        outcomes = dict(runner.outcomes([other, first]))
    assert (outcomes[first], outcomes[other].ignored) == (FULL, ("x",))


def test_large_outcomes_do_not_pile_up_ahead_of_the_judge(monkeypatch):
    large, made = Outcome(files={"x": bytes(scheduler.MAX_WAITING_BYTES)}), []

    class Session:
        def run_all(self, jobs):
            for _ in jobs:
                made.append(large)
                yield large

    port = target("")
    jobs = [job(port, name=str(n)) for n in range(50)]
    running = scheduler.Scheduler(lambda _: nullcontext(Session()), jobs, {}, 1)
    is_waiting, wait = threading.Event(), running._room.wait
    monkeypatch.setattr(running._room, "wait", lambda *limit: is_waiting.set() or wait(*limit))
    outcomes = running.outcomes()
    assert is_waiting.wait(60)
    assert len(made) == 2
    assert len(list(outcomes)) == 50
