"""The package as a user installs it, far from any checkout."""

import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT


def call(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_init_run_and_pytest_work_in_an_empty_folder(tmp_path, toy, source):
    copy, tools = tmp_path / "copy", tmp_path / "venv/bin"
    shutil.copytree(
        ROOT / "harness", copy / "harness", ignore=shutil.ignore_patterns("__pycache__")
    )
    shutil.copytree(ROOT / "implementations", copy / "implementations")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    call(sys.executable, "-m", "venv", tools.parent)
    if source == "wheel":
        call(tools / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, copy)
        (package,) = tmp_path.glob("conform_harness-*.whl")
    else:
        call("git", "init", copy)
        call("git", "add", ".", cwd=copy)
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        call("git", *identity, "commit", "--no-gpg-sign", "-m", "all", cwd=copy)
        package = f"git+{copy.as_uri()}"
    call(tools / "pip", "install", "--no-compile", package)
    shutil.rmtree(copy)

    (empty := tmp_path / "empty").mkdir()
    assert "3 cases passed" in call(tools / "conform", "run", "--suite", toy, cwd=empty)
    call(tools / "conform", "init", ".", cwd=empty)
    assert "2 ports conform" in call(tools / "conform", "run", cwd=empty)
    assert "4 passed" in call(tools / "pytest", "--conform", cwd=empty)
    assert (empty / ".gitattributes").exists()
