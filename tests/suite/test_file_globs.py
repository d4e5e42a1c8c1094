"""A glob of files as one case, through each command."""

import json
from xml.etree import ElementTree

import pytest
import yaml

from harness.model.fingerprints import fingerprint
from harness.suite.loader import load_suite
from harness.suite.usage import Usage
from harness.workflows.history import History
from tests.repositories import repository
from tests.support import conform, edit, git, run, run_on_host, write

VALID = {"data": "valid/**/*.txt", "output": "{stem}.json"}
INVALID = {"data": "invalid/*.txt", "fails": True}
FILES = {
    "valid/one.txt": "1\n",
    "valid/one.json": '{\n  "double": 2\n}\n',
    "valid/two.txt": "2\n",
    "valid/two.json": '{"double": 4}',
    "valid/deep/one.txt": "30\n",
    "valid/deep/one.json": '{"double": 60}',
    "invalid/empty.txt": "",
    "invalid/word.txt": "x\n",
}
RIGHT = """n=$(cat "$1")
case $n in ''|*[!0-9]*) echo "no number" >&2; exit 1;; esac
echo "{\\"double\\": $((n * 2))}"
"""
WRONG = RIGHT.replace("n * 2", "n == 30 ? 61 : n * 2")


def suite(root, cases=None, programs=None, files=FILES, port=None, **problem):
    programs = programs or {"a": RIGHT}
    ports = {
        name: {"sources": [f"{name}.sh"], "run": f"sh {name}.sh {{data}}", **(port or {})}
        for name in programs
    }
    cases = cases or {"valid": VALID, "invalid": INVALID}
    sources = {f"{name}.sh": program for name, program in programs.items()}
    return repository(root, problem | {"cases": cases}, ports, files | sources)


def failing(done, port="a", case="valid"):
    return {each["name"]: each["status"] for each in done.result(port, case)["files"]["failures"]}


def test_each_file_is_a_test_read_in_the_format_of_its_expected_file(tmp_path):
    done = run_on_host(suite(tmp_path))
    assert done.status == 0, done.out + done.err
    assert [(r["case"], r["files"]["total"]) for r in done.results] == [
        ("invalid", 2),
        ("valid", 3),
    ]
    assert "2 cases passed, 5 files passed" in done.out


def test_every_report_names_the_failing_file(tmp_path):
    root = suite(tmp_path / "suite", programs={"a": WRONG})
    junit, markdown, site = tmp_path / "junit.xml", tmp_path / "report.md", tmp_path / "site"
    done = run_on_host(root, "--junit", junit, "--markdown", markdown)
    assert done.status == 1
    assert failing(done) == {"deep/one.txt": "mismatch"}
    assert "--case valid --suite" in done.result("a", "valid")["repeat"]
    (failure,) = ElementTree.parse(junit).iter("failure")
    assert conform("report", root / "results.json", "--suite", root, "--html", site).status == 1
    pages = "".join(page.read_text() for page in site.rglob("*.html"))
    for report in (done.out, failure.text, markdown.read_text(), pages):
        assert "1 of 3 files failed" in report
        assert "deep/one.txt" in report
    assert "double: 61, not 60" in done.out


def test_a_file_that_is_accepted_and_one_that_crashes_both_fail(tmp_path):
    program = '[ -s "$1" ] || exit 0\n[ "$(cat "$1")" = 2 ] && { echo oops >&2; exit 3; }\n'
    done = run_on_host(suite(tmp_path, programs={"a": program + RIGHT}))
    assert failing(done, case="invalid") == {"empty.txt": "mismatch"}
    assert failing(done) == {"two.txt": "crash"}
    assert "oops" in done.out


def test_a_failed_build_is_told_once(tmp_path):
    done = run_on_host(suite(tmp_path, port={"build": "false"}))
    assert [(r["case"], r["status"]) for r in done.results] == [
        ("invalid", "build-failed"),
        ("valid", "build-failed"),
    ]


