"""conform.yaml: sources, toolchains, dependencies and variants."""

import json
import signal
import subprocess
import sys

import pytest

from tests.repositories import ROOT, ROOT_AWK, SQUARES, awk, repository, vectors
from tests.support import add_port, conform, edit, git, run, run_on_host, start, wait_for, write

PROBLEM = ROOT | {"cases": {"t": {"vectors": "tests/t.csv"}}}


@pytest.fixture
def library(tmp_path):
    ports = {
        "a": {"sources": ["lib/a"], "run": "awk -f lib/a/root.awk"},
        "b": {
            "sources": ["lib/**/*.b"],
            "run": "awk -f lib/b/root.b",
            "variants": {"v": {"env": {"X": 1}}},
        },
    }
    files = {"tests/t.csv": SQUARES, "lib/a/root.awk": ROOT_AWK, "lib/b/root.b": ROOT_AWK}
    return repository(tmp_path, PROBLEM, ports, files | {"lib/b/old.b": "", "lib/b/unused.c": ""})


def test_the_cache_follows_the_sources_where_they_lie(library, base, monkeypatch):
    monkeypatch.chdir(library / "lib/a")
    assert conform("run").status == 0
    write(library, {"lib/b/unused.c": "changed", "lib/a/root.awk": "{ print 0 }"})
    done = run(library)
    assert {r["port"]: r["cached"] for r in done.results} == {"a": False, "b": True, "b@v": True}
    assert done.statuses("a") == ["mismatch"]


@pytest.mark.parametrize(
    ("path", "content", "ports"),
    [
        ("lib/a/new.txt", "", ["a"]),
        ("lib/b/root.b", "", ["b", "b@v"]),
        ("lib/b/old.b", None, ["b", "b@v"]),
        ("lib/b/unused.c", "x", []),
        ("setup.py", "", []),
        ("tests/t.csv", "x,root\n4,2\n", ["a", "b", "b@v"]),
    ],
)
def test_the_matrix_names_the_ports_that_use_a_file(library, path, content, ports):
    git(library, "init")
    git(library, "add", ".")
    git(library, "commit", "--no-gpg-sign", "-m", "all")
    (library / path).unlink() if content is None else write(library, {path: content})
    done = conform("matrix", "--suite", library, "--changed-since", "HEAD")
    assert [job["port"] for job in json.loads(done.out)["include"]] == ports


def test_watch_follows_the_sources(library, tmp_path_factory):
    log = tmp_path_factory.mktemp("log") / "log"
    with log.open("w") as out:
        process = start(
            "run", "--suite", library, "--runtime", "host", "--watch", stdout=out, stderr=out
        )
    try:
        wait_for(lambda: "Watching" in log.read_text())
        write(library, {"lib/a/root.awk": "{ print 0 }"})
        wait_for(lambda: "1 failed" in log.read_text())
    finally:
        process.send_signal(signal.SIGINT)
    assert process.wait() == 130


def test_a_program_never_sees_expected_values_even_in_earlier_results(tmp_path):
    root = vectors(tmp_path, sources=["."], build='test "$(find . -type f)" = ./a.awk')
    (root / "link.csv").symlink_to("t.csv")
    for _ in range(2):
        assert (
            conform("run", "--suite", root, "--runtime", "host", "--junit", root / "r.xml").status
            == 0
        )


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"sources": ["b.awk"]}, "'b.awk' matches no file\nhint: Did you mean 'a.awk'?"),
        ({"sources": ["src/*.c"]}, "matches no file"),
        ({"sources": ["../x"]}, "leads out of the suite"),
        ({"sources": ["/etc/passwd"]}, "leads out of the suite"),
        ({"sources": ["out"]}, "points outside"),
        ({"sources": ["t.csv"]}, "holds expected values"),
        ({"toolchain": "pyton"}, "Did you mean 'python'?"),
        ({"dockerfile": "Nofile"}, "there is no file"),
        ({"problems": ["q"]}, "there is no problem 'q'"),
        ({"dependencies": {"apt": ["a; b"]}}, "is not a package"),
        ({"env": {"A B": "x"}}, "is not a variable"),
        ({"variants": {"v": {"biuld": "x"}}}, "Did you mean 'build'?"),
    ],
)
def test_a_wrong_port_is_exit_2_with_the_line_and_the_mend(tmp_path, keys, told):
    root = vectors(tmp_path / "suite", **keys)
    (root / "out").symlink_to(write(tmp_path, {"x": ""}) / "x")
    done = run_on_host(root)
    assert done.status == 2
    assert told in done.err
    line = int(done.err.partition("conform.yaml:")[2].partition(":")[0])
    assert line > (root / "conform.yaml").read_text().split("\n").index("ports:") + 1


