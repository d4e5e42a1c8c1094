"""What an earlier release wrote still opens, whole, and still works. Never edit those files."""

import json
import shutil

import pytest

from tests.support import ROOT, conform, run_on_host


@pytest.fixture(params=sorted((ROOT / "tests/released").iterdir()), ids=lambda path: path.name)
def released(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "released")


def holds(new, old):
    """Whether `new` has all that `old` has."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_suite_gives_the_verdicts_that_it_gave(released):
    before = json.loads((released / "results.json").read_text())
    after = run_on_host(released / "suite").document
    assert after["suite"] == before["suite"]
    for old, new in zip(before["results"], after["results"], strict=True):
        kept = ("port", "problem", "case", "status", "metrics", "diagnosis")
        assert holds(new, {key: old[key] for key in kept})


@pytest.mark.parametrize(
    ("release", "command"),
    [
        ("0.1.0", "expect --check"),
        ("0.1.0", "audit"),
        ("0.1.0", "fuzz awk --runtime host --seed 1"),
        ("0.2.0", "expect --check --runtime host"),
        ("0.2.0", "diff --problem root --case headless --runtime host"),
    ],
)
def test_its_reference_still_serves(release, command, tmp_path):
    suite = shutil.copytree(ROOT / "tests/released" / release / "suite", tmp_path / "suite")
    assert conform(*command.split(), "--suite", suite).status == 0


@pytest.mark.parametrize(("name", "status"), [("results.json", 1), ("fuzz.json", 0)])
def test_results_open_whole_in_every_report(released, tmp_path, name, status):
    outputs = ["--json", tmp_path / "again.json", "--html", tmp_path / "site"]
    outputs += ["--junit", tmp_path / "junit.xml", "--markdown", tmp_path / "summary.md"]
    assert (
        conform("report", released / name, "--suite", released / "suite", *outputs).status == status
    )
    old, new = (json.loads(path.read_text()) for path in (released / name, tmp_path / "again.json"))
    assert holds(new, old | {"merged": True})
