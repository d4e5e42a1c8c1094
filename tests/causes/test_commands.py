"""Causes and their remedies, as a user of the command line sees them."""

import json

import pytest

from tests.repositories import repository, vectors
from tests.support import conform, edit, run_on_host, toy_suite, write, x_suite

EXPECTED = "expected/toy/expected.yaml"


@pytest.fixture
def diff(tmp_path, monkeypatch):
    """Compares two programs that print these texts, or else two of AWK."""
    monkeypatch.chdir(tmp_path)

    def compare(old, new, *arguments):
        for name, text in {"old.awk": old, "new.awk": new}.items():
            source = text if "print" in text else f'BEGIN {{ printf "%s", {json.dumps(text)} }}'
            write(tmp_path, {name: source, "in.txt": "0.1234\n"})
        options = "--data", "in.txt", "--runtime", "host", "--json", "d.json"
        done = conform("diff", "old.awk", "new.awk", *options, *arguments)
        done.document = json.loads((tmp_path / "d.json").read_text())
        return done

    return compare


def said(done):
    return " ".join(done.out.split())


@pytest.mark.parametrize(
    ("name", "expected", "actual"),
    [
        ("total", "152340.25", "187001.75"),
        ("mean", "11.1", "11.0"),
        ("mean", "11.0", "11.1"),
        ("rows", "10", "1"),
        ("rows", "1", "10"),
    ],
)
def test_one_wrong_value_gets_no_cause(diff, tmp_path, name, expected, actual):
    root = x_suite(tmp_path / "suite", f"{{{name}: {expected}}}", port=f"{name} {actual}")
    for done in (run_on_host(root), diff(f"{name} {expected}\n", f"{name} {actual}\n")):
        assert done.status == 1
        assert "→" not in done.out


def test_times_an_hour_apart(diff):
    times = [1614852000, 1614938400, 1615024817]
    done = diff(*("".join(f"at {time - shift}\n" for time in times) for shift in (0, 3600)))
    assert done.document["diagnosis"] == {"new.awk": ["constant-offset"]}
    assert "1 hour early" in said(done)


@pytest.mark.parametrize(
    ("old", "new"), [("5.55e-17", "0.0"), ("0.0", "5.55e-17"), ("2.31e-16", "-4.4e-17")]
)
def test_noise_around_zero_gets_the_absolute_tolerance(diff, old, new):
    done = diff(f"x {old}\n", f"x {new}\n")
    assert (done.status, done.document["diagnosis"]) == (1, {})
    assert "rounding noise around 0: `--absolute 1e-15`" in said(done)
    assert diff(f"x {old}\n", f"x {new}\n", "--absolute", "1e-15").status == 0


def test_a_table_of_three_decimals_gets_the_absolute_tolerance(tmp_path):
    root = x_suite(tmp_path, "{x: 0.429}", port="x 0.42857142857142855")
    done = run_on_host(root)
    assert (done.status, done.results[0]["diagnosis"]) == (1, [])
    assert "only 3 decimals" in said(done)
    assert "`absolute: 0.0005`" in said(done)
    edit(root / EXPECTED, "cases:", "tolerance: {absolute: 0.0005}\ncases:")
    assert run_on_host(root).status == 0


def test_a_whole_number_that_is_no_count_gets_its_type(tmp_path):
    root = x_suite(tmp_path, "{x: 2}", port="x 2.0000000000000004")
    assert "write `x: number` under `outputs`" in said(run_on_host(root))
    edit(root / EXPECTED, "cases:", "outputs: {x: number}\ncases:")
    assert run_on_host(root).status == 0


def test_angles_get_their_modulo(tmp_path):
    table = "x,root\n1,-90.5\n2,-12.25\n3,40\n4,-170\n"
    program = '{ split("269.5 347.75 40 190", angle); print angle[$1]; fflush() }'
    assert "{modulo: 360}" in said(run_on_host(vectors(tmp_path, table, program)))


def test_a_chaotic_program_is_asked_about_nudged_inputs(diff):
    chaos = '{ x = $1; for (i = 0; i < 90; i++) x = STEP; printf "it ends at %.17g\\n", x }'
    old = chaos.replace("STEP", "3.9 * x * (1 - x)")
    done = diff(old, chaos.replace("STEP", "3.9 * (x - x * x)"))
    assert done.document["diagnosis"] == {"new.awk": ["sensitive-input"]}


def test_constant_output_of_text(tmp_path):
    cases = {f"n{n}": {"args": [str(n)]} for n in (3, 10, 41)}
    ports = {
        "old": {"run": "echo the number is {args}"},
        "new": {"run": "true {args}; echo the number is 3"},
    }
    root = repository(tmp_path, {"reference": "old", "cases": cases}, ports, {})
    assert run_on_host(root).result("new", "n10")["diagnosis"] == ["constant-output"]


@pytest.mark.parametrize(
    ("program", "diagnosis"),
    [("echo double 200", ["constant-output"]), ('echo double $(wc -c < "$1")', [])],
)
def test_a_port_that_also_answers_what_it_must_refuse(tmp_path, program, diagnosis):
    root = toy_suite(tmp_path, port=program)
    reference = """from harness.reference import Mistake
def solve(data):
    return {'double': {b'100': 200, b'20': 40, b'3': 6}[data.content.strip()]}
MISTAKES = [Mistake('same', 'the same', 'fix it', solve)]
"""
    write(root, {"expected/toy/reference.py": reference, "data/toy/bad.txt": "x"})
    edit(root / EXPECTED, "cases:", "cases:\n  bad: {data: bad.txt, fails: true}")
    done = run_on_host(root)
    assert done.result("port", "second")["diagnosis"] == diagnosis
    assert "could not be asked" not in done.out
