"""A truth value means the same in a condition as in a cell, however it is spelt."""

import pytest

from tests.support import run_on_host, write

SUITE = """
problems:
  p:
    inputs: {x: integer}
    outputs: {y: integer}
    cases:
      v: {vectors: v.yaml, %s}
ports:
  same: {toolchain: python, sources: [a.py], run: python3 a.py, protocol: jsonl}
"""
SAME = """
import json, sys
for line in sys.stdin:
    print(json.dumps({"error": False, "y": json.loads(line)["x"]}))
"""


def run(tmp_path, keys, rows):
    return run_on_host(
        write(tmp_path, {"conform.yaml": SUITE % keys, "a.py": SAME, "v.yaml": rows})
    )


@pytest.mark.parametrize(
    ("keys", "word"),
    [("unless: flag", word) for word in ("no", "Off", "0")] + [("where: {flag: true}", "yes")],
)
def test_a_wrong_row_is_not_left_out_for_its_spelling(tmp_path, keys, word):
    right = "- {x: 1, y: 1, flag: true}\n- {x: 2, y: 2, flag: false}\n"
    assert run(tmp_path, keys, f"{right}- {{x: 3, y: 3, flag: {word}}}").status == 0
    assert run(tmp_path, keys, f"{right}- {{x: 3, y: 4, flag: {word}}}").status == 1


def test_an_error_that_is_false_refuses_nothing(tmp_path):
    done = run(tmp_path, "refused: bad", "- {x: 1, y: 1}\n- {x: 2, bad: true}\n")
    assert (done.status, "1 of 2 rows failed" in done.out) == (1, True)
