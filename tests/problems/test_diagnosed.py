"""conform diff on a bundled port."""

import json
import shutil

from tests.support import ROOT, conform, edit

IN_FLOATS = """
variants:
  floats:
    build: sed s/double/float/g main.c > floats.c && gcc -O2 floats.c -o main -lm
"""


def test_c_in_floats_is_told_so(base, tmp_path):
    for folder in ("expected", "data", "implementations/c"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    edit(tmp_path / "implementations/c/port.yaml", "\nrun:", f"{IN_FLOATS}run:")
    chosen = "--suite", tmp_path, "--problem", "logistic-regression", "--case", "students"
    held = "--relative", "1e-9", "--absolute", "0"
    done = conform("diff", *chosen, *held, "--json", tmp_path / "diff.json")
    assert done.status == 1, done.out + done.err
    told = json.loads((tmp_path / "diff.json").read_text())["diagnosis"]
    assert told == {"c@floats": ["single-precision"]}
