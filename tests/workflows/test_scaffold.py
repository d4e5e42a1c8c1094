import json
import os
import subprocess

import jsonschema
import pytest
import yaml

import harness
from harness.workflows.schemas import SCHEMAS, schema_text
from tests.support import DOUBLE, ROOT, conform, git, run_on_host, start, write


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_a_new_port_is_one_folder_that_fails_honestly(toy):
    before = snapshot(toy)
    assert "--watch" in conform("new", "racket", "--suite", toy).out
    assert all(
        path.is_relative_to(toy / "implementations/racket")
        for path in snapshot(toy).keys() - before
    )
    done = run_on_host(toy, "racket")
    assert done.status == 1
    assert done.statuses("racket") == ["crash"] * 3
    assert "not written yet" in done.out


@pytest.mark.parametrize("name", ["good", "../escape", "two words", "_hidden"])
def test_new_never_overwrites_or_strays(toy, name):
    before = snapshot(toy.parent)
    assert conform("new", name, "--suite", toy).status == 2
    assert snapshot(toy.parent) == before


def test_new_adds_a_problem_to_a_port(toy):
    expected = "cases:\n  a: {data: a.txt, metrics: {x: 1}}\n"
    before = snapshot(write(toy, {"expected/more/expected.yaml": expected, "data/more/a.txt": ""}))
    assert conform("new", "good", "--problem", "more", "--suite", toy).status == 0
    assert snapshot(toy).items() >= before.items()
    assert (toy / "implementations/good/more/main.sh").read_text() == DOUBLE


def test_init_writes_a_working_suite_and_never_overwrites(tmp_path):
    assert conform("init", tmp_path / "new").status == 0
    assert (tmp_path / "new/.github/workflows/conform.yml").exists()
    assert run_on_host(tmp_path / "new").statuses("python") == ["pass", "pass"]
    before = snapshot(write(tmp_path / "old", {"schemas/port.json": "mine", ".gitattributes": ""}))
    assert conform("init", tmp_path / "old").status == 2
    assert snapshot(tmp_path / "old") == before


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_schemas_are_current(name):
    assert (ROOT / f"schemas/{name}.json").read_text() == schema_text(name), "run `make schemas`"


@pytest.mark.parametrize("name", ["port", "expected"])
def test_the_schemas_accept_the_bundled_files_and_catch_a_slip(name):
    validator = jsonschema.Draft202012Validator(json.loads(conform("schema", name).out))
    documents = [yaml.safe_load(path.read_text()) for path in ROOT.glob(f"*/*/{name}.yaml")]
    for document in documents:
        validator.validate(document)
    assert not validator.is_valid(documents[0] | {"biuld": "x"})


@pytest.mark.parametrize(("words", "offered"), [("conform ru", "run"), ("conform run go", "good")])
def test_completion_offers_commands_and_ports(toy, words, offered):
    asked = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    environment = os.environ | asked | {"_CONFORM_COMPLETE": "bash_complete"}
    assert start(cwd=toy, env=environment).communicate()[0] == f"plain,{offered}\n"


def test_the_completion_script_loads():
    script = conform("completion", "bash").out + "complete -p conform"
    assert b"_conform_completion" in subprocess.check_output(["bash", "-c", script])


def test_version():
    assert conform("--version").out == f"conform {harness.__version__}\n"


def ports_found(root):
    assert conform("init", root).status == 0
    return list(yaml.safe_load((root / "conform.yaml").read_text())["ports"])


@pytest.mark.parametrize(
    ("name", "content", "languages"),
    [
        ("a.F90", "", ["fortran"]),
        ("A.CBL", "", ["cobol"]),
        ("a.pro", "p(X) :- q(X).\n", ["prolog"]),
        ("a.pl", ":- module(a, []).\n", ["prolog"]),
        ("a.pl", "print(1);\n", ["perl"]),
        ("a.ts", "let a = 1;\n", ["typescript"]),
        ("a.d", "import std.stdio: writeln;\n", ["d"]),
        ("proguard-rules.pro", "# Rules (all).\n-keep class a.B { *; }\n", []),
        ("app.pro", "QT += core\n", []),
        ("index.d.ts", "", []),
        ("index.d.mts", "", []),
        ("eslint.config.js", "", []),
        ("de.ts", '<?xml version="1.0"?>\n', []),
        ("a.d", "a.o: a.c a.h\n", []),
        ("a.m", "#import <Foundation/Foundation.h>\n", []),
        ("a.fs", "#version 330\n", []),
    ],
)
def test_init_tells_programs_from_other_files(tmp_path, name, content, languages):
    write(tmp_path, {"a.zig": "", name: content})
    assert ports_found(tmp_path) == [*languages, "zig"]


def test_init_finds_code_in_a_submodule_but_not_what_that_ignores(tmp_path):
    inner = write(tmp_path / "lib", {"a.go": "", "made.c": "", ".gitignore": "*.c\n"})
    for words in ("init", "add .", "commit -m first"):
        git(inner, *words.split())
    git(write(tmp_path, {"a.py": ""}), "init")
    git(tmp_path, "submodule", "add", "./lib", "lib")
    assert ports_found(tmp_path) == ["go", "python"]


def test_init_appends_to_gitattributes(tmp_path):
    mine = b"# Zo\xeb\r\n*.png binary"
    git(write(tmp_path, {".gitattributes": mine}), "init")
    assert conform("init", tmp_path).status == 0
    content = (tmp_path / ".gitattributes").read_bytes()
    assert content.startswith(mine + b"\r\n")
    assert content.count(b"\n") == content.count(b"\r\n")
    assert "text: unset" in git(tmp_path, "check-attr", "text", "data/spread/small.csv")


@pytest.mark.parametrize(
    ("encoding", "mode", "reason"), [("utf-8", 0o444, "read-only"), ("utf-16", 0o644, "not UTF-8")]
)
def test_init_writes_nothing_if_it_cannot_append(tmp_path, encoding, mode, reason):
    before = snapshot(write(tmp_path, {".gitattributes": "*.png binary\n".encode(encoding)}))
    (tmp_path / ".gitattributes").chmod(mode)
    assert reason in conform("init", tmp_path).err
    assert snapshot(tmp_path) == before


def test_new_only_adds_to_conform_yaml_and_refuses_a_read_only_one(tmp_path):
    ports_found(write(tmp_path, {"a.py": ""}))
    path = tmp_path / "conform.yaml"
    path.write_bytes(b"\xef\xbb\xbf---\n" + path.read_bytes())
    path.chmod(0o444)
    before = snapshot(tmp_path)
    assert conform("new", "go", "--suite", tmp_path).status == 2
    assert snapshot(tmp_path) == before
    path.chmod(0o644)
    assert conform("new", "go", "--suite", tmp_path).status == 0
    lines = iter(path.read_bytes().splitlines())
    assert all(line in lines for line in before[path].splitlines())
    assert list(yaml.safe_load(path.read_bytes())["ports"]) == ["python", "go"]
