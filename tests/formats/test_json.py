import json
from decimal import Decimal

import pytest

from harness.model import Rule, Tolerance
from harness.model.rules import FieldRule
from tests.compare.support import compared, found

JSON = Rule("json")


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ('{"a": 1, "b": [1.0, "é"]}', '\ufeff{\n "b": [1, "\\u00e9"],\n "a": 1e0}\n'),
        ("[0.3, NaN]", "[0.30000000000000004, NaN]"),
        ('{"a": 1}\n{"a": 2}\n', '{"a":1}\r\n\r\n{"a":2}'),
        ('"\\ud800"', '"\\uD800"'),
        ("[" * 100_000, "[" * 100_000),
    ],
)
def test_layout_is_free(expected, actual):
    assert compared(expected, actual, JSON).agrees


@pytest.mark.parametrize(
    ("expected", "actual", "where"),
    [
        ('{"a": [{"b": 1}, {"b": 2}]}', '{"a": [{"b": 1}, {"b": 3}]}', "a[1].b"),
        ("[9007199254740993]", "[9007199254740992]", "[0]"),
        ("[12345678901234567.01]", "[12345678901234567.02]", "[0]"),
        ('{"a": "1.0"}', '{"a": "1.00"}', "a"),
        ('{"a": "1"}', '{"a": 1}', "a"),
        ('{"a": true}', '{"a": 1}', "a"),
        ('{"a": []}', '{"a": {}}', "a"),
        ('{"a": null}', "{}", "a"),
        ('{"a.b": 1}', '{"a": {"b": 1}}', '["a.b"]'),
        ('[{"a": 1}, {"b": 1}]', '[{"b": 1}, {"a": 1}]', "[0].a"),
        ("1\n2\n", "1\n3\n", "document 2: $"),
        ("[1, 2]", "1\n2\n", "[0]"),
        ("[1e99999999999]", "[2e99999999999]", "[0]"),
    ],
)
def test_a_difference_is_named_by_its_path(expected, actual, where):
    assert found(expected, actual, JSON)[0][0] == where


@pytest.mark.parametrize(
    ("actual", "why"),
    [
        ('{"a": 2, "a": 1}', "repeated"),
        ('{"a": 1', "line 1"),
        ("007", "Extra data"),
        ("[" * 100_000, "nested too deeply"),
        (b'"\xff"', "utf-8"),
    ],
)
def test_what_is_not_json_differs_and_says_why(actual, why):
    ((where, _, said),) = found('{"a": 1}', actual, JSON)
    assert where == "stdout"
    assert why in said


@pytest.mark.parametrize(
    ("path", "left"),
    [
        ("rows[].at", ["at"]),
        ("rows[*].at", ["at"]),
        ("$.rows.*.at", ["at"]),
        ("rows", ["at"]),
        ("rows[1].at", ["at", "rows[0].at"]),
        ("at", ["rows[0].at", "rows[1].at"]),
        ("row", ["at", "rows[0].at", "rows[1].at"]),
    ],
)
def test_a_field_is_ignored_by_its_path(path, left):
    expected, actual = (json.dumps({"at": n, "rows": [{"at": n}, {"at": n}]}) for n in (1, 2))
    rule = Rule("json", fields={path: FieldRule(is_ignored=True)})
    assert [where for where, *_ in found(expected, actual, rule)] == left


def test_a_field_has_its_own_tolerance_and_modulo():
    fields = {"x": FieldRule(tolerance=Tolerance()), "turn": FieldRule(modulo=Decimal(360))}
    sides = '{"x": 1.0, "y": 1.0, "turn": 0}', '{"x": 1.00001, "y": 1.00001, "turn": 360}'
    assert found(*sides, Rule("json", fields=fields)) == [("y", "1.0", "1.00001")]


def test_a_long_list_is_compared_in_columns():
    values = [n / 7 for n in range(5000)]
    assert found(json.dumps(values), json.dumps([*values[:4000], "x", *values[4001:-1]]), JSON) == [
        ("[4000]", repr(4000 / 7), '"x"'),
        ("[4999]", repr(4999 / 7), None),
    ]
