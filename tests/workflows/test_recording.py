"""`expect` and `fuzz --keep` record all that the reference does, so that it can retire."""

import json

import pytest
import yaml

from tests.support import conform, edit, git, run, run_on_host, write
from tests.trust.support import does, expect, fuzz, pair

STOCK = {"stock.txt": "7\n"}
WRITTEN = {"a.txt": "1\r\n", "deep/er/b.json": "[1]", "POSTED": b"\0\xff\x0c", "empty": ""}
EVERYTHING = {"stdout": "done\n", "files": WRITTEN | {"stock.txt": None}, "stderr": "2 late\n"}
CHANGES = {
    "output": {"stdout": "done!\n"},
    "stderr": {"stderr": "3 late\n"},
    "no stderr": {"stderr": ""},
    "status": {"status": 8},
    "not removed": {"files": WRITTEN},
    "changed in place of removed": {"files": WRITTEN | {"stock.txt": "6\n"}},
    "one more file": {"files": EVERYTHING["files"] | {"extra": ""}},
    "binary": {"files": EVERYTHING["files"] | {"POSTED": b"\0\xff\x0d"}},
    "nested": {"files": EVERYTHING["files"] | {"deep/er/b.json": "[2]"}},
    "no files": {"files": {}},
}
PLACES = {"output": "c.out", "files": "expected/c"}


def stored(root):
    return yaml.safe_load((root / "conform.yaml").read_text())["problems"]["p"]["cases"]


def tree(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def busy(root, **changes):
    program = does(**EVERYTHING | changes)
    return pair(root, program, program, PLACES, STOCK, compare={"stderr": {}})


def retire(root):
    edit(root / "conform.yaml", "    reference: old\n", "")
    return write(root, {"old.sh": "exit 99"})


def test_all_is_recorded_byte_for_byte_and_the_reference_retires(tmp_path, runtime):
    root = busy(tmp_path, status=4)
    assert expect(root, "--check", runtime=runtime).status == 1
    assert expect(root, runtime=runtime).status == 0
    assert expect(root, "--check", runtime=runtime).status == 0
    assert stored(root)["c"]["status"] == 4
    assert (root / "c.out").read_bytes() == b"done\n"
    recorded = tree(root / "expected/c")
    assert (recorded["a.txt"], recorded["POSTED"]) == (b"1\r\n", b"\0\xff\x0c")
    assert (recorded["deep/er/b.json"], recorded["empty"]) == (b"[1]", b"")
    assert run(retire(root), *runtime, "new").status == 0


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_seen_by_run_and_by_check_and_is_recorded_again(tmp_path, name):
    expect(root := busy(tmp_path))
    changed = does(**EVERYTHING | CHANGES[name])
    assert run_on_host(write(root, {"new.sh": changed}), "new").status == 1
    before = tree(write(root, {"old.sh": changed}))
    assert expect(root, "--check").status == 1
    assert tree(root) == before
    assert expect(root).status == expect(root, "--check").status == 0
    assert run_on_host(retire(root), "new").status == 0
    assert run_on_host(write(root, {"new.sh": does(**EVERYTHING)}), "new").status == 1


def test_recording_twice_changes_nothing(tmp_path):
    expect(root := busy(tmp_path))
    before = tree(root)
    assert expect(root).status == 0
    assert tree(root) == before


@pytest.mark.parametrize(("first", "second"), [("a", "a/b"), ("a/b", "a")])
def test_a_file_may_become_a_folder_and_back(tmp_path, first, second):
    expect(root := busy(tmp_path, files={first: "1"}, stderr=""))
    assert expect(write(root, {"old.sh": does("done\n", {second: "1"})})).status == 0
    assert tree(root / "expected/c") == {second: b"1"}


def test_a_status_of_zero_again_is_recorded(tmp_path):
    expect(root := busy(tmp_path, status=4))
    assert expect(write(root, dict.fromkeys(["old.sh", "new.sh"], does(**EVERYTHING)))).status == 0
    assert run_on_host(retire(root), "new").status == 0


def test_an_ignored_file_is_not_recorded(tmp_path):
    program = does("ok\n", {"a.txt": "1", "run.log": "2"})
    expect(root := pair(tmp_path, program, program, PLACES, compare={"*.log": "ignore"}))
    assert tree(root / "expected/c") == {"a.txt": b"1"}


def test_recording_removes_no_file_of_the_users(tmp_path):
    program, notes = does("ok\n", {"a.txt": "1"}), {"docs/notes.md": "mine"}
    expect(root := pair(tmp_path, program, program, {"files": "."}, notes))
    assert {"docs/notes.md", "in.txt", "conform.yaml"} <= tree(root).keys()


@pytest.mark.parametrize(
    ("case", "verdict"),
    [({"output": "c.out"}, 1), ({"files": "c"}, 1), ({"output": "c.out", "files": "c"}, 0)],
    ids=str,
)
def test_what_a_recorded_case_does_not_store_must_not_appear(tmp_path, case, verdict):
    program, recorded = does("ok\n", {"a.txt": "1"}), {"c.out": "ok\n", "c/a.txt": "1"}
    root = pair(tmp_path, program, program, case, recorded)
    assert run_on_host(retire(root), "new").status == verdict


@pytest.mark.parametrize("sources", [["."], ["new.sh", "expected", "c.out"]], ids=str)
def test_recorded_answers_never_reach_a_program(tmp_path, runtime, sources):
    program = does("SECRET\n", {"a.txt": "SECRET\n"})
    expect(root := pair(tmp_path, program, "grep -rl 'SECRE[T]' . >&2; echo no", PLACES))
    suite = yaml.safe_load((root / "conform.yaml").read_text())
    suite["ports"]["new"]["sources"] = sources
    done = run(write(root, {"conform.yaml": yaml.safe_dump(suite)}), *runtime, "new")
    assert done.status == 2 or done.result("new", "c")["log"] == ""


def test_answers_are_not_recorded_into_a_folder_of_data(tmp_path, runtime):
    program = 'ls "$1"; echo 1 > a.txt'
    case = {"data": "deck", "output": "deck/c.out", "files": "deck/c"}
    root = pair(tmp_path, program, program, case, {"deck/in.txt": "1"})
    refused = expect(root, runtime=runtime).status == 2
    assert refused or run(root, *runtime).status == 0


@pytest.mark.parametrize("name", ["c.out", "expected/c/deep/er/b.json", "expected/c/added"])
def test_an_edit_to_a_recorded_file_changes_the_verdict_despite_the_cache(tmp_path, runtime, name):
    expect(root := busy(tmp_path), runtime=runtime)
    assert run(retire(root), *runtime, "new").status == 0
    done = run(write(root, {name: "[2]"}), *runtime, "new")
    assert done.status == 1
    assert done.result("new", "c")["cached"] == ("docker" in runtime)


def test_a_file_that_is_no_longer_ignored_counts_despite_the_cache(tmp_path, runtime):
    old, new = (does("ok\n", {"a.log": each}) for each in "12")
    assert run(pair(tmp_path, old, new, compare={"*.log": "ignore"}), *runtime).status == 0
    assert run(pair(tmp_path, old, new), *runtime).status == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [("c.out", "2"), ("expected/c/a.txt", "2"), ("expected/c/new", ""), ("expected/c/a.txt", None)],
)
def test_an_edit_to_a_recorded_file_counts_for_the_matrix(tmp_path, name, content):
    def named():
        done = conform("matrix", "--suite", root, "--changed-since", "HEAD")
        return sorted(job["port"] for job in json.loads(done.out)["include"])

    expect(root := busy(tmp_path))
    for step in (["init"], ["add", "--all"], ["commit", "--no-gpg-sign", "-m", "all"]):
        git(root, *step)
    assert named() == []
    if content is None:
        (root / name).unlink()
    else:
        write(root, {name: content})
    assert named() == ["new", "old"]


