"""Times whole commands, as a user would see them."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.model.results import Results
from harness.workflows.merge import read_results

REPEATS = 3


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float


def timed(command: Sequence[str | Path], folder: Path) -> Measured:
    """A command that fails has measured nothing, so it ends the benchmark."""
    with tempfile.TemporaryFile("w+") as log:
        began = time.monotonic()
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - began
        if status:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read()[-4000:]}")
    return Measured(seconds, usage.ru_maxrss / 1000)


def median(measure: Callable[[], Measured]) -> Measured:
    runs = [measure() for _ in range(REPEATS)]
    return Measured(statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs))


def conform_command(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "harness", *arguments]


def conform(suite: Path, *arguments: str) -> Measured:
    return timed(conform_command("run", "--json", "results.json", *arguments), suite)


def last_results(suite: Path) -> Results:
    return read_results(suite / "results.json")
