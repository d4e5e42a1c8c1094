"""examples/geohash, checked in containers by the package as a user installs it."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, Call, edit

PORTS = {"c", "c@fast", "geodsolve", "js", "python", "rust"}


@pytest.fixture
def library(tmp_path):
    return shutil.copytree(ROOT / "examples/geohash", tmp_path / "geohash")


def run(installed, library):
    path = library.parent / "results.json"
    done = installed("run", "--json", path, cwd=library)
    assert done.status in (0, 1), done.out + done.err
    return Call(done.status, done.out, done.err, json.loads(path.read_text()))


def test_the_library_conforms_until_a_source_is_broken_in_place(installed, library):
    green = run(installed, library)
    assert green.status == 0, green.out
    assert {result["port"] for result in green.results} == PORTS
    assert "1,186 rows passed" in green.out

    # This moves a point on an edge into the other cell. Lines 3 to 6 hold the only such points.
    edit(library / "rust/src/lib.rs", "point[axis] >= middle", "point[axis] > middle")
    red = run(installed, library)
    assert red.status == 1
    (failure,) = [result for result in red.results if result["status"] != "pass"]
    assert failure["port"] == "rust"
    assert failure["problem"] == "encode"
    assert [row["line"] for row in failure["vectors"]["rows"]] == [3, 4, 5, 6]
    assert "encode.csv:3 (0, 0, 5): code is 7zzzz, expected s0000" in red.out


def test_the_vectors_are_what_their_script_writes(library):
    for table in library.glob("testdata/*.csv"):
        table.unlink()
    subprocess.run([sys.executable, library / "testdata/generate.py"], check=True)
    for name in ("testdata/encode.csv", "testdata/route.csv"):
        assert (library / name).read_text() == (ROOT / "examples/geohash" / name).read_text()
