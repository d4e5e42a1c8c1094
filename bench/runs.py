"""`conform run` against its peers and its floor."""

import signal
import statistics
import subprocess
import time
from pathlib import Path

from bench import dmoj, glotter, suites
from bench.floor import floor
from bench.measure import (
    REPEATS,
    Bench,
    Measured,
    Rows,
    conform,
    conform_command,
    last_results,
    median,
    timed,
)
from harness.model import Progress
from harness.model.results import port_digits
from harness.runtime.docker.engine import connect
from harness.runtime.docker.images import Images
from harness.runtime.docker.owners import LABEL
from harness.suite.loader import load_suite
from harness.suite.toolchains import stock_languages
from harness.support.system import cores
from harness.support.text import size

CASES = 200


def _whole(bench: Bench) -> Path:
    if not (suite := bench.scratch / "whole").exists():
        suites.whole(suite)
    conform(suite)
    return suite


def languages(bench: Bench) -> Rows:
    conform(suite := _whole(bench), "--no-cache", "--jobs", "1")
    results, api, loaded = last_results(suite), connect(), load_suite(suite)
    total, images = sum(result.seconds for result in results.results), Images(api, Progress())
    for name, group in results.by_port().items():
        image = api.inspect_image(images.name(loaded.ports[name].toolchain))
        seconds = sum(result.seconds for result in group)
        stable = [result for result in group if result.case != "offset"]
        suffixes = " ".join(stock_languages()[name].suffixes) if name in stock_languages() else ""
        version = results.ports[name].version
        yield (
            name,
            suffixes,
            version,
            f"{port_digits(group):g}",
            f"{port_digits(stable):g}",
            size(image["Size"]),
            f"{seconds:.2f} s",
            f"{seconds / total:.1%}",
        )
    yield "all", "", "", "", "", "", f"{total:.1f} s", ""


def many_cases(bench: Bench) -> Rows:
    suite = suites.of_c(bench.scratch / "cases", ports=1, cases=CASES)
    problem = dmoj.write_problem(suite, bench.scratch / "dmoj")
    project = glotter.write_project(suite, bench.scratch / "glotter-cases")
    conform(suite)
    peer = median(lambda: dmoj.submit(bench.peers / "dmoj/bin/dmoj-cli", problem, CASES))
    ours = median(lambda: conform(suite, "--no-cache", "--jobs", "1"))
    yield f"{CASES} cases of C, one worker", _against(ours, peer, "DMOJ")
    peer = median(
        lambda: timed([bench.peers / "glotter/bin/glotter", "test", "--parallel"], project)
    )
    yield (
        "the same, all cores",
        _against(median(lambda: conform(suite, "--no-cache")), peer, "`glotter test --parallel`"),
    )
    yield "the same, in a bare loop", f"{floor(suite, 1):.2f} s"


def whole_suite(bench: Bench) -> Rows:
    suite = _whole(bench)
    project = glotter.write_project(suite, bench.scratch / "glotter-whole")
    peer = timed([bench.peers / "glotter/bin/glotter", "test", "--parallel"], project)
    yield (
        "the whole suite, nothing changed",
        _against(median(lambda: conform(suite)), peer, "glotter2"),
    )
    pairs = [(conform(suite, "--no-cache").seconds, floor(suite, cores())) for _ in range(REPEATS)]
    ours, least = (statistics.median(each) for each in zip(*pairs, strict=True))
    yield (
        "the whole suite, `--no-cache`",
        f"{ours:.1f} s: {ours / least:.2f} times the floor of {least:.1f} s, "
        f"and {peer.seconds / ours:.1f} times as fast as glotter2",
    )

    def after_an_edit() -> Measured:
        suites.touch_up(suite / "implementations/c" / suites.PROBLEM / "main.c")
        return conform(suite)

    yield "the whole suite, one C file edited", f"{median(after_an_edit).seconds:.2f} s"


def interruption(bench: Bench) -> Rows:
    suite, waits, owners = _whole(bench), [], set()
    for delay in range(1, 7):
        process = subprocess.Popen(
            conform_command("run", "--no-cache"), cwd=suite, stderr=subprocess.DEVNULL
        )
        time.sleep(1 + delay * 0.7)
        began = time.monotonic()
        process.send_signal(signal.SIGINT if delay % 2 else signal.SIGTERM)
        process.wait()
        waits.append(time.monotonic() - began)
        owners.add(str(process.pid))
    labels = (
        each["Labels"][LABEL] for each in connect().containers(all=True, filters={"label": LABEL})
    )
    left = sum(label.split()[1] in owners for label in labels)
    yield (
        "Ctrl-C or SIGTERM",
        f"at worst {max(waits):.2f} s in {len(waits)} tries, with {left} containers left",
    )


def _against(ours: Measured, peer: Measured, name: str) -> str:
    return (
        f"{ours.seconds:.2f} s: {peer.seconds / ours.seconds:.1f} "
        f"times as fast as {name}, at {peer.seconds:.2f} s"
    )