def test_each_file_is_cached_alone(tmp_path, base, monkeypatch):
    root, ran = suite(tmp_path, port={"toolchain": "awk"}), []
    assert run(root).status == 0
    record = History.record

    def noting(history, job, outcome):
        ran.append(job.case.name)
        return record(history, job, outcome)

    monkeypatch.setattr(History, "record", noting)
    write(root, {"valid/new.txt": "7\n", "valid/new.json": '{"double": 14}'})
    edit(root / "valid/two.json", "4", "5")
    assert failing(run(root)) == {"two.txt": "mismatch"}
    assert ran == ["valid:new.txt"]


def test_compare_rules_hold(tmp_path):
    programs = {"a": RIGHT.replace("))}", ")).25}")}
    assert run_on_host(suite(tmp_path, {"valid": VALID}, programs)).status == 1
    case = VALID | {"compare": {"stdout": {"tolerance": {"absolute": 0.5}}}}
    assert run_on_host(suite(tmp_path, {"valid": case}, programs)).status == 0


def test_a_path_that_exists_is_no_glob(tmp_path):
    files = {"[a].txt": "1\n", "{stem}.json": '{"double": 2}', "a.txt": "x"}
    done = run_on_host(suite(tmp_path, {"c": VALID | {"data": "[a].txt"}}, files=files))
    assert done.status == 0
    assert done.result("a", "c")["files"] is None


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (VALID | {"data": "valid/*.toml"}, ["matches no file", "deep/, one.json, one.txt"]),
        (VALID | {"data": "vaild/*.txt"}, ["matches no file", "valid/"]),
        (VALID | {"data": "valid/*.json"}, ["only files that hold answers"]),
        (VALID | {"data": "../*.txt"}, ["is outside"]),
        (VALID | {"data": "*/../*.txt"}, ["'..' after a wildcard"]),
        (VALID | {"output": "{stem}.jsn"}, ["no file", "deep/one.jsn", "one.json"]),
        ({"data": "valid/*.txt"}, ["{stem}"]),
        ({"data": "valid/*.txt", "metrics": {"x": 1}}, ["cannot have 'metrics'"]),
    ],
)
def test_a_mistake_in_the_case_is_refused(tmp_path, case, words):
    done = run_on_host(suite(tmp_path, {"c": case}))
    assert done.status == 2
    assert all(each in " ".join(done.err.split()) for each in words), done.err


def test_expected_files_are_no_inputs_and_reach_no_program(tmp_path):
    cases = {"valid": VALID | {"data": "valid/**/*"}, "all": {"data": "valid", "fails": True}}
    loaded = load_suite(suite(tmp_path, cases, port={"sources": ["."]}))
    valid, folder = loaded.problems["p"].cases.values()
    assert [test.file_name for test in valid.tests] == ["deep/one.txt", "one.txt", "two.txt"]
    given = [file.path for file in (*folder.input.files, *loaded.ports["a"].programs["p"].files)]
    assert "valid/one.txt" in given
    assert not [name for name in given if name.endswith(".json")]


def test_a_match_that_git_ignores_is_named(tmp_path):
    root = suite(tmp_path, files=FILES | {".gitignore": "two.txt\n"})
    git(root, "init")
    assert "data that git ignores: valid/two.txt" in run_on_host(root).out


def test_a_folder_of_matches_that_git_ignores_is_named(tmp_path):
    hidden = {".gitignore": "build/\n", "valid/build/x.txt": "1\n"}
    root = suite(tmp_path, files=FILES | hidden)
    assert "data that git ignores: valid/build/" in run_on_host(root).out


def test_new_and_edited_files_count_as_changes(tmp_path):
    before = load_suite(suite(tmp_path))
    stamp, usage = fingerprint(before), Usage(before)
    assert usage.ports(tmp_path / "valid/deep/new.txt") is None
    assert usage.ports(tmp_path / "valid/two.json") is None
    edit(tmp_path / "valid/two.json", "4", "5")
    assert fingerprint(load_suite(tmp_path)) != stamp


