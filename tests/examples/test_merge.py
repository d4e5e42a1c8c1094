"""examples/merge, checked in containers by the package as a user installs it."""

import shutil

from tests.support import ROOT, edit


def test_the_ports_conform_until_one_takes_zero_for_null(installed, tmp_path):
    example = shutil.copytree(ROOT / "examples/merge", tmp_path / "merge")
    green = installed("run", cwd=example)
    assert green.status == 0, green.out + green.err
    assert "16 rows passed" in green.out
    drawn = installed("fuzz", "--seed", "1", "--count", "2000", cwd=example)
    assert drawn.status == 0, drawn.out + drawn.err

    edit(example / "merge.js", "if (value === null)", "if (!value)")
    red = installed("run", cwd=example)
    assert red.status == 1
    assert "[zero and false remove nothing]" in red.out
    assert "merged.page.indent is missing, expected 0" in red.out
