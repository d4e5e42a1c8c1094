"""Planted faults: those of a kind that needs no catalogue are named, and none is named wrongly."""

import math
import random
import struct
from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

import pytest

from harness.model import Field
from harness.model.rows import answered
from tests.causes.support import TIGHT, of_rows, problem_of


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def rounded(places, rule, scale=1):
    return lambda x: (Decimal(repr(x)) * scale).quantize(Decimal(1).scaleb(-places), rule)


def chaos(step):
    def iterate(x):
        x = x / 101 + 0.001
        for _ in range(90):
            x = step(x)
        return x

    return iterate


def smooth(x):
    return math.sqrt(x + 1) * 3.7 + math.log(x + 2)


def wave(x):
    return math.sin(x) * 40


def in_singles(x):
    return single(
        single(single(math.sqrt(single(single(x) + 1))) * single(3.7)) + single(math.log(x + 2))
    )


def series(x, terms):
    return sum((x / 50) ** n / math.factorial(n) for n in range(terms))


def newton(x, steps):
    root = x + 1
    for _ in range(steps):
        root = (root + (x + 1) / root) / 2
    return root


RULES = [ROUND_HALF_EVEN, ROUND_HALF_DOWN, ROUND_DOWN]
# The id, the right function, and the port's.
PLANTED = [
    ("single-precision", smooth, in_singles),
    ("single-precision", smooth, lambda x: single(smooth(x))),
    ("single-precision", smooth, lambda x: f"{in_singles(x):.9g}"),
    ("single-precision", smooth, lambda x: f"{in_singles(x):.12f}"),
    ("single-precision", smooth, lambda x: smooth(single(x))),
    ("single-precision", lambda x: smooth(x) / 3, lambda x: in_singles(x) / 3),
    ("single-precision", wave, lambda x: single(single(math.sin(single(x))) * 40)),
    ("single-precision", math.exp, lambda x: single(math.exp(single(x / 2))) ** 2),
    *(
        ("rounding-rule", rounded(places, ROUND_HALF_UP), rounded(places, rule))
        for places in (0, 1, 2)
        for rule in RULES
    ),
    ("rounding-rule", rounded(2, ROUND_HALF_UP), lambda x: round(x, 2)),
    (
        "rounding-rule",
        rounded(2, ROUND_HALF_UP, Decimal("1.05")),
        rounded(2, ROUND_DOWN, Decimal("1.05")),
    ),
    ("rounding-rule", lambda x: round(smooth(x) * 7), lambda x: int(smooth(x) * 7)),
    *(
        ("constant-factor", smooth, lambda x, k=k: smooth(x) * k)
        for k in (math.pi / 180, 180 / math.pi, math.log(10), 100, 0.001, 2, 1.05)
    ),
    ("constant-factor", lambda x: f"{wave(x):.6f}", lambda x: f"{wave(x) * 0.3048:.6f}"),
    ("constant-factor", lambda x: x * x * math.pi, lambda x: x * x * 3.14),
    *(("constant-offset", smooth, lambda x, k=k: smooth(x) + k) for k in (1, -0.5, 273.15, 1e-3)),
    ("constant-offset", int, lambda x: int(x) + 1),
    ("constant-offset", lambda x: f"{wave(x):.4f}", lambda x: f"{wave(x) - 32:.4f}"),
    ("sensitive-input", chaos(lambda x: 3.9 * x * (1 - x)), chaos(lambda x: 3.9 * (x - x * x))),
    ("sensitive-input", chaos(lambda x: 4 * x * (1 - x)), chaos(lambda x: 1 - (2 * x - 1) ** 2)),
    ("sensitive-input", lambda x: math.sin((x + 0.1) * 1e13), lambda x: math.sin(x * 1e13 + 1e12)),
]
OTHERS = [
    (smooth, lambda x: math.sqrt(x + 1) * 3.7),
    (smooth, lambda x: math.sqrt(x + 1) * 3.7 + math.log10(x + 2)),
    (smooth, lambda x: math.sqrt(x) * 3.7 + math.log(x + 2)),
    (smooth, lambda x: smooth(x) * 2 + 1),
    (smooth, lambda x: smooth(x) ** 2),
    (smooth, lambda x: 1 / smooth(x)),
    (smooth, lambda x: smooth(int(x))),
    (smooth, lambda x: smooth(x) * (2 if x > 50 else 1)),
    (smooth, lambda x: smooth(x) + (1 if x > 50 else 0)),
    (smooth, lambda x: smooth(x) * (10 if x > 50 else 100)),
    (smooth, lambda x: min(smooth(x), 30)),
    (smooth, lambda x: smooth(x) + random.Random(x).gauss(0, 0.01)),
    (smooth, lambda x: smooth(x) * (1 + random.Random(x).gauss(0, 1e-4))),
    (smooth, lambda x: single(smooth(x) + math.sin(x))),
    (smooth, lambda x: single(smooth(x) * (1.5 if x > 90 else 1))),
    (smooth, lambda x: math.nan if x > 90 else smooth(x) * 2),
    (smooth, lambda x: 0 if x > 90 else smooth(x)),
    (wave, lambda x: abs(wave(x))),
    (wave, lambda x: math.cos(x) * 40),
    (wave, lambda x: math.sin(math.radians(x)) * 40),
    (lambda x: series(x, 30), lambda x: series(x, 12)),
    (lambda x: series(x, 30), lambda x: series(x, 5)),
    (lambda x: newton(x, 30), lambda x: newton(x, 6)),
    (int, lambda x: int(x) + (x > 50)),
    (int, lambda x: int(x) + (int(x) % 7 == 0)),
    (lambda x: int(x * 1000), lambda x: int(x * 1000) % 65536),
    (lambda x: int(x) // 4, lambda x: int(x) // 5),
    (lambda x: 5.5 if x >= 12.5 else x, lambda x: 5.5 if x > 12.5 else x),
    (rounded(2, ROUND_HALF_UP), rounded(2, ROUND_HALF_UP, Decimal("1.001"))),
    (
        rounded(2, ROUND_HALF_UP),
        lambda x: rounded(2, ROUND_HALF_UP)(x) + Decimal("0.02") * (x > 50),
    ),
    (lambda x: x * 9 / 5 + 32, lambda x: (x + 32) * 5 / 9),
    (lambda x: x % 7, lambda x: x % 8),
]
PROBLEM = problem_of(["x"], [Field("y", "number", TIGHT)])


class FunctionSource:
    def __init__(self, function):
        self.function = function

    def answers(self, cases):
        cells = (case.input.read().split() for case in cases)
        answers = ([{"y": str(self.function(float(x)))} for x in xs] for xs in cells)
        return [answered(PROBLEM, case, own) for case, own in zip(cases, answers, strict=True)]


def named(right, wrong, seed):
    rng = random.Random(seed)
    # With a last digit of 5, some are ties. None is whole, as a whole number is never nudged.
    texts = [
        "12.5",
        *(
            f"{rng.uniform(1, 100):.{rng.randint(1, 3)}f}"[:-1] + rng.choice("55137")
            for _ in range(200)
        ),
    ]
    expected, actual = ([function(float(x)) for x in texts] for function in (right, wrong))
    return of_rows({"x": texts}, expected, actual, source=FunctionSource(right)).ids


@pytest.mark.parametrize("seed", [1, 2])
def test_planted_faults_are_named_and_never_wrongly(seed):
    found = {
        index: (cause, named(right, wrong, seed))
        for index, (cause, right, wrong) in enumerate(PLANTED)
    }
    missed = {index: cause for index, (cause, ids) in found.items() if not ids}
    print(f"{len(PLANTED) - len(missed)} of {len(PLANTED)} named; missed: {missed}")
    assert {index: ids for index, (cause, ids) in found.items() if ids not in ([], [cause])} == {}
    assert len(missed) <= 2


@pytest.mark.parametrize("seed", [1, 2])
def test_faults_of_other_kinds_get_no_name(seed):
    found = {index: named(right, wrong, seed) for index, (right, wrong) in enumerate(OTHERS)}
    assert {index: ids for index, ids in found.items() if ids} == {}


def test_there_are_enough_of_each():
    assert min(len(PLANTED), len(OTHERS)) >= 30
