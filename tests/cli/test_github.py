"""Plays the workflow's plan, jobs and gate through on a temporary repository."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import DOUBLE, ROOT, add_port, conform, edit, git, toy_suite, write

EVERY = ["a", "b", "borrower"]
WORKFLOWS = [
    ROOT / ".github/workflows/conform.yml",
    ROOT / "harness/workflows/scaffold/github/conform.yml",
]


def commit(root):
    git(root, "add", "--all")
    git(root, "commit", "--allow-empty", "--no-gpg-sign", "--message", "change")


@pytest.fixture
def repo(tmp_path):
    root = toy_suite(tmp_path / "repo", a=DOUBLE, b=DOUBLE)
    add_port(root, "borrower", settings="toolchain: a\n", dockerfile=None)
    write(root, {"implementations/a/toy/lib.sh": "# a helper\n"})
    git(root, "init", "--initial-branch=main")
    commit(root)
    git(root, "switch", "--create", "change")
    return root


def planned(root):
    done = conform("matrix", "--suite", root, "--changed-since", "main")
    assert done.status == 0
    return [job["port"] for job in json.loads(done.out)["include"]]


@pytest.mark.parametrize(
    ("path", "ports"),
    [
        ("implementations/a/toy/main.sh", ["a"]),
        ("implementations/b/toy/é ü.md", ["b"]),
        ("implementations/a/Dockerfile", ["a", "borrower"]),
        ("implementations/a/toy/notes.md", []),
        ("README.md", []),
        ("docs/site.png", []),
        ("expected/toy/README.md", []),
        ("expected/toy/reference.py", EVERY),
        ("data/toy/first.txt", EVERY),
        ("harness/check.py", EVERY),
        ("pyproject.toml", EVERY),
    ],
)
def test_the_plan_names_what_a_change_can_affect(repo, path, ports):
    write(repo, {path: "changed\n"})
    assert planned(repo) == ports
    commit(repo)
    assert planned(repo) == ports


def test_the_plan_follows_renames_and_deletions(repo):
    git(repo, "mv", "implementations/a/toy/lib.sh", "implementations/b/toy/lib.sh")
    git(repo, "mv", "implementations/b", "implementations/renamed")
    shutil.rmtree(repo / "implementations/borrower")
    commit(repo)
    assert planned(repo) == ["a", "renamed"]


def test_what_main_gained_meanwhile_is_not_the_branchs_change(repo):
    git(repo, "switch", "main")
    commit(write(repo, {"data/toy/new.txt": "1"}))
    git(repo, "switch", "change")
    assert planned(repo) == []


def test_a_shallow_clone_names_every_port_and_says_why(repo, tmp_path):
    commit(repo)
    git(tmp_path, "clone", "--depth=1", repo.as_uri(), "shallow")
    assert planned(tmp_path / "shallow") == EVERY
    assert (
        "shallow"
        in conform("matrix", "--suite", tmp_path / "shallow", "--changed-since", "main").err
    )


class Workflow:
    """Runs the real workflow's `conform` lines, with the host runtime summary in for Docker."""

    def __init__(self, path, root, temporary):
        self.jobs, self.root, self.temporary = (
            yaml.safe_load(path.read_text())["jobs"],
            root,
            temporary,
        )

    def step(self, job, **variables):
        (script,) = [s["run"] for s in self.jobs[job]["steps"] if "conform " in s.get("run", "")]
        files = {
            name: str(self.temporary / name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")
        }
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        environment = os.environ | files | {"PATH": path, "RUNNER_TEMP": str(self.temporary)}
        script = script.replace("conform run", "conform run --runtime host")
        done = subprocess.run(["bash", "-ec", script], cwd=self.root, env=environment | variables)
        return "failure" if done.returncode else "success"

    def play(self):
        self.needs = {"plan": self.step("plan", BASE="main")}
        self.matrix = (self.temporary / "GITHUB_OUTPUT").read_text().removeprefix("matrix=")
        ports = [self.step("port", PORT=job["port"]) for job in json.loads(self.matrix)["include"]]
        self.needs["port"] = min(ports, default="skipped")
        return self.gate()

    def gate(self, **endings):
        needs = {job: {"result": ending} for job, ending in (self.needs | endings).items()}
        ending = self.step("gate", MATRIX=self.matrix, NEEDS=json.dumps(needs))
        self.summary = (self.temporary / "GITHUB_STEP_SUMMARY").read_text()
        return ending


@pytest.fixture(params=WORKFLOWS, ids=["own", "starter"])
def workflow(request, repo, tmp_path):
    return Workflow(request.param, repo, tmp_path)


def test_the_gate_is_green_only_while_every_job_succeeded_and_left_results(workflow, repo):
    write(repo, {"pyproject.toml": ""})
    assert workflow.play() == "success"
    assert "| borrower | ✅ 3/3 |" in workflow.summary
    assert workflow.gate(port="cancelled") == workflow.gate(port="skipped") == "failure"
    (workflow.temporary / "results/b.json").unlink()
    assert workflow.gate() == "failure"
    assert "b left no results" in workflow.summary


def test_the_gate_is_red_on_a_failed_job_whatever_the_job_claims(workflow, repo):
    edit(repo / "implementations/b/toy/main.sh", "* 2", "* 3")
    assert workflow.play() == workflow.gate(port="success") == "failure"
    assert "❌ 0/3 mismatch" in workflow.summary


def test_one_port_alone(workflow, repo):
    write(repo, {"implementations/b/toy/main.sh": DOUBLE + "# tidied\n"})
    assert workflow.play() == "success"
    assert "1 port conforms" in workflow.summary


def test_an_empty_matrix_is_green_but_a_failed_plan_is_not(workflow, repo):
    write(repo, {"README.md": "docs"})
    assert workflow.play() == "success"
    assert workflow.gate(test="failure") == "failure"
    workflow.matrix = ""
    assert workflow.gate(plan="failure") == "failure"


def test_the_workflow_is_safe_by_its_shape(workflow):
    scripts = [step.get("run", "") for job in workflow.jobs.values() for step in job["steps"]]
    assert not any(re.search(r"\$\{\{", script) for script in scripts)
    assert workflow.jobs["gate"]["if"] == "always()"
    assert workflow.jobs["port"]["strategy"]["fail-fast"] is False
    assert "permissions" not in workflow.jobs["port"]
