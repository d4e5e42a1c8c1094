"""`fuzz` draws lists, JSON and patterned text as they are declared, and shrinks them."""

import json
import random
import re

import pytest

from harness.model.spec import ColumnSpec
from harness.suite.tables.cells import Cells, read_words
from harness.support.errors import SuiteError
from harness.support.frames import pl
from harness.workflows.fuzz.nested import cell_drawer, simpler_cells
from tests.repositories import repository
from tests.support import run_on_host

PAIR = {"type": "list", "of": "boolean", "min_items": "2", "max_items": "2"}
SAME = 'def solve(data):\n    return {"b": data.inputs["a"]}\n'
PORT = """import json, sys
for line in sys.stdin:
    a = json.loads(line)["a"]
    print(json.dumps({"b": %s}))
"""


@pytest.mark.parametrize(
    ("spec", "stored"),
    [
        ({"type": "json"}, []),
        ({"type": "json"}, ['{"a":[1,{"b":"c"}],"d":1e400}', "[]", "NaN"]),
        ({"type": "list"}, ["[1,[2]]"]),
        ({"type": "list", "of": {"type": "integer", "min": "3", "max": "9"}, "min_items": 2}, []),
        ({"type": "list", "of": PAIR, "max_items": 3}, ["[[true,false]]"]),
        ({"type": "list", "of": {"words": ["up", "down"]}}, []),
        ({"type": "list", "of": {"pattern": "[a-c]{2}"}}, []),
        ({"pattern": "([0-9a-f]{2})*"}, []),
        ({"pattern": r"^(ab|\d+)-[^a-z]\w?\1.$"}, []),
    ],
)
def test_what_is_drawn_and_what_it_shrinks_to_fit_the_declaration(spec, stored):
    spec = ColumnSpec.model_validate(spec)
    draw, again = (cell_drawer(spec, stored, random.Random(1)) for _ in range(2))
    drawn = [draw() for _ in range(200)]
    assert drawn == [again() for _ in range(200)]
    assert len(set(drawn)) > 20
    simpler = [each for cell in drawn[:20] for each in simpler_cells(cell, spec)]
    assert simpler
    texts = pl.Series([*drawn, *simpler])
    assert read_words(Cells("a", spec, pl.Series(range(len(texts))), texts)).texts.equals(texts)


def test_a_pattern_that_nothing_matches_is_an_error():
    with pytest.raises(SuiteError, match=re.escape("(?=a)b")):
        cell_drawer(ColumnSpec(pattern="(?=a)b"), [], random.Random(1))()


@pytest.mark.parametrize(
    ("kind", "mistake", "simplest"),
    [
        ({"type": "list", "of": "integer"}, "list(dict.fromkeys(a))", "[0,0]"),
        ("json", "a[:1] if isinstance(a, list) else a", "[0,0]"),
        ({"type": "text", "pattern": "[0x\\n]{3}"}, "a.strip()", "\n\n\n"),
    ],
)
def test_a_failure_is_shrunk_and_kept_as_a_case(tmp_path, kind, mistake, simplest):
    problem = {"inputs": {"a": kind}, "outputs": {"b": kind}, "reference": "r.py"}
    port = {"run": "python3 a.py", "sources": ["a.py"], "protocol": "jsonl"}
    root = repository(tmp_path, problem, {"a": port}, {"r.py": SAME, "a.py": PORT % mistake})
    done = run_on_host(root, "--seed", "1", "--count", "300", "--keep", command="fuzz")
    assert done.status == 1, done.err
    assert done.results[0]["vectors"]["simplest"]["inputs"] == {"a": simplest}
    (kept,) = run_on_host(root).results
    assert kept["vectors"]["rows"][0]["inputs"] == {"a": simplest}, json.dumps(kept)


@pytest.mark.parametrize("reference", [{"reference": "a"}, {}])
@pytest.mark.parametrize("answer", ['{"b": [1]}', '{"error": "no"}'])
def test_a_row_with_a_line_break_is_saved_so_that_it_fails_again(tmp_path, reference, answer):
    problem = {
        "inputs": {"a": {"type": "text", "pattern": "x\r\ny"}},
        "outputs": {"b": "json"},
        "cases": {"own": {"vectors": "own.json", "rows": "tests", "from": {"b": "out"}}},
    }
    files = {"own.json": json.dumps({"tests": [{"a": "x\r\ny", "out": 2}]})}
    answers = {"a": answer, "b": answer, "c": '{"b": 2}'}
    ports = {name: {"run": f"sed 's/.*/{line}/'"} for name, line in answers.items()}
    root = repository(tmp_path, problem | reference, ports, files)
    assert run_on_host(root, "--count", "5", "--keep", command="fuzz").status == 1

    (saved,) = root.glob(".conform/fuzz/*.jsonl")
    assert run_on_host(root, "b", "--data", saved).statuses("b") == ["pass"]
    assert run_on_host(root, "c", "--data", saved).statuses("c") == ["mismatch"]
    kept = [each for each in run_on_host(root, "b", "c").results if each["case"] != "own"]
    assert [each["status"] for each in kept] == ["pass", "mismatch"]