KEPT = {
    "a file": ({}, 'echo ok; cat "$1" > out.txt'),
    "a status": ({"status": 4}, 'echo ok; cat "$1" > out.txt; exit 4'),
}


@pytest.mark.parametrize("name", KEPT)
def test_a_kept_failure_is_recorded_whole(tmp_path, name):
    case, right = KEPT[name]
    root = pair(tmp_path, right, right.replace('cat "$1"', "echo 250"), case)
    assert expect(root).status == run_on_host(root).status == 0
    assert fuzz(root, "--count", 9, "--keep").status == 1
    assert expect(root, "--check").status == 0
    assert run_on_host(retire(root), "new").statuses("new") == ["pass", "mismatch"]
    assert run_on_host(write(root, {"new.sh": right}), "new").status == 0


@pytest.mark.parametrize(
    "case", [{"output": "c.json"}, {"compare": {"stdout": {"allow": ["spacing"]}}}], ids=str
)
def test_a_kept_case_is_compared_as_the_one_that_it_was_drawn_from(tmp_path, case):
    root = pair(tmp_path, 'echo "[ $(cat "$1") ]"', 'echo "[  250 ]"', case)
    assert expect(root).status == run_on_host(root).status == 0
    assert fuzz(root, "--count", 9, "--keep").status == 1
    write(root, {"new.sh": 'echo "[  $(cat "$1") ]"'})
    assert fuzz(root).status == 0
    assert run_on_host(root, "new").statuses("new") == ["pass", "pass"]
