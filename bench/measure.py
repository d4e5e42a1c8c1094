"""Times whole commands, as a user would see them."""

import shutil
import statistics
import subprocess
import sys
import tempfile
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


# A child's peak memory starts from its parent's, so a small process stands in between.
_METER = """
import os, sys, time
began = time.monotonic()
_, ending, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{os.waitstatus_to_exitcode(ending)} {time.monotonic() - began} {usage.ru_maxrss}")
"""


def timed(command: Sequence[str | Path], folder: Path, status: int = 0) -> Measured:
    """A command with another status has measured nothing, so it ends the benchmark."""
    with tempfile.TemporaryFile("w+") as log:
        metered = [sys.executable, "-S", "-c", _METER, *command]
        subprocess.run(metered, cwd=folder, stdout=log, stderr=log, check=True)
        log.seek(0)
        output, _, last = log.read().rstrip("\n").rpartition("\n")
    ending, seconds, kilobytes = map(float, last.split())
    if ending != status:
        sys.exit(f"{command} failed:\n{output[-4000:]}")
    return Measured(seconds, kilobytes / 1000, output)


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
