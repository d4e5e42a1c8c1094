"""Builds small suites, and calls conform on them as a user would."""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness.cli.main import call
from harness.formats import metrics
from harness.model import Column, Field, Tolerance

ROOT = Path(__file__).parent.parent
DOCKERFILE = "ARG BASE\nFROM ${BASE}\n"
# The toy problem: double the number in the file. Cases run longest file first.
NUMBERS = {"first": 100, "second": 20, "third": 3}
DOUBLE = 'n=$(cat "$1")\necho "double $((n * 2))"\n'


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def toy_suite(root, **ports):
    cases = "".join(
        f"  {name}:\n    data: {name}.txt\n    metrics:\n      double: {2 * n}\n"
        for name, n in NUMBERS.items()
    )
    write(root, {f"data/toy/{name}.txt": f"{n}\n" for name, n in NUMBERS.items()})
    write(root, {"expected/toy/expected.yaml": f"cases:\n{cases}"})
    for name, program in ports.items():
        add_port(root, name, program)
    return root


def add_port(root, name, program=DOUBLE, settings="", dockerfile=DOCKERFILE):
    run = "" if "run:" in settings else "run: sh main.sh {data}\n"
    files = {"port.yaml": run + settings, "toy/main.sh": program}
    return write(
        root / "implementations" / name, files | ({"Dockerfile": dockerfile} if dockerfile else {})
    )


def x_suite(root, metrics="{x: 1.5}", head="", **ports):
    """One case, `a`, and a port for each thing to print."""
    expected = f"{head}cases:\n  a:\n    data: a.txt\n    metrics: {metrics}\n"
    write(root, {"expected/toy/expected.yaml": expected, "data/toy/a.txt": "1\n"})
    for name, printed in ports.items():
        add_port(root, name, f"echo '{printed}'\n")
    return root


def git(root, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, *arguments]
    return subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout


def on_second_case(misdeed):
    """A program that is right on the cases before and after the one where it misbehaves."""
    return f'if [ "$(cat "$1")" = 20 ]; then\n{misdeed}\nfi\n{DOUBLE}'


def edit(path, old, new):
    text = path.read_text()
    assert old in text, f"{old!r} is not in {path}"
    path.write_text(text.replace(old, new))


@dataclass
class Call:
    status: int
    out: str
    err: str
    document: dict | None = None

    @property
    def results(self):
        return self.document["results"]

    def statuses(self, port):
        return [result["status"] for result in self.results if result["port"] == port]

    def result(self, port, case):
        return next(r for r in self.results if (r["port"], r["case"]) == (port, case))


def conform(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = call([str(argument) for argument in arguments])
    if log := re.search(r"Please report this, with (\S+)\.\n", err.getvalue()):
        print(Path(log[1]).read_text())  # the traceback of a fault of our own
    return Call(status, out.getvalue(), err.getvalue())


def run(root, *arguments, command="run"):
    """Runs a suite and reads its JSON results."""
    path = root / "results.json"
    path.unlink(missing_ok=True)
    done = conform(command, "--suite", root, "--json", path, *arguments)
    done.document = json.loads(path.read_text()) if path.exists() else None
    return done


def run_on_host(root, *arguments, command="run"):
    return run(root, "--runtime", "host", *arguments, command=command)


def start(*arguments, **options):
    """conform as a process of its own."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-m", "harness", *map(str, arguments)]
    return subprocess.Popen(command, **streams | options)


def wait_for(condition):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def lacking(reason):
    """Skips for a user's machine; CI sets CONFORM_TEST_ALL, and has to have everything."""
    (pytest.fail if os.getenv("CONFORM_TEST_ALL") else pytest.skip)(reason)


def read_named(printed, names):
    """Reads those metrics, and returns their values, the faults and the log."""
    wanted = [Column(Field(name, None, Tolerance()), ["0"]) for name in names]
    answer = metrics.read(printed.encode("utf-8", "surrogatepass"), wanted)
    values = {column.name: column.printed for column in answer.columns}
    return SimpleNamespace(values=values, faults=list(answer.faults), log=answer.log.split("\n"))
