import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from harness.model.results import MetricResult, PortInfo, Result, RowResult, Status, VectorResults
from harness.report.site.marks import MARKS
from harness.suite.loader import load_suite
from tests.report.site.support import dead_links, render, words


def test_the_site_is_whole_and_the_same_each_time(suite, results):
    site = render(suite, results)
    assert not dead_links(site)
    assert site == render(load_suite(suite.root), results)


def test_no_local_path_is_published(suite, results):
    everything = b"".join(render(suite, results).values())
    assert b"/home/someone" not in everything
    assert bytes(suite.root) not in everything


def test_the_front_page_says_what_is_broken(suite, results):
    front = words(render(suite, results)["index.html"])
    assert "1 of 4 ports does not conform" in front
    assert "Prolog mean/signed out of tolerance: mean → this matches dropping the sign" in front
    assert "Prolog prolog 1.2.3 ✓ ≠" in front


def test_a_problem_shows_its_method_data_and_mistakes(suite, results):
    site = render(suite, results)
    page = words(site["problems/mean.html"])
    assert b"<mfrac>" in site["problems/mean.html"]
    assert "Data 2 rows x -1 3" in page
    assert "count 2 none mean 2.0 ± 0.0002" in page
    assert "unsigned dropping the sign keep it · ●" in page
    assert "- + n 0 2" in page
    assert site["data/mean/signed.csv"] == b"x\n-1\n3\n"
    assert b'aria-label="x against row: seen, ' in site["problems/mean.html"]


def test_a_problem_needs_no_readme_reference_table_or_port(suite, results):
    site = render(suite, results)
    page = words(site["problems/bare.html"])
    assert "Data not text" in page
    assert "Data 1 line <b>bold</b>" in page
    assert {"data/bare/blob.bin", "data/bare/page.bin"} <= site.keys()
    assert "0 programs" in words(site["programs/bare.html"])


def test_a_source_that_is_not_text_is_only_named(suite, results):
    (suite.ports["perl"].programs["mean"].folder / "table.bin").write_bytes(b"\0\xff")
    page = words(render(load_suite(suite.root), results)["programs/mean.html"])
    assert "table.bin 2 B Not shown" in page
    assert "Perl ✓ conforms 2 non-blank lines" in page


def test_every_status_has_its_own_sign(suite, results):
    every = tuple(Result("perl", "mean", status, status) for status in Status)
    page = words(render(suite, replace(results, results=every))["ports/perl.html"])
    assert len({MARKS[status].sign for status in Status}) == len(Status)
    assert all(f"{status} {mark.sign} {mark.words}" in page for status, mark in MARKS.items())


@pytest.mark.parametrize(
    ("kept", "badge"),
    [(0, "not run"), (2, "1 of 4 ports checked"), (8, "1 of 4 ports failing")],
)
def test_results_may_cover_only_some_ports(suite, results, kept, badge):
    site = render(suite, replace(results, results=results.results[:kept]))
    assert not dead_links(site)
    assert f"conform: {badge}" in words(site["badge.svg"])
    assert ("R: no result" if kept < 8 else "R: conforms, 2/2 pass") in words(site["badges/r.svg"])


def test_fuzzed_cases_share_a_column(suite, results):
    fuzzed = [Result("perl", "mean", f"fuzz-{n:02}", Status.PASS) for n in range(30)]
    fuzzed[17] = replace(fuzzed[17], status=Status.CRASH)
    site = render(suite, replace(results, seed=5, results=tuple(fuzzed)))
    assert not dead_links(site)
    assert "30 others Perl perl 1.2.3 !" in words(site["index.html"])
    assert b'class="sign bad" href="ports/perl.html#mean/fuzz-17"' in site["index.html"]


def test_own_data_is_not_taken_for_the_case_of_that_name(suite, results):
    metrics = (MetricResult("mean", "7.5", "7.5", True),)
    own = Result("perl", "mean", "small", Status.PASS, metrics=metrics)
    site = render(suite, replace(results, results=(own,)))
    assert "not in the suite" in words(site["ports/perl.html"])


@pytest.mark.parametrize("text", ["../../<x-evil a=\"'>", "\ud800\0\u202e", "", "/" * 5000])
def test_hostile_results_become_no_path_and_no_markup(suite, results, text):
    row = RowResult(1, {text: text}, {text: text}, {text: text}, message=text)
    failed = Result(
        *(text, text, text, Status.MISMATCH),
        seconds=float("nan"),
        diagnosis=(text,),
        metrics=(
            MetricResult(text, text, text, False, text, modulo=text),
            MetricResult(text, text, text, False, kind="list", note=text),
        ),
        digits=float("nan"),
        vectors=VectorResults(1, 9, (row,), text, simplest=row, by_digits={-1: 1, 3: -5, 4: 1}),
        waiver=text,
        message=text,
        explanations=(text,),
        log=text,
    )
    both = (failed, Result(text, text, "other", Status.PASS))
    ports = {text: PortInfo(text, text)}
    site = render(suite, replace(results, suite=text, runtime=text, ports=ports, results=both))
    assert not dead_links(site)
    assert all(re.fullmatch(r"([\w~+-]{1,64}/)*[\w~+-]{1,64}\.\w+", name) for name in site)
    pages = b"".join(content for name, content in site.items() if not name.startswith("data/"))
    assert not re.search("<x-evil|[\0\u202e]", pages.decode())
    images = [content for name, content in site.items() if name.endswith(".svg")]
    assert all(ElementTree.fromstring(image).tag.endswith("svg") for image in images)
