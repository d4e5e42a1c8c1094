import os
import tarfile

import pytest

from harness.runtime import builds
from harness.runtime.docker.pool import ContainerPool
from tests.support import (
    DOCKERFILE,
    DOUBLE,
    add_port,
    edit,
    on_second_case,
    run,
    run_on_host,
    write,
)

STAMPED = "build: cat /proc/sys/kernel/random/uuid >stamp\n"


def cached(done, port="good"):
    return [result["cached"] for result in done.results if result["port"] == port]


def test_a_rerun_starts_no_container_and_says_that_it_reused_results(toy, monkeypatch):
    add_port(toy, "good", settings="version: echo Shell 1.0\n")
    assert cached(run(toy)) == [False] * 3
    os.utime(toy / "implementations/good/toy/main.sh", (1, 1))
    write(toy, {"implementations/good/toy/notes.md": "Notes are not sources."})
    monkeypatch.setattr(ContainerPool, "create", None)
    done = run(toy)
    assert done.status == 0
    assert cached(done) == [True] * 3
    assert "3 cached" in done.out
    assert done.document["ports"]["good"]["version"] == "Shell 1.0"


def test_stored_outcomes_are_judged_afresh(toy):
    run(toy)
    edit(toy / "expected/toy/expected.yaml", "200", "201")
    done = run(toy)
    assert done.statuses("good") == ["mismatch", "pass", "pass"]
    assert cached(done) == [True] * 3


def test_an_edit_is_seen_by_content_and_reruns_that_port_alone(toy):
    source = add_port(toy, "other", DOUBLE + "# other\n") / "toy/main.sh"
    run(toy)
    before = source.stat()
    edit(source, "* 2", "* 3")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    done = run(toy)
    assert done.statuses("other") == ["mismatch"] * 3
    assert cached(done) == [True] * 3


@pytest.mark.parametrize(
    ("files", "arguments", "reused"),
    [
        ({"data/toy/second.txt": "21\n"}, [], [True, False, True]),
        ({"implementations/good/Dockerfile": DOCKERFILE + "ENV A=1\n"}, [], [False] * 3),
        (
            {"implementations/good/port.yaml": "run: sh main.sh {data}\nmemory: 1g\n"},
            [],
            [False] * 3,
        ),
        ({"implementations/good/toy/new.sh": ""}, [], [False] * 3),
        ({}, ["--timeout", "30"], [False] * 3),
        ({}, ["--no-cache"], [False] * 3),
    ],
)
def test_the_key_covers_all_that_shapes_an_outcome(toy, namespace, files, arguments, reused):
    run(toy)
    assert cached(run(write(toy, files), *arguments)) == reused


def test_another_version_of_the_harness_reuses_nothing(toy, monkeypatch):
    run(toy)
    monkeypatch.setattr(builds, "harness_identity", lambda: "next")
    assert cached(run(toy)) == [False] * 3


def test_host_runs_and_docker_runs_never_stand_in_for_each_other(toy):
    assert cached(run_on_host(toy)) == cached(run(toy)) == cached(run_on_host(toy)) == [False] * 3


def test_time_outs_are_never_stored(toy):
    add_port(toy, "good", on_second_case("sleep 600"), "timeout: 2\n")
    run(toy)
    assert cached(run(toy)) == [True, False, True]


def test_a_compiled_program_is_reused_until_it_is_damaged(toy, cache):
    add_port(toy, "good", f"cat stamp\n{DOUBLE}", STAMPED)
    first, second = (run(toy, "--no-cache").results[0]["log"] for _ in range(2))
    assert first == second != ""
    for entry in (cache / "entries").iterdir():
        entry.write_bytes(entry.read_bytes()[:-1])
    done = run(toy)
    assert done.status == 0
    assert cached(done) == [False] * 3
    assert done.results[0]["log"] != first


def test_what_a_build_leaves_is_never_unpacked_on_the_host(toy, tmp_path, monkeypatch):
    (target := tmp_path / "target").mkdir()
    add_port(
        toy, "good", settings=f"build: ln -s {target} link; mkdir -p .{target}; touch .{target}/x\n"
    )
    monkeypatch.setattr(tarfile.TarFile, "extractall", None)
    assert run(toy).status == run(toy, "--no-cache").status == 0
    assert list(target.iterdir()) == []
