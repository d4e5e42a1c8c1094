"""Python without what Windows lacks. No test runs on Windows itself."""

import subprocess
import sys

import pytest

from tests.support import run_on_host

AS_ON_WINDOWS = """
import os, signal, socket, sys
sys.modules.update(termios=None, tty=None)
for module, names in {
    os: "pread killpg getuid sched_getaffinity",
    signal: "SIGHUP SIGQUIT SIGKILL",
    socket: "AF_UNIX",
}.items():
    for name in names.split():
        vars(module).pop(name, None)
from harness.cli import main
main.ON_WINDOWS = True
main.main()
"""


def conform(*arguments):
    command = [sys.executable, "-c", AS_ON_WINDOWS, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_help_lists_every_command():
    assert "shell" in conform("--help").stdout


def test_list_works(toy):
    assert "good" in conform("list", "--suite", toy).stdout


def test_report_works(toy):
    run_on_host(toy)
    assert conform("report", toy / "results.json", "--markdown", toy / "r.md").returncode == 0


@pytest.mark.parametrize("command", ["run", "shell"])
def test_what_runs_programs_points_to_wsl_in_one_line(toy, command):
    done = conform(command, "good", "--suite", toy)
    assert done.returncode == 3
    assert ["WSL" in line for line in done.stderr.splitlines()] == [True]
