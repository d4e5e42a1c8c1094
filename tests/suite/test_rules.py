"""What `compare`, `status`, `output` and `files` say, in every command."""

import subprocess
import sys

import pytest

from tests.support import run_on_host
from tests.trust.support import diff, does, everywhere, pair, printing, verdicts

CLOSE = {"relative": 0.001}


def out(text, name="out.json"):
    return does("ok\n", {name: text})


# A rule, the reference, a port that the rule forgives, and one that it does not.
RULES = {
    "format": (
        {"stdout": {"format": "json"}},
        *map(does, ['{"a":1}', '{ "a": 1.0 }', '{"a":"1"}']),
    ),
    "tolerance": ({"stdout": {"tolerance": CLOSE}}, *map(does, ["a 1.5", "a 1.5001", "a 1.51"])),
    "whole numbers": ({"stdout": {"tolerance": CLOSE}}, *map(does, ["9000", "9000.1", "9001"])),
    "spacing": ({"stdout": {"allow": ["spacing"]}}, *map(does, ["a 1 2", " a  1 2\n\n", "a 12"])),
    "spelling": ({"stdout": {"allow": ["spelling"]}}, *map(does, ["a 1", "a 1.0D+00", "a  1"])),
    "order": (
        {"stdout": {"allow": ["order"]}},
        *map(does, ["a\na\nb\n", "b\na\na\n", "b\nb\na\n"]),
    ),
    "mask": ({"stdout": {"mask": [r"\d\d:\d\d"]}}, *map(does, ["10:00 5", "11:30 5", "10:00 6"])),
    "ignored field": (
        {"out.json": {"fields": {"at": "ignore"}}},
        *map(out, ['{"at":1,"att":2}', '{"at":7,"att":2}', '{"at":1,"att":3}']),
    ),
    "tolerance of a field": (
        {"out.json": {"fields": {"r[*].x": {"tolerance": CLOSE}}}},
        out('{"r":[{"x":1.5,"y":1.5}]}'),
        out('{"r":[{"x":1.5001,"y":1.5}]}'),
        out('{"r":[{"x":1.5,"y":1.5001}]}'),
    ),
    "modulo": (
        {"out.json": {"fields": {"angle": {"modulo": 360}}}},
        *map(out, ['{"angle":10.5}', '{"angle":370.5}', '{"angle":190.5}']),
    ),
    "ignored file": ({"*.log": "ignore"}, out("1", "a.log"), out("2", "b.log"), out("1", "a.txt")),
    "ignored output": ({"stdout": "ignore"}, out("1"), does("", {"out.json": "1"}), out("2")),
    "glob": (
        {"out/**/*.txt": {"allow": ["spacing"]}},
        does("", {"out/x/a.txt": "a 1", "b.txt": "a 1"}),
        does("", {"out/x/a.txt": "a  1", "b.txt": "a 1"}),
        does("", {"out/x/a.txt": "a 1", "b.txt": "a  1"}),
    ),
    "stderr": (
        {"stderr": {"allow": ["spacing"]}},
        *(does("ok\n", stderr=each) for each in ("a b\n", "a  b\n", "")),
    ),
}


@pytest.mark.parametrize("place", ["problem", "case"])
@pytest.mark.parametrize("name", RULES)
def test_a_rule_forgives_what_it_names_and_no_more(tmp_path, name, place):
    rules, old, forgiven, wrong = RULES[name]
    keys = {"compare": rules} if place == "problem" else {"case": {"compare": rules}}
    assert verdicts(pair(tmp_path / "forgiven", old, forgiven, **keys)) == everywhere(0)
    assert verdicts(pair(tmp_path / "wrong", old, wrong, **keys)) == everywhere(1)


@pytest.mark.parametrize("name", ["text", "bytes"])
def test_a_format_may_be_stricter_than_the_suffix(tmp_path, name):
    root = pair(tmp_path, out("[1]"), out("[ 1 ]"), compare={"out.json": {"format": name}})
    assert verdicts(root) == everywhere(1)


def test_standard_error_is_the_log_unless_it_has_a_rule(tmp_path):
    programs = does("ok\n", stderr="a"), does("ok\n", stderr="b")
    assert verdicts(pair(tmp_path / "log", *programs)) == everywhere(0)
    assert verdicts(pair(tmp_path / "rule", *programs, compare={"stderr": {}})) == everywhere(1)


def test_a_rule_that_matches_nothing_is_not_passed_over_in_silence(tmp_path):
    programs = does("ok\n", stderr="a"), does("ok\n", stderr="b")
    done = run_on_host(pair(tmp_path, *programs, compare={"sterr": {}}))
    assert "sterr" in done.out + done.err


