"""A small suite, and results for it, made without running anything."""

from dataclasses import replace
from pathlib import Path

import pytest

from harness.model.fingerprints import fingerprint
from harness.model.results import MetricResult, PortInfo, Result, Results, Status, in_order
from harness.model.suite import Suite
from harness.suite.loader import load_suite

REFERENCE = """
from harness.reference import Chart, Grid, Mistake, Series

def values(data):
    return [float(row["x"]) for row in data.rows]

def solve(data):
    return {"count": len(data.rows), "mean": sum(values(data)) / len(data.rows)}

def pictures(data):
    points = list(enumerate(values(data), 1))
    series = [Series("seen", points, "dots"), Series("$\\\\joined$", points)]
    return [Chart("Values", "row", "x", series, True), Grid("Signs", ["n"], ["-", "+"], [[0, 2]])]

def unsigned(data):
    return solve(data) | {"mean": sum(map(abs, values(data))) / len(data.rows)}

MISTAKES = [Mistake("unsigned", "dropping the sign", "keep it", unsigned)]
"""
FILES = {
    "expected/mean/README.md": "# The mean\n\nAdd, then divide.\n\n1. So:\n\n   $$\\frac{s}{n}$$\n",
    "expected/mean/reference.py": REFERENCE,
    "expected/mean/expected.yaml": """
cases:
  small: {data: small.csv, metrics: {count: 2, mean: 2.0}}
  signed: {data: signed.csv, metrics: {count: 2, mean: 1.0}}
""",
    "data/mean/small.csv": "x\n1\n3\n",
    "data/mean/signed.csv": "x\n-1\n3\n",
    "expected/bare/expected.yaml": """
cases:
  blob: {data: blob.dat, metrics: {size: 3}}
  page: {data: page.html, metrics: {size: 12}}
""",
    "data/bare/blob.dat": "\0\1\2",
    "data/bare/page.html": "<b>bold</b>\n",
    "implementations/perl/port.yaml": "{name: Perl, image: none, run: perl main.pl}",
    "implementations/perl/mean/main.pl": "my $sum = 0;\n\nprint $sum;\n",
    "implementations/perl/mean/notes.md": "Sigils mark *scalars*.\n",
    "implementations/prolog/port.yaml": "{name: Prolog, toolchain: perl, run: swipl main.pl}",
    "implementations/prolog/mean/main.pl": "% A fact.\nsum([], 0).\n",
    "implementations/r/port.yaml": "{name: R, image: none, run: Rscript main.R}",
    "implementations/r/mean/main.R": "sum(x) / length(x)\n",
    "implementations/r-builtin/port.yaml": "{name: R (built-in), toolchain: r, run: Rscript x}",
    "implementations/r-builtin/mean/main.R": "mean(x)\n",
}


@pytest.fixture
def suite(tmp_path: Path) -> Suite:
    for name, text in FILES.items():
        path = tmp_path / "suite" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return load_suite(tmp_path / "suite")


@pytest.fixture
def results(suite: Suite) -> Results:
    """Everything passes, but for prolog on mean/signed."""
    found = {
        (port, case.name): Result(
            *(port, "mean", case.name, Status.PASS),
            seconds=0.01 * len(port),
            metrics=tuple(MetricResult(m.name, m.printed, m.printed, True) for m in case.metrics),
        )
        for port in suite.ports
        for case in suite.problems["mean"].cases.values()
    }
    found["prolog", "signed"] = replace(
        found["prolog", "signed"],
        status=Status.MISMATCH,
        metrics=(MetricResult("mean", "1.0", "2.000000", False, "0.0001"),),
        message="out of tolerance: mean",
        diagnosis=("unsigned",),
        explanations=("this matches dropping the sign; keep it",),
        log="Warning: singleton variable",
        log_file="/home/someone/private.log",
        repeat="conform run prolog --suite /home/someone",
    )
    ports = {name: PortInfo(port.title, f"{name} 1.2.3") for name, port in suite.ports.items()}
    return Results(suite=fingerprint(suite), ports=ports, results=in_order(found.values()))


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    return tmp_path / "out" / "site"
