"""A tolerance means what its author meant, and audit and diagnosis claim only what is so."""

import json

import pytest

from tests.support import ROOT, conform, edit, run_on_host, write, x_suite

EXPECTED, REFERENCE = "expected/toy/expected.yaml", "expected/toy/reference.py"
THIRD = "def solve(data):\n    return {'x': 1 / 3}\n"
TWO_TOLERANCES = """cases:
  tight: {data: a.txt, metrics: {x: {value: 0.3, tolerance: {relative: 1e-12}}}}
  loose: {data: a.txt, metrics: {x: {value: 0.33, tolerance: {relative: 0.1}}}}
"""


def with_mistake(body, answer=1.5):
    return f"""from harness.reference import Mistake
def solve(data):
    return {{'x': {answer}}}
MISTAKES = [Mistake('slip', 'slipping', 'do not', lambda data: {body})]
"""


def test_a_cases_tolerance_is_that_cases_alone(tmp_path):
    root = x_suite(tmp_path, right=f"x {1 / 3}", wrong="x 0.35")
    write(root, {EXPECTED: TWO_TOLERANCES, REFERENCE: THIRD})
    assert run_on_host(root, "wrong", "--data", root / "data/toy/a.txt").status == 1
    assert conform("expect", "--suite", root).status == 0
    assert run_on_host(root, "right").status == 0
    edit(root / EXPECTED, "0.33333333333333,", "0.333333,")
    assert conform("expect", "--check", "--suite", root).status == 1


@pytest.mark.parametrize(
    ("value", "tolerance", "printed", "status"),
    [
        ("1000000001.0", "absolute: 0.001", "1000099999", 1),
        ("1000000001.0", "absolute: 0.001", "1000000001.0005", 0),
        ("0.001", "relative: 1e-9", "0.0010005", 1),
        ("-92131767477772.810000", "absolute: 1e-8", "-92131767477772.812", 0),
        ("-92131767477772.810000", "absolute: 1e-8", "-92131767477772.83", 1),
        ("0.1", "relative: 0", "0.10000000000000001", 0),
        ("1.00000000000000000001", "relative: 1e-30", "1.00000000000000000002", 1),
        ("1e-400", "relative: 1e-9", "2e-400", 1),
    ],
)
def test_a_metrics_own_tolerance_replaces_the_problems(tmp_path, value, tolerance, printed, status):
    metrics = f"{{x: {{value: {value}, tolerance: {{{tolerance}}}}}}}"
    root = x_suite(tmp_path, metrics, "tolerance: {absolute: 1e-6}\n", port=f"x {printed}")
    assert run_on_host(root).status == status


def test_two_spellings_of_one_double_are_equal(tmp_path):
    head = "tolerance: {relative: 0, absolute: 1e-8}\n"
    root = x_suite(tmp_path, "{x: -92131767477772.810000}", head, port="x -92131767477772.812")
    assert run_on_host(root).status == 0


@pytest.mark.parametrize(
    "tolerance", ["relative: 1e4", "relative: 1", "relative: 100%", "absolute: 1e6", "absolute: 1%"]
)
@pytest.mark.parametrize("where", ["problem", "metric"])
def test_a_tolerance_that_is_plainly_a_slip_is_exit_2(tmp_path, tolerance, where):
    head = f"tolerance: {{{tolerance}}}\n" if where == "problem" else ""
    metrics = "{x: 1.5}" if head else f"{{x: {{value: 1.5, tolerance: {{{tolerance}}}}}}}"
    assert run_on_host(x_suite(tmp_path, metrics, head, port="x -9999")).status == 2


def test_the_starter_keeps_the_digits_of_small_values(starter):
    write(starter, {"data/spread/small.csv": "value\n2.9e-7\n3.0e-7\n3.3e-7\n"})
    conform("expect")
    assert "sd: 0.0000000208167" in (starter / "expected/spread/expected.yaml").read_text()
    assert run_on_host(starter).status == 0
    edit(starter / "implementations/awk/spread/main.awk", "sqrt(", "-sqrt(")
    assert run_on_host(starter, "--case", "small").status == 1


@pytest.mark.parametrize(
    ("expected", "printed", "advice"),
    [("0.0", "5.6e-17", "absolute: 1e-15"), ("2", "2.0000000000000004", "x: number")],
)
def test_rounding_noise_on_an_exact_value_gets_its_fix(tmp_path, expected, printed, advice):
    root = x_suite(tmp_path, f"{{x: {expected}}}", noisy=f"x {printed}", wrong="x 0.5")
    assert advice in run_on_host(root, "noisy").out
    assert advice not in run_on_host(root, "wrong").out


