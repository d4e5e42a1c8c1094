"""Vectors from JSON, JSON Lines and YAML: what is read, and what is refused."""

import json
import random

import pytest

from harness.model.rows import REFUSAL, rows_of
from harness.suite.loader import load_suite
from harness.suite.vectors import json_lines
from harness.support.errors import ConformError
from tests.repositories import ROOT, awk, repository

TEXT = {"inputs": {"s": "text"}, "outputs": {"t": "text"}}
NESTED = {"inputs": {"s": "json"}, "outputs": {"t": "json"}}


def read(root, name, text, problem=ROOT, **keys):
    """Each row's line, inputs and outputs."""
    cases = {"cases": {"t": {"vectors": name, **keys}}}
    repository(root, problem | cases, {"a": awk("a")}, {"a.awk": ""})
    (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return [
        (rows_of(batch).lines[at], *rows_of(batch).inputs(at).values(), *outputs)
        for batch in load_suite(root).problems["p"].cases["t"].parts
        for at, outputs in enumerate(zip(*(c.values for c in batch.expected.columns), strict=True))
    ]


def refusal(*arguments, **keys):
    with pytest.raises(ConformError) as caught:
        read(*arguments, **keys)
    return caught.value.with_hint


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("v.json", '[\n{"x": 1.10, "root": 1e400},\n{"root": "2", "x": 12345678901234567890123}]'),
        ("v.JSONL", '\n{"x":1.10,"root":1e400}\r\n{"root": "2", "x": 12345678901234567890123}\n\n'),
        ("v.yml", "\ufeff#\n- {x: 1.10, root: 1e400}\n- x: 12345678901234567890123\n  root: '2'\n"),
    ],
)
def test_numbers_keep_their_digits_and_rows_their_lines(tmp_path, name, text):
    assert read(tmp_path, name, text) == [(2, "1.10", "1e400"), (3, "12345678901234567890123", "2")]


def test_a_row_inherits_the_nearest_keys_above_it(tmp_path):
    text = """{"note": "[{\\"", "x": 1, "groups": [
      {"tests": [{"out": {"r": [7]}}]},
      {"x": 2, "tests": [
        {"out": {"r": [8]}},
        {"x": 3, "out": {"r": [9]}}]}]}"""
    found = read(tmp_path, "v.json", text, rows="groups.*.tests", **{"from": {"root": "out.r.0"}})
    assert found == [(2, "1", "7"), (4, "2", "8"), (5, "3", "9")]


@pytest.mark.parametrize(
    ("name", "text", "keys"),
    [
        ("v.json", "[[4, 2]]", {"from": {"x": 0, "root": 1}}),
        ("v.jsonl", "[4, 2]", {"from": {"x": 0, "root": 1}}),
        ("v.jsonl", '{"x": 4, "all": [{"root": 2}]}', {"rows": "all"}),
        ("v.json", '{"x": 4, "root": 2}', {}),
        ("v.json", '{"version": 1, "four": {"x": 4, "root": 2}}', {"rows": "*"}),
        ("v.json", '[{"a.b": 4, "root": 2, "spare": 1, "spare": 2}]', {"from": {"x": "a.b"}}),
        ("v.yaml", "{a: &a {x: 4, root: 3}, all: [{<<: *a, root: 2}]}", {"rows": "all"}),
        ("v.yaml", "--- {x: 4, root: 2}\n---\n", {}),
    ],
)
def test_rows_come_in_many_shapes(tmp_path, name, text, keys):
    assert read(tmp_path, name, text, **keys) == [(1, "4", "2")]


@pytest.mark.parametrize(
    "word", ["no", "010", "True", "1_0", "0x1F", "12:30", "2020-01-01", "error"]
)
def test_yaml_text_stays_as_it_is_written(tmp_path, word):
    assert read(tmp_path, "v.yaml", f"- s: {word}\n  t: {word}", TEXT) == [(1, word, word)]


def test_text_may_hold_anything(tmp_path):
    text = 'a\tb\n"\\ \ufffd é😀'
    assert read(tmp_path, "v.json", json.dumps({"s": text, "t": ""}), TEXT) == [(1, text, "")]


def test_nested_values_become_compact_json(tmp_path):
    text = "- s: {a: [1.50, '2', no, True, ~], 3: !!str 4}\n  t: null"
    assert read(tmp_path, "v.yaml", text, NESTED) == [
        (1, '{"a":[1.50,"2","no",true,null],"3":"4"}', "null")
    ]


