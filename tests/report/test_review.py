"""The report for a reviewer, from each command, as Markdown and as a page."""

import html
import json
import shutil
from dataclasses import replace
from hashlib import sha256

import pytest

from harness.model import Difference, Result, Results, Status
from harness.report.markdown import markdown
from harness.workflows.merge import read_results
from tests.report.site.support import words
from tests.support import ROOT, add_port, conform, git, run_on_host, start, write, x_suite
from tests.trust.support import HOST, diff, does, fuzz, pair

OLD = 'BEGIN { for (i = 1; i <= 9; i++) print "t", i ".50"; print 1 > "run.log" }'
NEW = OLD.replace('".50"', '(i > 4 ? ".51" : ".50")')


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(tmp_path, {"old.awk": OLD, "new.awk": NEW, "in.txt": "3\n"})


def loose(*options, programs=("old.awk", "new.awk")):
    return conform("diff", *programs, "--data", "in.txt", *HOST, "--json", "d.json", *options)


def page(folder):
    conform("report", "d.json", "--html", "site")
    return (folder / "site/index.html").read_bytes()


def test_loose_programs_get_the_whole_report_with_no_suite(here):
    done = loose("--relative", "1e-6", "--ignore-file", "*.log", "--markdown", "r.md")
    assert "standard output: 5 of 9 differ" in done.out
    wanted = [
        "2 programs do not agree",
        "Compared 9 lines with the answers of old.awk",
        *(sha256(text.encode()).hexdigest() for text in (OLD, NEW, "3\n")),
        "all output: numbers within 1e-6 relative",
        "Ignored files: run.log",
        "5 of 9 differ",
        "tolerance 1e-6 relative",
    ]
    for text in (words(page(here)), html.unescape((here / "r.md").read_text())):
        assert [each for each in wanted if each not in text] == []
    assert loose("--relative", "0.1", "--markdown", "r.md").status == 0
    assert "Errors within the tolerance" in (here / "r.md").read_text()
    assert b'<svg class="curve"' in page(here)


@pytest.mark.parametrize(
    ("old", "new", "options", "status"),
    [
        (does("1\n"), does("1\n"), [], 0),
        (does("1\n"), does("2\n"), [], 1),
        (does("1\n"), "kill -9 $$", [], 1),
        (does("no\n", status=4), does("no\n", status=4), [], 1),
        (does("no\n", status=4), does("no\n", status=4), ["--status", 4], 0),
        (does(), does(), [], 1),
    ],
)
@pytest.mark.parametrize("command", [diff, fuzz])
def test_the_report_has_the_verdict_of_the_call(tmp_path, command, old, new, options, status):
    root = pair(tmp_path / "suite", old, new)
    assert command(root, *options).status == status
    site = tmp_path / "site"
    assert (
        conform("report", root / "results.json", "--suite", root, "--html", site).status == status
    )
    review = words((site / ("index.html" if command is diff else "review.html")).read_bytes())
    assert sha256(old.encode()).hexdigest() in review


def test_a_gap_of_diff_is_one_of_its_report(toy):
    add_port(toy, "second")
    add_port(toy, "absent", settings="run: no-such-tool {data}\nversion: no-such-tool -v\n")
    for ports, status in [((), 0), (("good", "second", "absent"), 3), (("good", "absent"), 3)]:
        assert run_on_host(toy, *ports, command="diff").status == status
        assert conform("report", toy / "results.json").status == status


def test_results_of_diff_never_pass_for_those_of_a_run(toy):
    add_port(toy, "second")
    run_on_host(toy)
    ran = (toy / "results.json").rename(toy / "ran.json")
    run_on_host(toy, command="diff")
    assert "cannot be merged" in conform("report", ran, toy / "results.json").err
    plan = "--matrix", '{"include": [{"port": "good"}]}', "--needs", "{}"
    assert conform("gate", toy / "results.json", *plan, "--suite", toy).status == 2


def test_the_json_of_an_earlier_diff_opens_whole_with_its_verdict(tmp_path):
    released = ROOT / "tests/released/0.2.0/diff.json"
    done = conform("report", released, "--markdown", tmp_path / "r.md", "--html", tmp_path / "site")
    assert done.status == 1
    for text in (
        done.out,
        (tmp_path / "r.md").read_text(),
        (tmp_path / "site/index.html").read_text(),
    ):
        assert "squares.csv:3" in text
        assert "root 1.41421356237" in text


@pytest.mark.parametrize(
    ("gaps", "status"),
    [([], 0), (["nothing was left"], 1), (["c is broken"], 2), (["c cannot run here"], 3)],
)
def test_its_other_verdicts_hold_too(tmp_path, gaps, status):
    document = json.loads((ROOT / "tests/released/0.2.0/diff.json").read_text())
    document |= {"different": 0, "differences": [], "patterns": [], "gaps": gaps, "status": status}
    (tmp_path / "diff.json").write_text(json.dumps(document))
    done = conform("report", tmp_path / "diff.json")
    assert done.status == status
    assert all(gap in done.out for gap in gaps)


