"""Vectors, diff, fuzz, and the commands that ask a reference."""

import runpy
import sys
import time
from functools import partial

from bench import suites
from bench.floor import floor
from bench.measure import Bench, Rows, call, cold, last_results, median, timed
from harness.reference import Data
from harness.support.files import write_whole

MILLION = 1_000_000


def vectors(bench: Bench) -> Rows:
    one, ten = (suites.of_vectors(bench.scratch / f"vectors-{n}", n * MILLION) for n in (1, 10))
    call(one, "run", "c")
    small = median(lambda: call(one, "run", "c", "--no-cache"))
    alone = sorted(floor(one, 1, ["c"]) for _ in range(3))[1]
    yield (
        "a million vectors through C, uncached",
        f"{small.seconds:.2f} s: {small.seconds / alone:.2f} times "
        f"the program alone on one core, at {alone:.2f} s",
    )
    lines = suites.as_json_lines(one, bench.scratch / "vectors-jsonl")
    call(lines, "run", "c")
    same = median(lambda: call(lines, "run", "c", "--no-cache"))
    yield (
        "the same million in JSON Lines",
        f"{same.seconds:.2f} s: {same.seconds / small.seconds:.2f} times CSV, "
        f"in {same.megabytes:.0f} MB",
    )
    large = median(lambda: call(ten, "run", "c", "--no-cache"))
    yield (
        "ten million",
        f"{large.seconds:.1f} s: {large.seconds / small.seconds:.1f} times a million, "
        f"in {large.megabytes:.0f} MB",
    )


def diff_and_fuzz(bench: Bench) -> Rows:
    folder, ports = bench.scratch / "diff", suites.ROOT / "implementations"
    for name, port in (("old.c", "c"), ("new.py", "python")):
        (source,) = (ports / port / suites.PROBLEM).glob("main.*")
        write_whole(folder / name, source.read_bytes())
    data = str(suites.ROOT / "data" / suites.PROBLEM / "students.csv")
    ours = median(lambda: cold(folder, "diff", "old.c", "new.py", "--data", data)).seconds
    script = f"gcc -O2 old.c -lm && ./a.out {data} && python3 new.py {data}"
    bare = median(lambda: timed(["sh", "-c", script], folder)).seconds
    yield (
        "`diff` of a C and a Python file",
        f"{ours:.2f} s: {ours - bare:.2f} s more than compiling and running them",
    )

    suite = suites.of_vectors(bench.scratch / "fuzz", 100_000)
    write_whole(
        suite / "rows",
        "".join(
            " ".join(line.split(",")[:4]) + "\n"
            for line in (suite / "all.csv").read_text().splitlines()[1:]
        ),
    )
    suites.of_vectors(suite, 100)
    ours = median(lambda: cold(suite, "fuzz", "--seed", "1")).seconds
    script = "for level in 1 2; do gcc -O$level distance.c -lm && ./a.out <rows >/dev/null; done"
    bare = median(lambda: timed(["sh", "-ec", script], suite)).seconds
    yield (
        "`fuzz` of 100,000 vectors through two C ports",
        f"{ours:.2f} s: {ours - bare:.2f} s more than compiling and running them",
    )


def reference(bench: Bench) -> Rows:
    suite = suites.whole(bench.scratch / "reference")
    call(suite, "run", "--json", "results.json")
    assert last_results(suite).results
    for words in ("audit", "expect --check", "report results.json --html site"):
        first = median(partial(cold, suite, *words.split())).seconds
        again = median(partial(call, suite, *words.split())).seconds
        yield f"`{words}`", f"{first:.2f} s, and {again:.2f} s with nothing changed"

    header, *rows = (
        (suite / "data/logistic-sgd/population.csv").read_bytes().splitlines(keepends=True)
    )
    write_whole(suite / "big.csv", table := header + b"".join((rows * 50)[:10_000]))
    solve = runpy.run_path(str(suite / "expected/logistic-sgd/reference.py"))["solve"]
    began = time.monotonic()
    solve(Data(table))
    ours = time.monotonic() - began
    port = timed([sys.executable, "implementations/python/logistic-sgd/main.py", "big.csv"], suite)
    yield (
        "the logistic-sgd reference on 10,000 rows",
        f"{ours:.1f} s: {ours / port.seconds:.2f} times the Python port",
    )