def test_the_printed_key_excuses_its_file_only_while_it_fails(tmp_path):
    red = run_on_host(suite(tmp_path, {"valid": VALID}, {"a": WRONG}))
    known = yaml.safe_load(next(line for line in red.out.split("\n") if "WHY" in line))
    assert known == {"p/valid:deep/one.txt": "WHY"}
    green = run_on_host(
        suite(tmp_path, {"valid": VALID}, {"a": WRONG}, port={"known_failures": known})
    )
    assert (green.status, green.statuses("a")) == (0, ["known-failure"])
    assert green.result("a", "valid")["message"] == "WHY (1 of 3 files)"
    stale = run_on_host(suite(tmp_path, {"valid": VALID}, port={"known_failures": known}))
    assert stale.status == 1
    assert "stale" in stale.out
    assert "WHY" not in stale.out


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (["p/valid"], "cannot be excused whole"),
        (["p/invalid:empty.txt", "p/invalid:word.txt"], "cannot be excused whole"),
        (["p/valid:too.txt"], "Did you mean 'two.txt'?"),
    ],
)
def test_a_wrong_excuse_is_refused(tmp_path, keys, words):
    done = run_on_host(suite(tmp_path, port={"known_failures": dict.fromkeys(keys, "why")}))
    assert done.status == 2
    assert words in done.err


def test_a_reference_answers_each_file(tmp_path):
    cases = {"valid": {"data": "valid/**/*.txt"}, "invalid": INVALID}
    root = suite(tmp_path, cases, {"a": WRONG, "b": RIGHT}, reference="b")
    assert failing(run_on_host(root)) == {"deep/one.txt": "mismatch"}
    before = (root / "conform.yaml").read_text()
    assert conform("expect", "--suite", root, "--runtime", "host").status == 0
    assert (root / "conform.yaml").read_text() == before


def test_expect_records_beside_each_input(tmp_path):
    root = suite(tmp_path, reference="a")
    (root / "valid/deep/one.json").unlink()
    done = conform("expect", "--suite", root, "--runtime", "host")
    assert done.status == 0, done.out + done.err
    assert json.loads((root / "valid/deep/one.json").read_text()) == {"double": 60}
    assert (root / "valid/one.json").read_text() == FILES["valid/one.json"]


@pytest.mark.parametrize(
    ("case", "program", "words"),
    [
        (VALID | {"output": "all.json"}, RIGHT, "serves twice"),
        (VALID | {"output": "{name}.json"}, RIGHT + "echo 1 > made", "needs a `files` of its own"),
    ],
)
def test_expect_refuses_what_a_glob_cannot_store(tmp_path, case, program, words):
    root = suite(tmp_path, {"valid": case}, {"a": program}, reference="a")
    before = set(root.rglob("*"))
    done = conform("expect", "--suite", root, "--runtime", "host")
    assert done.status == 2
    assert words in done.err
    assert set(root.rglob("*")) == before


def test_diff_names_the_file(tmp_path):
    root = suite(tmp_path, programs={"a": WRONG, "b": RIGHT, "c": RIGHT + "\n"})
    done = conform("diff", "--suite", root, "--runtime", "host")
    assert done.status == 1
    assert "first at deep/one.txt, " in done.out, done.out


def test_fuzz_varies_the_files(tmp_path):
    wrong = RIGHT.replace("n * 2", "n > 2 && n != 30 ? 0 : n * 2")
    root = suite(tmp_path, programs={"a": wrong, "b": RIGHT}, reference="b")
    assert run_on_host(root).status == 0
    done = conform("fuzz", "--suite", root, "--runtime", "host", "--seed", "1", "--keep")
    assert done.status == 1, done.out + done.err
    assert run_on_host(root).status == 1


def test_fuzz_keeps_no_file_where_a_glob_would_take_it(tmp_path):
    wrong = RIGHT.replace("n * 2", "0")
    root = suite(tmp_path, {"c": {"data": "**/*.txt"}}, {"a": wrong, "b": RIGHT}, reference="b")
    done = conform("fuzz", "--suite", root, "--runtime", "host", "--seed", "1", "--keep")
    assert done.status == 2
    assert "would match" in done.err
    assert not list(root.glob("fuzz-*"))


def test_a_glob_is_chosen_and_sharded_whole(tmp_path):
    root = suite(tmp_path)
    for choice in (["--case", "valid"], ["--shard", "1/2"]):
        (result,) = run_on_host(root, *choice).results
        assert result["files"]["total"] == 3
    assert run_on_host(root, "--case", "valid:one.txt").status == 2
    assert "3 files" in conform("list", "--suite", root).out
