"""What holds for every bundled problem and port."""

import runpy
import shutil
from decimal import Decimal

import pytest

from harness.sources.reference import reference_of
from harness.sources.solvers import name_of
from harness.suite.loader import load_suite
from tests.support import ROOT, edit, run_on_host

PROBLEMS = sorted(path.name for path in (ROOT / "expected").iterdir())


@pytest.mark.parametrize("name", PROBLEMS)
def test_make_data_draws_exactly_the_cases(name, problems, tmp_path):
    runpy.run_path(
        shutil.copy(ROOT / "data" / name / "make_data.py", tmp_path), run_name="__main__"
    )
    cases = problems[name].cases.values()
    drawn = {path.name: path.read_bytes() for path in tmp_path.glob("*.csv")}
    assert drawn == {case.input.path.name: case.input.path.read_bytes() for case in cases}
    assert all(case.about for case in cases)


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_mistake_returns_every_metric(name, problems):
    # The audit would count a missing metric, or a crash, as a catch.
    oracle = reference_of(problems[name])
    for case in (case for case in problems[name].cases.values() if not case.fails):
        names = [metric.name for metric in case.metrics]
        for mistake in oracle.mistakes:
            answer = oracle.reply(name_of(mistake), case.input).solution or {}
            assert list(answer) == names, f"{mistake.id} on {case.name}"


def test_the_harness_names_no_problem():
    sources = (path for path in (ROOT / "harness").rglob("*.*") if path.suffix != ".pyc")
    assert [path for path in sources if path.is_file() and b"logistic" in path.read_bytes()] == []


def test_every_port_has_a_version_and_two_paragraphs_of_notes():
    for port in load_suite(ROOT).ports.values():
        assert port.spec.name and port.spec.version, port.name
        for problem in port.programs:
            notes = port.programs[problem].notes
            assert len(notes.strip().split("\n\n")) == 2, f"{port.name}/{problem}"


@pytest.mark.parametrize("name", PROBLEMS)
def test_stored_values_carry_twelve_digits(name, problems):
    for case in (case for case in problems[name].cases.values() if not case.published):
        for metric in (
            metric for metric in case.metrics if not metric.field.is_exact(metric.printed)
        ):
            value = Decimal(metric.printed)
            assert not value or len(value.as_tuple().digits) >= 12, f"{case.name}: {metric.name}"


def test_a_port_that_prints_six_decimals_passes(tmp_path):
    for folder in ("data", "expected", "implementations/python"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name in PROBLEMS:
        edit(tmp_path / "implementations/python" / name / "main.py", ":.15g}", ":.6f}")
    done = run_on_host(tmp_path, "python")
    printed = [metric["actual"] for result in done.results for metric in result["metrics"]]
    assert {len(number.partition(".")[2]) for number in printed} == {0, 6}
    assert set(done.statuses("python")) == {"pass"}
