import os
import runpy
from itertools import islice
from pathlib import Path

import pytest

from harness.model import Case, Input
from harness.reference import Data
from harness.sources.reference import UnstableError, reference_of
from harness.suite.problems import read_input
from tests.support import ROOT, conform

NAME = "logistic-sgd"
reference = runpy.run_path(str(ROOT / "expected" / NAME / "reference.py"))


def test_the_generator_is_that_of_dotnet():
    assert [*islice(reference["subtractive"](), 3)] == [1559595546, 1755192844, 1649316166]


def test_the_articles_figures(problems):
    if not (people := os.getenv("CONFORM_PEOPLE")):
        pytest.skip("needs the article's data: make test PEOPLE=FILE")
    answer = reference["solve"](Data(read_input(Path(people), problems[NAME].table).read()))

    def figures(decimals, *names):
        return [round(answer[name], decimals) for name in names]

    losses = [f"loss_epoch_{epoch}" for epoch in range(0, 1000, 200)]
    assert figures(4, *losses) == [0.2490, 0.2331, 0.2206, 0.2100, 0.2009]
    weights = [10.22, 0.13, 0.38, 0.12, -10.23, 0.61, 0.11, -0.10]
    assert figures(2, *reference["PARAMETERS"]) == [*weights, 0.66]
    assert figures(4, "train_accuracy", "test_accuracy", "probability") == [0.8150, 0.7500, 0.4752]
    matrix = ("true_negative", "false_positive", "false_negative", "true_positive")
    assert figures(0, *matrix) == [16, 10, 0, 14]


def test_one_case_never_predicts_class_one(problems):
    metrics = {m.name: float(m.printed) for m in problems[NAME].cases["one-sided"].metrics}
    assert metrics["true_positive"] + metrics["false_positive"] == metrics["f1"] == 0


@pytest.mark.parametrize("score", [-1e-9, 0, 1e-9])
def test_a_row_tuned_to_a_tie_is_refused_as_unstable(problems, score):
    content = problems[NAME].cases["short-batch"].input.read()
    answer = reference["solve"](Data(content))
    rest = answer["weight_michigan"] + answer["weight_liberal"] + answer["bias"]
    income = 100000 * (score - rest) / answer["weight_income"]
    row = f"F,0,michigan,{income:.15f},liberal,test\n"
    given = Input.of(Path("tie.csv"), "case.csv", content + row.encode())
    (answer,) = reference_of(problems[NAME]).answers([Case("tie", given, problems[NAME].rules)])
    assert isinstance(answer, UnstableError)


def test_the_audit_catches_every_mistake():
    done = conform("audit", "--suite", ROOT, "--problem", NAME)
    assert done.status == 0
    assert "11 of 11 caught" in done.out
