"""expect, audit, fuzz, --data and diagnosis, on the starter suite."""

import shlex

import pytest

from tests.support import conform, edit, run_on_host, write

EXPECTED, REFERENCE = "expected/spread/expected.yaml", "expected/spread/reference.py"
PROGRAM = "implementations/awk/spread/main.awk"
SMALL = {"count": "5", "mean": "4.000000", "sd": "2.738613"}


def test_expect_restores_values_and_keeps_comments(starter):
    edit(starter / EXPECTED, "mean: 4.000000", "mean: 4.000000 # by hand ✓")
    right = (starter / EXPECTED).read_text()
    edit(starter / EXPECTED, "4.000000", "4.1")
    edit(starter / EXPECTED, "      sd: 2.738613\n", "      stale: 1\n")
    edit(starter / EXPECTED, right[right.rindex("    metrics:") :], "")
    wrong = (starter / EXPECTED).read_text()
    done = conform("expect", "--check")
    assert done.status == 1
    assert "mean is 4.1, and the reference gives 4.0\n" in done.out
    assert (starter / EXPECTED).read_text() == wrong
    assert conform("expect").status == 0
    assert (starter / EXPECTED).read_text() == right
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
def test_expect_fills_in_a_case_however_it_is_written(starter, case):
    write(starter, {EXPECTED: f"cases:\n{case}"})
    assert conform("expect").status == 0
    assert {m["name"]: m["expected"] for m in run_on_host(starter).results[0]["metrics"]} == SMALL


def test_expect_never_touches_published_values(starter):
    edit(starter / EXPECTED, "data: small.csv", "data: small.csv\n    published: true")
    edit(starter / EXPECTED, "2.738613", "2.7386")
    assert conform("expect", "--check").status == 0
    edit(starter / EXPECTED, "2.7386", "2.8")
    before = (starter / EXPECTED).read_text()
    done = conform("expect")
    assert done.status == 1
    assert "published as 2.8" in done.out
    assert (starter / EXPECTED).read_text() == before


def test_audit_fails_when_a_mistake_gets_through(starter):
    assert "2 of 2 caught" in conform("audit").out
    text = (starter / EXPECTED).read_text()
    write(starter, {EXPECTED: text[: text.index("  offset:")]})
    done = conform("audit")
    assert done.status == 1
    assert "1 of 2 caught" in done.out
    assert "MISSED" in done.out


@pytest.mark.parametrize("command", ["audit", "expect", "fuzz"])
def test_a_missing_or_broken_reference_is_exit_2(starter, command):
    write(starter, {REFERENCE: "x = 1\ny = z\n"})
    done = conform(command)
    assert done.status == 2
    assert "reference.py:2: NameError" in done.err
    (starter / REFERENCE).unlink()
    assert conform(command).status == 2


@pytest.mark.parametrize(
    ("old", "new", "diagnosis"),
    [
        ("(count - 1)", "count", ["population-sd"]),
        ("mean %.15g\\nsd", "sd %.15g\\nmean", ["swapped-metrics"]),
        ("count, mean,", "count, -mean,", ["flipped-sign"]),
        ("sd %.15g", "sd %.2f", ["too-few-decimals"]),
        ("count, mean, sqrt(squares / (count - 1))", "5, 4, 2.738613", ["constant-output"]),
        ("(count - 1)", "(count - 1.3)", []),
        ("(count - 1)", "(count == 5 ? count : count - 1)", []),
    ],
)
def test_diagnosis_names_a_cause_only_if_it_fits_every_case(starter, old, new, diagnosis):
    edit(starter / PROGRAM, old, new)
    done = run_on_host(starter)
    failed = [result for result in done.results if result["status"] == "mismatch"]
    assert failed
    assert all(result["diagnosis"] == diagnosis for result in failed)
    assert ("→" in done.out) is bool(diagnosis)


def test_a_wrong_expected_value_is_not_blamed_on_a_mistake(starter):
    edit(starter / EXPECTED, "2.738613", "2.75")
    done = run_on_host(starter)
    assert done.status == 1
    assert done.result("awk", "small")["diagnosis"] == []
    assert "check the value in expected.yaml" in done.out


def test_fuzz_is_seeded_and_passes_a_right_port(starter):
    first, again, other = (run_on_host(starter, "--seed", n, command="fuzz") for n in (1, 1, 2))
    assert first.status == 0
    assert len(first.results) == 20
    assert first.document["seed"] == 1
    assert "seed 1" in first.out
    metrics = [[result["metrics"] for result in done.results] for done in (first, again, other)]
    assert metrics[0] == metrics[1] != metrics[2]


def test_fuzz_shrinks_a_failure_and_its_command_replays_it(starter):
    edit(starter / PROGRAM, "NR > 1", "NR > 1 && NR <= 7")
    assert run_on_host(starter).status == 0
    done = run_on_host(starter, "--seed", 1, command="fuzz")
    assert done.status == 1
    (saved,) = (starter / ".conform/fuzz").iterdir()
    assert len(saved.read_text().splitlines()) == 1 + 7
    (repeat,) = [result["repeat"] for result in done.results if result["repeat"]]
    assert repeat in done.out
    assert conform(*shlex.split(repeat)[1:]).status == 1


def test_fuzz_screens_out_unstable_tables(starter):
    shaky = "lambda d: {**solve(d), 'count': len(d.rows) | 1}"
    write(starter, {REFERENCE: f"{(starter / REFERENCE).read_text()}\nTWINS = [{shaky}]\n"})
    done = run_on_host(starter, command="fuzz")
    assert {int(result["metrics"][0]["expected"]) % 2 for result in done.results} == {1}


def test_own_data_is_checked_against_the_reference(starter):
    write(starter, {"my table.txt": "Heights\nName;Value\na;1,5\nb;2,5\n"})
    done = run_on_host(starter, "--data", "my table.txt")
    assert done.status == 0
    assert done.results[0]["metrics"][1]["actual"] == "2"
    write(starter, {"one.csv": "value\n1\n"})
    done = run_on_host(starter, "--data", "one.csv")
    assert done.status == 2
    assert "one.csv: a standard deviation needs" in done.err
