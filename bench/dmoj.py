"""Lays a suite's cases out as a DMOJ problem, for its C port."""

import json
import shutil
from pathlib import Path

from bench.measure import Measured, timed
from harness.suite.loader import load_suite
from harness.support.files import write_whole

# DMOJ gives no argument, and allows no file but standard input.
WRAPPER = """#include <stdio.h>
#define fopen(path, mode) stdin
#define main port_main
{source}
#undef main
int main(void) {{ return port_main(2, (char *[]){{"main", "-", NULL}}); }}
"""


def write_problem(suite_root: Path, folder: Path) -> Path:
    suite = load_suite(suite_root)
    (problem,) = suite.problems.values()
    for name, case in problem.cases.items():
        answer = "".join(f"{each.name} {each.printed}\n" for each in case.metrics)
        write_whole(folder / f"problems/p/{name}.in", case.input.read())
        write_whole(folder / f"problems/p/{name}.out", answer)
    cases = [{"in": f"{name}.in", "out": f"{name}.out", "points": 1} for name in problem.cases]
    checker = {"name": "floatsrel", "args": {"precision": 4}}
    write_whole(
        folder / "problems/p/init.yml", json.dumps({"checker": checker, "test_cases": cases})
    )
    settings = {
        "problem_storage_globs": [f"{folder}/problems/*"],
        "tempdir": str(folder),
        "runtime": {"gcc": shutil.which("gcc")},
    }
    write_whole(folder / "conf.yml", json.dumps(settings))
    (source,) = suite.ports["c"].programs[problem.name].files
    write_whole(folder / "main.c", WRAPPER.format(source=source.content.decode()))
    return folder


def submit(program: Path, folder: Path, cases: int) -> Measured:
    options = ["-c", "conf.yml", "--no-ansi", "--skip-self-test", "-e", "C"]
    measured = timed([program, *options, "--", "submit", "p", "C", "main.c"], folder)
    assert measured.output.count(" AC ") == cases, measured.output
    return measured
