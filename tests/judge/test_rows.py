"""Tables of vectors: a verdict for each row, and every fault on its own line."""

import random
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness.model import Input, Outcome
from harness.runtime import rows as running
from harness.suite.tables import splitting as reading
from tests.repositories import ROOT, ROOT_AWK, SQUARES, failing_lines, vectors
from tests.support import conform, edit, run, run_on_host, write

WRONG_ON_TWO = "$1 == 9 || $1 == 16 { print 99; next }\n" + ROOT_AWK
TEXT = {"inputs": {"s": "text"}, "outputs": {"same": "text"}}
BOTH = {"inputs": {"x": "number"}, "outputs": {"half": "number", "name": "text"}}


def test_each_row_gets_a_verdict_and_a_failure_shows_its_line_and_inputs(tmp_path, runtime):
    done = run(vectors(tmp_path, SQUARES + "-1,error\n", WRONG_ON_TWO), *runtime)
    assert done.status == 1
    assert "t.csv:4 (9): root is 99, expected 3" in done.out
    found = done.results[0]["vectors"]
    assert found["total"] == 9
    assert found["failed"] == 2
    row = {"line": 4, "inputs": {"x": "9"}, "expected": {"root": "3"}, "actual": {"root": "99"}}
    assert found["rows"][0].items() >= row.items()


@pytest.mark.parametrize("buffered", [False, True])
@pytest.mark.parametrize(
    ("misdeed", "status"),
    [
        ("exit 3", "crash"),
        ('print "panic"; exit 2', "crash"),
        ('system("kill -SEGV $PPID")', "crash"),
        ("while (1) {}", "timeout"),
        ("next", "bad-output"),
        ('print "debug"', "bad-output"),
        ('print "three"; next', "bad-output"),
        ('while (1) print "flood"', "bad-output"),
        ("exit 0", "bad-output"),
    ],
)
def test_a_fault_is_pinned_to_its_row_and_the_rest_are_judged(tmp_path, misdeed, status, buffered):
    right = ROOT_AWK.replace("; fflush()", "") if buffered else ROOT_AWK
    program = f"$1 == 9 {{ {misdeed} }}\n$1 == 49 {{ print 0; next }}\n{right}"
    done = run_on_host(vectors(tmp_path, program=program, timeout=0.5))
    assert failing_lines(done) == {4: status, 8: "mismatch"}


def test_in_a_container_too(tmp_path, base):
    program = f"$1 == 9 {{ exit 3 }}\n$1 == 36 {{ while (1) {{}} }}\n{ROOT_AWK}"
    done = run(vectors(tmp_path, program=program, timeout=1))
    assert failing_lines(done) == {4: "crash", 7: "timeout"}


@pytest.mark.parametrize("seed", range(4))
def test_any_rows_that_crash_are_exactly_those_reported(tmp_path, seed):
    bad = set(random.Random(seed).sample(range(300), 6))
    table = "x,root\n" + "".join(f"{n * n},{n}\n" for n in range(300))
    program = " || ".join(f"$1 == {n * n}" for n in bad) + " { exit 1 }\n{ print sqrt($1) }"
    assert set(failing_lines(run_on_host(vectors(tmp_path, table, program)))) == {
        n + 2 for n in bad
    }


def test_a_crash_that_no_single_row_causes_is_not_green(tmp_path):
    done = run_on_host(vectors(tmp_path, program=f"NR == 6 {{ exit 1 }}\n{ROOT_AWK}"))
    assert done.status == 1
    assert "not when given fewer rows" in done.out


def test_the_time_limit_is_for_a_row_and_not_for_the_batch(tmp_path, runtime):
    program = f'{{ system("sleep 0.3") }}\n{ROOT_AWK}'
    assert run(vectors(tmp_path, program=program, timeout=2), *runtime).status == 0


def test_a_program_that_fails_on_every_row_is_given_up_and_fails_them_all(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "MAX_FAULTS_FROM_THE_START", 3)
    found = run_on_host(vectors(tmp_path, program="{ exit 1 }")).results[0]["vectors"]
    assert found["failed"] == 8
    assert found["unjudged"] == 5


