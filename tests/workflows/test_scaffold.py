import json
import os
import subprocess

import jsonschema
import pytest
import yaml

import harness
from harness.workflows.schemas import SCHEMAS, schema_text
from tests.support import DOUBLE, ROOT, conform, run_on_host, start, write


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
    before = snapshot(write(tmp_path / "old", {".gitattributes": "mine"}))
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
