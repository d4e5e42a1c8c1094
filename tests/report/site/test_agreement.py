from dataclasses import replace

from harness.model import Result, Results, RowResult, Status, VectorResults
from harness.report.site.agreement import Pair, agreement
from harness.report.site.ports import summaries
from tests.report.site.support import render, words


def among(suite, *results):
    return agreement(summaries(suite, Results(results=results)).values())


def result(port, case="small", status=Status.PASS, **rest):
    return Result(port, "mean", case, status, **rest)


def wrong_row(port, actual):
    rows = (RowResult(2, {"x": "1"}, {"y": "1.0"}, {"y": actual}),)
    return result(port, status=Status.MISMATCH, vectors=VectorResults(5, 1, rows))


def test_one_sentence_stands_for_the_grid_when_all_agree(suite, results):
    passing = tuple(each for each in results.results if each.status is Status.PASS)
    front = words(render(suite, replace(results, results=passing))["index.html"])
    assert "All 4 ports agree with each other" in front
    assert "Which ports agree" not in front


def test_ports_that_share_no_case_are_not_said_to_agree(suite):
    assert among(suite, result("a"), result("b", "signed")) is None


def test_a_port_that_did_not_run_agrees_with_none(suite):
    assert among(suite, result("a"), result("b", status=Status.NOT_RUN)) is None


def test_rows_that_fail_differently_disagree(suite):
    found = among(suite, wrong_row("a", "3.0"), wrong_row("b", "2.0"), wrong_row("c", "2.00"))
    assert [[port.name for port in group.ports] for group in found.groups] == [["b", "c"], ["a"]]
    assert found.pairs[0][1] == Pair(shared=1, different=1)


def test_only_shared_cases_are_compared(suite):
    crash = result("a", "signed", Status.CRASH)
    found = among(suite, result("a"), crash, result("b"), result("c", "signed"))
    assert found.pairs[0][1:] == [Pair(1, 0), Pair(1, 1)]
    assert found.pairs[1][2] == Pair(0, 0)