@pytest.mark.parametrize(
    ("printed", "cell", "status"),
    [
        ("error", "error", 0),
        ("ERROR: negative", "Error", 0),
        ("error negative", "error", 0),
        ("errors", "error", 1),
        ("nan", "error", 1),
        ("error", "1", 1),
        ("nan", "NaN", 0),
        ("-inf", "-Infinity", 0),
        ("inf", "-inf", 1),
        ("1e400", "inf", 1),
        ("1.0001", "1", 0),
        ("1.00010000000000000001", "1", 1),
        ("1.0D+00", "1", 0),
        ("0e99999999999", "0", 1),
        ("1 1", "1", 1),
    ],
)
def test_one_answer_against_one_cell(tmp_path, printed, cell, status):
    root = vectors(tmp_path, f"x,root\n-1,{cell}\n", f'{{ print "{printed}" }}')
    assert run_on_host(root).status == status


def test_a_tool_may_repeat_a_refusal_in_its_status(tmp_path):
    program = ROOT_AWK + "\n$1 < 0 { bad = 1 } END { exit bad }"
    assert run_on_host(vectors(tmp_path, SQUARES + "-1,error\n", program)).status == 0


@pytest.mark.parametrize("table", [SQUARES, SQUARES + "-1,error\n"])
def test_a_status_that_always_fails_is_a_failure(tmp_path, table):
    assert run_on_host(vectors(tmp_path, table, ROOT_AWK + "\nEND { exit 1 }")).status == 1


def test_a_refusal_does_not_excuse_a_status_that_another_row_causes(tmp_path):
    program = ROOT_AWK + "\n$1 < 0 || $1 == 9 { bad = 1 } END { exit bad }"
    done = run_on_host(vectors(tmp_path, "x,root\n-1,error\n4,2\n9,3\n16,4\n", program))
    assert failing_lines(done) == {4: "crash"}


def test_nor_does_it_beside_a_row_that_is_excused(tmp_path):
    program = f"$1 == 16 {{ exit 3 }}{ROOT_AWK}\n$1 < 0 || $1 == 9 {{ bad = 1 }} END {{ exit bad }}"
    table = "x,root\n" + "-1,error\n9,3\n4,2\n16,4\n1,1\n"
    done = run_on_host(vectors(tmp_path, table, program, known_failures={"p/t:5": "soon"}))
    assert failing_lines(done) == {3: "crash"}


@pytest.mark.parametrize(
    ("seconds", "hangs"),
    [
        (lambda rows: rows / 1000, False),
        (lambda rows: (rows / 1000) ** 2, False),
        (lambda rows: 0.5 if rows < 1024 else 1e9, True),
    ],
)
def test_a_slow_batch_is_told_from_one_that_hangs(seconds, hangs):
    def program(given, share):
        if seconds(given.rows) > 30 * share:
            return replace(Outcome.timed_out(30 * share), seconds=30 * share)
        return Outcome(stdout=given.read(), seconds=seconds(given.rows))

    given = Input.of(Path("t"), "t", b"1\n" * 50_000, 50_000)
    assert bool(running.RowRunner(program, "^error", 1000).outcome(given).row_faults) == hangs


def test_a_hang_that_no_single_row_causes_is_not_green(tmp_path, runtime):
    program = f"NR == 7 {{ while (1) {{}} }}\n{ROOT_AWK}"
    done = run(vectors(tmp_path, program=program, timeout=3), *runtime)
    assert done.statuses("a") == ["timeout"]
    assert "not when given fewer rows" in done.out


def test_a_slow_program_that_prints_only_at_the_end_is_given_fewer_rows(tmp_path):
    program = '{ system("sleep 0.3"); all = all sqrt($1) "\\n" } END { printf "%s", all }'
    assert run_on_host(vectors(tmp_path, program=program, timeout=2)).status == 0


def test_text_is_exact_and_stays_text(tmp_path):
    cells = ['" a  b "', "$(touch x)", '""', "error", "'; é", "-n"]
    table = "s,same\n" + "".join(f"{cell},{cell}\n" for cell in cells)
    root = vectors(tmp_path, table, "{ print }", TEXT | {"refusal": "refused"})
    assert run_on_host(root).status == 0
    write(root, {"a.awk": '{ sub(/ $/, ""); print }'})
    assert failing_lines(run_on_host(root)) == {2: "mismatch"}


