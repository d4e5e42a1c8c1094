"""A red verdict shows the place wherever it is read, and a green one says what was forgiven."""

import html
import re
from xml.etree import ElementTree

import pytest
import yaml

from tests.repositories import repository
from tests.support import conform, run_on_host
from tests.trust.support import diff, does, fuzz, pair, printing
from tests.trust.test_sameness import accounts

FILLER = "word " * 200
PLACES = {
    "long line": (
        does(f"top\n{FILLER}APPLE {FILLER}\n"),
        does(f"top\n{FILLER}MELON {FILLER}\n"),
        ["line 2", "APPLE", "MELON"],
    ),
    "long string": (
        does("", {"out.json": f'{{"note": "{FILLER}APPLE {FILLER}"}}'}),
        does("", {"out.json": f'{{"note": "{FILLER}MELON {FILLER}"}}'}),
        ["out.json: note", "APPLE", "MELON"],
    ),
    "path": (
        does("", {"out.json": accounts(1, 250.75)}),
        does("", {"out.json": accounts(1, 999.25)}),
        ["out.json: accounts[1].balance", "250.75", "999.25"],
    ),
    "bytes": (
        does("", {"POSTED": bytes(1000) + b"\x12\x3c" + bytes(1000)}),
        does("", {"POSTED": bytes(1000) + b"\x12\x3d" + bytes(1000)}),
        ["POSTED", "1001", "123c", "123d"],
    ),
    "lost file": (does("ok\n", {"a/b.txt": "1"}), does("ok\n"), ["a/b.txt", "not written"]),
    "status": (does("ok\n"), does("ok\n", status=7), ["status", "7"]),
}


def site_text(folder):
    pages = "".join(page.read_text() for page in folder.rglob("*.html"))
    return html.unescape(re.sub(r"<[^>]*>", "", pages))


def reports(root):
    """What each kind of reader is told of a run."""
    done, results = run_on_host(root), root / "results.json"
    files = "--markdown", root / "r.md", "--junit", root / "r.xml", "--html", root / "site"
    conform("report", results, "--suite", root, *files)
    return {
        "run": done.out,
        "json": results.read_text(),
        "markdown": re.sub(r"\\(.)", r"\1", html.unescape((root / "r.md").read_text())),
        "junit": "".join(ElementTree.parse(root / "r.xml").getroot().itertext()),
        "site": site_text(root / "site"),
    }


@pytest.mark.parametrize("name", PLACES)
def test_the_place_is_shown_cut_around_the_difference(tmp_path, name):
    old, new, wanted = PLACES[name]
    told = reports(root := pair(tmp_path, old, new))
    told |= {"diff": diff(root).out, "diff's json": (root / "results.json").read_text()}
    told |= {"fuzz": fuzz(root).out}
    assert [(by, each) for by, text in told.items() for each in wanted if each not in text] == []
    assert [by for by, text in told.items() if FILLER in text] == []


def test_a_long_metric_is_cut_around_the_difference(tmp_path):
    old, new = (f"note {'x' * 500}{word}\n" for word in ("APPLE", "MELON"))
    told = reports(root := printing(tmp_path, old, new, outputs={"note": "text"}))
    told["diff"] = diff(root).out
    assert [by for by, text in told.items() if "APPLE" not in text or "MELON" not in text] == []


def test_two_unreadable_files_show_where_they_differ(tmp_path):
    old, new = (does("", {"out.json": f"{{{word}}}"}) for word in ("APPLE", "MELON"))
    done = diff(pair(tmp_path, old, new))
    assert done.status == 1
    assert "APPLE" in done.out
    assert "MELON" in done.out


def test_the_name_of_a_file_stays_text(tmp_path):
    done = diff(pair(tmp_path, does("ok\n", {"APPLE\nMELON": "1"}), does("ok\n")))
    assert done.status == 1
    assert "APPLE\nMELON" not in done.out


def test_one_missing_line_is_one_difference(tmp_path):
    root = pair(tmp_path, "seq 1 100", "seq 1 100 | grep -vx 3")
    checked, compared = run_on_host(root), diff(root)
    assert checked.result("new", "c")["different"] == compared.document["different"] == 1
    assert "1 of 100 lines" in checked.out
    assert "line 3" in compared.out


def test_two_spellings_of_a_value_are_one_group(tmp_path):
    problem = {"cases": {"c": {"args": [], "metrics": {"angle": 90.5}}}}
    printed = {"a": "180", "b": "180.000", "c": "90.5"}
    ports = {name: {"run": f"echo angle {value}"} for name, value in printed.items()}
    root = repository(tmp_path, problem, ports, {})
    assert "a, b p/c: mismatch" in run_on_host(root).out
    assert diff(root).document["differences"][0]["groups"] == [["a", "b"], ["c"]]