def test_a_problems_tolerance_applies_if_it_is_written(tmp_path):
    assert verdicts(printing(tmp_path, "1.5\n", "1.5001\n", tolerance=CLOSE)) == everywhere(0)


def test_the_rule_of_a_case_is_for_that_case_alone(tmp_path):
    lenient = {"data": "in.txt", "compare": {"stdout": {"allow": ["spacing"]}}}
    root = printing(tmp_path, "a 1\n", "a  1\n", cases={"c": lenient, "d": {"data": "in.txt"}})
    assert run_on_host(root).statuses("new") == ["pass", "mismatch"]
    assert verdicts(root) | {"fuzz": 1} == everywhere(1)


def test_the_rule_of_a_case_wins_over_the_problems(tmp_path):
    case, rules = {"compare": {"a.log": {}}}, {"a.log": "ignore"}
    root = pair(tmp_path, out("1", "a.log"), out("2", "a.log"), case, compare=rules)
    assert verdicts(root) == everywhere(1)


@pytest.mark.parametrize(("name", "verdict"), [("c.json", 0), ("c.out", 1)])
def test_the_suffix_of_the_output_file_sets_the_format(tmp_path, name, verdict):
    old, new = '{"a": 1, "b": 2}\n', '{"b":2,"a":1}'
    root = printing(tmp_path, old, new, case={"output": name}, files={name: old})
    assert verdicts(root) == everywhere(verdict)


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"compare": ["stdout"]}, "compare"),
        ({"compare": {"stdout": "ignored"}}, "stdout"),
        ({"compare": {"stdout": {"alow": ["spacing"]}}}, "allow"),
        ({"compare": {"stdout": {"format": "jsn"}}}, "json"),
        ({"compare": {"stdout": {"tolerance": {"relative": -1}}}}, "relative"),
        ({"compare": {"stdout": {"tolerance": 0.1}}}, "tolerance"),
        ({"compare": {"stdout": {"allow": ["spaces"]}}}, "spacing"),
        ({"compare": {"stdout": {"mask": ["("]}}}, "mask"),
        ({"compare": {"stdout": {"fields": ["a"]}}}, "fields"),
        ({"compare": {"stdout": {"fields": {"a": "skip"}}}}, "ignore"),
        ({"compare": {"stdout": {"fields": {"a": {"modulo": 0}}}}}, "modulo"),
        ({"compare": {"*.log": "ignore", "a.log": {"format": "json"}}}, "a.log"),
        ({"compare": {"stdout": {}}, "outputs": {"y": "number"}}, "compare"),
        ({"case": {"compare": {"stdout": {"format": "jsn"}}}}, "json"),
        ({"case": {"status": "four"}}, "status"),
        ({"case": {"status": -1}}, "status"),
        ({"case": {"status": 300}}, "status"),
        ({"case": {"status": 0, "fails": True}}, "status"),
        ({"case": {"output": ["a"]}}, "output"),
        ({"case": {"output": "../elsewhere.out"}}, "elsewhere"),
        ({"case": {"files": "in.txt"}}, "in.txt"),
        ({"case": {"files": "../elsewhere"}}, "elsewhere"),
    ],
    ids=str,
)
def test_a_bad_key_is_refused_with_a_hint(tmp_path, keys, named):
    done = run_on_host(printing(tmp_path / "suite", "y 1\n", "y 1\n", **keys))
    assert done.status == 2
    assert "conform.yaml" in done.err
    assert named in done.err
    assert "hint:" in done.err


@pytest.mark.parametrize(
    "options",
    [["--allow", "spaces"], ["--mask", "("], ["--ignore", "("], ["--relative", "-1"]],
    ids=str,
)
def test_a_bad_option_is_refused(tmp_path, options):
    done = diff(printing(tmp_path, "a\n", "a\n"), *options)
    assert done.status == 2
    assert options[0] in done.err


@pytest.mark.parametrize("options", [["--mask", ".*"], ["--ignore", ""]], ids=str)
def test_leaving_everything_out_is_not_green(tmp_path, options):
    assert diff(printing(tmp_path, "a\n", "b\n"), *options).status != 0


def test_pytest_gives_the_same_verdicts(tmp_path):
    lenient = {"data": "in.txt", "compare": {"out.txt": {"allow": ["spacing"]}}}
    cases = {"lenient": lenient, "strict": {"data": "in.txt"}}
    root = pair(tmp_path, out("a 1", "out.txt"), out("a  1", "out.txt"), cases=cases)
    command = [sys.executable, "-m", "pytest", "-q", "--conform", "--conform-runtime=host"]
    done = subprocess.run([*command, "-k", "new"], cwd=root, capture_output=True, text=True)
    assert run_on_host(root).statuses("new") == ["pass", "mismatch"]
    assert "1 failed, 1 passed" in done.stdout
    assert "out.txt: line 1" in done.stdout
