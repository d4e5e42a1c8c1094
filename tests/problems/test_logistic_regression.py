"""Ties the reference to outside truth, and shows that really broken ports are caught."""

import hashlib
import re
import runpy
import shutil
from decimal import Decimal

import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from harness.reference import Data
from tests.support import ROOT, conform, edit, run_on_host, write

NAME = "logistic-regression"
WEIGHTS = ("intercept", "weight_hours", "weight_sleep")
reference = runpy.run_path(str(ROOT / "expected" / NAME / "reference.py"))
solve, Method, split, labels = (reference[name] for name in ("solve", "Method", "split", "labels"))


def after(steps, data):
    method = Method()
    method.steps = steps
    return method(data)


@pytest.fixture
def data(problems):
    return lambda case: Data(problems[NAME].cases[case].input.read())


def test_students_is_the_published_file():
    digest = hashlib.sha256((ROOT / "data" / NAME / "students.csv").read_bytes()).hexdigest()
    assert digest == "922707844b748c72ba187d422009c45831d401659e68a430545db2758669ff16"


def test_the_published_values(data, problems):
    published = ["150", "50", "0.753594", "1.924812", "0.367271", "0.419364", "37", "0.740000"]
    assert [metric.printed for metric in problems[NAME].cases["students"].metrics] == published
    assert [round(value, 6) for value in solve(data("students")).values()] == [
        *map(float, published)
    ]


def test_the_other_published_facts(data):
    students = data("students")
    train, test = split(students, "train"), split(students, "test")
    assert sum(labels(train)) == 92
    assert sum(labels(test)) == 34
    scales = solve.scales(train)
    assert [round(sd, 2) for _, sd in scales] == [2.71, 1.40]
    _, (hours,), (sleep,) = solve.inputs([{"hours": "3.7", "sleep": "6.4"}], scales)
    assert round(hours, 4) == -0.7284
    assert round(sleep, 4) == 0.0109
    assert round(after(1, students)["weight_hours"], 3) == 0.156
    for steps, loss in [(1, "0.641"), (10, "0.471"), (100, "0.419409"), (200, "0.419364")]:
        assert f"{after(steps, students)['log_loss']:.{len(loss) - 2}f}" == loss
    weights = [solve(students)[name] for name in WEIGHTS]
    scores = reference["scores"](weights, solve.inputs(test, scales))
    misses = [y for z, y in zip(scores, labels(test), strict=True) if (z >= 0) != y]
    assert len(misses) == 13
    assert sum(misses) == 9


@pytest.mark.parametrize("case", ["students", "reordered", "crowd", "offset"])
def test_newtons_method_in_scikit_learn_agrees_where_the_descent_converges(data, case):
    train = split(data(case), "train")
    x = list(zip(*solve.inputs(train, solve.scales(train))[1:], strict=True))
    model = LogisticRegression(C=1e15, solver="newton-cholesky", tol=1e-12).fit(x, labels(train))
    answer = solve(data(case))
    assert [answer[name] for name in WEIGHTS] == pytest.approx(
        [*model.intercept_, *model.coef_[0]], abs=1e-8
    )
    assert answer["log_loss"] == pytest.approx(log_loss(labels(train), model.predict_proba(x)))


@pytest.mark.parametrize(
    "case", ["students", "collinear", "separable", "outliers", "offset", "tie"]
)
def test_a_run_in_28_digit_decimals_agrees(data, case):
    train = split(data(case), "train")
    n, columns = len(train), [[Decimal(1)] * len(train)]
    for feature in ("hours", "sleep"):
        values = [Decimal(row[feature]) for row in train]
        mean = sum(values) / n
        sd = (sum((value - mean) ** 2 for value in values) / (n - 1)).sqrt()
        columns.append([(value - mean) / sd for value in values])
    rows, w = list(zip(*columns, labels(train), strict=True)), [Decimal(0)] * 3
    for _ in range(1000):
        errors = [1 / (1 + (-w[0] - w[1] * h - w[2] * s).exp()) - y for _, h, s, y in rows]
        w = [w[j] - sum(map(Decimal.__mul__, errors, columns[j])) / n / 2 for j in range(3)]
    answer = solve(data(case))
    assert [answer[name] for name in WEIGHTS] == pytest.approx([*map(float, w)], abs=1e-9)


def test_the_audit_catches_all_19():
    done = conform("audit", "--suite", ROOT, "--problem", NAME)
    assert done.status == 0
    assert "19 of 19 caught" in done.out


