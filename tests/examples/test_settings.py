"""examples/settings, checked in containers by the package as a user installs it."""

import shutil

from tests.support import ROOT, edit, write


def test_both_parsers_conform_until_one_is_broken_or_a_pair_is_added(installed, tmp_path):
    example = shutil.copytree(ROOT / "examples/settings", tmp_path / "settings")
    green = installed("run", cwd=example)
    assert green.status == 0, green.out + green.err
    assert "2 ports conform: 4 cases passed, 20 files passed" in green.out

    edit(example / "parse.js", "/^-?[0-9]", "/^[0-9]")
    red = installed("run", cwd=example)
    assert red.status == 1
    assert "js parse/valid: mismatch\n  1 of 6 files failed\n  values/numbers.conf" in red.out
    assert 'offset: "-3", not -3' in red.out
    assert "python parse/" not in red.out

    write(example, {"tests/valid/new.conf": "size = 1e3\n"})
    unpaired = installed("run", cwd=example)
    assert unpaired.status == 2
    assert "there is no file tests/valid/new.json" in unpaired.err

    write(example, {"tests/valid/new.json": '{"size": 1000}\n'})
    assert "1 of 7 files failed\n  new.conf" in installed("run", "python", cwd=example).out