def test_a_time_stamp_is_masked_and_its_record_is_still_compared(tmp_path):
    stamp = "TX $(date +%H:%M:%S.%N)"
    root = pair(tmp_path, f'echo "{stamp} 100.00"; echo end', f'echo "{stamp} 999.00"; echo end')
    done = diff(root)
    assert done.status != 0
    assert "--ignore " not in done.out + done.err
    assert diff(root, "--mask", r"\d\d:\d\d:\d\d\.\d+").status == 1


@pytest.mark.parametrize(
    ("old", "new", "options", "forgiven"),
    [
        ("a  1\nb  2\nc 3\n", "a 1\nb 2\nc 3\n", ["--allow", "spacing"], {"spacing": 2}),
        ("a 1.0\n", "a 1\n", ["--allow", "spelling,spacing"], {"spelling": 1, "spacing": 0}),
        ("a 1.5\n", "a 1.5001\n", ["--relative", "1e-3"], {"tolerance": 1}),
        ("a 10:00 x\n", "a 11:11 x\n", ["--mask", r"\d\d:\d\d"], {"mask": 1}),
        ("TX 1\nend\n", "TX 2\nend\n", ["--ignore", "^TX"], {"ignore": 1}),
        ("same\n", "same\n", [], {}),
    ],
)
def test_a_green_verdict_lists_what_was_forgiven(tmp_path, old, new, options, forgiven):
    done = diff(root := printing(tmp_path, old, new), *options)
    assert (done.status, done.document["forgiven"]) == (0, forgiven)
    assert all(name in done.out for name in forgiven)
    drawn = fuzz(root, *options)
    assert (drawn.status, drawn.document["forgiven"].keys()) == (0, forgiven.keys())


def test_every_report_of_a_green_run_lists_what_was_forgiven(tmp_path):
    rules = {"stdout": {"allow": ["spacing"]}}
    told = reports(printing(tmp_path, "a  1\n", "a 1\n", compare=rules))
    assert [by for by in ("run", "json", "markdown", "site") if "spacing" not in told[by]] == []


@pytest.mark.parametrize("command", [run_on_host, diff])
def test_a_red_verdict_does_not_say_that_every_digit_agrees(tmp_path, command):
    done = command(printing(tmp_path, "n 5\npaid 12.50 EUR\n", "n 5\nowed 99.00 USD extra\n"))
    assert done.status == 1
    assert "every digit" not in done.out


def test_other_failures_are_not_filed_under_the_first_one(tmp_path):
    new = 'if grep -q 250 "$1"; then echo APPLE; else echo ok; echo MELON > extra.txt; fi'
    cases = {"c": {"data": "in.txt"}, "d": {"data": "d.txt"}}
    done = run_on_host(pair(tmp_path, "echo ok", new, files={"d.txt": "7\n"}, cases=cases))
    assert "APPLE" in done.out
    assert "extra.txt" in done.out


def test_a_wrong_value_is_not_filed_under_a_difference_of_spacing(tmp_path):
    new = 'if grep -q 250 "$1"; then echo "sum  1"; else echo "sum 2"; fi'
    cases = {"c": {"data": "in.txt"}, "d": {"data": "d.txt"}}
    done = run_on_host(pair(tmp_path, "echo sum 1", new, files={"d.txt": "7\n"}, cases=cases))
    assert "sum 2" in done.out


def test_no_mask_is_advised_for_a_value_that_is_steady_in_the_reference(tmp_path):
    done = diff(pair(tmp_path, "echo total 100; echo end", 'echo "total $$"; echo end'))
    assert done.status == 1
    assert not any(done.document["advice"].values())


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        (does("a 1\n"), does("a  1\n"), {}),
        (does("a 1\n", {"f": "1.0"}), does("a  1\n", {"f": "1"}), {}),
        (does("a 1\n"), does("a  1.0\n"), {"stdout": {"allow": ["spacing"]}}),
    ],
    ids=["one stream", "two streams", "on top of a rule"],
)
def test_the_rule_that_run_advises_turns_it_green_as_it_is_written(tmp_path, old, new, rules):
    told = run_on_host(pair(tmp_path, old, new, compare=rules)).out
    for advised in re.findall(r"`([^`]*: \{[^`]*)`", told):
        rules = rules | yaml.safe_load(advised)
    assert run_on_host(pair(tmp_path, old, new, compare=rules)).status == 0


def test_the_reference_is_not_counted_against_itself(tmp_path):
    root = printing(tmp_path, "same\n", "same\n")
    assert "1 case passed" in run_on_host(root).out
    assert fuzz(root, "old").status != 0
