"""`conform run` on the host runtime, which needs no engine."""

import json
import os
import pty
import signal
import socket
from contextlib import suppress
from xml.etree import ElementTree

import jsonschema
import pytest

from tests.support import (
    DOUBLE,
    ROOT,
    add_port,
    conform,
    edit,
    on_second_case,
    run,
    run_on_host,
    start,
    toy_suite,
    wait_for,
    write,
)

HOSTILE = r"printf '\033]0;x\007[red]x\n  ::error::x\na ##[group]x\n\0\377<b>```\n' >&2; exit 1"


def test_a_right_port_passes_and_the_json_keeps_the_contract(toy):
    done = run_on_host(toy)
    assert done.status == 0
    assert "not sandboxed" in done.out.splitlines()[-1]
    jsonschema.validate(done.document, json.loads((ROOT / "schemas/results.json").read_text()))
    assert done.document["format"] == 1
    first = done.results[0]
    contract = {"port": "good", "problem": "toy", "case": "first", "status": "pass"}
    assert first.items() >= (contract | {"cached": False, "diagnosis": []}).items()
    assert (
        first["metrics"][0].items()
        >= {"name": "double", "expected": "200", "actual": "200", "ok": True}.items()
    )


def test_a_mismatch_shows_where_and_the_command_that_repeats_it(toy, monkeypatch):
    add_port(toy, "off", on_second_case("echo double 41; exit"))
    monkeypatch.chdir(toy)
    done = run_on_host(toy)
    assert done.status == 1
    assert done.statuses("off") == ["pass", "mismatch", "pass"]
    assert "double 40 41 2.5e-02" in " ".join(done.out.split())
    repeat = done.result("off", "second")["repeat"]
    assert repeat in done.out
    again = conform(*repeat.split()[1:])
    assert again.status == 1
    assert "0 cases passed, 1 failed" in again.out


@pytest.mark.parametrize(
    ("misdeed", "status"),
    [
        ("exit 3", "crash"),
        ("kill -9 0", "crash"),
        ("trap '' TERM; sleep 600", "timeout"),
        ("yes", "bad-output"),
        ("echo double 40", "bad-output"),
        ("sleep 600 &", "pass"),
        ("cat", "pass"),
    ],
)
def test_the_host_runtime_tells_failures_apart(toy, misdeed, status):
    add_port(toy, "bad", on_second_case(misdeed), "timeout: 2\n")
    assert run_on_host(toy, "bad").statuses("bad") == ["pass", status, "pass"]


def test_a_failed_build_shows_its_errors_and_stops_no_other_port(toy):
    add_port(toy, "broken", settings="build: seq 500 >&2; exit 1\n")
    done = run_on_host(toy)
    assert done.statuses("broken") == ["build-failed"] * 3
    assert done.statuses("good") == ["pass"] * 3
    log = done.results[0]["log_file"]
    assert "│ 500" in done.out
    assert log in done.out
    assert "\n1\n2\n" in (toy / log).read_text()


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ("version: no-such-compiler --version\n", "no-such-compiler is not installed"),
        ("build: no-such-compiler main\n", "no-such-compiler is not installed"),
        ("version: echo Old 1.9.2\nmin_version: 1.10\n", "needs version 1.10 or newer"),
        ("host_check: echo needs a server; false\n", "needs a server"),
    ],
)
def test_a_port_that_the_host_cannot_run_is_not_a_failure_unless_named(toy, settings, reason):
    add_port(toy, "absent", settings=settings)
    done = run_on_host(toy)
    assert done.status == 0
    assert done.statuses("absent") == ["not-run"] * 3
    assert reason in done.out
    assert "1 port not run" in done.out.splitlines()[-1]
    assert run_on_host(toy, "absent", "good").status == 3


def test_a_run_in_which_nothing_could_run_is_no_pass(toy):
    add_port(toy, "good", settings="version: no-such-compiler\n")
    assert run_on_host(toy).status == 3


def test_known_failures_are_strict(toy):
    excuse = "known_failures:\n  toy/second: no carry yet\n"
    add_port(toy, "partial", on_second_case("exit 1"), excuse)
    done = run_on_host(toy)
    assert done.status == 0
    assert done.statuses("partial") == ["pass", "known-failure", "pass"]
    assert "no carry yet" in done.out
    add_port(toy, "partial", DOUBLE, excuse)
    done = run_on_host(toy)
    assert done.status == 1
    assert "stale" in done.out
    add_port(toy, "partial", DOUBLE, excuse + "build: exit 1\n")
    assert run_on_host(toy, "--case", "second").status == 1


