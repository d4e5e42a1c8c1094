"""The suites that are measured. They are copies, so the checkout is never edited."""

import csv
import json
import math
import random
import shutil
from pathlib import Path

from harness.model import MetricResult, Result, Results, Status
from harness.model.fingerprints import fingerprint
from harness.suite.loader import load_suite
from harness.support.files import write_whole

ROOT = Path(__file__).parent.parent
PROBLEM = "logistic-regression"


def whole(folder: Path) -> Path:
    for name in ("expected", "data", "implementations"):
        shutil.copytree(ROOT / name, folder / name)
    return folder


def of_c(folder: Path, ports: int, cases: int) -> Path:
    """Copies of the C port on `students`. Each copy and case differs, so none is reused."""
    problem = load_suite(ROOT).problems[PROBLEM]
    students = problem.cases["students"]
    header, *rows = students.input.read().splitlines(keepends=True)
    metrics = {m.name: m.printed for m in students.metrics}
    listed = {}
    for number in range(cases):
        # Another order of the same rows has the same answer.
        turn, swap = number % len(rows), number // len(rows)
        order = rows[turn:] + rows[:turn]
        order[0], order[swap] = order[swap], order[0]
        write_whole(folder / "data" / PROBLEM / f"{number}.csv", b"".join([header, *order]))
        listed[f"case{number}"] = {"data": f"{number}.csv", "metrics": metrics}
    assert problem.table
    table = problem.table.model_dump(exclude_none=True)
    expected = {"tolerance": {"absolute": "1e-6"}, "table": table, "cases": listed}
    write_whole(folder / "expected" / PROBLEM / "expected.yaml", json.dumps(expected, indent=1))
    for number in range(ports):
        port = folder / "implementations" / (f"c{number}" if number else "c")
        shutil.copytree(ROOT / "implementations/c", port, ignore=shutil.ignore_patterns("*-sgd"))
        touch_up(port / PROBLEM / "main.c")
    return folder


def touch_up(source: Path) -> None:
    with source.open("a") as file:
        file.write(f"/* {source.parent.parent.name} {source.stat().st_size} */\n")


VECTORS = """problems:
  distance:
    inputs:
      lat1: {type: number, min: -90, max: 90}
      lng1: {type: number, min: -180, max: 180}
      lat2: {type: number, min: -90, max: 90}
      lng2: {type: number, min: -180, max: 180}
    outputs: {km: number, bearing: {modulo: 360, tolerance: {absolute: 1e-6}}}
    reference: c
    cases: {all: {vectors: all.csv}}
ports:
  c: {sources: [distance.c], build: gcc -O2 distance.c -o main -lm, run: ./main}
  other: {toolchain: c, sources: [distance.c], build: gcc -O1 distance.c -o main -lm, run: ./main}
"""


def of_vectors(folder: Path, rows: int) -> Path:
    """Random pairs of points, with answers that are computed here."""
    write_whole(folder / "conform.yaml", VECTORS)
    shutil.copy(Path(__file__).with_name("distance.c"), folder)
    rng = random.Random(rows)
    with (folder / "all.csv").open("w") as table:
        table.write("lat1,lng1,lat2,lng2,km,bearing\n")
        for _ in range(rows):
            point = [round(rng.uniform(-reach, reach), 6) for reach in (90, 180, 90, 180)]
            start, west, end, east = map(math.radians, point)
            half = (
                math.sin((end - start) / 2) ** 2
                + math.cos(start) * math.cos(end) * math.sin((east - west) / 2) ** 2
            )
            north = math.cos(start) * math.tan(end) - math.sin(start) * math.cos(east - west)
            km, bearing = (
                12742 * math.asin(math.sqrt(half)),
                math.atan2(math.sin(east - west), north),
            )
            table.write(
                "{:.6f},{:.6f},{:.6f},{:.6f},{:.10g},{:.9f}\n".format(
                    *point, km, math.degrees(bearing) % 360
                )
            )
    return folder


def as_json_lines(suite: Path, folder: Path) -> Path:
    """The same suite of vectors, with its rows in JSON Lines."""
    write_whole(folder / "conform.yaml", VECTORS.replace("all.csv", "all.jsonl"))
    shutil.copy(suite / "distance.c", folder)
    with (suite / "all.csv").open() as table, (folder / "all.jsonl").open("w") as lines:
        for row in csv.DictReader(table):
            members = (f'"{name}": {number}' for name, number in row.items())
            lines.write(f"{{{', '.join(members)}}}\n")
    return folder


REFERENCE = """from harness.reference import Mistake

def solve(data):
    return {"x": float(data.text) / 7}

MISTAKES = [Mistake("by-8", "dividing by 8", "use 7", lambda data: {"x": float(data.text) / 8})]
"""


def of_cases(folder: Path, cases: int) -> Path:
    """Many small cases with a reference, and results for them as a passing port would leave."""
    lines = "".join(
        f"  c{n}: {{data: {n % 1000}.txt, args: [{n}], metrics: {{x: {(n % 1000 + 1) / 7:.6f}}}}}\n"
        for n in range(cases)
    )
    write_whole(folder / "expected/p/expected.yaml", f"cases:\n{lines}")
    write_whole(folder / "expected/p/reference.py", REFERENCE)
    for number in range(min(cases, 1000)):
        write_whole(folder / f"data/p/{number}.txt", f"{number + 1}\n")
    write_whole(
        folder / "implementations/a/port.yaml", "toolchain: awk\nproblems: [p]\nrun: echo {args}\n"
    )
    suite = load_suite(folder)
    results = (
        Result(
            *job.key,
            Status.PASS,
            metrics=tuple(
                MetricResult(m.name, m.printed, m.printed, True) for m in job.case.metrics
            ),
        )
        for job in suite.stored_jobs(suite.ports["a"])
    )
    write_whole(
        folder / "passed.json", Results(suite=fingerprint(suite), results=tuple(results)).to_json()
    )
    return folder


def of_metrics(folder: Path, metrics: int, printed: str) -> Path:
    """One case with many metrics. `printed` is AWK for what the port says of metric n."""
    case = {"args": [], "metrics": {f"m{n}": n + 0.5 for n in range(metrics)}}
    run = f"awk 'BEGIN {{ for (n = 0; n < {metrics}; n++) print {printed} }}'"
    suite = {"problems": {"p": {"cases": {"c": case}}}, "ports": {"a": {"run": run}}}
    write_whole(folder / "conform.yaml", json.dumps(suite))
    return folder


def sharing_a_file(folder: Path, cases: int) -> Path:
    write_whole(folder / "big.bin", bytes(60_000_000))
    listed = {f"c{n}": {"data": "big.bin", "metrics": {"x": n}} for n in range(cases)}
    write_whole(folder / "conform.yaml", json.dumps({"problems": {"p": {"cases": listed}}}))
    return folder