@pytest.mark.parametrize(
    "line", ["1 two words", "1\\ttwo words", "  1.0   two words", "1 two words\\r"]
)
def test_a_line_is_split_at_tabs_or_else_at_spaces(tmp_path, line):
    root = vectors(tmp_path, "x,half,name\n2,1,two words\n", f'{{ print "{line}" }}', BOTH)
    assert run_on_host(root).status == 0


def test_a_separator_holds_both_ways(tmp_path):
    problem = {"inputs": {"a": "integer", "b": "text"}, "outputs": {"c": "text", "d": "integer"}}
    program = 'BEGIN { FS = OFS = ";" } { print $2, $1 }'
    root = vectors(tmp_path, "a,b,c,d\n1.0,x y,x y,1\n", program, problem, separator=";")
    assert run_on_host(root).status == 0


@pytest.mark.parametrize(
    ("output", "cell", "printed", "status"),
    [
        ({"modulo": 360, "tolerance": {"absolute": 0.01}}, "359.999", "0.001", 0),
        ({"modulo": 360, "tolerance": {"absolute": 0.01}}, "-90", "270", 0),
        ({"modulo": 360, "tolerance": {"absolute": 0.01}}, "359.9", "0.1", 1),
        ({"tolerance": {"absolute": 0.001}}, "1000000", "1000001", 1),
        ("integer", "9007199254740993", "9007199254740992", 1),
        ("integer", "100000", "100000.0", 0),
        ("boolean", "TRUE", ".true.", 0),
        ("boolean", "0", "True", 1),
        ("boolean", "false", "maybe", 1),
    ],
)
def test_each_output_is_compared_as_it_is_declared(tmp_path, output, cell, printed, status):
    problem = ROOT | {"outputs": {"y": output}}
    assert (
        run_on_host(
            vectors(tmp_path, f"x,y\n1,{cell}\n", f'{{ print "{printed}" }}', problem)
        ).status
        == status
    )


def test_rows_are_excused_by_line_and_strictly(tmp_path):
    done = run_on_host(vectors(tmp_path, program=WRONG_ON_TWO))
    assert "p/t:4-5: WHY" in done.out

    def excusing(lines):
        return run_on_host(
            vectors(tmp_path, program=WRONG_ON_TWO, known_failures={f"p/t{lines}": "soon"})
        )

    assert excusing(":4-5").status == 0
    assert excusing(":4-5").statuses("a") == ["known-failure"]
    assert failing_lines(excusing(":4")) == {5: "mismatch"}
    assert "t.csv:6 (25): it passes now" in excusing(":4,5-6").out
    for lines in ("", ":2-9", ":4,5,77", ":5-4", ":x"):
        assert excusing(lines).status == 2


def test_batches_add_up_to_the_whole(tmp_path, runtime, monkeypatch):
    root = vectors(tmp_path, SQUARES.replace("\n", "\n\n") + "-1,error\n", WRONG_ON_TWO)
    whole = run(root, *runtime).results[0]["vectors"]
    monkeypatch.setattr(reading, "BATCH_CHARACTERS", 9)
    assert run(root, *runtime).results[0]["vectors"] == whole
    assert run(root, *runtime).results[0]["vectors"] == whole


def test_an_edit_to_an_expected_cell_is_judged_from_the_cache(tmp_path, base):
    run(root := vectors(tmp_path))
    edit(root / "t.csv", "9,3", "9,4")
    done = run(root)
    assert done.results[0]["cached"]
    assert failing_lines(done) == {4: "mismatch"}


