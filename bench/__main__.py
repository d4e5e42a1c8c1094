"""Prints the tables of docs/performance.md and docs/languages.md. Its argument is `glotter`."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bench import suites
from bench.measure import REPEATS, Measured, conform, conform_command, last_results, median, timed
from bench.peer import write_project
from harness.model.progress import Progress
from harness.model.results import Results
from harness.runtime.docker.engine import connect
from harness.runtime.docker.images import Images
from harness.runtime.docker.owners import LABEL
from harness.suite.loader import load_suite
from harness.support.files import cache_folder
from harness.support.system import cores
from harness.support.text import size

Row = tuple[str, str, str, bool]
GLOTTER = Path(sys.argv[1]).absolute()
QUICK_SECONDS, STEADY_RUNS = 0.5, 20


def glotter(project: Path, *arguments: str) -> Measured:
    return median(lambda: timed([GLOTTER, "test", *arguments], project))


def cold(suite: Path) -> Measured:
    shutil.rmtree(cache_folder(), ignore_errors=True)
    return conform(suite)


def whole_suite(suite: Path, scratch: Path) -> Iterator[Row]:
    project = write_project(suite, scratch / "peer")
    peer = glotter(project, "--parallel").seconds

    time.sleep(1)  # the engine lists events by whole seconds
    began = int(time.time())
    ours = median(lambda: conform(suite)).seconds
    made = {"type": "container", "event": "create", "label": LABEL}
    started = len(list(connect().events(since=began, until=int(time.time()) + 1, filters=made)))
    found = (
        f"{ours:.2f} s against {peer:.1f} s: {peer / ours:.0f} times faster, {started} containers"
    )
    yield (
        "the whole suite, nothing changed",
        "40 times faster, no container",
        found,
        peer / ours >= 40 and not started,
    )

    runs = [
        (conform(suite, "--no-cache").seconds, own_time(last_results(suite)))
        for _ in range(REPEATS)
    ]
    ours, own = sorted(runs)[REPEATS // 2]
    floor = own / cores()
    found = f"{ours:.1f} s on a floor of {floor:.1f} s: {ours / floor:.2f} times"
    yield "the whole suite, `--no-cache`", "at most 1.2 times the floor", found, ours <= 1.2 * floor
    yield "the same", "ahead of glotter2", f"{peer / ours:.1f} times faster", ours < peer

    def after_an_edit() -> Measured:
        suites.touch_up(suite / "implementations/c" / suites.PROBLEM / "main.c")
        return conform(suite)

    ours, peer = median(after_an_edit).seconds, glotter(project, "--language", "c").seconds
    ran = sorted({result.port for result in last_results(suite).results if not result.cached})
    found = f"{ours:.2f} s against {peer:.2f} s, and only {', '.join(ran)} ran"
    yield (
        "one C file edited, the whole suite run",
        "only C runs, no later than glotter2's C alone",
        found,
        ran == ["c"] and ours <= peer,
    )


def many_cases(scratch: Path) -> Iterator[Row]:
    suite = suites.of_c(scratch / "200", ports=1, cases=200)
    project = write_project(suite, scratch / "peer-200")
    conform(suite)
    for work, mode in ("one compiled port, 200 cases", ()), ("the same", ("--parallel",)):
        peer = glotter(project, *mode).seconds
        ours = median(lambda: conform(suite, "--no-cache")).seconds
        found = f"{ours:.2f} s against {peer:.1f} s: {peer / ours:.1f} times faster"
        target = f"8 times faster than `{' '.join(['glotter test', *mode])}`"
        yield work, target, found, peer / ours >= 8


def growth(scratch: Path, what: str, small: tuple[int, int], large: tuple[int, int]) -> Row:
    one, ten = (suites.of_c(scratch / f"{what}-{p}-{c}", p, c) for p, c in (small, large))
    before, after = median(lambda: cold(one)), median(lambda: cold(ten))
    ratio = after.seconds / before.seconds
    times = f"{before.seconds:.1f} s to {after.seconds:.1f} s: {ratio:.1f} times"
    found = f"{times}, {after.megabytes:.0f} MB"
    return (
        f"ten times the {what}",
        "at most 11 times, under 200 MB",
        found,
        ratio <= 11 and after.megabytes < 200,
    )


def interruption(suite: Path) -> Row:
    waits = []
    for delay in range(1, 9):
        command = conform_command("run", "--no-cache")
        process = subprocess.Popen(command, cwd=suite, stderr=subprocess.DEVNULL)
        time.sleep(1 + delay * 0.7)
        began = time.monotonic()
        process.send_signal(signal.SIGINT if delay % 2 else signal.SIGTERM)
        process.wait()
        waits.append(time.monotonic() - began)
    found = f"at worst {max(waits):.2f} s in {len(waits)} tries, {leftovers()} containers left"
    return (
        "Ctrl-C or SIGTERM",
        "within 2 s, no container left",
        found,
        max(waits) <= 2 and not leftovers(),
    )


def steadiness(suite: Path, results: Results) -> Row:
    groups = results.by_port().items()
    quick = [port for port, group in groups if sum(r.seconds for r in group) < QUICK_SECONDS]
    verdicts = set()
    for _ in range(STEADY_RUNS):
        conform(suite, "--no-cache", *quick)
        verdicts.add(tuple((r.key, r.status, r.metrics) for r in last_results(suite).results))
    found = f"{len(quick)} ports, {len(verdicts)} set of verdicts, {leftovers()} containers left"
    return (
        f"{STEADY_RUNS} uncached runs of the quick ports",
        "the same verdicts, nothing left",
        found,
        len(verdicts) == 1 and not leftovers(),
    )


def leftovers() -> int:
    return len(connect().containers(all=True, filters={"label": LABEL}))


def own_time(results: Results) -> float:
    return sum(result.seconds for result in results.results)


def print_languages(suite: Path, results: Results) -> None:
    api = connect()
    images, ports = Images(api, Progress()), load_suite(suite).ports
    print("| port | toolchain | image | program time | share |\n|---|---|---:|---:|---:|")
    for name, group in results.by_port().items():
        image = size(api.inspect_image(images.name(ports[name].toolchain))["Size"])
        seconds = sum(result.seconds for result in group)
        share = seconds / own_time(results)
        print(
            f"| {name} | {results.ports[name].version} | {image} | {seconds:.2f} s | {share:.1%} |"
        )
    print(f"| all | | | {own_time(results):.1f} s | |\n", flush=True)


def rows(suite: Path, scratch: Path, alone: Results) -> Iterator[Row]:
    yield from whole_suite(suite, scratch)
    yield from many_cases(scratch)
    yield growth(scratch, "ports", (10, 15), (100, 15))
    yield growth(scratch, "cases", (1, 200), (1, 2000))
    yield interruption(suite)
    yield steadiness(suite, alone)


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="conform-bench-") as name:
        scratch = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        assert cache_folder().is_relative_to(scratch)
        suite = suites.whole(scratch / "whole")
        conform(suite)
        conform(suite, "--no-cache", "--jobs", "1")
        print_languages(suite, alone := last_results(suite))
        print("| work | target | measured | |\n|---|---|---|---|")
        for work, target, found, met in rows(suite, scratch, alone):
            print(f"| {work} | {target} | {found} | {'met' if met else '**missed**'} |", flush=True)


main()
