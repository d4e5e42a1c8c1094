"""Nested values in rows of vectors, text with breaks in it, and ports that speak JSON Lines."""

import csv
import io
import json

import pytest

from tests.repositories import failing_lines, repository
from tests.support import conform, edit, run, run_on_host

JSON = {"inputs": {"a": "json"}, "outputs": {"b": "json"}}
TEXT = {"inputs": {"a": "text"}, "outputs": {"b": "text"}}
NUMBERS = {"type": "list", "of": "number"}
ECHO = """sed 's/^{"a":/{"b":/'"""


def suite(root, problem, rows, command=ECHO, files=None, header=("a", "b"), **keys):
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([header, *rows])
    problem = problem | {"cases": {"t": {"vectors": "t.csv"}}}
    files = {"t.csv": text.getvalue(), **(files or {})}
    return repository(root, problem, {"a": {"run": command, **keys}}, files)


def messages(done):
    return [row["message"] for row in done.result("a", "t")["vectors"]["rows"]]


def test_values_agree_by_path_with_the_tolerance_on_their_numbers(tmp_path):
    rows = [
        ('{"x": 1, "y": [2.50001, null]}', '{"y": [2.5, null], "x": 1.0}'),
        ('"\\u00e9"', '"é"'),
        ("1e2", "100"),
        ("NaN", "NaN"),
    ]
    done = run_on_host(suite(tmp_path, JSON, rows))
    assert done.status == 0, done.out


def test_a_difference_is_named_by_its_path(tmp_path):
    rows = {
        ('{"x":[1,{"y":2.5}]}', '{"x":[1,{"y":2.6}]}'): "b.x[1].y is 2.5, expected 2.6",
        ("[1]", "[1,2]"): "b[1] is missing, expected 2",
        ('{"a b":null}', "{}"): 'b["a b"] is null, expected nothing there',
        ('"1"', "1"): 'b is "1", expected 1',
        ("[true]", "[1]"): "b[0] is true, expected 1",
        ("[]", "{}"): "b is [], expected {}",
        ('{"0":1}', "[1]"): 'b is {"0":1}, expected [1]',
        ("[1,2]", "[2,1]"): "b[0] is 1, expected 2",
        ("1000001", "1000000"): "b is 1000001, expected 1000000",
    }
    done = run_on_host(suite(tmp_path, JSON, rows))
    assert done.status == 1
    assert messages(done) == list(rows.values())
    assert done.result("a", "t")["columns"][0]["first"]["where"] == "t.csv:2, b.x[1].y"


@pytest.mark.parametrize(("kind", "status"), [("number", 0), ("integer", 1)])
def test_the_items_of_a_list_are_compared_as_their_type(tmp_path, kind, status):
    spec = {"type": "list", "of": {"type": "list", "of": kind}}
    problem = {"inputs": {"a": spec}, "outputs": {"b": spec}}
    assert run_on_host(suite(tmp_path, problem, [("[[1000001]]", "[[1000000]]")])).status == status


def test_a_port_gets_each_input_as_its_type_and_with_its_digits(tmp_path):
    inputs = {"n": "number", "i": "integer", "t": "text", "y": "boolean", "j": "json"}
    problem = {"inputs": inputs, "outputs": {"b": "number"}}
    rows = [
        ("+.50", "12345678901234567890123", "a\tb\n\\n", "yes", "[1.10, 1e400]", "1"),
        ("-inf", "007", "1", "no", "null", "1"),
        ("many", "1.5", "", "perhaps", "[1", "error"),
    ]
    command = f"""tee {tmp_path}/got | sed 's/.*many.*/{{"error":"no"}}/; s/^{{"n.*/{{"b":1}}/'"""
    assert run_on_host(suite(tmp_path, problem, rows, command, header=[*inputs, "b"])).status == 0
    assert (tmp_path / "got").read_text().splitlines() == [
        r'{"n":0.50,"i":12345678901234567890123,"t":"a\tb\n\\n","y":true,"j":[1.10,1e400]}',
        '{"n":"-Infinity","i":7,"t":"1","y":false,"j":null}',
        '{"n":"many","i":1.5,"t":"","y":"perhaps","j":"[1"}',
    ]


