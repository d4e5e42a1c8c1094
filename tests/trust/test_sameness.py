"""Two programs agree when all that they did is the same, and only the user forgives."""

import json

import pytest

from tests.repositories import repository
from tests.support import edit, run, run_on_host
from tests.trust.support import (
    diff,
    does,
    everywhere,
    expect,
    fuzz,
    loose_diff,
    pair,
    printing,
    verdicts,
)


def accounts(*balances):
    rows = [{"id": name, "balance": each} for name, each in zip("ab", balances, strict=True)]
    return json.dumps({"accounts": rows}, indent=2) + "\n"


HEADING = "NAME      DEBIT    CREDIT\n"
WRONG_VALUES = {
    "balance": ("balance 125000.37\n", "balance 125009.99\n"),
    "time": ("at 1614852000.0\n", "at 1614880800\n"),
    "rounded id": ("id 123456789\n", "id 1.23457e+08\n"),
    "checksum": ("crc 12345e67\n", "crc 12346e67\n"),
    "swapped balances": (accounts(100, 250), accounts(250, 100)),
    "swapped balances in lines": ("id a\nsum 1\nid b\nsum 2\n", "id a\nsum 2\nid b\nsum 1\n"),
    "other cell": ("A\t100\t\n", "A\t\t100\n"),
    "other column": (HEADING + "rent     100.00\n", HEADING + "rent               100.00\n"),
    "other nesting": ("a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n"),
    "deeper nesting": ("a:\n  b:\n  c: 2\n", "a:\n  b:\n    c: 2\n"),
    "other column under a narrow heading": ("DEBIT CREDIT\n100\n", "DEBIT CREDIT\n      100\n"),
    "other cell of a longer row": ("A\t100\n", "A\t\t100\n"),
    "no nesting": ("a:\n  b: 1\n", "a:\nb: 1\n"),
    "nested list": ("- a\n  - b\n", "- a\n- b\n"),
    "decimal comma": ("12,05 EUR\n", "12,5 EUR\n"),
    "address": ("10.10.0.1\n", "10.1.0.1\n"),
    "hexadecimal": ("id 0e12\n", "id 0e99\n"),
    "packed sign": (b"\x00\x12\x3c", b"\x00\x12\x3d"),
    "packed sign that is a blank": (b"\x12\x34\x0c", b"\x12\x34\x0d"),
}
OTHER_FORMS = {
    "zeros before": ("00501\n", "501\n", "--allow spelling"),
    "zeros after": ("1.10\n", "1.1\n", "--allow spelling"),
    "time of day": ("12:05:00\n", "12:5:0\n", "--allow spelling"),
    "decimals": ("180\n", "180.000\n", "--allow spelling"),
    "order": ("ash 9\ncedar 25\nbirch 100\n", "birch 100\ncedar 25\nash 9\n", "--allow order"),
    "blank line": ("one\n\ntwo\n", "one\ntwo\n", "--allow spacing"),
    "line ends": ("one\r\ntwo\r\n", "one\ntwo\n", "--allow spacing"),
    "last line end": ("one\n", "one", "--allow spacing"),
    "both": ("sum   1.50\n", "sum 1.5\n", "--allow spacing,spelling"),
    "touching": ("1.0000E+00-2.0000E+00\n", "1.0 -2.0\n", "--allow spacing,spelling"),
    "key order": ('{"a": 1, "b": [2]}\n', '{"b":[2],\n"a":1}\n', "--format json"),
}


@pytest.mark.parametrize("name", [*WRONG_VALUES, *OTHER_FORMS])
def test_any_difference_is_red_by_default(tmp_path, name):
    old, new, *_ = (WRONG_VALUES | OTHER_FORMS)[name]
    assert verdicts(printing(tmp_path, old, new)) == everywhere(1)


