"""An excuse follows its row, and every file of a glob counts."""

import json

import pytest
import yaml

from harness.cli.watch import Changes
from harness.plan.changes import affected_ports
from harness.suite.loader import load_suite
from tests.support import conform, git, run_on_host, write

WRONG_ON_TENS = "awk '{ print ($1 % 10 ? 2 * $1 : -1) }'"


def lines(*rows):
    return "".join(json.dumps({"n": name, "x": x, "y": 2 * x}) + "\n" for name, x in rows)


def suite(root, files, vectors="tests/a.jsonl", known=None):
    case = {"vectors": vectors, "id": "n"}
    problem = {"inputs": {"x": "integer"}, "outputs": {"y": "integer"}, "cases": {"t": case}}
    port = {"toolchain": "awk", "run": WRONG_ON_TENS, "known_failures": known or {}}
    text = yaml.dump({"problems": {"p": problem}, "ports": {"a": port}})
    return write(root, files | {"conform.yaml": text})


def pasted(done):
    keys = [line for line in done.out.splitlines() if line.endswith(": WHY")]
    return yaml.safe_load("\n".join(key.split("known_failures:")[-1].strip() for key in keys))


def test_the_printed_keys_excuse_their_rows_after_a_line_is_inserted(tmp_path):
    rows = [("a", 1), ("a", 10), ("b, c: d", 20), (7, 30), (8, 40), ("1-2", 50)]
    done = run_on_host(suite(tmp_path, {"tests/a.jsonl": lines(*rows)}))
    assert "a.jsonl:3 [b, c: d] (20): y is -1" in done.out
    assert done.results[0]["vectors"]["rows"][0]["name"] == "a#2"
    known = pasted(done)
    assert set(known) == {"p/t:7-8", "p/t:a#2", "p/t:b, c: d", "p/t:1-2#1"}
    moved = {"tests/a.jsonl": lines(("new", 3), *rows)}
    assert run_on_host(suite(tmp_path, moved, known=known)).statuses("a") == ["known-failure"]


@pytest.mark.parametrize(("key", "hint"), [("secnd", "mean 'second'"), ("2", "name 'second'")])
def test_a_key_that_no_row_has_is_refused(tmp_path, key, hint):
    files = {"tests/a.jsonl": lines(("first", 1), ("second", 10))}
    done = run_on_host(suite(tmp_path, files, known={f"p/t:{key}": "soon"}))
    assert done.status == 2
    assert hint in done.err


def test_a_row_of_a_glob_goes_by_its_file_too(tmp_path):
    files = {"tests/a.jsonl": lines((1, 1), (2, 10)), "tests/x/a.jsonl": lines((1, 10), (2, 2))}

    def excusing(known):
        return run_on_host(suite(tmp_path, files, "tests/**/*.jsonl", known))

    done = excusing({})
    assert "x/a.jsonl:1 [1] (10)" in done.out
    assert set(pasted(done)) == {"p/t:a.jsonl:2", "p/t:x/a.jsonl:1"}
    assert excusing(pasted(done)).statuses("a") == ["known-failure"]
    assert excusing({"p/t:a.jsonl:2": "soon"}).status == 1
    assert excusing({"p/t:2": "soon"}).status == 2


def gate(root, stored):
    matrix, needs = '{"include": [{"port": "a"}]}', '{"port": {"result": "success"}}'
    return conform("gate", stored, "--suite", root, "--matrix", matrix, "--needs", needs)


def of_vectors(root):
    files = {"tests/a.jsonl": lines((1, 1)), "tests/b.jsonl": lines((1, 2))}
    suite(root, files, "tests/**/*.jsonl")
    return {
        "edit": {"tests/b.jsonl": lines((1, 10))},
        "add": {"tests/x/c.jsonl": lines((1, 10))},
        "remove": {"tests/b.jsonl": None},
        "rename": {"tests/b.jsonl": None, "tests/c.jsonl": files["tests/b.jsonl"]},
    }


def of_pairs(root):
    problem = {"cases": {"t": {"data": "tests/**/*.in", "output": "{stem}.out"}}}
    port = {"toolchain": "awk", "run": "cat {data}"}
    files = {f"tests/{name}.{end}": name for name in "ab" for end in ("in", "out")}
    text = yaml.dump({"problems": {"p": problem}, "ports": {"a": port}})
    write(root, files | {"conform.yaml": text})
    return {
        "edit": {"tests/b.out": "other"},
        "add": {"tests/x/c.in": "c", "tests/x/c.out": "other"},
        "remove": {"tests/b.in": None, "tests/b.out": None},
        "rename": {"tests/b.in": None, "tests/b.out": None, "tests/c.in": "b", "tests/c.out": "b"},
    }


@pytest.mark.parametrize("change", ["edit", "add", "remove", "rename"])
@pytest.mark.parametrize("make", [of_vectors, of_pairs])
def test_a_change_to_a_globs_files_reaches_all_that_tracks_them(tmp_path, make, change):
    root, stored = tmp_path / "suite", tmp_path / "results.json"
    files = make(root)[change]
    for words in ("init", "add .", "commit -m first"):
        git(root, *words.split())
    assert conform("run", "--suite", root, "--runtime", "host", "--json", stored).status == 0
    assert gate(root, stored).status == 0
    watch = Changes(root, ())
    write(root, {"tests/notes.txt": ""})
    assert not watch.matter([root / "tests/notes.txt"])
    assert affected_ports(load_suite(root), "HEAD")[0] == []

    for name, text in files.items():
        if text is None:
            (root / name).unlink()
        else:
            write(root, {name: text})
    assert watch.matter([root / name for name in files])
    assert affected_ports(load_suite(root), "HEAD")[0] == ["a"]
    assert gate(root, stored).status == 2
    assert run_on_host(root).status == (1 if change in ("edit", "add") else 0)


def test_a_report_may_lie_beside_a_glob_but_not_overwrite_a_match(tmp_path):
    suite(tmp_path, {"a.jsonl": lines((1, 1))}, "**/*.jsonl")
    call = ("run", "--suite", tmp_path, "--runtime", "host", "--json")
    assert conform(*call, tmp_path / "out.json").status == 0
    assert conform(*call, tmp_path / "a.jsonl").status == 2
