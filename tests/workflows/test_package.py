"""The workflow that `init` writes can install Conform from a fresh clone."""

import json
import zipfile
from importlib import metadata

import pytest
import yaml

from tests.support import conform, git, write


def packaged_names(root, files):
    """What the wheel holds, in a clone of a repository where `init` was run and committed."""
    git(write(root / "origin", {"notes.txt": ""} | files), "init")
    assert conform("init", root / "origin").status == 0
    git(root / "origin", "add", ".")
    git(root / "origin", "commit", "--no-gpg-sign", "-m", "all")
    git(root, "clone", "origin", "clone")
    workflow = yaml.safe_load((root / "clone/.github/workflows/conform.yml").read_text())
    wheel = workflow["env"]["CONFORM_PACKAGE"].replace("${{ github.workspace }}", f"{root}/clone")
    with zipfile.ZipFile(wheel) as archive:
        assert archive.testzip() is None
        return archive.namelist()


@pytest.mark.parametrize(
    "files", [{".gitignore": "*.whl\n"}, {".github/.gitattributes": "* text eol=crlf\n"}]
)
def test_the_wheel_survives_the_repositorys_own_rules(tmp_path, files):
    assert "harness/__init__.py" in packaged_names(tmp_path, files)


def test_an_address_that_may_be_private_is_not_relied_on(tmp_path, monkeypatch):
    origin = {"url": "https://example.invalid/a.git", "vcs_info": {"commit_id": "0" * 40}}
    read = metadata.PathDistribution.read_text

    def as_pip_records_it(self, name):
        return json.dumps(origin) if name == "direct_url.json" else read(self, name)

    monkeypatch.setattr(metadata.PathDistribution, "read_text", as_pip_records_it)
    assert "harness/__init__.py" in packaged_names(tmp_path, {})