@pytest.mark.parametrize("name", WRONG_VALUES)
def test_no_option_is_advised_that_would_hide_a_wrong_value(tmp_path, name):
    root = printing(tmp_path, *WRONG_VALUES[name])
    compared, checked = diff(root), run_on_host(root)
    assert not any(compared.document["advice"].values())
    assert checked.result("new", "c")["advice"] == []
    assert "--allow" not in compared.out
    assert "allow:" not in checked.out


@pytest.mark.parametrize("name", OTHER_FORMS)
def test_the_narrowest_option_is_advised_for_a_form_and_turns_it_green(tmp_path, name):
    old, new, option = OTHER_FORMS[name]
    done = diff(root := printing(tmp_path, old, new))
    assert option in done.out
    assert done.document["advice"] == {"new": option.split()}
    assert run_on_host(root).result("new", "c")["advice"] == option.split()
    assert diff(root, *done.document["advice"]["new"]).status == 0
    assert fuzz(root, *fuzz(root).results[-1]["advice"]).status == 0


def test_advice_for_one_case_is_not_given_when_another_has_a_wrong_value(tmp_path):
    new = 'if grep -q 250 "$1"; then echo "sum  1"; else echo "sum 2"; fi'
    cases = {"c": {"data": "in.txt"}, "d": {"data": "d.txt"}}
    done = diff(pair(tmp_path, does("sum 1\n"), new, files={"d.txt": "7\n"}, cases=cases))
    assert done.status == 1
    assert not any(done.document["advice"].values())


def test_a_file_counts(tmp_path, runtime):
    old, new = (does("done\n", {"out.csv": amount}) for amount in ("100\n", "999\n"))
    root = pair(tmp_path, old, new)
    assert "out.csv" in run(root, *runtime).out
    assert verdicts(root, runtime) == everywhere(1)


def test_a_filter_is_not_cat(tmp_path):
    files = {"in.txt": "alice 90\nbob 12\n"}
    root = pair(tmp_path, 'grep alice "$1"', 'cat "$1"', files=files)
    assert verdicts(root) == everywhere(1)


def test_equal_json_in_a_file_is_green_in_any_layout(tmp_path):
    old, new = '{"a": 1.0, "b": [2, "x"]}', '{\n "b": [2, "x"],\n "a": 1\n}\n'
    root = pair(tmp_path, does("", {"out.json": old}), does("", {"out.json": new}))
    assert verdicts(root) == everywhere(0)


def test_both_may_end_with_the_status_that_the_case_states(tmp_path):
    program = does("2 rejected\n", status=4)
    assert verdicts(pair(tmp_path, program, program, {"status": 4})) == everywhere(0)


def test_loose_files_may_end_with_the_status_that_is_given(tmp_path):
    program = does("2 rejected\n", status=4)
    refused = loose_diff(tmp_path, program, program)
    assert refused.status != 0
    assert "--status" in refused.out
    assert loose_diff(tmp_path, program, program, "--status", 4).status == 0
    assert loose_diff(tmp_path, program, does("3 rejected\n", status=4), "--status", 4).status == 1
    assert loose_diff(tmp_path, program, does("2 rejected\n"), "--status", 4).status == 1


def test_no_output_is_a_proper_answer_to_one_case(tmp_path):
    program = 'grep 250 "$1" || true'
    cases = {"c": {"data": "in.txt"}, "empty": {"data": "other.txt"}}
    root = pair(tmp_path, program, program, files={"other.txt": "x\n"}, cases=cases)
    assert run_on_host(root).status == diff(root).status == 0


@pytest.mark.parametrize("command", [run_on_host, diff, fuzz])
def test_no_output_is_no_answer_to_every_case(tmp_path, command):
    assert command(printing(tmp_path, "", "")).status != 0


