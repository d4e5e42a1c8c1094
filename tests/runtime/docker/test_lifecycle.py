"""Interrupts, crashes of the harness, runs side by side, and an engine that goes away."""

import json
import os
import shutil
import signal
import subprocess
import uuid
from contextlib import suppress

import pytest
from docker.errors import APIError

from tests.runtime.docker.support import Proxy, socket_of, unix_listener
from tests.support import DOCKERFILE, DOUBLE, add_port, run, start, toy_suite, wait_for


@pytest.fixture
def hang(tmp_path, engine, containers):
    """Starts a run, and returns once its program is hanging."""
    processes = []

    def sleeping(container):
        with suppress(APIError):
            listing = engine.exec_create(container, ["sh", "-c", "cat /proc/[0-9]*/cmdline"])
            return b"sleep\x00600\x00" in engine.exec_start(listing)

    def begin(program="sleep 600", **options):
        root = toy_suite(tmp_path / f"hangs-{len(processes)}")
        add_port(root, "hangs", program, "run: exec sh main.sh {data}\n")
        processes.append(
            process := start("run", "--suite", root, "--json", root / "r.json", **options)
        )
        wait_for(lambda: any(map(sleeping, containers(process.pid))))
        process.results = root / "r.json"
        return process

    yield begin
    for process in processes:
        process.terminate()
        process.communicate()


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_interrupt_leaves_no_container_and_no_results(hang, containers, number, status):
    process = hang("trap '' TERM; sleep 600")
    process.send_signal(number)
    assert process.communicate()[1].splitlines()[-1] == "interrupted"
    assert process.returncode == status
    assert containers(process.pid) == []
    assert not (process.results.exists())


def test_after_sigkill_containers_end_and_the_next_run_removes_only_those(hang, containers, toy):
    alive, killed, stubborn = hang(), hang(), hang("exec perl -e 'kill 9, -1; exec qw(sleep 600)'")
    killed.kill()
    stubborn.kill()
    wait_for(lambda: [container["State"] for container in containers(killed.pid)] == ["exited"])
    assert run(toy).status == 0
    assert containers(killed.pid) == containers(stubborn.pid) == []
    assert [container["State"] for container in containers(alive.pid)] == ["running"]


def test_a_container_has_no_mounts_and_its_limits(hang, containers, engine, needs_limits):
    (container,) = containers(hang().pid)
    details = engine.inspect_container(container)
    assert details["Mounts"] == []
    assert not details["HostConfig"]["Binds"]
    assert details["HostConfig"]["Memory"] == 2**31
    assert details["HostConfig"]["PidsLimit"] == 512


def test_a_container_killed_from_outside_blames_no_port(hang, containers, engine):
    process = hang()
    engine.kill(containers(process.pid)[0])
    assert "No port is to blame" in process.communicate()[1]
    assert process.returncode == 3


def test_runs_at_once_in_one_checkout_and_in_two_all_finish_right(toy, tmp_path, engine):
    label = f"conform.test={uuid.uuid4().hex}"
    add_port(toy, "good", DOUBLE, "build: cp main.sh copy.sh\n", f"{DOCKERFILE}LABEL {label}\n")
    other = shutil.copytree(toy, tmp_path / "other")
    add_port(other, "good", "echo double 0", dockerfile=None)
    roots = [toy, toy, other]
    runs = [start("run", "--suite", root, "--json", root / "r.json") for root in roots]
    assert [process.wait() for process in runs] == [0, 0, 1]
    statuses = [
        {r["status"] for r in json.loads((root / "r.json").read_text())["results"]}
        for root in roots
    ]
    assert statuses == [{"pass"}, {"pass"}, {"mismatch"}]
    (image,) = engine.images(filters={"label": label})
    engine.remove_image(image["Id"])


def test_an_engine_lost_in_mid_run_is_exit_3(hang, engine, containers, tmp_path_factory, toy):
    path = tmp_path_factory.mktemp("proxy") / "s"
    proxy = Proxy(unix_listener(path), socket_of(engine))
    process = hang(env=os.environ | {"DOCKER_HOST": f"unix://{path}"})
    proxy.cut()
    out, err = process.communicate()
    assert process.returncode == 3
    assert out == ""
    assert not (process.results.exists())
    assert "No port is to blame" in err
    assert "Traceback" not in err
    run(toy)
    assert containers(process.pid) == []


def test_the_harness_stays_small_under_floods(tmp_path):
    root = toy_suite(tmp_path)
    for n in range(8):
        add_port(root, f"flood{n}", "yes; yes >&2" if n % 2 else "yes | head -c 1000000")
    process = start("run", "--suite", root, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        resident = subprocess.run(["ps", "-o", "rss=", "-p", str(process.pid)], capture_output=True)
        peak = max(peak, int(resident.stdout or 0))
    assert process.returncode == 1
    assert 0 < peak < 200_000


def test_shell_opens_the_container_with_sources_and_data_even_if_the_build_fails(toy, containers):
    add_port(toy, "good", settings="build: touch half-built; exit 1\n")
    process = start("shell", "good", "--suite", toy, stdin=subprocess.PIPE)
    out, err = process.communicate("ls; id -u; sh main.sh /tmp/data/third.txt; exit 7\n")
    assert out.split() == ["half-built", "main.sh", "65534", "double", "6"]
    assert process.returncode == 7
    assert "The build failed" in err
    assert containers(process.pid) == []