def test_audit_names_the_values_that_the_absolute_tolerance_decides(tmp_path):
    root = x_suite(tmp_path, "{x: 0.000018}", "tolerance: {absolute: 1e-6}\n")
    write(root, {REFERENCE: with_mistake("{'x': 9.0}", answer=0.000018)})
    assert "5.56%  a/x" in conform("audit", "--suite", root).out


def test_the_readme_states_the_absolute_tolerance_too():
    assert "1e-6" in (ROOT / "README.md").read_text()


@pytest.mark.parametrize(
    ("body", "stored", "told"),
    [
        ("{'x': float('one')}", 1.5, "never gives an answer"),
        ("{'y': 2.0}", 1.5, "leaves metrics out"),
        ("solve(data)", 1.6, "`solve` itself fails the case 'a'"),
    ],
)
def test_audit_counts_no_catch_that_proves_nothing(tmp_path, body, stored, told):
    root = write(x_suite(tmp_path, f"{{x: {stored}}}"), {REFERENCE: with_mistake(body)})
    done = conform("audit", "--suite", root)
    assert done.status == 2
    assert told in done.err


def test_the_reference_is_not_said_to_agree_with_a_port_that_lost_digits(tmp_path):
    root = x_suite(tmp_path, "{x: 14695981039346656037}", port="x 14695981039346656000")
    write(root, {REFERENCE: with_mistake("{'x': 14695981039346656036}", 14695981039346656037)})
    done = run_on_host(root)
    assert done.status == 1
    assert done.results[0]["explanations"] == []


def test_equal_data_is_no_evidence_of_constant_output(tmp_path):
    root = x_suite(tmp_path, port="x 9.5")
    write(root, {EXPECTED: TWO_TOLERANCES})
    assert run_on_host(root).results[0]["diagnosis"] == []


def test_report_keeps_the_seeds_of_fuzzing(starter):
    for seed in (5, 6):
        run_on_host(starter, "--seed", seed, "--count", 1, command="fuzz")
        (starter / "results.json").rename(f"{seed}.json")
    assert "seed 5" in conform("report", "5.json", "--json", "merged.json").out
    assert json.loads((starter / "merged.json").read_text())["seed"] == 5
    conform("report", "5.json", "6.json", "--json", "merged.json")
    results = json.loads((starter / "merged.json").read_text())["results"]
    assert [result["case"] for result in results] == ["fuzz-0001@5", "fuzz-0001@6"]


@pytest.mark.parametrize(
    ("source", "edited"),
    [
        ("import helper\nX = helper.X", "expected/toy/helper.py"),
        ("X = float(open('{root}/far.txt').read().split()[-1])", "far.txt"),
        ("import subprocess\nX = float(subprocess.getoutput('cat {root}/far.txt')[4:])", "far.txt"),
        ("X = 1.5", REFERENCE),
    ],
)
def test_a_references_answers_are_reused_only_while_all_that_it_read_stands(
    tmp_path, source, edited
):
    reference = source.format(root=tmp_path) + "\ndef solve(data):\n    return {'x': X}\n"
    root = write(x_suite(tmp_path), {edited: "X = 1.5"} | {REFERENCE: reference})
    assert conform("expect", "--check", "--suite", root).status == 0
    edit(root / edited, "1.5", "2.5")
    assert conform("expect", "--check", "--suite", root).status == 1


def test_a_references_answers_are_not_reused_in_another_environment(tmp_path, monkeypatch):
    reference = "import os\ndef solve(data):\n    return {'x': float(os.environ['X'])}\n"
    root = write(x_suite(tmp_path), {REFERENCE: reference})
    for value, status in [("1.5", 0), ("2.5", 1)]:
        monkeypatch.setenv("X", value)
        assert conform("expect", "--check", "--suite", root).status == status


def test_an_unchanged_reference_is_not_asked_again(tmp_path):
    root = write(x_suite(tmp_path), {REFERENCE: with_mistake("print('asked') or {'x': 9.0}")})
    assert "asked" in conform("audit", "--suite", root).out
    assert "asked" not in conform("audit", "--suite", root).out
    assert "asked" in conform("audit", "--suite", root, "--no-cache").out


@pytest.mark.parametrize(("third", "digits"), [("0.3333333333", "8.9"), ("0.33334", "4.6")])
def test_a_short_published_value_caps_a_ports_digits_only_if_it_is_missed(tmp_path, third, digits):
    cases = """cases:
  short: {published: true, args: [short], metrics: {x: 0.333333}}
  long: {args: [long], metrics: {x: 0.6666666660}}
"""
    program = f'[ "$1" = short ] && echo x {third} || echo x 0.6666666667'
    files = {"expected/p/expected.yaml": cases, "implementations/sh/p/main.sh": program}
    port = {"implementations/sh/port.yaml": "name: sh\ntoolchain: awk\nrun: sh main.sh {args}\n"}
    assert f" {digits} digits" in run_on_host(write(tmp_path, files | port)).out
