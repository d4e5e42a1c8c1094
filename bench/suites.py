"""The suites that are measured. They are copies, so the checkout is never edited."""

import json
import shutil
from pathlib import Path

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
    metrics = {m.name: m.expected for m in students.expected}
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
