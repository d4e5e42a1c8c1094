"""conform init, in a repository that has test vectors."""

import json

import yaml

from tests.support import conform, run_on_host, write

ADD = [{"a": 1, "b": 2, "want": 3}, {"a": 2, "b": 2, "want": 4}]


def problems_found(root, files):
    assert conform("init", write(root, files)).status == 0
    assert conform("list", "--suite", root).status == 0
    return yaml.safe_load((root / "conform.yaml").read_text())["problems"]


def test_a_table_becomes_a_problem_that_runs(tmp_path):
    files = {"lib/a.awk": "", "testdata/half.csv": "x,zip,half\n4,01234,2\n1,02,0.5\nno,1,error\n"}
    assert problems_found(tmp_path, files) == {
        "half": {
            "inputs": {"x": "integer", "zip": "text"},
            "outputs": {"half": "number"},
            "cases": {"half": {"vectors": "testdata/half.csv"}},
        }
    }
    assert "# A guess" in (tmp_path / "conform.yaml").read_text()
    assert "which gets half" in run_on_host(tmp_path).out


def test_settings_and_broken_files_are_no_vectors(tmp_path):
    files = {
        "a.py": "",
        "package.json": json.dumps({"authors": [{"a": "b", "c": "d"}, {"a": "e", "c": "f"}]}),
        "tests/cut.json": '[{"a": 1,',
        "tests/deep.json": "[" * 100_000,
        "tests/loop.yaml": "&a [{b: *a}]",
        "tests/empty.csv": "",
    }
    assert list(problems_found(tmp_path, files)) == ["example"]


def test_vectors_that_cannot_be_read_are_a_comment_with_the_reason(tmp_path):
    files = {"a.py": "", "tests/t.csv": "x,want\n1,2\n3,4,5,6\n7\n"}
    assert list(problems_found(tmp_path, files)) == ["example"]
    assert "# Not in use until this is fixed: " in (tmp_path / "conform.yaml").read_text()


def test_the_keys_of_a_case_come_from_the_fields(tmp_path):
    patch = [{"op": "add", "value": 1}, {"op": "test", "value": 2}]
    rows = [
        {"comment": "one", "doc": {}, "patch": patch, "expected": [1]},
        {"doc": [], "patch": patch, "error": "no such path"},
        {"doc": [], "patch": patch, "disabled": True},
    ]
    (problem,) = problems_found(tmp_path, {"tests.json": json.dumps(rows)}).values()
    keys = {"id": "comment", "unless": {"disabled": True}, "refused": "error"}
    assert problem == {
        "inputs": {"doc": "json", "patch": "json"},
        "outputs": {"expected": "json"},
        "cases": {"tests": {"vectors": "tests.json", **keys}},
    }


def test_a_folder_of_like_files_with_groups_is_one_glob(tmp_path):
    text = json.dumps({"groups": [{"size": 8, "tests": ADD}]})
    found = problems_found(tmp_path, {f"vectors/add/{name}.json": text for name in "abc"})
    case = {"vectors": "vectors/add/*.json", "rows": "groups.*.tests"}
    assert found["add"]["cases"] == {"all": case}
    assert "# Not used: size." in (tmp_path / "conform.yaml").read_text()


def test_a_verdict_is_the_answer_where_no_other_field_is(tmp_path):
    verdicts = enumerate(("valid", "invalid", "acceptable"), 1)
    rows = [{"tcId": n, "msg": "00", "tag": "01", "result": each} for n, each in verdicts]
    problem = problems_found(tmp_path, {"mac_test.json": json.dumps({"tests": rows})})["mac"]
    assert problem["inputs"] == {"msg": "text", "tag": "text"}
    assert problem["outputs"] == {"result": "text"}
    keys = {"rows": "tests", "id": "tcId", "unless": {"result": "acceptable"}}
    assert problem["cases"]["mac-test"] == {"vectors": "mac_test.json", **keys}


def test_json_lines_and_yaml_with_the_same_fields_are_one_problem(tmp_path):
    files = {"spec/a.jsonl": "\n".join(map(json.dumps, ADD)), "spec/b.yaml": yaml.dump(ADD)}
    assert list(problems_found(tmp_path, files)["vectors"]["cases"]) == ["a", "b"]


def test_pairs_of_files_and_the_invalid_ones_beside_them(tmp_path):
    names = ["valid/a.toml", "valid/a.json", "valid/x/b.toml", "valid/x/b.json", "invalid/c.toml"]
    cases = {
        "valid": {"data": "tests/valid/**/*.toml", "output": "{stem}.json"},
        "invalid": {"data": "tests/invalid/*.toml", "fails": True},
    }
    found = problems_found(tmp_path, {f"tests/{name}": "{}" for name in names})
    assert found == {"toml": {"cases": cases}}
