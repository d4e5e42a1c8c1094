"""Times whole commands, as a user would see them."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.model.results import Results
from harness.support.files import cache_folder
from harness.workflows.merge import read_results

REPEATS = 3


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    output: str = ""


@dataclass(frozen=True)
class Bench:
    scratch: Path
    peers: Path


Rows = Iterator[Sequence[str]]


def timed(command: Sequence[str | Path], folder: Path, status: int = 0) -> Measured:
    """A command with another status has measured nothing, so it ends the benchmark."""
    with tempfile.TemporaryFile("w+") as log:
        began = time.monotonic()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, ending, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - began
        log.seek(0)
        output = log.read()
        if os.waitstatus_to_exitcode(ending) != status:
            sys.exit(f"{command} failed:\n{output[-4000:]}")
    return Measured(seconds, usage.ru_maxrss / 1000, output)


def median(measure: Callable[[], Measured]) -> Measured:
    runs = [measure() for _ in range(REPEATS)]
    return Measured(statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs))


def conform_command(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "harness", *arguments]


def conform(suite: Path, *arguments: str) -> Measured:
    return timed(conform_command("run", "--json", "results.json", *arguments), suite)


def call(folder: Path, *arguments: str, status: int = 0) -> Measured:
    return timed(conform_command(*arguments), folder, status)


def cold(folder: Path, *arguments: str, status: int = 0) -> Measured:
    """With an empty cache."""
    shutil.rmtree(cache_folder(), ignore_errors=True)
    return call(folder, *arguments, status=status)


def last_results(suite: Path) -> Results:
    return read_results(suite / "results.json")
