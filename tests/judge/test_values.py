"""Text, truth values, lists, arguments, standard input, folders and refusals."""

import pytest

from tests.repositories import one_case
from tests.support import conform, run, run_on_host, write


@pytest.mark.parametrize(
    ("output", "value", "printed", "status"),
    [
        ("text", "wz8q  0p", "wz8q  0p", "pass"),
        ("text", "wz8q  0p", "wz8q 0p", "mismatch"),
        ("text", "007", "7", "mismatch"),
        ("text", "", "", "pass"),
        ("boolean", True, "#t", "pass"),
        ("boolean", False, "False", "pass"),
        ("boolean", True, "F", "mismatch"),
        ("boolean", True, "2", "bad-output"),
        (None, "nan", "-NaN", "pass"),
        (None, float("nan"), "0", "mismatch"),
        (None, float("inf"), "Infinity", "pass"),
        (None, "-inf", "inf", "mismatch"),
        (None, "inf", "1e308", "mismatch"),
        (None, [1.0, 2.5], "1 2.50001", "pass"),
        (None, [1.0, 2.5], "1 2.6", "mismatch"),
        (None, [1.0, 2.5], "1", "mismatch"),
        (None, [1.0, 2.5], "1 2.5 3", "mismatch"),
        (None, [1.0, 2.5], "[1, 2.5]", "bad-output"),
        (None, [], "", "pass"),
        ("number", 2, "2.0000001", "pass"),
        ("integer", 2.0, "2.0000001", "mismatch"),
        ({"modulo": 360}, 359.99, "-0.01", "pass"),
        ({"tolerance": {"absolute": 0.001}}, 1000.0, "1000.01", "mismatch"),
    ],
)
def test_a_value_is_compared_as_its_kind(tmp_path, output, value, printed, status):
    case, outputs = {"args": [], "metrics": {"x": value}}, {"x": output} if output else {}
    done = run_on_host(one_case(tmp_path, case, f"echo 'x {printed}'", outputs=outputs))
    assert done.statuses("a") == [status], done.out + done.err
    assert conform("report", tmp_path / "results.json").status == done.status


@pytest.mark.parametrize("blank", ["{args}", '"{args}"'])
def test_arguments_stay_text(tmp_path, runtime, blank):
    args = ["a b", "$(echo no)", "'; exit 9 #", "{data}", "", "é\\n*"]
    case = {"args": args, "metrics": {"got": "|".join(args) + "|"}}
    command = f"printf 'got '; printf '%s|' {blank}"
    assert run(one_case(tmp_path, case, command, outputs={"got": "text"}), *runtime).status == 0


def test_arguments_that_a_port_would_drop_are_exit_2(tmp_path):
    done = run_on_host(one_case(tmp_path, {"args": [1], "metrics": {"x": 1}}, "echo x 1"))
    assert done.status == 2
    assert "{args}" in done.err


def test_cases_that_differ_only_in_arguments_are_cached_apart(tmp_path, base):
    for number in (1, 2):
        case = {"args": [number], "metrics": {"x": 1}}
        assert run(one_case(tmp_path, case, "echo x {args}")).status == number - 1


def test_with_no_data_in_the_command_the_file_is_standard_input(tmp_path, runtime):
    case = {"data": "in.txt", "metrics": {"x": 7}}
    assert run(one_case(tmp_path, case, "cat", {"in.txt": "x 7"}), *runtime).status == 0


def test_data_may_be_a_folder_and_the_next_case_sees_none_of_it(tmp_path, runtime):
    root = one_case(
        tmp_path, {"data": "one", "metrics": {"x": 1, "y": 2}}, "cat $(find {data} -type f)"
    )
    text = (
        (root / "conform.yaml")
        .read_text()
        .replace("ports:", "      d: {data: two, metrics: {x: 3}}\nports:")
    )
    write(root, {"conform.yaml": text, "one/a": "x 1\n", "one/deep/b": "y 2\n", "two/c": "x 3\n"})
    assert run(root, *runtime, "--jobs", "1").statuses("a") == ["pass", "pass"]


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("exit 2", "pass"),
        ("echo fine", "mismatch"),
        ("kill -SEGV $$", "crash"),
        ("./no-such-program", "crash"),
        ("sleep 600", "timeout"),
    ],
)
def test_only_a_status_of_its_own_choice_is_a_refusal(tmp_path, runtime, command, status):
    root = one_case(tmp_path, {"args": [], "fails": True}, command)
    assert run(root, *runtime, "--timeout", "1").statuses("a") == [status]


def test_data_that_must_be_refused_is_passed_untouched(tmp_path):
    case, table = {"data": "bad.csv", "fails": True}, {"columns": {"x": "number"}}
    command = "grep -q 'y;1,5' {data} || exit 0; exit 1"
    assert (
        run_on_host(one_case(tmp_path, case, command, {"bad.csv": "y;1,5"}, table=table)).status
        == 0
    )


def test_expect_writes_each_kind_of_value_into_conform_yaml(tmp_path):
    answer = "{'s': '007: ' + data.args[0], 'b': True, 'l': [1.5, 2.0], 'n': float('nan')}"
    outputs = {"s": "text", "b": "boolean", "n": "number"}
    command = "printf 's 007: %s\\nb 1\\nl 1.5 2\\nn nan\\n' {args}"
    files = {"ref.py": f"def solve(data):\n    return {answer}\n"}
    root = one_case(tmp_path, {"args": ["#x"]}, command, files, outputs=outputs, reference="ref.py")
    assert conform("expect", "--suite", root).status == 0
    assert "l: [1.500000, 2.000000]" in (root / "conform.yaml").read_text()
    assert conform("expect", "--check", "--suite", root).status == 0
    assert run_on_host(root).status == 0
