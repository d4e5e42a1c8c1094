"""Nothing of the user's is lost, and installing Conform harms nothing."""

import os
import re
import subprocess
import sys
from importlib import metadata
from unittest.mock import Mock

import pytest
import yaml

from harness.support.files import write_whole
from tests.support import ROOT, conform, git, run_on_host, start, write, x_suite
from tests.trust.support import expect, fuzz, pair

EXPECTED, REFERENCE = "expected/toy/expected.yaml", "expected/toy/reference.py"


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "words",
    [
        "report --markdown 1.json 2.json",
        "report --junit 1.json 2.json",
        "report --json 1.json 2.json",
        "report 1.json 2.json --json 2.json",
        "gate --markdown 1.json 2.json --matrix {} --needs {}",
        "run --runtime host --data mine.csv --json mine.csv",
        "run --runtime host --data mine.csv --junit link.csv",
        "run --runtime host --json data/spread/small.csv",
        "run --runtime host --junit expected/spread/reference.py",
        "run --runtime host --json same --junit same",
        "fuzz --runtime host --json implementations/awk/port.yaml",
        "report 1.json --markdown expected/spread/README.md",
    ],
)
def test_an_output_never_replaces_an_input_or_a_file_of_the_suite(starter, words):
    for index in (1, 2):
        conform("run", "--runtime", "host", "--shard", f"{index}/2", "--json", f"{index}.json")
    write(starter, {"mine.csv": "value\n1\n2\n"})
    (starter / "link.csv").hardlink_to("mine.csv")
    before = contents(starter)
    assert conform(*words.split()).status == 2
    assert contents(starter) == before


@pytest.mark.parametrize("target", ["/dev/stdout", "/dev/fd/1"])
def test_results_on_standard_output_are_appended(toy, target):
    log = write(toy, {"log": "earlier\n"}) / "log"
    with log.open("a") as out:
        start("run", "--suite", toy, "--runtime", "host", "--json", target, stdout=out).wait()
    assert re.fullmatch(r'earlier\n\{\n "format": 1.*1 port conforms.*', log.read_text(), re.DOTALL)


@pytest.mark.parametrize(
    ("metrics", "answer", "printed"),
    [
        ("{x: {value: 37.0, tolerance: {absolute: 0.5}}}", "{'x': 38}", "x 38"),
        ("{a: 1, x: 2}", "{'x': 2}", "x 2"),
        ("{x: 1, b: 2, 'c': 3}", "{'x': 2}", "x 2"),
        ("{a: 1}", "{'x': 2}", "x 2"),
        ("{x: 1}", "{'x': 10**400}", f"x {10**400}"),
        ("{x: 1}", "{'*x:': 1e300}", "*x: 1e300"),
    ],
)
def test_what_expect_writes_loads_and_the_file_keeps_its_mode(tmp_path, metrics, answer, printed):
    root = x_suite(tmp_path, metrics, port=printed)
    write(root, {REFERENCE: f"def solve(data):\n    return {answer}\n"})
    (root / EXPECTED).chmod(0o600)
    assert conform("expect", "--suite", root).status == 0
    assert run_on_host(root).status == 0
    assert (root / EXPECTED).stat().st_mode & 0o777 == 0o600


def test_init_sets_line_ends_for_the_suites_files_alone(tmp_path):
    git(write(tmp_path, {"data/mine.csv": "", "notes.txt": ""}), "init")
    assert conform("init", tmp_path).status == 0
    assert git(tmp_path, "check-attr", "--all", "data/mine.csv", "notes.txt") == ""
    assert "eol: lf" in git(tmp_path, "check-attr", "--all", "implementations/awk/spread/main.awk")


def test_init_in_a_subfolder_writes_a_workflow_that_github_finds_and_can_install(tmp_path):
    git(tmp_path, "init")
    assert conform("init", tmp_path / "sub").status == 0
    assert not (tmp_path / "sub/.github").exists()
    workflow = yaml.safe_load((tmp_path / ".github/workflows/conform-sub.yml").read_text())
    assert workflow["defaults"]["run"]["working-directory"] == "sub"
    wheel = workflow["env"]["CONFORM_PACKAGE"].replace("${{ github.workspace }}", str(tmp_path))
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--target", tmp_path / "installed", wheel], check=True)
    listing = start("list", "--suite", tmp_path / "sub", cwd=tmp_path / "installed")
    assert "2 ports" in listing.communicate()[0]


def test_pytest_works_in_a_project_with_a_harness_package_of_its_own(tmp_path):
    test = "import harness\ndef test_it():\n    assert harness.MINE\n"
    write(tmp_path, {"harness/__init__.py": "MINE = True\n", "test_mine.py": test})
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_the_distribution_has_a_name_of_its_own():
    (command,) = metadata.entry_points(group="console_scripts", name="conform")
    assert command.dist.name == "conform-harness"


def test_the_package_cites_no_file_that_it_lacks():
    sources = (path for path in (ROOT / "harness").rglob("*.*") if path.suffix != ".pyc")
    cite = re.compile(rb"docs/[\w-]+\.md")
    assert [path for path in sources if path.is_file() and cite.search(path.read_bytes())] == []


