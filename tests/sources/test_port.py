"""A port as the reference, and fuzzing with no Python."""

import shlex
from decimal import Decimal

import pytest

from harness.suite.loader import load_suite
from harness.workflows.fuzz.drawing import Drawer
from tests.repositories import ROOT, ROOT_AWK, awk, repository
from tests.support import conform, edit, run, run_on_host, write

MEAN = '/[0-9]/ { sum += $1; n++ } END { printf "count %d\\nmean %.10f\\n", n, sum / n }'
TRACE = '{ sum += $1; print "total", sum }'
BOUNDED = ROOT | {"inputs": {"x": {"type": "number", "min": 0, "max": 1000}}}


def pair(root, old, new, problem, files=None, reference="old"):
    problem = problem | ({"reference": reference} if reference else {})
    programs = {"old.awk": old, "new.awk": new}
    return repository(
        root, problem, {"new": awk("new"), "old": awk("old")}, programs | (files or {})
    )


def on_a_file(root, old, new, **keys):
    return pair(
        root,
        old,
        new,
        {"cases": {"c": {"data": "in.txt"}}},
        {"in.txt": "1.50\n2.25\n7.00\n"},
        **keys,
    )


def on_rows(root, old, new, **keys):
    problem = BOUNDED | {"cases": {"t": {"vectors": "t.csv"}}}
    return pair(root, old, new, problem, {"t.csv": "x\n4\n9\n"}, **keys)


def fuzz(root, *arguments):
    return run_on_host(root, "--seed", 1, *arguments, command="fuzz")


@pytest.mark.parametrize(
    ("make", "program"), [(on_a_file, MEAN), (on_a_file, TRACE), (on_rows, ROOT_AWK)]
)
def test_a_port_answers_until_expect_has_recorded_it_and_it_retires(
    tmp_path, runtime, make, program
):
    root, wrong = make(tmp_path, program, program), program.replace("$1", "($1 + 1)")
    assert run(root, *runtime).status == 0
    assert run(root, *runtime, "--data", next(root.glob("[it]*.[tc]??"))).status == 0
    assert run(write(root, {"new.awk": wrong}), *runtime).statuses("new") == ["mismatch"]
    assert conform("expect", "--suite", root, *runtime).status == 0
    assert conform("expect", "--check", "--suite", root, *runtime).status == 0
    edit(root / "conform.yaml", "    reference: old\n", "")
    assert run(write(root, {"old.awk": "{ exit 1 }"}), *runtime, "new").status == 1
    assert run(write(root, {"new.awk": program}), *runtime, "new").status == 0


@pytest.mark.parametrize("command", ["run", "fuzz"])
@pytest.mark.parametrize("make", [on_a_file, on_rows])
@pytest.mark.parametrize(
    ("old", "told"),
    [
        ('{ system("kill -SEGV $PPID") }', "SIGSEGV"),
        ('{ "date +%N" | getline t; print t }', "disagrees with itself"),
    ],
)
def test_a_reference_at_fault_blames_no_other_port(tmp_path, make, old, told, command):
    count = ["--count", 5] if command == "fuzz" else []
    done = run_on_host(make(tmp_path, old, ROOT_AWK), "new", *count, command=command)
    assert done.status == 2
    assert told in done.err


@pytest.mark.parametrize("command", ["run", "fuzz"])
@pytest.mark.parametrize(("old", "told"), [("{ exit 1 }", "status 1"), ("{ }", "printed no")])
def test_a_reference_must_answer_every_row(tmp_path, old, told, command):
    count = ["--count", 5] if command == "fuzz" else []
    done = run_on_host(on_rows(tmp_path, old, ROOT_AWK), "new", *count, command=command)
    assert done.status == 2
    assert told in done.err


@pytest.mark.parametrize("command", ["run", "fuzz"])
@pytest.mark.parametrize(
    ("old", "told"),
    [
        ('{ print "no licence" > "/dev/stderr"; exit 1 }', "old, refuses it: no licence"),
        ("{ }", "expected  (nothing)"),
    ],
)
def test_a_refusal_or_silence_is_the_references_answer_to_a_file(tmp_path, old, told, command):
    count = ["--count", 5] if command == "fuzz" else []
    done = run_on_host(on_a_file(tmp_path, old, ROOT_AWK), "new", *count, command=command)
    assert done.status == 1
    assert told in done.out


