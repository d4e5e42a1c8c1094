"""The examples are played with the package as a user installs it."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT, Call


def call(*command, cwd=None):
    # Without PYTHONPATH, nothing can come from this checkout.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    return Call(done.returncode, done.stdout, done.stderr, None)


def succeed(*command):
    done = call(*command)
    assert done.status == 0, done.out + done.err


@pytest.fixture(scope="session")
def installed(tmp_path_factory, base):
    """Returns a function that runs the installed `conform`."""
    folder = tmp_path_factory.mktemp("installed")
    tools = folder / "venv/bin"
    succeed(sys.executable, "-m", "venv", tools.parent)
    succeed(tools / "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    (wheel,) = folder.glob("conform_harness-*.whl")
    succeed(tools / "pip", "install", "--no-compile", f"{wheel}[arrays]")
    return lambda *words, cwd=None: call(tools / "conform", *words, cwd=cwd)
