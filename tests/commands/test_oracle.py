"""expect, audit, fuzz, --data and diagnosis, on the starter suite."""

import shlex
import shutil

import pytest

from tests.support import conform, edit, run_on_host, write

EXPECTED, REFERENCE = "expected/spread/expected.yaml", "expected/spread/reference.py"
PROGRAM = "implementations/awk/spread/main.awk"
SMALL = {"count": "5", "mean": "4.000000", "sd": "2.738613"}


@pytest.fixture
def suite(tmp_path, monkeypatch):
    conform("init", tmp_path)
    shutil.rmtree(tmp_path / "implementations/python")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_expect_restores_values_and_keeps_comments(suite):
    edit(suite / EXPECTED, "mean: 4.000000", "mean: 4.000000 # by hand ✓")
    right = (suite / EXPECTED).read_text()
    edit(suite / EXPECTED, "4.000000", "4.1")
    edit(suite / EXPECTED, "      sd: 2.738613\n", "      stale: 1\n")
    edit(suite / EXPECTED, right[right.rindex("    metrics:") :], "")
    wrong = (suite / EXPECTED).read_text()
    done = conform("expect", "--check")
    assert (done.status, "mean is 4.1, and the reference gives 4.000000" in done.out) == (1, True)
    assert (suite / EXPECTED).read_text() == wrong
    assert conform("expect").status == 0
    assert (suite / EXPECTED).read_text() == right
    assert conform("expect", "--check").status == 0


@pytest.mark.parametrize(
    "case",
    [
        "  a: {data: small.csv}\n",
        "  a: {data: small.csv, metrics: {count: 1}}\n",
        "  a:\n    data: small.csv\n    metrics: {}\n",
        "  a:\n    metrics:\n    data: small.csv\n",
        "  a:\n    data: small.csv\n    metrics: # soon\n",
        "  a:\n    data: small.csv\n    about: >\n      folded\n\n# the end",
        "  a:\r\n      data: small.csv\r\n",
        "  a:\n    data: small.csv\n    metrics:\n      sd:\n        value: 1.0\n",
    ],
)
def test_expect_fills_in_a_case_however_it_is_written(suite, case):
    write(suite, {EXPECTED: f"cases:\n{case}"})
    assert conform("expect").status == 0
    assert {m["name"]: m["expected"] for m in run_on_host(suite).results[0]["metrics"]} == SMALL


def test_expect_never_touches_published_values(suite):
    edit(suite / EXPECTED, "data: small.csv", "data: small.csv\n    published: true")
    edit(suite / EXPECTED, "2.738613", "2.7386")
    assert conform("expect", "--check").status == 0
    edit(suite / EXPECTED, "2.7386", "2.8")
    before = (suite / EXPECTED).read_text()
    done = conform("expect")
    assert (done.status, "published as 2.8" in done.out) == (1, True)
    assert (suite / EXPECTED).read_text() == before


def test_audit_fails_when_a_mistake_gets_through(suite):
    assert "2 of 2 caught" in conform("audit").out
    text = (suite / EXPECTED).read_text()
    write(suite, {EXPECTED: text[: text.index("  offset:")]})
    done = conform("audit")
    assert (done.status, "1 of 2 caught" in done.out, "MISSED" in done.out) == (1, True, True)


@pytest.mark.parametrize("command", ["audit", "expect", "fuzz"])
def test_a_missing_or_broken_reference_is_exit_2(suite, command):
    write(suite, {REFERENCE: "x = 1\ny = z\n"})
    done = conform(command)
    assert (done.status, "reference.py:2: NameError" in done.err) == (2, True)
    (suite / REFERENCE).unlink()
    assert conform(command).status == 2


@pytest.mark.parametrize(
    ("old", "new", "diagnosis"),
    [
        ("(count - 1)", "count", ["population-sd"]),
        ("mean %.6f\\nsd", "sd %.6f\\nmean", ["swapped-metrics"]),
        ("count, mean,", "count, -mean,", ["flipped-sign"]),
        ("sd %.6f", "sd %.2f", ["too-few-decimals"]),
        ("count, mean, sqrt(squares / (count - 1))", "5, 4, 2.738613", ["constant-output"]),
        ("(count - 1)", "(count - 1.3)", []),
        ("(count - 1)", "(count == 5 ? count : count - 1)", []),
    ],
)
def test_diagnosis_names_a_cause_only_if_it_fits_every_case(suite, old, new, diagnosis):
    edit(suite / PROGRAM, old, new)
    done = run_on_host(suite)
    failed = [result for result in done.results if result["status"] == "mismatch"]
    assert failed
    assert all(result["diagnosis"] == diagnosis for result in failed)
    assert ("→" in done.out) is bool(diagnosis)


def test_a_wrong_expected_value_is_not_blamed_on_a_mistake(suite):
    edit(suite / EXPECTED, "2.738613", "2.75")
    done = run_on_host(suite)
    assert (done.status, done.result("awk", "small")["diagnosis"]) == (1, [])
    assert "check the value in expected.yaml" in done.out


def test_fuzz_is_seeded_and_passes_a_right_port(suite):
    first, again, other = (run_on_host(suite, "--seed", n, command="fuzz") for n in (1, 1, 2))
    assert (first.status, len(first.results), first.document["seed"]) == (0, 20, 1)
    assert "seed 1" in first.out
    metrics = [[result["metrics"] for result in done.results] for done in (first, again, other)]
    assert metrics[0] == metrics[1] != metrics[2]


def test_fuzz_shrinks_a_failure_and_its_command_replays_it(suite):
    edit(suite / PROGRAM, "NR > 1", "NR > 1 && NR <= 7")
    assert run_on_host(suite).status == 0
    done = run_on_host(suite, "--seed", 1, command="fuzz")
    assert done.status == 1
    (saved,) = (suite / ".conform/fuzz").iterdir()
    assert len(saved.read_text().splitlines()) == 1 + 7
    (repeat,) = [result["repeat"] for result in done.results if result["repeat"]]
    assert repeat in done.out
    assert conform(*shlex.split(repeat)[1:]).status == 1


def test_fuzz_screens_out_unstable_tables(suite):
    shaky = "lambda d: {**solve(d), 'count': len(d.rows) | 1}"
    write(suite, {REFERENCE: f"{(suite / REFERENCE).read_text()}\nTWINS = [{shaky}]\n"})
    done = run_on_host(suite, command="fuzz")
    assert {int(result["metrics"][0]["expected"]) % 2 for result in done.results} == {1}


def test_own_data_is_checked_against_the_reference(suite):
    write(suite, {"my table.txt": "Heights\nName;Value\na;1,5\nb;2,5\n"})
    done = run_on_host(suite, "--data", "my table.txt")
    assert (done.status, done.results[0]["metrics"][1]["actual"]) == (0, "2.000000")
    write(suite, {"one.csv": "value\n1\n"})
    done = run_on_host(suite, "--data", "one.csv")
    assert (done.status, "one.csv: a standard deviation needs" in done.err) == (2, True)