@pytest.fixture
def suite(tmp_path):
    for folder in (f"expected/{NAME}", f"data/{NAME}", "implementations/python"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*-sgd"))
    return tmp_path


def broken(suite, old, new):
    edit(suite / "implementations/python" / NAME / "main.py", old, new)
    return run_on_host(suite)


ROWS = "for row in csv.DictReader(file):"
INTERCEPT = "{weights[0]:.15g}"
FAULTS = {
    "columns by position": (
        ROWS,
        "for row in list(csv.DictReader(file, [*Student._fields, 'split']))[1:]:",
        "reordered",
    ),
    "the first 150 rows train": (
        'splits[row["split"]]',
        'splits["test" if len(splits["train"]) == 150 else "train"]',
        "crowd",
    ),
    "arrays of 200": (ROWS, "for row in list(csv.DictReader(file))[:200]:", "crowd"),
    "exp overflows": ("small = math.exp(-abs(z))", "return 1 / (1 + math.exp(-z))", "outliers"),
    "log of zero": (
        "max(z, 0) - y * z + math.log1p(math.exp(-abs(z)))",
        "-y * math.log(sigmoid(z)) - (1 - y) * math.log(1 - sigmoid(z))",
        "outliers",
    ),
    "a label compared as text": (">= 0.5) == y", ">= 0.5) == str(y)", "students"),
    "the sign of -0.5 lost": (
        INTERCEPT,
        "{int(weights[0])}.{round(abs(weights[0]) % 1 * 1e6):06}",
        "separable",
    ),
    "one digit before the point": (
        "{weights[1]:.15g}",
        "{math.fmod(weights[1], 10):.15g}",
        "outliers",
    ),
    "a rate of 0.49": ("RATE = 0.5", "RATE = 0.49", "collinear"),
    "a rate of 0.005": ("RATE = 0.5", "RATE = 0.005", "students"),
    "stopping early": (
        "weights = step(weights, train)",
        "if math.dist(weights, weights := step(weights, train)) < 0.005: break",
        "collinear",
    ),
    "inputs rounded": ('number(row["hours"])', 'round(number(row["hours"]), 6)', "tiny"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_really_broken_port_is_caught_and_not_misdiagnosed(suite, fault):
    old, new, case = FAULTS[fault]
    done = broken(suite, old, new)
    assert done.status == 1
    assert done.result("python", case)["status"] in ("mismatch", "crash")
    assert not any(error in done.out for error in ("SyntaxError", "NameError", "IndentationError"))
    assert all(result["diagnosis"] == [] for result in done.results)


def test_the_published_numbers_as_constants_are_caught(suite, problems):
    lines = "\n".join(f"{m.name} {m.printed}" for m in problems[NAME].cases["students"].metrics)
    done = broken(suite, "    main()", f"    print({lines!r})")
    assert done.statuses("python").count("pass") == 1
    assert done.result("python", "crowd")["diagnosis"] == ["constant-output"]


def test_updating_inside_the_row_loop_is_told_so(suite):
    done = broken(
        suite, "gradient[j] += error * x[j]", "weights[j] -= RATE * error * x[j] / len(train)"
    )
    students = done.result("python", "students")
    assert students["metrics"][2]["actual"].startswith("0.758788")
    assert students["diagnosis"] == ["update-per-row"]
    assert "this matches moving the weights inside the loop over rows" in done.out


@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [("STEPS = 1000", "STEPS = 999", "steps-999"), (">= 0.5", "> 0.5", "strict-threshold")],
)
def test_the_subtlest_mistakes_are_told_apart(suite, old, new, mistake):
    assert {tuple(r["diagnosis"]) for r in broken(suite, old, new).results} == {(), (mistake,)}


def test_a_changed_expected_intercept_shows_where(suite):
    edit(suite / "expected" / NAME / "expected.yaml", "0.753594", "0.7538")
    done = run_on_host(suite)
    assert done.status == 1
    assert re.search(r"intercept +0\.7538 +0\.753593\d+ +2\.7e-04", done.out)


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        ("1,5,0,train\n2,5,1,train\n3,6,1,test\n", "column 'sleep' is constant"),
        ("1,5,0,train\n2,6,1,train\n", "no test rows"),
        ("1,5,0,train\n" * 10_001, "row 10002: too many rows"),
        ("0.1,0.3,0,train\n0.7,0.9,1,train\n0.4,0.6,1,test\n", "unstable"),
    ],
    ids=["constant", "untested", "long", "on the boundary"],
)
def test_a_table_that_the_method_cannot_take_blames_no_port(suite, rows, told):
    write(suite, {"mine.csv": "hours,sleep,passed,split\n" + rows})
    done = run_on_host(suite, "--data", suite / "mine.csv")
    assert done.status == 2
    assert told in done.err
    assert (done.document) is None
