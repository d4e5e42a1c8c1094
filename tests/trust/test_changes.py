"""No change slips past the matrix, the gate or `expect`."""

import json

import pytest

from tests.repositories import one_case, repository
from tests.support import conform, edit, git, run_on_host, write

CASE = {"args": [], "metrics": {"x": 1}}
OTHER = {"run": "echo x 1"}


def commit(root):
    git(root, "init")
    git(root, "add", "--all")
    git(root, "commit", "--no-gpg-sign", "-m", "all")
    return root


def named(root):
    done = conform("matrix", "--suite", root, "--changed-since", "HEAD")
    return [job["port"] for job in json.loads(done.out)["include"]]


def two_ports(root, files, a=None, case=CASE, **problem):
    ports = {"a": OTHER | (a or {}), "b": OTHER}
    return repository(root, problem | {"cases": {"c": case}}, ports, files)


@pytest.mark.parametrize(
    ("keys", "ports"),
    [
        ({"a": {"sources": ["sub/x.txt"]}}, ["a"]),
        ({"a": {"sources": ["sub"]}, "reference": "a"}, ["a", "b"]),
        ({"case": {"data": "sub/x.txt", "metrics": {"x": 1}}}, ["a", "b"]),
        ({}, []),
    ],
)
def test_a_submodule_counts_for_what_it_holds(tmp_path, keys, ports):
    commit(write(tmp_path / "sub", {"x.txt": "1"}))
    modules = '[submodule "sub"]\npath = sub\nurl = ./sub\nignore = all\n'
    commit(two_ports(tmp_path, {".gitmodules": modules}, **keys))
    commit(write(tmp_path / "sub", {"x.txt": "2"}))
    assert named(tmp_path) == ports


def test_what_a_submodule_ignores_is_not_copied(tmp_path):
    commit(write(tmp_path / "sub", {".gitignore": "*.o", "x.o": ""}))
    port = {"sources": ["sub"], "build": "test ! -e sub/x.o"}
    modules = '[submodule "sub"]\npath = sub\nurl = ./sub\n'
    assert run_on_host(commit(two_ports(tmp_path, {".gitmodules": modules}, port))).status == 0


@pytest.mark.parametrize("copied", ["lib", "lib/*.sh"])
def test_a_deleted_file_that_a_dockerfile_copied(tmp_path, copied):
    dockerfile = f"ARG BASE\nFROM $BASE\nCOPY {copied} /opt/\n"
    files = {"Dockerfile": dockerfile, "lib/j.sh": "", "lib/k.sh": ""}
    commit(two_ports(tmp_path, files, {"dockerfile": "Dockerfile"}))
    (tmp_path / "lib/k.sh").unlink()
    assert named(tmp_path) == ["a"]


def test_a_deleted_file_behind_a_link(tmp_path):
    two_ports(tmp_path, {"src/m": "", "common/j": "", "common/k": ""}, {"sources": ["src"]})
    (tmp_path / "src/common").symlink_to("../common")
    (commit(tmp_path) / "common/k").unlink()
    assert named(tmp_path) == ["a"]


def test_a_link_to_data_that_moves(tmp_path):
    two_ports(tmp_path, {"v1/d": "1", "v2/d": "2"}, case={"data": "now/d", "metrics": {"x": 1}})
    (tmp_path / "now").symlink_to("v1")
    (commit(tmp_path) / "now").unlink()
    (tmp_path / "now").symlink_to("v2")
    assert named(tmp_path) == ["a", "b"]


def test_a_suite_file_behind_a_link(tmp_path):
    (two_ports(tmp_path, {}) / "conform.yaml").rename(tmp_path / "real.yaml")
    (tmp_path / "conform.yaml").symlink_to("real.yaml")
    edit(commit(tmp_path) / "real.yaml", "x: 1", "x: 2")
    assert named(tmp_path) == ["a", "b"]


@pytest.mark.parametrize(
    ("path", "ports"),
    [
        ("lib/k.py", ["a", "b"]),
        ("k.txt", ["a", "b"]),
        ("tables/a", ["a", "b"]),
        ("python/k.py", []),
        ("README.md", []),
    ],
)
def test_what_a_python_reference_reads(tmp_path, path, ports):
    script = "#!/bin/env python\nfrom lib import k\nread('k.txt', 'tables')  # see README.md\n"
    files = {"ref.py": script, path: ""}
    commit(two_ports(tmp_path, files, reference="ref.py"))
    assert named(write(tmp_path, {path: "1"})) == ports


@pytest.mark.parametrize(
    ("case", "old", "new"),
    [
        ({"args": [], "output": "c.out"}, "relative: 0.1", "relative: 0.001"),
        ({"args": []}, "relative: 0.1", "relative: 0.001"),
        ({"args": []}, "echo x 1.01", "echo x 2.0"),
    ],
)
def test_the_gate_refuses_results_under_another_tolerance_or_reference(tmp_path, case, old, new):
    keys = {"reference": "a", "tolerance": {"relative": 0.1}}
    root = two_ports(tmp_path, {"c.out": "x 1.01\n"}, {"run": "echo x 1.01"}, case, **keys)
    assert run_on_host(root, "b").status == 0
    gate = ["gate", root / "results.json", "--suite", root, "--needs", "{}"]
    gate += ["--matrix", '{"include": [{"port": "b"}]}']
    assert conform(*gate).status == 0
    edit(root / "conform.yaml", old, new)
    assert conform(*gate).status == 2


def test_an_output_that_no_case_expects_is_named(tmp_path):
    case = {"args": [], "metrics": {"total": 1}}
    done = run_on_host(one_case(tmp_path, case, "echo total 1", outputs={"totl": "number"}))
    assert done.status == 2
    assert "Did you mean 'total'?" in done.err
    done = run_on_host(one_case(tmp_path, case, "echo total 1", outputs={"unit": "text"}))
    assert "Left out: unit of p, which no case expects" in done.out


@pytest.mark.parametrize(
    "cases",
    [
        {"c": {"data": "f.txt", "output": "f.txt"}},
        {
            "c": {"args": [], "output": "f.txt"},
            "p": {"args": [], "output": "f.txt", "published": True},
        },
    ],
)
def test_expect_rewrites_no_output_that_is_data_or_published_too(tmp_path, cases):
    root = repository(tmp_path, {"reference": "a", "cases": cases}, {"a": OTHER}, {"f.txt": "x 2"})
    assert conform("expect", "--suite", root, "--runtime", "host").status == 2
    assert (root / "f.txt").read_text() == "x 2"