def test_the_summary_of_a_workflow_step_needs_no_suffix(toy, monkeypatch):
    run_on_host(write(toy, {"summary": "# CI"}))
    call = "report", toy / "results.json", "--markdown", toy / "summary"
    assert conform(*call).status == 2
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(toy / "summary"))
    assert conform(*call).status == 0


def table_suite(root, table, answer="ok", name="t"):
    """A problem whose reference gives every row the same text."""
    expected = "inputs: {x: number}\noutputs: {y: text}\ncases:\n  a: {vectors: t.csv}\n"
    reference = f"def solve(row):\n    return {{'y': {answer!r}}}\n"
    files = {"expected.yaml": expected, "reference.py": reference}
    write(root / "expected" / name, files)
    return write(root, {f"data/{name}/t.csv": table}) / f"data/{name}/t.csv"


@pytest.mark.parametrize("locked", ["data/u/t.csv", EXPECTED])
def test_a_read_only_file_is_refused_before_any_problem_is_written(tmp_path, locked):
    write(x_suite(tmp_path), {REFERENCE: "def solve(data):\n    return {'x': 2}\n"})
    for name in ("t", "u"):
        table_suite(tmp_path, "x\n1\n", name=name)
    (tmp_path / locked).chmod(0o444)
    before = contents(tmp_path)
    done = conform("expect", "--suite", tmp_path)
    assert (done.status, contents(tmp_path)) == (2, before)
    assert f"{locked} is read-only" in done.err


@pytest.mark.parametrize("link", ["hardlink_to", "symlink_to"])
def test_a_table_keeps_its_links_owner_and_mode(tmp_path, link):
    table = table_suite(tmp_path, "")
    real = write(table.parent, {"real": "x\n1\n"}) / "real"
    table.unlink()
    getattr(table, link)(real)
    real.chmod(0o640)
    owner = (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(real, *owner)
    assert conform("expect", "--suite", tmp_path).status == 0
    assert table.samefile(real)
    assert real.read_text() == "x,y\n1,ok\n"
    assert (real.stat().st_uid, real.stat().st_gid, real.stat().st_mode & 0o777) == (*owner, 0o640)
    assert list(tmp_path.rglob(".*.*")) == []


def test_a_write_in_place_that_fails_puts_the_old_content_back(tmp_path, monkeypatch):
    path = write(tmp_path, {"a": "old"}) / "a"
    (tmp_path / "b").hardlink_to(path)
    before = contents(tmp_path)
    monkeypatch.setattr(os, "fsync", Mock(side_effect=[OSError("the disk is full"), None]))
    with pytest.raises(OSError, match="full"):
        write_whole(path, "new and longer")
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("table", "answer", "reason"),
    [
        (b"x,n\n1,Zo\xeb\n", "é", "not UTF-8"),
        (b"x,n\n1,a\n", "=SUM(1,2)", "a spreadsheet would run it"),
        (b"x n\n1 a\n", "=1+1", "a spreadsheet would run it"),
    ],
)
def test_an_answer_that_a_table_cannot_hold_is_refused(tmp_path, table, answer, reason):
    table_suite(tmp_path, "x\n1\n")
    table_suite(tmp_path, table, answer, name="u")
    before = contents(tmp_path)
    done = conform("expect", "--suite", tmp_path)
    assert (done.status, contents(tmp_path)) == (2, before)
    assert reason in done.err


@pytest.mark.parametrize(
    "cell", [" =1+1", " +x", " @x", " -x", " -1+1", ' "=F(""a"")"', "-1.5e3", "-", "é"]
)
def test_no_answer_becomes_a_formula_and_each_reads_back(tmp_path, cell):
    table = table_suite(tmp_path, "x\n1\n", cell.strip(' "').replace('""', '"'))
    assert conform("expect", "--suite", tmp_path).status == 0
    assert table.read_text() == f"x,y\n1,{cell}\n"
    assert conform("expect", "--check", "--suite", tmp_path).status == 0


def test_expect_keeps_the_comments_in_and_below_a_list(tmp_path):
    root = x_suite(tmp_path, "\n      x:\n      - 1 # one\n      # two\n      - 2\n# below")
    write(root, {REFERENCE: "def solve(data):\n    return {'x': [1, 3]}\n"})
    before = (root / EXPECTED).read_text()
    assert conform("expect", "--suite", root).status == 0
    assert (root / EXPECTED).read_text() == before.replace("- 2", "- 3")


def test_fuzz_keeps_nothing_if_the_suite_is_read_only(tmp_path):
    root = pair(tmp_path, 'cat "$1"', "echo 250")
    assert expect(root).status == 0
    (root / "conform.yaml").chmod(0o444)
    before = contents(root)
    assert "conform.yaml is read-only" in fuzz(root, "--count", 9, "--keep").err
    assert contents(root).items() >= before.items()
    assert list(root.rglob("fuzz-*")) == []


def test_a_read_only_report_is_not_replaced(toy):
    path = toy / "kept.json"
    call = "run", "--suite", toy, "--runtime", "host", "--json", path
    assert conform(*call).status == 0
    before = path.read_bytes()
    path.chmod(0o444)
    assert conform(*call).status == 2
    assert path.read_bytes() == before