@pytest.mark.parametrize(
    ("kind", "expected", "printed", "why"),
    [
        ("json", "null", "{}", "it has no b"),
        ("json", "1", "1", "it is no JSON object"),
        ("json", "1", "error", "it is no JSON ("),
        ("json", "1", '{"b":2,"b":1}', 'the key "b" is repeated'),
        ("json", "1", '{"b":' + "[" * 300 + "]" * 300 + "}", "nested over 100 deep"),
        ("json", "error", '{"error":null}', "it must be refused"),
        ("json", "error", '{"b":{"error":"x"}}', "it must be refused"),
        ("json", "1", '{"b":1,"error":"x"}', "the program refused it"),
        ("list", "[]", '{"b":null}', "its b is no list"),
        ("number", "1", '{"b":"1"}', "its b is no number"),
        ("number", "1", '{"b":true}', "its b is no number"),
        ("text", "1", '{"b":1}', "its b is no string"),
        ("text", "1", '{"b":"\\ud800"}', "half of a surrogate pair"),
        ("text", "error", '{"b":"(refused)\\n"}', "it must be refused"),
        ("boolean", "true", '{"b":1}', "its b is not true or false"),
    ],
)
def test_a_line_that_is_not_the_answer_fails_its_row(tmp_path, kind, expected, printed, why):
    problem = {"inputs": {"a": "json"}, "outputs": {"b": kind}}
    files = {"line": printed + "\n"}
    root = suite(tmp_path, problem, [("1", expected)], "cat line", files, sources=["line"])
    assert why in messages(run_on_host(root))[0]


def test_a_crash_is_pinned_to_its_row_and_a_refusal_may_end_the_program(tmp_path):
    command = """awk '/2/ { exit 3 } /3/ { print "{\\"error\\":\\"no\\"}"; exit 1 }
        { sub(/a/, "b"); print; fflush() }'"""
    rows = [("1", "1"), ("2", "2"), ("3", "error"), ("4", "4")]
    assert failing_lines(run_on_host(suite(tmp_path, JSON, rows, command))) == {3: "crash"}


def test_text_may_hold_tabs_and_line_breaks(tmp_path):
    problem = {"inputs": {"n": "integer", "a": "text"}, "outputs": {"b": "text"}}
    rows = [(1, "a\tb", "a\tb"), (2, "\\t\\", "\\t\\"), (3, "a\nb", "a\\nb")]
    command = """sed 's/"a":/"b":/'"""
    done = run_on_host(suite(tmp_path, problem, rows, command, header="nab", protocol="jsonl"))
    (row,) = done.result("a", "t")["vectors"]["rows"]
    assert row["inputs"] == {"n": "3", "a": "a\nb"}


@pytest.mark.parametrize("row", [("a\tb", "c"), ("c", "a\tb")])
def test_a_port_with_tabs_between_its_cells_cannot_take_a_tab(tmp_path, row):
    done = run_on_host(suite(tmp_path, TEXT, [("x", "x"), row], "cat"))
    assert done.status == 2
    assert "t.csv:3" in done.err
    assert "`protocol: jsonl`" in done.err


def test_nested_values_can_be_cells_between_tabs(tmp_path):
    rows = [('{"x": "a b"}', '{"x":"a b"}'), ("[1]", "[2]")]
    done = run_on_host(suite(tmp_path, JSON, rows, "cat", protocol="tsv"))
    assert messages(done) == ["b[0] is 1, expected 2"]


def test_an_outcome_is_not_reused_once_an_input_has_another_type(tmp_path, runtime):
    root = suite(tmp_path, JSON, [("1", "1")], protocol="jsonl")
    assert run(root, *runtime).status == 0
    edit(root / "conform.yaml", "a: json", "a: text")
    assert run(root, *runtime).status == 1


@pytest.mark.parametrize(
    ("spec", "cell", "complaint"),
    [
        ("json", "{a: 1}", "is not JSON"),
        (NUMBERS, "1", "is not a list"),
        (NUMBERS, '[1,"2"]', "has an item [1] that is not a number"),
        (NUMBERS | {"min_items": 2}, "[1]", "has 1 item"),
        (NUMBERS | {"max_items": 0}, "[1]", "has 1 item"),
        ({"type": "list", "of": "integer"}, "[1.5]", "[0] that is not a whole number"),
        ({"type": "list", "of": "text"}, "[1]", "[0] that is not a string"),
        ({"type": "list", "of": {"type": "number", "max": 1}}, "[2]", "[0] that is too large"),
        ({"type": "list", "of": {"words": ["a"]}}, '["b"]', "[0] that is not a"),
        ({"type": "text", "pattern": "[a-f]+"}, "abz", "does not match [a-f]+"),
    ],
)
@pytest.mark.parametrize("side", ["inputs", "outputs"])
def test_a_cell_is_held_to_its_declaration(tmp_path, side, spec, cell, complaint):
    name, row = ("a", (cell, "1")) if side == "inputs" else ("b", ("1", cell))
    done = run_on_host(suite(tmp_path, JSON | {side: {name: spec}}, [row]))
    assert done.status == 2
    assert f"column '{name}'" in done.err
    assert complaint in done.err


