"""Filters, globs and the commands around them, on every kind of file."""

import json

import pytest
import yaml

from harness.model.fingerprints import fingerprint
from harness.suite.loader import load_suite
from tests.repositories import ROOT, ROOT_AWK, awk, one_case, repository
from tests.support import conform, run_on_host

ROWS = [
    {"name": "four", "kind": "a", "off": False, "x": 4, "root": 2},
    {"name": "nine", "kind": "b", "off": False, "x": 9, "root": 3},
    {"name": "old", "kind": "a", "off": True, "x": "?", "root": 0},
    {"name": "other", "kind": "c", "off": False, "x": 16, "root": 5},
    {"name": "minus", "kind": "bad", "off": False, "x": -1, "root": ""},
]
FILES = {
    "v.json": json.dumps(ROWS),
    "v.jsonl": "\n".join(map(json.dumps, ROWS)),
    "v.yaml": yaml.safe_dump(ROWS),
    "v.csv": "\n".join(",".join(map(str, r)) for r in [ROWS[0], *(r.values() for r in ROWS)]),
}
KEYS = {
    "id": "name",
    "where": {"kind": ["a", "b", "bad"]},
    "unless": {"off": True},
    "refused": {"kind": "bad"},
}
GOOD = '{"x": 4, "root": 2}'


def suite(root, files, problem=ROOT, program=ROOT_AWK, **case):
    cases = {"cases": {"t": case}}
    return repository(root, problem | cases, {"a": awk("a")}, {"a.awk": program, **files})


@pytest.mark.parametrize("name", FILES)
def test_filters_choose_the_same_rows_of_any_file_and_count_the_rest(tmp_path, name):
    done = run_on_host(suite(tmp_path, FILES, vectors=name, **KEYS))
    assert (done.status, done.results[0]["vectors"]["total"]) == (0, 3)
    assert "2 rows of p/t" in done.out + done.err


@pytest.mark.parametrize("name", ["v.json", "v.csv"])
def test_a_row_that_is_not_refused_fails_by_its_name(tmp_path, name):
    program = "{ print sqrt($1 < 0 ? 0 : $1) }"
    done = run_on_host(suite(tmp_path, FILES, program=program, vectors=name, **KEYS))
    assert done.status == 1
    assert "minus" in done.out + done.err


@pytest.mark.parametrize("name", ["v.jsonl", "v.csv"])
@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"where": {"kind": ["a", "bb"]}}, "Its values are 'a', 'b', 'c', 'bad'"),
        ({"unless": {"off": True, "of": True}}, "The fields are name, kind, off, x, root"),
        ({"id": "nam"}, "no row has 'nam'"),
        ({"where": {"kind": "c", "name": "four"}}, "leave out all 5 rows"),
        ({"where": {"kind": []}}, "'kind' has no value"),
    ],
)
def test_a_filter_that_finds_nothing_shows_what_there_is(tmp_path, name, change, said):
    done = run_on_host(suite(tmp_path, FILES, vectors=name, **KEYS | change))
    assert done.status == 2
    assert said in done.out + done.err


def test_any_item_of_a_list_meets_a_condition(tmp_path):
    files = {"v.jsonl": GOOD + '\n{"x": 1, "root": 7, "flags": ["a", "slow"]}'}
    done = run_on_host(suite(tmp_path, files, vectors="v.jsonl", unless={"flags": "slow"}))
    assert (done.status, done.results[0]["vectors"]["total"]) == (0, 1)


def test_a_table_with_no_header_may_be_filtered(tmp_path):
    keys = {"columns": ["x", "root", "kind"], "where": {"kind": "a"}}
    done = run_on_host(suite(tmp_path, {"v.txt": "4 2 a\n9 9 b"}, vectors="v.txt", **keys))
    assert (done.status, done.results[0]["vectors"]["total"]) == (0, 1)


@pytest.mark.parametrize(
    ("name", "text", "keys"),
    [("v.json", '[{"x": 4}]', {}), ("v.csv", "x,off\n4,\n9,1\n", {"unless": "off"})],
)
def test_expect_leaves_alone_what_it_cannot_extend(tmp_path, name, text, keys):
    root = suite(tmp_path, {name: text}, ROOT | {"reference": "a"}, vectors=name, **keys)
    done = conform("expect", "--suite", root, "--runtime", "host")
    assert (done.status, (root / name).read_text()) == (2, text)
    assert "cannot take answers" in done.out + done.err