def test_an_output_never_replaces_a_source_or_a_table(library):
    for path in ("lib/a/root.awk", "tests/t.csv", "conform.yaml"):
        assert (
            conform("run", "--suite", library, "--runtime", "host", "--json", library / path).status
            == 2
        )


def test_variants_and_env_reach_every_command(tmp_path, runtime):
    variants = {
        "off": {"env": {"FACTOR": "1.1 # 'x'"}},
        "built": {"build": 'test "$SHARED" = {problem}'},
    }
    program = '{ print sqrt($1) * ENVIRON["FACTOR"] }'
    root = vectors(tmp_path, program=program, env={"FACTOR": 1, "SHARED": "p"}, variants=variants)
    done = run(root, *runtime)
    assert {r["port"]: r["status"] for r in done.results} == {
        "a": "pass",
        "a@built": "pass",
        "a@off": "mismatch",
    }
    assert run(root, *runtime, "a@off").status == 1
    assert run(root, *runtime, "a").status == 0


def test_problems_share_one_build_and_are_told_apart_by_name(tmp_path, runtime):
    text = """problems:
  one: {cases: {c: {args: [], metrics: {one: 1}}}}
  two: {cases: {c: {args: [], metrics: {two: 1}}}}
ports:
  a: {build: "true", run: "echo {problem} 1"}
  b: {problems: [two], run: echo two 1}
"""
    done = run(write(tmp_path, {"conform.yaml": text}), *runtime)
    assert done.statuses("a") == ["pass", "pass"]
    assert done.statuses("b") == ["pass"]
    assert done.err.count("a: compiling") == 1


def test_what_dependencies_fetch_is_there_for_build_and_run(tmp_path, runtime):
    fetch = "cp lock/deps.txt fetched.awk; mkdir -p $TMPDIR/.cache; touch $TMPDIR/.cache/x".replace(
        "$TMPDIR", "${TMPDIR:-$HOME}"
    )
    port = {
        "dependencies": {"files": ["lock/deps.txt"], "run": fetch},
        "build": "touch $TMPDIR/.cache/y && test -e $TMPDIR/.cache/x",
        "run": "awk -f fetched.awk",
    }
    root = repository(
        tmp_path, PROBLEM, {"a": port}, {"tests/t.csv": SQUARES, "lock/deps.txt": ROOT_AWK}
    )
    assert run(root, *runtime).status == 0
    assert run(write(root, {"lock/deps.txt": "{ print 0 }"}), *runtime).status == 1


def test_a_dockerfile_anywhere_copies_what_it_names(tmp_path, base):
    dockerfile = "ARG BASE\nFROM ${BASE}\nCOPY tools/root.awk /opt/\n"
    ports = {"a": {"dockerfile": "ci/a.Dockerfile", "run": "awk -f /opt/root.awk"}}
    ports["b"] = {"toolchain": "a", "run": "awk -f /opt/root.awk"}
    files = {"tests/t.csv": SQUARES, "ci/a.Dockerfile": dockerfile, "tools/root.awk": ROOT_AWK}
    assert run(root := repository(tmp_path, PROBLEM, ports, files)).status == 0
    assert run(write(root, {"tools/root.awk": "{ print 0 }"})).statuses("b") == ["mismatch"]


