"""A large suite makes a site of bounded size, which still leads to what fails."""

from dataclasses import replace

from harness.model import Audit, MetricResult, Result, Results, Status
from harness.report.site.pages import render
from tests.report.site.support import dead_links, words


def site_of(suite, cases):
    """Only the last case fails."""
    problem = suite.problems["mean"]
    names = [f"c{number:05}" for number in range(cases)]
    problem = replace(problem, cases={n: replace(problem.cases["small"], name=n) for n in names})
    results = [Result("perl", "mean", name, Status.PASS) for name in names]
    results[-1] = replace(results[-1], status=Status.CRASH)
    larger = replace(suite, problems={"mean": problem})
    return render(larger, Results(results=tuple(results)), [Audit(problem)])


def test_ten_times_the_cases_make_a_site_no_larger(suite):
    small, large = (sum(map(len, site_of(suite, cases).values())) for cases in (300, 3000))
    assert large < small * 1.01


def test_the_failure_among_many_cases_can_be_reached(suite):
    site = site_of(suite, 1000)
    assert not dead_links(site)
    assert b'href="ports/perl.html#mean/c00999"' in site["index.html"]
    assert "data/mean/c00999.csv" in site
    assert "999 of 1,000 cases passed. 200 are shown" in words(site["ports/perl.html"])


def test_the_wrong_metric_among_many_is_shown(suite):
    metrics = tuple(MetricResult(f"m{n}", "1", "1", n < 499) for n in range(500))
    results = Results(results=(Result("perl", "mean", "x", Status.MISMATCH, metrics=metrics),))
    page = words(render(suite, results, [])["ports/perl.html"])
    assert "≠ m499" in page
    assert "100 of 500 metrics" in page