def test_a_port_with_cases_runs_those_alone(toy):
    add_port(toy, "picky", settings="cases: [toy/third]\n")
    assert [result["case"] for result in run_on_host(toy, "picky").results] == ["third"]
    assert run_on_host(toy, "picky", "good", "--case", "first").status == 2


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["god"], "Did you mean 'good'?"),
        (["--case", "frist"], "Did you mean 'first'?"),
        (["--problem", "zzz"], "Choose from: toy"),
        (["--shard", "3/2"], "I/N"),
        (["--shard", "1/9"], "cannot fill"),
        (["--timeout", "nan"], "more than 0"),
        (["--junit", "/dev/null/x.xml"], "cannot write"),
    ],
)
def test_a_wrong_call_is_exit_2(toy, arguments, told):
    done = run_on_host(toy, *arguments)
    assert done.status == 2
    assert told in done.err


def test_an_engine_that_denies_permission_says_what_to_do(toy, monkeypatch):
    def deny(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setenv("DOCKER_HOST", f"unix://{toy}/no.sock")
    monkeypatch.setattr(socket.socket, "connect", deny)  # root is never denied a real one
    done = run(toy)
    assert done.status == 3
    assert "docker group" in done.err


def test_an_unknown_context_does_not_fall_back_to_another_engine(toy, monkeypatch):
    monkeypatch.delenv("DOCKER_HOST", raising=False)
    monkeypatch.setenv("DOCKER_CONTEXT", "no-such-context")
    done = run(toy, "--runtime", "auto")
    assert done.status == 3
    assert "no-such-context" in done.err


def test_a_programs_text_stays_text_in_every_report(toy, monkeypatch):
    add_port(toy, "evil", HOSTILE)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(toy))
    done = run_on_host(toy, "--junit", toy / "junit.xml")
    assert "│ \\x1b]0;x\\x07[red]x" in done.out
    assert "\x1b" not in done.out
    assert "##[" not in done.out
    (command,) = [line for line in done.out.splitlines() if line.lstrip().startswith("::")]
    assert command.startswith(
        "::error file=implementations/evil/toy/main.sh,line=1,title=evil toy/first%3A crash::"
    )
    junit = ElementTree.parse(toy / "junit.xml").getroot()
    assert junit.get("tests") == "6"
    assert junit.get("failures") == "3"
    assert "<b>" in junit.find(".//failure").text
    conform("report", toy / "results.json", "--markdown", toy / "summary.md")
    assert (toy / "summary.md").read_text().count("\n````") == 2


def test_31_ports_and_20_cases_fit_in_80_columns(tmp_path):
    toy_suite(tmp_path)
    cases = "".join(f"  c{n}: {{data: third.txt, metrics: {{double: 6}}}}\n" for n in range(20))
    write(tmp_path, {"expected/toy/expected.yaml": f"cases:\n{cases}"})
    for n in range(31):
        add_port(tmp_path, f"language{n}", "", f"run: echo double 6\nversion: echo {'v' * 90}\n")
    lines = run_on_host(tmp_path).out.splitlines()
    assert sum("✓" * 20 in line for line in lines) == 31
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_live_progress_and_colour_unless_refused(toy, no_color, coloured):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    process = start("run", "--suite", toy, "--runtime", "host", stdout=theirs, env=environment)
    os.close(theirs)
    screen = b""
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            screen += chunk
    assert process.wait() == 0
    assert b"3/3" in screen
    assert (b"32m" in screen) is coloured


def test_watch_checks_again_on_save_and_outlives_a_broken_suite(toy):
    log = toy / "watch.log"
    with log.open("w") as out:
        process = start(
            "run", "--suite", toy, "--runtime", "host", "--watch", stdout=out, stderr=out
        )
    try:
        wait_for(lambda: "Watching" in log.read_text())
        edit(toy / "implementations/good/port.yaml", "run", "rnu")
        wait_for(lambda: "unknown key" in log.read_text())
        add_port(toy, "good", "exit 1")
        wait_for(lambda: "3 failed" in log.read_text())
    finally:
        process.send_signal(signal.SIGINT)
    assert process.wait() == 130


def test_a_successful_builds_warnings_are_shown(toy):
    add_port(toy, "good", settings="build: echo unused variable >&2\n")
    done = run_on_host(toy)
    assert done.status == 0
    assert "│ unused variable" in done.err