def test_a_stock_toolchain_gives_its_name_and_version(tmp_path, base):
    root = repository(
        tmp_path,
        PROBLEM,
        {"mine": awk("a", toolchain="awk")},
        {"tests/t.csv": SQUARES, "a.awk": ROOT_AWK},
    )
    port = run(root).document["ports"]["mine"]
    assert port["name"] == "AWK"
    assert "mawk" in port["version"]


def test_the_new_keys_work_in_folders_too(toy):
    write(toy, {"lib/double.sh": 'echo "double $(($(cat) * $FACTOR))"'})
    add_port(
        toy,
        "good",
        "",
        "sources: [lib]\nenv: {FACTOR: 2}\nvariants: {v: {env: "
        "{FACTOR: 3}}}\nrun: sh lib/double.sh\n",
    )
    done = run_on_host(toy)
    assert done.statuses("good") == ["pass"] * 3
    assert done.statuses("good@v") == ["mismatch"] * 3


def test_pytest_has_one_test_for_each_port_and_case(library):
    write(library, {"lib/a/root.awk": "{ print 0 }"})

    def check(*arguments):
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "--conform",
            "--conform-runtime=host",
            *arguments,
        ]
        return subprocess.run(command, cwd=library, capture_output=True, text=True).stdout

    assert "1 failed, 2 passed" in check()
    assert "t.csv:2 (1)" in check("conform.yaml::a::p/t")
    assert "1 passed in" in check("conform.yaml::b@v")


def test_the_gate_and_shards_take_variants(library):
    for index in (1, 2):
        conform(
            "run",
            "--suite",
            library,
            "--runtime",
            "host",
            "--shard",
            f"{index}/2",
            "--json",
            library / f"out/{index}.json",
        )
    matrix = conform("matrix", "--suite", library).out
    gate = ["gate", library / "out", "--suite", library, "--matrix", matrix, "--needs", "{}"]
    assert conform(*gate).status == 0
    edit(library / "lib/b/root.b", "12g", "13g")
    assert conform(*gate).status == 2


def test_shell_has_the_rows_and_the_variables(tmp_path, base):
    process = start(
        "shell", "a", "--suite", vectors(tmp_path, env={"X": "y"}), stdin=subprocess.PIPE
    )
    assert process.communicate("echo $X; awk -f a.awk /tmp/data/t.tsv | tail -n 1\n")[0] == "y\n8\n"


def test_init_writes_a_conform_yaml_for_the_languages_that_it_sees(tmp_path):
    git(
        write(tmp_path, {"py/x.py": "", "x.c": "", "node_modules/y.js": "", "README.md": ""}),
        "init",
    )
    assert conform("init", tmp_path).status == 0
    assert (tmp_path / ".github/workflows/conform.yml").exists()
    done = run_on_host(tmp_path)
    assert {result["port"]: result["status"] for result in done.results} == {
        "c": "crash",
        "python": "crash",
    }
    assert conform("init", tmp_path).status == 2


def test_new_starts_from_the_stock_toolchain_in_either_layout(toy, library):
    assert conform("new", "awk", "--suite", toy).status == 0
    assert not (toy / "implementations/awk/Dockerfile").exists()
    write(toy, {"implementations/awk/toy/main.awk": '{ print "double", $1 * 2 }'})
    assert run_on_host(toy, "awk").status == 0
    assert conform("new", "awk", "--suite", library).status == 0
    assert run_on_host(library, "awk").status == 1
    assert run_on_host(write(library, {"conformance/main.awk": ROOT_AWK}), "awk").status == 0


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"sources": []}, "has no `sources`"),
        ({"run": "node a.awk"}, "name a `toolchain`"),
        ({"run": "awk -f {problme}.awk"}, "did you mean {problem}?"),
        ({"run": "awk -f a.awk -v x={data}"}, "standard input is empty"),
    ],
)
def test_a_slip_in_the_settings_is_named(tmp_path, base, keys, told):
    assert told in run(vectors(tmp_path, "x,root\n4,2\n", **keys)).out
