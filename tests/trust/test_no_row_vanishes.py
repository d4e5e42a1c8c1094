"""Every row is tested or counted as skipped, and a fault is laid on the row that has it."""

import re

import pytest
import yaml

from tests.repositories import ROOT, ROOT_AWK, awk, failing_lines, one_case, repository, vectors
from tests.support import conform, run, run_on_host, write

TEXTS = {"inputs": {"x": "integer"}, "outputs": {"said": "text"}}


@pytest.mark.parametrize("command", ["run", "diff"])
def test_a_verdict_counts_the_lines_that_were_no_rows(tmp_path, command):
    problem = ROOT | {"cases": {"t": {"vectors": "t.csv"}}}
    files = {"t.csv": "x,root\n4,2\n# and so on\n,\n9,3\n", "a.awk": ROOT_AWK}
    root = repository(tmp_path, problem, {"a": awk("a"), "b": awk("a")}, files)
    done = run_on_host(root, command=command)
    assert done.status == 0
    assert "Left out: comments and empty rows: 2 lines of t.csv." in done.out


def test_so_does_one_on_a_declared_table_whether_it_is_cached_or_not(tmp_path):
    case, table = {"data": "t.csv", "metrics": {"n": 1}}, {"columns": {"x": "number"}}
    root = one_case(tmp_path, case, "echo n 1", {"t.csv": "x\n# none yet\n1\n"}, table=table)
    assert ["1 line of t.csv" in run_on_host(root).out for _ in range(2)] == [True, True]


@pytest.mark.parametrize("command", ["run", "diff", "fuzz"])
def test_a_text_that_starts_with_the_word_error_is_an_answer(tmp_path, command):
    problem = TEXTS | {"reference": "old", "cases": {"t": {"vectors": "t.csv"}}}
    programs = {"old.awk": '{ print "error in line 3" }', "new.awk": '{ print "ERROR wrong" }'}
    ports = {"old": awk("old"), "new": awk("new")}
    root = repository(tmp_path, problem, ports, programs | {"t.csv": "x\n1\n"})
    count = ["--count", 3] if command == "fuzz" else []
    assert run_on_host(root, *count, command=command).status == 1
    write(root, {"new.awk": programs["old.awk"]})
    assert run_on_host(root, *count, command=command).status == 0
    assert conform("expect", "--suite", root, "--runtime", "host").status == 0
    assert (root / "t.csv").read_text() == "x,said\n1,error in line 3\n"


@pytest.mark.parametrize(("line", "status"), [("error", 0), ("Error: no", 0), ("error prone", 1)])
def test_a_text_is_refused_by_the_word_alone_or_before_a_colon(tmp_path, line, status):
    program = f'{{ print ($1 < 0 ? "{line}" : "ok") }}'
    assert (
        run_on_host(vectors(tmp_path, "x,said\n1,ok\n-1,error\n", program, TEXTS)).status == status
    )


def test_a_program_may_stop_at_a_row_that_it_refuses(tmp_path):
    program = '$1 < 0 { print "error: negative"; exit 1 }' + ROOT_AWK
    rows = "x,root\n1,1\n-1,error\n4,2\n-2,error\n-3,error\n9,3\n"
    assert run_on_host(vectors(tmp_path, rows, program)).status == 0
    wrong = run_on_host(
        vectors(tmp_path, rows.replace("9,3", "9,4").replace("-1,error", "-1,1"), program)
    )
    assert failing_lines(wrong) == {3: "mismatch", 7: "mismatch"}


def test_a_leak_across_rows_is_not_hidden_by_running_fewer(tmp_path, base, needs_limits):
    leaking = '{ s = "x"; while (length(s) < 2^20) s = s s; kept[NR] = s NR }' + ROOT_AWK
    done = run(vectors(tmp_path, "x,root\n" + "4,2\n" * 100, leaking, memory="64m"))
    assert done.statuses("a") == ["out-of-memory"]
    assert "but not when given fewer rows" in done.out


def test_the_excuse_for_hundreds_of_scattered_rows_can_be_pasted(tmp_path):
    table = "x,root\n" + "4,2\n9,0\n" * 400
    keys = re.findall(r"^ +(p/t:.*: WHY)$", run_on_host(vectors(tmp_path, table)).out, re.MULTILINE)
    excused = run_on_host(vectors(tmp_path, table, known_failures=yaml.safe_load("\n".join(keys))))
    assert excused.status == 0
    assert excused.result("a", "t")["vectors"]["known"] == 400


def test_the_value_of_a_list_that_is_no_number_is_named(tmp_path):
    case = {"args": [], "metrics": {"w": [1.5] * 40}}
    done = run_on_host(one_case(tmp_path, case, "echo w" + " 1.5" * 39 + " NA"))
    assert "'NA', value 40 of w, holds no number" in done.out
