"""Filters, globs and the commands around them, on every kind of file."""

import json

import pytest
import yaml

from tests.repositories import ROOT, ROOT_AWK, awk, repository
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
