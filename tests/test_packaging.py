"""What we ask of pip and of GitHub."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
# The major versions that are known to run on Node 24. GitHub has retired Node 20.
ACTIONS = {
    "checkout": 7,
    "deploy-pages": 5,
    "download-artifact": 8,
    "upload-artifact": 7,
    "upload-pages-artifact": 5,
}


@pytest.mark.parametrize("machine", ["x86_64", "AMD64"])
def test_polars_comes_with_its_build_for_processors_without_avx2(machine):
    needed = [
        requirement
        for requirement in map(Requirement, PROJECT["dependencies"])
        if not requirement.marker or requirement.marker.evaluate({"platform_machine": machine})
    ]
    assert any(each.name == "polars" and "rtcompat" in each.extras for each in needed)


@pytest.mark.parametrize("folder", [".github/workflows", "harness/workflows/scaffold/github"])
def test_no_action_is_of_a_retired_version(folder):
    text = "".join(path.read_text() for path in (ROOT / folder).glob("*.yml"))
    used = re.findall(r"uses: actions/(\S+)@v(\d+)", text)
    assert used
    assert [name for name, version in used if int(version) < ACTIONS[name]] == []