def test_an_edit_to_the_reference_changes_what_is_expected(tmp_path, base):
    assert run(root := on_rows(tmp_path, ROOT_AWK, ROOT_AWK), "new").status == 0
    assert run(write(root, {"old.awk": "{ print 5 }"}), "new").status == 1


def test_rows_are_drawn_inside_their_bounds_with_the_values_that_break_ports(tmp_path):
    problem = load_suite(on_rows(tmp_path, "", ""), need_metrics=False).problems["p"]

    def draw(seed):
        return Drawer(problem, seed).rows("f", 0, 5000).parts[0].input.read().decode().split()

    texts = draw(1)
    values = list(map(Decimal, texts))
    assert texts == draw(1) != draw(2)
    assert min(values) == 0
    assert max(values) == 1000
    assert sum(value % 1 == Decimal("0.5") for value in values) > 50
    assert any(0 < value < Decimal("1e-8") for value in values)
    assert {"9", "9.1"} & set(texts)
    assert "e" not in "".join(texts)


def test_a_right_port_passes_a_hundred_thousand_rows_by_default(tmp_path):
    done = fuzz(on_rows(tmp_path, ROOT_AWK, ROOT_AWK), "new")
    assert done.status == 0
    assert done.results[0]["vectors"]["total"] == 100_000
    assert "seed 1" in done.out


def test_a_failing_row_is_shrunk_replayed_and_kept(tmp_path):
    root = on_rows(tmp_path, ROOT_AWK, "$1 > 300 && $1 < 400 { print 0; next }" + ROOT_AWK)
    assert run_on_host(root).status == 0
    result = fuzz(root, "--count", 300, "--keep").result("new", "fuzz")
    assert result["vectors"]["simplest"]["inputs"] == {"x": "301"}
    assert conform(*shlex.split(result["repeat"])[1:]).status == 1
    assert run_on_host(root).statuses("new") == ["mismatch", "pass"]
    assert run_on_host(write(root, {"new.awk": ROOT_AWK})).status == 0


def test_with_no_reference_the_ports_are_compared_with_each_other(tmp_path):
    root = on_rows(tmp_path, ROOT_AWK, "$1 > 300 { print 0; next }" + ROOT_AWK, reference=None)
    assert fuzz(root, "new").status == 2
    assert fuzz(root, "--count", 300).status == 1
    write(
        root,
        {
            "conform.yaml": (root / "conform.yaml").read_text()
            + "  twin: {sources: [old.awk], run: awk -f old.awk}\n"
        },
    )
    done = fuzz(root, "--count", 300)
    assert {r["port"]: r["status"] for r in done.results} == {
        "new": "mismatch",
        "old": "pass",
        "twin": "pass",
    }
    assert fuzz(root, "old", "twin", "--count", 300).status == 0


def test_ports_that_all_crash_are_no_agreement(tmp_path):
    assert (
        fuzz(on_rows(tmp_path, "{ exit 1 }", "{ exit 1 }", reference=None), "--count", 3).status
        == 1
    )


@pytest.mark.parametrize("reference", ["old", None])
def test_the_numbers_of_a_stored_file_are_varied_and_a_failure_is_shrunk_and_kept(
    tmp_path, reference
):
    root = on_a_file(tmp_path, MEAN, MEAN, reference=reference)
    assert fuzz(root, "--count", 5).status == 0
    write(root, {"new.awk": "$1 > 7.2 { next }" + MEAN.replace("sum / n", "n ? sum / n : 0")})
    assert fuzz(root, "--keep").status == 1
    (kept,) = root.glob("fuzz-*.txt")
    assert kept.read_text() == "8\n"
    assert run_on_host(root, "--case", kept.stem, command="diff").status == 1