GOOD = '{"x": 4, "root": 2}'
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
MISTAKES = [
    (
        "v.jsonl",
        GOOD + '\n{"x": 4, "x": 9, "root": 2}',
        {},
        ":2: the field 'x': the key 'x' is rep",
    ),
    ("v.yaml", "- {x: 4, root: 2, root: 3}", {}, "the key 'root' is repeated"),
    ("v.json", f'{{"a": [], "a": [{GOOD}]}}', {"rows": "a"}, "the key 'a' is repeated"),
    ("v.jsonl", GOOD + '\n{"x": null, "root": 2}', {}, ":2: the field 'x': it is null"),
    ("v.jsonl", GOOD + '\n{"x": 4, "root": null}', {}, ":2: the field 'root': it is null"),
    ("v.jsonl", GOOD + '\n{"y": 4, "root": 2}', {}, ":2: the row has no 'x'\nhint: It has y, root"),
    ("v.json", f'[{GOOD},\n{{"x": 4}}]', {}, ":2: the row has no 'root'"),
    ("v.json", '[{"x": 4, "roots": 2}]', {}, "from: {root: roots}"),
    ("v.json", '[{"x": 4}]', {"from": {"root": "out"}}, "the row has no 'out'"),
    ("v.json", '[{"x": [4], "root": 2}]', {}, "it is a list of 1 item"),
    ("v.json", '[{"x": true, "root": 2}]', {}, "'true' is not a number"),
    ("v.json", f"[{GOOD}, 5]", {}, "1 is 5"),
    ("v.json", f"[{GOOD},\n]", {}, "not valid JSON"),
    ("v.jsonl", GOOD + '\n{"x": 04, "root": 2}', {}, ":2: not valid JSON"),
    ("v.jsonl", GOOD + GOOD, {}, ":1: not valid JSON"),
    ("v.json", '{"x": 1.234, "root": "1,5"}', {}, "'1,5' is not a number"),
    ("v.yaml", "- x: 1\n  root: \x01", {}, ":2: not valid YAML"),
    ("v.json", "[]", {}, "there are no rows"),
    ("v.jsonl", "\n", {}, "there are no rows"),
    ("v.yaml", "", {}, "there are no rows"),
    ("v.json", GOOD.encode("utf-16"), {}, "not UTF-8"),
    ("v.json", f'{{"tests": [{GOOD}]}}', {}, "It has tests"),
    ("v.json", f'{{"tests": [{GOOD}]}}', {"rows": "test"}, "an object with tests"),
    (
        "v.json",
        f'[{{"a": [{GOOD}]}},\n{{"b": []}}]',
        {"rows": "*.a"},
        ":2: `rows` finds no 'a' in 1",
    ),
    ("v.json", GOOD, {"from": {"y": "x"}}, "'y' is no input or output"),
    ("v.json", GOOD, {"columns": ["x", "root"]}, "'columns' is for tables"),
    ("v.csv", "x,root\n4,2", {"rows": "a"}, "'rows' is for JSON and YAML"),
    ("v.json", "[" * 200_000, {}, "nested too deeply"),
    ("v.yaml", "[" * 200_000, {}, "nest"),
    ("v.yaml", BOMB, {}, "aliases expand"),
    ("v.yaml", "- &a [*a]", {}, "names no anchor"),
    ("v.yaml", "- {x: !!binary NA==, root: 2}", {}, "has the tag"),
    ("v.yaml", "- x: 4\n root: [", {}, ":2: not valid YAML"),
]


@pytest.mark.parametrize(("name", "text", "keys", "said"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_is_refused_with_its_place(tmp_path, name, text, keys, said):
    assert said in refusal(tmp_path, name, text, **keys)


@pytest.mark.parametrize(
    ("name", "text", "problem", "said"),
    [
        ("v.yaml", "{s: [010], t: 1}", NESTED, "010 needs quotes"),
        ("v.json", '{"s": [{"a": 1, "a": 2}], "t": 1}', NESTED, "the key 'a' is repeated"),
        ("v.json", '{"t": 1, "s": ' + "[" * 150 + "]" * 150 + "}", NESTED, "more than 100 deep"),
        ("v.json", r'{"s": "\ud800", "t": ""}', TEXT, "half of a surrogate pair"),
    ],
)
def test_a_value_with_no_one_meaning_is_refused(tmp_path, name, text, problem, said):
    assert said in refusal(tmp_path, name, text, problem)


def test_a_row_that_is_left_out_or_refused_need_not_be_whole(tmp_path):
    text = f'{GOOD}\n{{"x": 1, "x": 2, "off": true}}\n{{"x": "?", "root": null, "error": "odd"}}'
    found = read(tmp_path, "v.jsonl", text, unless="off", refused="error")
    assert found == [(1, "4", "2"), (3, "?", REFUSAL)]


@pytest.mark.parametrize("problem", [TEXT, NESTED])
def test_lines_that_are_split_give_what_parsing_gives(tmp_path, monkeypatch, problem):
    rng = random.Random(1)
    values = ["1.50", "-0", "1E+5", "true", '""', '" a, :}"', '"é"', r'"\"\\"', '"null"', '"1"']

    def line():
        pairs = [(key, rng.choice(values)) for key in "st"]
        pairs += rng.choice([[], [("(", "null")], [("k", '"s"')], [("k", "false")], [("u", "[]")]])
        gap = rng.choice(["", " "])
        members = (
            f'{gap}"{key}"{gap}:{gap}{value}' for key, value in pairs[:: rng.choice([1, -1])]
        )
        return f"{{{','.join(members)}{gap}}}\n"

    text = "".join(line() for _ in range(600))
    monkeypatch.setattr(json_lines, "BATCH_CHARACTERS", 2000)
    split = read(tmp_path, "v.jsonl", text, problem, unless="k")
    monkeypatch.setattr(json_lines, "MAX_SHAPES", 0)
    assert split == read(tmp_path, "v.jsonl", text, problem, unless="k")
    assert 400 < len(split) < 600
