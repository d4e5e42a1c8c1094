"""Ten times the work, from an empty cache."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import suites
from bench.measure import Bench, Rows, cold, median

Maker = Callable[[Path, int], Path]
_WRONG = partial(suites.of_metrics, printed='"m" n, n * n + 7')
_MISNAMED = partial(suites.of_metrics, printed='"M" n, n')
# What grows, its smaller size, how to make a suite of a size, the command, and its status.
WORK: list[tuple[str, int, Maker, str, int]] = [
    ("ports", 5, lambda folder, n: suites.of_c(folder, n, 15), "run", 0),
    ("cases", 200, lambda folder, n: suites.of_c(folder, 1, n), "run", 0),
    ("cases", 5000, suites.of_cases, "expect --check", 0),
    ("cases", 5000, suites.of_cases, "audit", 0),
    ("cases", 5000, suites.of_cases, "report passed.json --html site", 0),
    ("wrong metrics", 3000, _WRONG, "run", 1),
    ("misnamed metrics", 3000, _MISNAMED, "run", 1),
    ("cases that share 60 MB", 2, suites.sharing_a_file, "list", 0),
]


def growth(bench: Bench) -> Rows:
    for index, (what, size, make, words, status) in enumerate(WORK):
        folders = (make(bench.scratch / f"growth-{index}-{n}", n) for n in (size, 10 * size))
        one, ten = (median(partial(cold, each, *words.split(), status=status)) for each in folders)
        work = f"`{words.split()[0]}`, from {size:,} to {10 * size:,} {what}"
        times = f"{one.seconds:.1f} s to {ten.seconds:.1f} s: {ten.seconds / one.seconds:.1f} times"
        yield work, f"{times}, in {one.megabytes:.0f} MB and {ten.megabytes:.0f} MB"