def test_a_file_is_drawn_from_its_table(tmp_path):
    table = {"columns": {"v": {"type": "integer", "min": 1, "max": 50}}}
    problem = {"table": table, "cases": {"c": {"data": "in.csv"}}}
    root = pair(tmp_path, MEAN, "NR > 6 { next }" + MEAN, problem, {"in.csv": "v\n3\n"})
    assert fuzz(root).status == 1
    (saved,) = (root / ".conform/fuzz").iterdir()
    assert saved.read_text() == "v\n" + "1\n" * 6


def test_a_budget_draws_whole_rounds_that_a_count_repeats(tmp_path):
    root = on_rows(tmp_path, ROOT_AWK, ROOT_AWK)
    assert "--seed 1 --count 10000" in fuzz(root, "--time", "1ms").out


def test_a_line_that_no_stored_case_shows_still_counts_after_expect(tmp_path):
    total = '{ n += $1 } END { printf "total %.2f\\n", n }'
    root = on_a_file(tmp_path, total + 'END { if (n > 11) print "status OVERDRAWN" }', total)
    assert conform("expect", "--suite", root, "--runtime", "host").status == 0
    assert run_on_host(root).status == 0
    assert fuzz(root, "new", "--count", 10).status == 1


def test_what_the_stored_metrics_leave_out_is_a_log(tmp_path):
    case = {"data": "in.txt", "metrics": {"count": 1}}
    cases = {"quiet": case, "loud": case | {"data": "big.txt"}}
    old = '$1 > 99 { print "that is large" }' + MEAN
    root = pair(tmp_path, old, MEAN, {"cases": cases}, {"in.txt": "2.50\n", "big.txt": "500\n"})
    assert fuzz(root, "--count", 8).status == 0


def test_a_reference_that_prints_a_fraction_as_a_whole_number(tmp_path):
    old, new = (f'END {{ printf "x %.{digits}g\\n", 1e6 / 7 }}' for digits in (6, 12))
    assert run_on_host(on_a_file(tmp_path, old, new)).status == 1
    case = {"data": "in.txt", "metrics": {"x": 142857.1}}
    assert fuzz(pair(tmp_path, old, new, {"cases": {"c": case}}), "--count", 2).status == 0


@pytest.mark.parametrize(("data", "status"), [("1.5e2 2.5D+1\n", 1), ("7.\n", 1), ("1 0\n", 2)])
def test_fuzz_never_passes_on_the_stored_input_alone(tmp_path, data, status):
    root = on_a_file(tmp_path, '{ print "got", $0 }', f'{{ print "got {data.strip()}" }}')
    assert fuzz(write(root, {"in.txt": data})).status == status


def test_fuzz_says_that_it_takes_no_source_files():
    assert "not source files" in conform("fuzz", "old.py", "new.py").err


def voting(root, **programs):
    """On a table with answers. The port `a` has two variants."""
    ports = {name: awk(name) for name in programs}
    ports["a"]["variants"] = {"x": {"env": {"X": "1"}}, "y": {"env": {"Y": "1"}}}
    files = {f"{name}.awk": program for name, program in programs.items()}
    problem = BOUNDED | {"cases": {"t": {"vectors": "t.csv"}}}
    return repository(root, problem, ports, files | {"t.csv": "x,root\n4,2\n"})


def wrong_above_300(answer):
    return f"$1 > 300 {{ print {answer}; next }}{ROOT_AWK}"


def test_a_port_and_its_variants_have_one_vote(tmp_path):
    done = fuzz(voting(tmp_path, a=wrong_above_300(0), b=ROOT_AWK, e=ROOT_AWK), "--count", 300)
    assert {r["port"] for r in done.results if r["status"] != "pass"} == {"a", "a@x", "a@y"}


def test_two_failures_that_shrink_to_one_row_are_kept_once(tmp_path):
    right = dict.fromkeys("abe", ROOT_AWK)
    root = voting(tmp_path, **right, f=wrong_above_300(0), g=wrong_above_300(1))
    assert fuzz(root, "--count", 300, "--keep").status == 1
    assert run_on_host(root).statuses("f") == ["mismatch", "pass"]


def test_a_tie_is_not_kept_among_cases_that_have_answers(tmp_path):
    root = voting(tmp_path, a=ROOT_AWK, b=wrong_above_300(0))
    assert "not kept" in fuzz(root, "--count", 300, "--keep").out
    assert run_on_host(root).status == 0