def test_a_file_given_with_data_is_read_as_the_cases_are(tmp_path):
    files = {"v.json": f'{{"all": [{GOOD}]}}', "own.json": '{"all": [{"x": 9, "root": 4}]}'}
    root = suite(tmp_path, files, vectors="v.json", rows="all")
    done = run_on_host(root, "--data", str(root / "own.json"))
    assert done.status == 1
    assert "root is 3, expected 4" in done.out + done.err


def test_a_glob_joins_files_of_any_kind_and_names_the_one_that_fails(tmp_path):
    files = {
        "v/a.json": '{"x": 4, "root": 2, "off": true}',
        "v/b.csv": "x,root\n9,3\n",
        "v/deep/c.yaml": "- {x: 1, root: 1}\n- {x: 16, root: 5}",
    }
    done = run_on_host(suite(tmp_path, files, vectors="v/**/*.*", unless="off"))
    assert (done.status, done.results[0]["vectors"]["total"]) == (1, 3)
    assert "deep/c.yaml:2" in done.out
    assert "1 row of p/t" in done.out + done.err


def test_an_edit_to_any_match_is_seen(tmp_path):
    root = suite(tmp_path, {"v/a.json": GOOD, "v/b.json": GOOD}, vectors="v/*.json")
    before = fingerprint(load_suite(root))
    assert run_on_host(root).status == 0
    (root / "v/b.json").write_text('{"x": 4, "root": 3}')
    assert run_on_host(root).status == 1
    assert fingerprint(load_suite(root)) != before


@pytest.mark.parametrize(
    ("pattern", "said"),
    [("v/*.jsn", "there is a.json, b.json"), ("v/*.json", "b.json:1: the row has no 'root'")],
)
def test_a_glob_with_no_files_or_uneven_ones_is_refused(tmp_path, pattern, said):
    files = {"v/a.json": GOOD, "v/b.json": '{"x": 4}'}
    done = run_on_host(suite(tmp_path, files, vectors=pattern))
    assert done.status == 2
    assert said in done.err


def test_a_match_cannot_lead_out_of_the_suite(tmp_path):
    root = suite(tmp_path / "suite", {"v/a.json": GOOD}, vectors="v/*.json")
    (tmp_path / "outside.json").write_text(GOOD)
    (root / "v/b.json").symlink_to(tmp_path / "outside.json")
    done = run_on_host(root)
    assert done.status == 2
    assert "is outside" in done.err


@pytest.mark.parametrize(("pattern", "status"), [("v/*.csv", 1), ("**/*.csv", 2), ("v/a.json", 1)])
def test_fuzz_keeps_nothing_in_a_case_s_own_files(tmp_path, pattern, status):
    files = {"v/a.csv": "x,root\n4,2\n", "v/a.json": GOOD, "a.awk": ROOT_AWK, "b.awk": "{print 2}"}
    problem = ROOT | {"reference": "a", "cases": {"t": {"vectors": pattern}}}
    root = repository(tmp_path, problem, {"a": awk("a"), "b": awk("b")}, files)
    done = conform("fuzz", "--suite", root, "--runtime", "host", "--seed", "1", "--keep")
    assert done.status == status
    cases = load_suite(root).problems["p"].cases
    assert len(cases) == (2 if status == 1 else 1)
    assert len(cases["t"].vector_files) == 1
    assert all((root / name).read_text() == text for name, text in files.items())


@pytest.mark.parametrize(("absolute", "status"), [(0.6, 0), (0.4, 1)])
@pytest.mark.parametrize(
    ("problem", "case", "printed"),
    [
        (ROOT, {"vectors": "v.json"}, "2.5"),
        (ROOT | {"reference": "two.py"}, {"vectors": "x.json"}, "2.5"),
        ({}, {"data": "x.json", "metrics": {"root": "2.0"}}, "root 2.5"),
        ({}, {"data": "x.json", "output": "two.txt"}, "2.5"),
    ],
)
def test_a_case_may_have_its_own_tolerance(tmp_path, problem, case, printed, absolute, status):
    files = {"v.json": GOOD, "x.json": '{"x": 4}', "two.txt": "2.0\n"}
    files["two.py"] = "def solve(x):\n    return {'root': 2.0}\n"
    case = case | {"tolerance": {"absolute": absolute}}
    root = one_case(tmp_path, case, f"echo {printed}", files, **problem)
    assert run_on_host(root).status == status