@pytest.mark.parametrize(
    ("problem", "complaint"),
    [
        ({"outputs": {"b": "json"}}, "for vectors and not for metrics"),
        (JSON | {"cases": {"c": {"args": [], "metrics": {"b": 1}}}}, "not for metrics"),
        ({"table": {"columns": {"a": "list"}}}, "only a value in vectors"),
        (JSON | {"inputs": {"a": {"type": "json", "of": "text"}}}, "only a list has 'of'"),
        (JSON | {"inputs": {"a": {"type": "list", "min": 1}}}, "Put it under `of`"),
        (JSON | {"inputs": {"a": {"type": "json", "pattern": "a"}}}, "only text has a pattern"),
        (JSON | {"inputs": {"a": {"type": "list", "of": "numbr"}}}, "number"),
        (
            JSON | {"outputs": {"b": {"type": "list", "of": "text", "tolerance": {"absolute": 1}}}},
            "text is compared exactly",
        ),
    ],
)
def test_a_declaration_that_would_have_no_effect_is_refused(tmp_path, problem, complaint):
    done = run_on_host(repository(tmp_path, problem, {"a": {"run": "cat"}}, {}))
    assert done.status == 2
    assert complaint in done.err


def test_an_output_cannot_have_the_name_of_a_refusal(tmp_path):
    problem = JSON | {"outputs": {"error": "json"}}
    done = run_on_host(suite(tmp_path, problem, [("1", "1")], header=("a", "error")))
    assert done.status == 2
    assert "Rename the output" in done.err


def test_a_reference_takes_and_gives_python_values(tmp_path):
    reference = """
def check(data):
    data.inputs["a"].clear()

def solve(data):
    return {"b": {"types": [type(x).__name__ for x in data.inputs["a"]], "rest": (None, 0.5, True)}}
"""
    problem = {"inputs": {"a": NUMBERS}, "outputs": {"b": "json"}, "reference": "r.py"}
    line = json.dumps({"b": {"rest": [None, 0.5, True], "types": ["float", "float"]}})
    files = {"r.py": reference}
    root = suite(tmp_path, problem, [("[1, 2.5]",)], f"echo '{line}'", files, header="a")
    assert run_on_host(root).status == 0


@pytest.mark.parametrize(
    ("spec", "value"), [(NUMBERS, ["1"]), (NUMBERS, "[1]"), ({"pattern": "a+"}, "ab")]
)
def test_a_value_in_json_vectors_is_held_to_its_declaration(tmp_path, spec, value):
    problem = JSON | {"inputs": {"a": spec}, "cases": {"t": {"vectors": "t.jsonl"}}}
    files = {"t.jsonl": json.dumps({"a": value, "b": value})}
    done = run_on_host(repository(tmp_path, problem, {"a": {"run": ECHO}}, files))
    assert done.status == 2
    assert "t.jsonl:1" in done.err


@pytest.mark.parametrize(
    ("problem", "cell", "status", "row"),
    [(JSON, "[1.50, 2]", 0, '"[1.50, 2]","[1.50,2]"'), (TEXT, "x", 2, "x")],
)
def test_expect_adds_nested_answers_to_a_table_but_no_line_break(
    tmp_path, problem, cell, status, row
):
    command = ECHO + r" | sed 's/x/x\\ny/'"
    problem = problem | {"reference": "a"}
    root = suite(tmp_path, problem, [(cell,)], command, header="a", protocol="jsonl")
    assert conform("expect", "--suite", root, "--runtime", "host").status == status
    assert (root / "t.csv").read_text().splitlines()[1] == row


def test_a_stored_text_cannot_pass_for_a_refusal(tmp_path):
    refuses = """sed 's/.*/{"error":"no"}/'"""
    done = run_on_host(suite(tmp_path, TEXT, [("x", "(refused)\n")], refuses, protocol="jsonl"))
    assert done.status == 2
    assert "Declare the output `json`" in done.err
