"""Random histories of edits and runs: every way of running a suite gives the same verdicts."""

import json
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import DOUBLE, NUMBERS, add_port, conform, run, run_on_host, write, x_suite

PROGRAMS = [
    DOUBLE,
    DOUBLE.replace("* 2", "* 2 + 1"),
    DOUBLE.replace("* 2", "* 2 + $(cat state)") + "echo 5 >state\n",
    f'[ "$(cat "$1")" != 20 ] || exit 1\n{DOUBLE}',
]
SETTINGS = [
    "build: echo 0 >state\n",
    "setup: echo 0 >state\n",
    "setup: echo 0 >state; sleep 600 &\n",
    "build: echo 1 >state\nknown_failures: {toy/second: soon}\n",
]


class Story:
    def __init__(self, root, seed):
        self.root, self.rng = root, random.Random(seed)
        self.choices = {
            "program": PROGRAMS,
            "settings": SETTINGS,
            "relative": ["1e-4", "0.01", "0.5"],
        }
        self.choices |= {case: [number, number, 20] for case, number in NUMBERS.items()}
        self.state = {name: choices[0] for name, choices in self.choices.items()}

    def edit(self):
        for name in self.rng.sample(list(self.choices), 2):
            self.state[name] = self.rng.choice(self.choices[name])
        cases = {c: {"data": c, "metrics": {"double": 2.0 * n}} for c, n in NUMBERS.items()}
        expected = {"tolerance": {"relative": self.state["relative"]}, "cases": cases}
        write(self.root, {f"data/toy/{case}": f"{self.state[case]}\n" for case in NUMBERS})
        write(self.root, {"expected/toy/expected.yaml": json.dumps(expected)})
        add_port(self.root, "port", self.state["program"], self.state["settings"])

    def verdicts(self, *calls):
        results = (result for call in calls for result in run(self.root, *call).results)
        return {r["case"]: (r["status"], r["metrics"], r["flaky"]) for r in results}


@pytest.mark.parametrize("seed", range(3))
def test_cached_uncached_sharded_and_single_runs_agree(tmp_path, base, seed):
    story = Story(tmp_path, seed)
    for _ in range(5):
        story.edit()
        fresh = story.rng.choice([[], ["--no-cache"]])
        ways = [
            [[]],
            [["--no-cache", "--jobs", "1"]],
            [["--runtime", "host"]],
            [["--shard", f"{index}/2", *fresh] for index in (2, 1)],
            [["--case", case, *fresh] for case in story.rng.sample(list(NUMBERS), 3)],
        ]
        story.rng.shuffle(ways)
        first, *others = (story.verdicts(*calls) for calls in ways)
        assert others == [first] * 4, story.state
        assert not any(flaky for _, _, flaky in first.values())


numbers = st.floats(allow_nan=False, allow_infinity=False) | st.integers()
tolerances = st.sampled_from(["relative: 1e-4", "relative: 1e-15", "relative: 0", "absolute: 1e-9"])
stored = st.sampled_from(["7", "7.5"]) | tolerances.map("{{value: 7.0, tolerance: {{{}}}}}".format)
names = st.sampled_from("abc")


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(names, numbers, min_size=1),
    st.dictionaries(names, stored),
    tolerances,
    st.booleans(),
)
def test_what_expect_writes_is_passed_by_the_references_numbers(
    tmp_path, answer, before, tolerance, flow
):
    entries = [f"{name}: {value}" for name, value in before.items()]
    metrics = f"{{{', '.join(entries)}}}" if flow else "".join(f"\n      {e}" for e in entries)
    printed = "\n".join(f"{name} {value!r}" for name, value in answer.items())
    root = x_suite(tmp_path, metrics, f"tolerance: {{{tolerance}}}\n", port=printed)
    write(root, {"expected/toy/reference.py": f"def solve(data):\n    return {answer}\n"})
    assert conform("expect", "--suite", root).status == 0
    assert conform("expect", "--check", "--suite", root).status == 0
    assert run_on_host(root).status == 0
