"""The bundled ports agree with the reference far more closely than the verdict asks."""

import json
import os
from decimal import Decimal

import pytest

from harness.sources.reference import reference_of
from harness.suite.loader import load_suite
from tests.support import ROOT, conform

pytestmark = pytest.mark.skipif(
    not os.getenv("CONFORM_TEST_PORTS"), reason="builds every image; set CONFORM_TEST_PORTS"
)
# The user's own, so that after `make conform` nothing is compiled or run a second time.
CACHE = os.getenv("XDG_CACHE_HOME", "")

SUITE = load_suite(ROOT)
NINE_DIGITS = Decimal("1e-9")
# By problem, case and metric. The case's other metrics are still held to nine digits.
UNSTABLE = {
    ("logistic-regression", "offset", "intercept"): (
        "it is 0.0016, and one rounding of a mean near 1e6 shifts it"
    ),
}


@pytest.fixture(scope="module")
def answers():
    """The reference's own, before they are rounded to be stored."""
    found = {}
    for problem in SUITE.problems.values():
        cases = [case for case in problem.cases.values() if not case.fails]
        for case in reference_of(problem).answers(cases):
            found[problem.name, case.name] = {each.name: each.printed for each in case.metrics}
    return found


@pytest.fixture(scope="module")
def results(base, tmp_path_factory):
    path = tmp_path_factory.mktemp("digits") / "results.json"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", CACHE)
        done = conform("run", "--suite", ROOT, "--runtime", "docker", "--json", path)
    assert path.exists(), done.err
    return json.loads(path.read_text())["results"]


def strays(results, answers):
    """Each metric that is off within its first nine digits, with both values."""
    found = {}
    for result in results:
        case = result["problem"], result["case"]
        printed = {metric["name"]: metric["actual"] for metric in result["metrics"]}
        for name, answer in answers.get(case, {}).items():
            expected = Decimal(answer)
            if abs(Decimal(printed[name]) - expected) > NINE_DIGITS * abs(expected):
                found[*case, name] = f"{printed[name]}, and the reference gives {answer}"
    return found


@pytest.mark.parametrize("port", SUITE.ports)
def test_a_port_agrees_with_the_reference_to_nine_digits(port, results, answers):
    own = [result for result in results if result["port"] == port]
    assert {result["status"] for result in own} == {"pass"}
    assert {key: gap for key, gap in strays(own, answers).items() if key not in UNSTABLE} == {}


def test_every_exception_is_needed(results, answers):
    assert UNSTABLE.keys() <= strays(results, answers).keys()