@pytest.mark.parametrize(
    ("old", "new", "wrong"),
    [
        ("1.0000E+00-2.0000E+00\n", "1.0 -2.0\n", "1.0 2.0\n"),
        ("(1.5-2.25j)\n", "(1.5-2.2500000001j)\n", "(1.5+2.25j)\n"),
        ("42.10-\n", "-42.1\n", "42.1\n"),
        ("42.10-\n", "42.1000000001-\n", "42.10\n"),
        ("1.0D+00\n", "001\n", "1.0D+01\n"),
    ],
)
def test_numbers_are_read_as_old_programs_write_them(tmp_path, old, new, wrong):
    options = "--allow", "spacing,spelling", "--relative", "1e-6"
    assert diff(printing(tmp_path, old, new), *options).status == 0
    assert diff(printing(tmp_path, old, wrong), *options).status == 1


@pytest.mark.parametrize("heading", ["", "Results of the run\n"])
def test_what_the_reference_prints_does_not_choose_the_rules(tmp_path, heading):
    root = printing(tmp_path, f"{heading}y 2\n", f"{heading}y 2.00001\n")
    assert verdicts(root) == everywhere(1)


def test_a_log_changes_no_verdict_on_declared_outputs(tmp_path):
    old, new = "step 1\ny 2.5\n", "step 7\nmore of a log\ny 2.5\n"
    assert verdicts(printing(tmp_path, old, new, outputs={"y": "number"})) == everywhere(0)


@pytest.mark.parametrize("command", [run_on_host, diff, fuzz])
def test_refusing_every_file_is_not_green(tmp_path, command):
    assert command(pair(tmp_path, does(status=3), does(status=3))).status != 0


@pytest.mark.parametrize("command", [run_on_host, diff, fuzz])
def test_refusing_every_row_is_not_green(tmp_path, command):
    program = "while read -r row; do echo error; done"
    problem = {"inputs": {"x": "number"}, "outputs": {"y": "number"}, "reference": "old"}
    ports = {"old": {"run": program}, "new": {"run": program}}
    cases = {"cases": {"t": {"vectors": "t.csv"}}}
    done = command(repository(tmp_path, problem | cases, ports, {"t.csv": "x\n1\n2\n"}))
    assert done.status != 0
    assert "2 rows passed" not in done.out


@pytest.mark.parametrize(("status", "verdict"), [(4, 0), (1, 1), (0, 1)])
def test_an_accident_does_not_agree_with_a_deliberate_status(tmp_path, status, verdict):
    old, new = (
        f'if grep -q bad "$1"; then exit {code}; fi; echo "all is well"' for code in (4, status)
    )
    cases = {"c": {"data": "in.txt"}, "bad": {"data": "bad.txt", "fails": True}}
    root = pair(tmp_path, old, new, files={"bad.txt": "bad\n"}, cases=cases)
    assert (run_on_host(root).status, diff(root).status) == (verdict, verdict)


def test_any_refusal_will_do_where_answers_are_declared(tmp_path):
    old, new = (f'if grep -q bad "$1"; then exit {code}; fi; echo y 1' for code in (4, 1))
    cases = {"c": {"data": "in.txt"}, "bad": {"data": "bad.txt", "fails": True}}
    keys = {"files": {"bad.txt": "bad\n"}, "cases": cases, "outputs": {"y": "number"}}
    assert verdicts(pair(tmp_path, old, new, **keys)) == everywhere(0)


def test_a_deliberate_status_still_counts_when_the_reference_has_retired(tmp_path):
    old, new = (f'if grep -q bad "$1"; then exit {code}; fi; echo "all is well"' for code in (4, 1))
    cases = {"c": {"data": "in.txt"}, "bad": {"data": "bad.txt", "fails": True}}
    root = pair(tmp_path, old, new, files={"bad.txt": "bad\n"}, cases=cases)
    assert expect(root).status == 0
    edit(root / "conform.yaml", "    reference: old\n", "")
    assert (run_on_host(root).status, diff(root).status) == (1, 1)


def test_recording_a_metric_does_not_move_the_edge_of_its_tolerance(tmp_path):
    root = printing(tmp_path, "y 1.2345674\n", "y 1.2346907\n", outputs={"y": "number"})
    assert verdicts(root) == everywhere(0)
