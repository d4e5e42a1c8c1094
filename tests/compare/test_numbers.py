import math
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.compare.values import match
from harness.model import Field, Tolerance
from harness.model.numbers import EXACT, read_number
from harness.support.text import printable
from tests.support import read_named


def metric(expected, relative="1e-4", absolute="0"):
    field = Field("m", None, Tolerance(Decimal(relative), Decimal(absolute)))
    return SimpleNamespace(
        matches=lambda actual: match(field, set(), expected, actual).agrees,
        allowed=field.allowed(expected),
    )


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        ("+1", "1"),
        (".5", "0.5"),
        ("-.5", "-0.5"),
        ("5.", "5"),
        ("000150", "150"),
        ("1e-3", "0.001"),
        ("1.0E+000", "1"),
        ("1.0D-03", "0.001"),
        ("1.0d0", "1"),
        ("¯1.5E¯7", "-0.00000015"),
        ("−2.5", "-2.5"),
        ("-0.000000", "0"),
    ],
)
def test_numbers_are_read_as_languages_print_them(printed, meant):
    assert Decimal(read_number(printed)) == Decimal(meant)


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        ("0,75", "locale"),
        ("******", "overflow"),
        ("1_0", "separators"),
        ("12.3-", "sign"),
        ("- 3", "space after the sign"),
        ("= 3", "only a space"),
        ("3/4", "fraction"),
        ("74%", "percentage"),
        ("1 2", "more than one word"),
        ("", "missing"),
        ("٣", "print it like"),
        ("0x10", "print it like"),
        ("1e999999999", "print it like"),
        ("9" * 5000, "print it like"),
    ],
)
def test_anything_else_is_bad_output_with_its_cause(printed, cause):
    reading = read_named(f"m {printed}\n", ["m"])
    assert not reading.values
    assert cause in reading.faults[0]


@pytest.mark.parametrize("printed", ["nan", "-nan", "NaN", "inf", "-Inf", "Infinity", "+inf.0"])
def test_nan_and_infinity_never_conform(printed):
    assert not metric("1.0", relative="1e300", absolute="1e300").matches(read_number(printed))


@pytest.mark.parametrize(
    ("actual", "expected", "absolute", "verdict"),
    [
        ("1.0001", "1.0", "0", True),
        ("0.9999", "1.0", "0", True),
        ("1.00010000000000000000000000000000000001", "1.0", "0", False),
        ("1.0", "0.9999", "0", False),  # scaled by the expected value, not the larger one
        ("5e-9", "1e-9", "0", False),
        ("0.000001", "0.0", "1e-6", True),
        ("0.000002", "0.0", "1e-6", False),
        ("37.0", "37", "0", True),
        ("100001", "100000", "5", False),
        ("0.753594", "0.7538", "1e-6", False),
    ],
)
def test_comparison(actual, expected, absolute, verdict):
    assert metric(expected, absolute=absolute).matches(actual) is verdict


decimals = st.decimals(-(10**9), 10**9, places=9)


@given(decimals, decimals)
def test_comparison_agrees_with_exact_fractions(actual, expected):
    bound = max(Fraction(1, 2) * abs(Fraction(expected)), Fraction(1, 10**6))
    verdict = abs(Fraction(actual) - Fraction(expected)) <= bound
    assert metric(f"{expected:f}", "0.5", "1e-6").matches(str(actual)) is verdict


@given(decimals, st.sampled_from([1, -1]))
def test_the_boundary_is_exact(expected, side):
    rule = metric(f"{expected:f}", absolute="1e-6")
    edge = EXACT.add(expected, side * rule.allowed)
    assert rule.matches(str(edge))
    assert not rule.matches(str(EXACT.add(edge, side * Decimal("1e-60"))))


@given(
    st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["{!r}", "{:.17E}", "{:f}"])
)
def test_any_float_survives_printing(value, form):
    assert math.isclose(float(read_number(form.format(value))), value, abs_tol=1e-6)


@given(st.text())
def test_each_metric_gets_a_value_or_a_fault(noise):
    reading = read_named(f"a {noise}\n{noise}", ["a", "b"])
    assert len(reading.values) + len(reading.faults) == 2


@given(st.permutations(["a 1", " b\t 2.5 \r", "Welcome to BASIC", "", "c 9"]))
def test_order_spacing_and_banners_do_not_matter(lines):
    reading = read_named("\n".join(lines), ["a", "b"])
    assert reading.values == {"a": "1", "b": "2.5"}
    assert reading.faults == []
    assert sorted(reading.log) == ["Welcome to BASIC", "c 9"]


@pytest.mark.parametrize(
    ("output", "fault"),
    [
        ("log_loss 1\nlog_loss 1", "printed 2 times"),
        ("logloss 1", "the program prints 'logloss'"),
        ("LOG_LOSS 1", "the program prints 'LOG_LOSS'"),
        ("log loss 1", "the program prints 'log loss'"),
        ("log_loss: 1", "only a space"),
        ("banner\flog_loss 1", "is missing"),
    ],
)
def test_missing_and_repeated_metrics(output, fault):
    assert fault in read_named(output, ["log_loss"]).faults[0]


@given(
    st.lists(st.sampled_from([*"#:[ \n\r\x1b\x9b\0\u2028m", "::", "##[", "\x1b[0m"])).map("".join)
)
def test_printable_text_steers_nothing(text):
    safe = printable(text)
    assert safe.replace("\n", "").isprintable()
    assert "##[" not in safe
    assert not any(line.lstrip().startswith("::") for line in safe.splitlines())
    assert printable(safe) == safe