def test_every_report_shows_the_row_and_an_annotation_is_on_its_line(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    done = run_on_host(vectors(tmp_path, program=WRONG_ON_TWO), "--junit", tmp_path / "j.xml")
    assert "::error file=t.csv,line=4," in done.out
    assert "::error file=t.csv,line=5," in done.out
    assert "t.csv:4 (9)" in ElementTree.parse(tmp_path / "j.xml").find(".//failure").text
    conform("report", tmp_path / "results.json", "--markdown", tmp_path / "m.md")
    assert "t.csv:4 (9)" in (tmp_path / "m.md").read_text()


def test_many_failures_are_summed_up(tmp_path):
    table = "x,root\n" + "".join(f"{n * n},{n + (500 if n == 700 else 1)}\n" for n in range(1000))
    done = run_on_host(vectors(tmp_path, table))
    assert len(done.results[0]["vectors"]["rows"]) == 100
    assert "1,000 of 1,000 rows failed" in done.out
    assert len(done.out.splitlines()) < 20


REFERENCE = """
import math
from harness.reference import Mistake, Unsuitable

def solve(data):
    if data.inputs["x"] < 0:
        raise Unsuitable("negative")
    return {"root": math.sqrt(data.inputs["x"])}

MISTAKES = [Mistake("half", "halving it", "do not", lambda d: {"root": d.inputs["x"] / 2})]
"""


@pytest.fixture
def referenced(tmp_path):
    root = vectors(
        tmp_path,
        "x;note\r\n# squares\r\n9;a\r\n-1;b\r\n2,25\r\n",
        problem=ROOT | {"reference": "ref.py"},
    )
    return write(root, {"ref.py": REFERENCE})


def test_a_reference_fills_in_what_a_table_lacks_and_names_a_mistake(referenced):
    assert run_on_host(referenced).status == 0
    assert conform("audit", "--suite", referenced).status == 0
    write(referenced, {"a.awk": '{ print ($1 < 0 ? "error" : $1 / 2) }', "mine.csv": "x\n1\n16\n"})
    assert failing_lines(run_on_host(referenced)) == {3: "mismatch", 5: "mismatch"}
    assert run_on_host(referenced, "--data", referenced / "mine.csv").results[0]["diagnosis"] == [
        "half"
    ]


def test_a_run_says_that_the_reference_answers_for_a_table(referenced):
    write(referenced, {"t.csv": "x,expected\n4,999\n"})
    assert "t.csv has no column root, so the reference answers" in run_on_host(referenced).err


def test_expect_adds_a_column_to_a_table_with_row_names(referenced):
    write(referenced, {"t.csv": '"x" "note"\n"1" 4 "a"\n'})
    assert conform("expect", "--suite", referenced).status == 0
    assert (referenced / "t.csv").read_text() == '"x" "note" root\n"1" 4 "a" 2.0\n'
    assert run_on_host(referenced).status == 0


def test_expect_leaves_a_table_alone_that_another_case_reads(referenced):
    edit(referenced / "conform.yaml", "    cases:\n", "    cases:\n      u: {vectors: t.csv}\n")
    before = (referenced / "t.csv").read_bytes()
    assert conform("expect", "--suite", referenced).status == 2
    assert (referenced / "t.csv").read_bytes() == before


def test_expect_adds_columns_and_never_rewrites_a_cell(referenced):
    assert conform("expect", "--check", "--suite", referenced).status == 1
    assert conform("expect", "--suite", referenced).status == 0
    recorded = b"x;note;root\r\n# squares\r\n9;a;3,0\r\n-1;b;error\r\n2,25;;1,5\r\n"
    assert (referenced / "t.csv").read_bytes() == recorded
    assert conform("expect", "--check", "--suite", referenced).status == 0
    write(referenced, {"t.csv": recorded.replace(b"3,0", b"4,0")})
    done = conform("expect", "--suite", referenced)
    assert done.status == 1
    assert "root of t.csv:3 (9) is 4.0, and the reference gives 3.0" in done.out
    assert b"4,0" in (referenced / "t.csv").read_bytes()


def test_a_build_that_fails_while_the_table_is_read_is_reported(tmp_path, base):
    done = run(vectors(tmp_path, build="echo broken >&2; exit 7"), "--no-cache")
    assert done.statuses("a") == ["build-failed"]
    assert done.err.count("a: compiling") == 1


def test_a_wrong_table_does_not_wait_for_the_build(tmp_path, base):
    done = run(
        vectors(tmp_path, "x,root\none,1\n", build="sleep 600", build_timeout=600), "--no-cache"
    )
    assert done.status == 2
