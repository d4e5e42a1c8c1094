"""Long columns get the verdicts that values.py defines."""

import random
from decimal import Decimal

import pytest

from harness.compare import bulk
from harness.compare.pairing import sorted_order
from harness.compare.values import match_lists
from harness.model import Field, Tolerance
from harness.model.columns import as_series
from harness.model.fields import NOISE
from harness.support.frames import pl

TOLERANCES = [
    NOISE,
    NOISE.with_parts(None, Decimal("1e-9")),
    Tolerance(Decimal(0)),
    Tolerance(Decimal("1e-4")),
    Tolerance(Decimal("1e-9"), Decimal("0.01")),
]
ODD_NUMBERS = [
    *("0", "-0.0", "0e0", "1e-400", "2e-400", "1e400", "1e401", "nan", "-nan", "NaN", "inf"),
    *("1", "1.", "001", "+1", "1.0D+00", "1.0001", "1.00010000000000000001", "0.9999", "361", "10"),
    *("42.10-", "-42.1", "−42.1", "0.1", "0.10000000000000001", "-Inf"),
    *("9007199254740993", "9.007199254740992e15"),
    *("9007199254740992", "70368744177664.01", "70368744177664.02", "1" + "0" * 1200, "1e99999"),
]  # fmt: skip
WORDS = [" ", "  ", "\t", "x", "é", "=", ", ", " ,", "-", ".", "\r", "\u00a0", "e", "(", "_"]
SPELLINGS = ["{!r}", "{:.17g}", "{:.2f}", "{:.4f}", "{:.12E}", "{:.0f}", "{:012.5f}"]


def numbers(rng):
    """Returns two numbers, which are often one, or near each other."""
    if rng.random() < 0.4:
        return rng.choice(ODD_NUMBERS), rng.choice(ODD_NUMBERS)
    value = round(rng.uniform(-1, 1) * 10 ** rng.randint(-12, 17), rng.randint(0, 20))
    other = value * (1 + rng.choice([0, 0, 2e-16, 1e-12, -1e-9, 1e-4, 0.5]))
    return rng.choice(SPELLINGS).format(value), rng.choice(SPELLINGS).format(other)


def lines(rng):
    one = other = ""
    for _ in range(rng.randint(0, 3)):
        word, (first, second) = rng.choice(WORDS), numbers(rng)
        one += word + first
        other += (word if rng.random() < 0.8 else rng.choice(WORDS)) + rng.choice([first, second])
    return one + "\n", other + "\n"


def assert_equal_verdicts(field, allow, pairs):
    expected, actual = map(list, zip(*pairs, (None, "1"), ("1", None), (None, None), strict=True))
    plain = match_lists(field, allow, expected, actual)
    long = bulk.match_series(field, allow, as_series(expected), as_series(actual))
    disputed = set(plain.wrong) ^ set(long.wrong)
    assert [(expected[at], actual[at]) for at in disputed] == []
    assert dict(long.forgiven) == plain.forgiven
    assert 0 < len(plain.wrong) < len(expected)


@pytest.mark.parametrize("tolerance", TOLERANCES)
@pytest.mark.parametrize("modulo", [None, Decimal(360)])
@pytest.mark.parametrize("kind", ["number", "integer", "literal", None])
def test_numbers(tolerance, modulo, kind):
    rng = random.Random(1)
    pairs = [numbers(rng) for _ in range(3000)] + [('"1"', "1"), ("true", "true")]
    assert_equal_verdicts(Field("x", kind, tolerance, modulo), set(), pairs)


@pytest.mark.parametrize("tolerance", TOLERANCES)
@pytest.mark.parametrize("allow", [set(), {"spacing"}, {"spelling"}, {"spacing", "spelling"}])
def test_lines(tolerance, allow):
    rng = random.Random(2)
    assert_equal_verdicts(Field("x", "words", tolerance), allow, [lines(rng) for _ in range(3000)])


@pytest.mark.parametrize("allow", [set(), {"spacing"}])
def test_the_order_of_lines(allow):
    rng, field = random.Random(3), Field("x", "words", TOLERANCES[1])
    texts = [text for _ in range(3000) if len(text := lines(rng)[0]) < 1000]
    plain, long = (sorted_order(field, allow, each) for each in (texts, as_series(texts)))
    assert [texts[at] for at in long] == [texts[at] for at in plain]


ODD_BINARY = [0, -0.0, 1, 361, 1.0001, 0.01, 2**53, 2**53 + 1, 2**63 - 1, 1e16, 5e-324, 1.7e308]
ODD_BINARY += [-1.7e308, float("nan"), float("inf"), float("-inf")]


def binary_numbers(rng):
    if rng.random() < 0.3:
        return rng.choice(ODD_BINARY), rng.choice(ODD_BINARY)
    value = round(rng.uniform(-1, 1) * 10 ** rng.randint(-12, 18), rng.randint(0, 8))
    other = value * (1 + rng.choice([0, 2e-16, 1e-13, 1e-12, -1e-9, 1e-4, 0.5]))
    return value, rng.choice([other, round(other, 4), value + 1, round(value + 1e-4, 4)])


def stored_as(dtype, values):
    if dtype.is_float():
        return pl.Series(list(map(float, values))).cast(dtype)
    whole = [int(each) if abs(each) < 2**63 else 0 for each in values]
    return pl.Series(whole if dtype.is_signed_integer() else list(map(abs, whole)), dtype=dtype)


@pytest.mark.parametrize("tolerance", TOLERANCES)
@pytest.mark.parametrize("modulo", [None, Decimal(360)])
@pytest.mark.parametrize(
    "types",
    [
        (pl.Float64, pl.Float64),
        (pl.Float64, pl.Float32),
        (pl.Float64, pl.Int64),
        (pl.Int64, pl.Float64),
        (pl.Int64, pl.UInt64),
    ],
)
def test_binary_numbers(tolerance, modulo, types):
    rng = random.Random(4)
    sides = list(
        map(stored_as, types, zip(*(binary_numbers(rng) for _ in range(4000)), strict=True))
    )
    field = Field("x", "number" if types[0].is_float() else "integer", tolerance, modulo)
    expected, actual = ([str(each) for each in side] for side in sides)
    plain, long = (
        match_lists(field, set(), expected, actual),
        bulk.match_series(field, set(), *sides),
    )
    assert [(expected[at], actual[at]) for at in set(plain.wrong) ^ set(long.wrong)] == []
    assert dict(long.forgiven) == plain.forgiven
    assert 0 < len(plain.wrong) < len(expected)