@pytest.mark.parametrize("command", ["run", "diff", "fuzz --count 2", "report results.json"])
def test_a_dash_prints_json_and_nothing_else(tmp_path, monkeypatch, command):
    monkeypatch.chdir(root := pair(tmp_path, does("ü\n"), does("ö\n")))
    run_on_host(root)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    runtime = () if command.startswith("report") else HOST
    process = start(*command.split(), *runtime, "--json", "-", encoding="utf-8")
    out, err = process.communicate()
    assert process.returncode == 1
    differences = [each for result in json.loads(out)["results"] for each in result["differences"]]
    assert differences[0]["actual"] == "ö"
    assert "line 1" in err
    assert not (root / "-").exists()


def test_two_reports_cannot_share_standard_output(toy):
    assert conform("run", "--suite", toy, "--json", "-", "--markdown", "-").status == 2


def test_ignored_data_and_sources_stay_off_the_page(here):
    git(here, "init")
    write(here, {"in.txt": "SECRET\n", "new.awk": '{ print; print > "/dev/stderr" }'})
    loose()
    assert b"SECRET" in page(here)
    write(here, {".gitignore": "in.txt\n"})
    loose()
    assert b"SECRET" not in page(here)
    assert sha256(b"SECRET\n").hexdigest().encode() not in page(here)
    source = 'BEGIN { print "HIDDEN" > "/dev/stderr"; exit 3 }'
    for ignored, is_shown in [("", True), ("new.awk\n", False)]:
        write(here, {".gitignore": ignored, "new.awk": source})
        loose()
        assert (b"HIDDEN" in page(here)) == is_shown
        assert (sha256(source.encode()).hexdigest().encode() in page(here)) == is_shown


def test_ignored_data_of_a_run_stays_off_the_site(tmp_path):
    root = pair(tmp_path / "suite", 'cat "$1"', "echo other")
    git(write(root, {"mine.txt": "SECRET\n", ".gitignore": "mine.txt\n"}), "init")
    assert "SECRET" in run_on_host(root, "--data", root / "mine.txt").out
    conform("report", root / "results.json", "--suite", root, "--html", tmp_path / "site")
    pages = list((tmp_path / "site").rglob("*.html"))
    assert pages
    assert [each.name for each in pages if "SECRET" in words(each.read_bytes())] == []


def test_no_path_of_the_machine_reaches_the_page(here):
    (here / "other").mkdir()
    shutil.copy(here / "new.awk", here / "other/old.awk")
    loose(programs=(here / "old.awk", here / "other/old.awk"))
    assert "old.awk (2)" in words(page(here))
    assert here.name.encode() not in page(here)


def test_a_programs_text_stays_text(here):
    hostile = "<script>x</script> </details> ``` | [a](b)"
    prints = f'BEGIN {{ for (i = 1; i < 9; i++) print "{hostile}", i }}'
    write(here, {"new.awk": prints})
    loose("--markdown", "r.md")
    assert b"<script>x" not in page(here)
    outside_code = (here / "r.md").read_text().split("````")[::2]
    assert [part for part in outside_code if "<script>" in part or "[a]" in part] == []


def test_many_differences_are_summed_up_in_every_report(tmp_path):
    def table(amount):
        return does(files={"t.csv": "amount\n" + f"{amount}\n" * 30})

    root = pair(tmp_path / "suite", table("68.36"), table("68.35"))
    files = "--junit", tmp_path / "r.xml", "--markdown", tmp_path / "r.md"
    told = [run_on_host(root, *files).out, diff(root).out, fuzz(root).out]
    told += [(tmp_path / name).read_text() for name in ("r.xml", "r.md")]
    for text in told:
        assert "t.csv: amount: 30 of 30 differ" in text
        assert "t.csv row 1, amount: 68.35, not 68.36" in text


def test_metrics_carry_no_summaries_and_say_where_they_come_from(toy):
    add_port(toy, "wrong", "echo double 1\n")
    results = run_on_host(toy).results
    assert {(str(each["columns"]), each["expected_from"]) for each in results} == {
        ("[]", "the suite")
    }


def test_a_count_is_not_said_to_have_a_tolerance(tmp_path):
    root = x_suite(tmp_path, "{n: 3, x: 1.5}", only="n 3\nx 1.5")
    (case,) = run_on_host(root).document["cases"]
    assert case["rules"][:2] == ["n: exact", "x: within 1e-4 relative"]


def test_markdown_of_very_many_failures_fits_a_step_summary_and_keeps_the_rules(toy):
    run_on_host(toy)
    results: Results = read_results(toy / "results.json")
    places = tuple(Difference(f"line {n}", "<" * 120, ">" * 120) for n in range(20))
    failed = tuple(
        Result(f"p{n}", "toy", "first", Status.MISMATCH, message=f"{n}", differences=places)
        for n in range(500)
    )
    text = markdown(replace(results, results=failed))
    assert len(text.encode()) < 2**20
    assert "more failures did not fit" in text
    assert "Tolerances and rules" in text
    assert text.count("<details>") == text.count("</details>")
