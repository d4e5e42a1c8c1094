"""Every failure says why, and no fault of ours is blamed on a port."""

import json
import os
import signal
from functools import partial
from pathlib import Path

import pytest

from harness.cli import run as run_module
from tests.support import (
    DOCKERFILE,
    DOUBLE,
    add_port,
    conform,
    edit,
    run,
    run_on_host,
    start,
    wait_for,
    write,
    x_suite,
)

EXPECTED = "expected/toy/expected.yaml"


def test_a_blank_command_is_exit_2(toy):
    add_port(toy, "good", settings='run: " "\n')
    assert run_on_host(toy).status == 2


@pytest.mark.parametrize("name", ['"a\\0b"', "loop", "x" * 5000], ids=["nul", "loop", "long"])
def test_a_data_path_that_cannot_be_one_is_exit_2(toy, name):
    (toy / "data/toy/loop").symlink_to("loop")
    edit(toy / EXPECTED, "first.txt", name)
    assert run_on_host(toy).status == 2


def test_file_names_that_are_not_utf8_reach_the_results(starter):
    name = os.fsdecode(b"caf\xe9.csv")
    write(starter, {name: "value\n1\n2\n", f"implementations/awk/spread/{name}": ""})
    edit(starter / "implementations/awk/spread/main.awk", "total / count", "total")
    done = run_on_host(starter, "--data", name, "--junit", "junit.xml")
    assert done.status == 1
    assert done.results[0]["case"] == "caf_"


def test_a_fault_of_our_own_is_exit_3_with_no_traceback(toy, monkeypatch):
    monkeypatch.setattr(run_module, "load_suite", lambda _: 1 / 0)
    done = run_on_host(toy)
    assert done.status == 3
    assert "conform itself failed: ZeroDivisionError" in done.err
    assert "Traceback" not in done.err


def test_each_reference_imports_the_modules_beside_it(tmp_path):
    reference = "def solve(data):\n    import helper\n    return {'x': helper.X}\n"
    for name, value in (("one", 1), ("two", 2)):
        expected = f"cases: {{a: {{data: a.txt, metrics: {{x: {value}}}}}}}"
        files = {"expected.yaml": expected, "reference.py": reference, "helper.py": f"X = {value}"}
        write(tmp_path / "expected" / name, files)
        write(tmp_path / "data" / name, {"a.txt": ""})
    assert conform("expect", "--check", "--suite", tmp_path).status == 0
    assert list(tmp_path.rglob("__pycache__")) == []


def test_a_script_with_windows_line_ends_is_named(toy, runtime):
    folder = add_port(
        toy, "good", f"#!/bin/sh\n{DOUBLE}".replace("\n", "\r\n"), "run: ./main.sh {data}\n"
    )
    (folder / "toy/main.sh").chmod(0o755)
    assert "main.sh has Windows line ends" in run(toy, *runtime).out


@pytest.mark.parametrize(
    ("settings", "step", "rule"),
    [
        ("run: tool\n", "RUN cp /bin/true /root/tool\nENV PATH=/root:$PATH\n", "under /opt"),
        ("run: /root/tool\n", "", "under /opt"),
        ("run: for n in $(seq 600); do sleep 9 & done\n", "", "512 processes"),
        ("build: bash -c 'echo >/dev/tcp/name.invalid/80'\n", "", "no network"),
        ("build: touch /usr/x\n", "", "only /tmp"),
    ],
)
def test_the_rule_of_the_sandbox_that_a_command_met_is_named(toy, base, settings, step, rule):
    add_port(toy, "good", settings=settings, dockerfile=DOCKERFILE + step)
    assert rule in " ".join(run(toy, "--case", "first").results[0]["explanations"])


def test_the_home_that_etc_passwd_names_is_writable_and_kept_from_the_build(toy, base):
    home = "~nobody"
    add_port(toy, "good", settings=f"build: cp main.sh {home}\nrun: sh {home}/main.sh {{data}}\n")
    assert run(toy).status == run(toy, "--no-cache").status == 0


def test_thousands_of_wrong_metrics_are_summed_up_by_the_worst(tmp_path):
    root = x_suite(tmp_path, json.dumps({f"m{n}": 1.5 for n in range(500)}))
    add_port(root, "port", "".join(f"echo m{n} {999 if n == 300 else 2.5}\n" for n in range(500)))
    lines = run_on_host(root).out.splitlines()
    assert len(lines) < 30
    assert any("m300" in line for line in lines)
    assert any("500 wrong metrics" in line for line in lines)


def test_marks_stay_distinct_where_the_locale_is_not_utf8(toy):
    add_port(toy, "bad", "echo double 1")
    narrow = os.environ | {"PYTHONIOENCODING": "ascii"}
    out, _ = start("run", "--suite", toy, "--runtime", "host", env=narrow).communicate()
    assert "+ pass  x mismatch" in out


@pytest.mark.parametrize("words", ["run --runtime host", "matrix", "schema port", "--help"])
def test_a_closed_pipe_does_not_change_the_status(toy, words):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(*words.split(), cwd=toy, stdout=writer, stderr=writer)
    os.close(writer)
    assert process.wait() == 0


def test_a_hang_up_stops_the_programs_on_the_host(toy):
    add_port(toy, "good", f"echo $$ >{toy}/pid; exec sleep 600")
    as_without_nohup = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)
    process = start("run", "--suite", toy, "--runtime", "host", preexec_fn=as_without_nohup)
    pid = wait_for(lambda: (toy / "pid").exists() and (toy / "pid").read_text().strip())
    process.send_signal(signal.SIGHUP)
    assert process.wait() == 129
    status = Path(f"/proc/{pid}/status")
    wait_for(lambda: not status.exists() or "zombie" in status.read_text())


def test_a_cache_that_cannot_be_written_runs_uncached(toy, base, cache):
    cache.write_text("a file in the way, which stops root too")
    add_port(toy, "good", dockerfile=f"{DOCKERFILE}ENV FOLDER={cache}\n")
    assert run(toy).status == 0
