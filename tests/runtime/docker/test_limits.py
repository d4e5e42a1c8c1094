"""An engine that is small, or that cannot apply a limit."""

from dataclasses import replace

import pytest

from harness.runtime.docker import limits
from harness.runtime.docker.client import Api
from tests.support import DOUBLE, NUMBERS, add_port, run, write

EATS_200_MB = f"perl -e 'vec($x, 2e8, 8) = 1' || exit\n{DOUBLE}"


@pytest.fixture
def engine_has(engine, monkeypatch):
    """Makes the engine describe itself differently."""
    facts = engine.engine
    return lambda **changes: monkeypatch.setattr(Api, "engine", replace(facts, **changes))


@pytest.fixture
def engine_applies(monkeypatch):
    """Makes the engine change a container's settings."""
    asked = limits.host_config
    return lambda **changes: monkeypatch.setattr(
        limits, "host_config", lambda *arguments: asked(*arguments) | changes
    )


def test_a_limit_holds_or_the_run_says_that_it_does_not(toy, has_limits):
    add_port(toy, "good", EATS_200_MB, "memory: 64m\n")
    done = run(toy)
    assert done.statuses("good") == ["out-of-memory" if has_limits else "pass"] * 3
    assert ("no limit on memory" in done.err) is not has_limits


def test_a_dropped_limit_is_told_once(toy, engine_applies):
    engine_applies(Memory=0, MemorySwap=0)
    add_port(toy, "other")
    assert run(toy).err.count("no limit on memory") == 1


def test_a_kill_below_the_ports_limit_is_the_engines_fault(
    toy, engine, engine_applies, needs_limits
):
    if engine.engine.cgroup_version != "1":
        pytest.skip("on cgroup v2, a lower limit does not look like the machine running out")
    engine_applies(Memory=2**26, MemorySwap=2**26)
    add_port(toy, "good", EATS_200_MB)
    done = run(toy)
    assert done.status == 3
    assert "Give the engine more memory" in done.err


def test_a_kill_on_an_engine_smaller_than_the_limit_is_its_fault(toy, engine_has, needs_limits):
    engine_has(memory=2**25)
    add_port(toy, "good", EATS_200_MB, "memory: 64m\n")
    done = run(toy)
    assert done.status == 3
    assert "its 32 MiB" in done.err


@pytest.mark.parametrize("size", [{"cores": 1}, {"memory": 2**30}])
def test_jobs_fit_the_engine(toy, engine_has, monkeypatch, size):
    monkeypatch.setattr(limits.os, "cpu_count", lambda: 8)
    engine_has(**size)
    assert "Running 1 job at once" in run(toy, "--jobs", "8").err


@pytest.mark.parametrize(("events", "own"), [("oom 0\noom_kill 1", False), ("oom 2\n", True)])
def test_cgroup_v2_tells_whose_memory_ran_out(events, own):
    assert limits.reached_own_limit(events, 2**30) is own


def test_a_build_that_fills_the_scratch_space_is_told_the_limit_and_its_key(toy):
    write(toy, {f"data/toy/{name}.txt": "1\n" * 2**19 for name in NUMBERS})
    add_port(toy, "full", settings="memory: 64m\nbuild: head -c 33000000 /dev/zero > ballast\n")
    said = " ".join(run(toy, "full").out.split())
    assert "the build left no room for the case's file" in said
    assert "a quarter of the port's `memory` and at most half" in said
