"""Each cause is named in every format, and not on thin or mixed evidence."""

import json
import math
import struct
from decimal import Decimal

import pytest

from tests.causes.support import FORMS, of_metrics, of_rows, of_stream

LARGE = [9007199254740993, 1234567890123456789, 14695981039346656037]
TIMES = [1614852000, 1614938417, 1615024859]
REALS = [2.718281828459045, 31.41592653589793, 0.5772156649015329]
DIVIDENDS = [-7, 9, -13, 4, -22, -8, 15]


def signed(number, bits):
    return (number + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def each(function, values):
    return values, [function(value) for value in values]


NAMED = {
    "32 bits": ("integer-overflow", *each(lambda n: signed(n, 32), [7, math.factorial(13)])),
    "64 bits": ("integer-overflow", *each(lambda n: signed(n, 64), [7, math.factorial(25)])),
    "expected wraps": ("integer-overflow", [signed(3**30, 32)], [3**30]),
    "signedness": ("integer-overflow", [2**64 - 5, 12], [-5, 12]),
    "exact doubles": ("integer-as-double", *each(lambda n: int(float(n)), LARGE)),
    "shortest doubles": ("integer-as-double", *each(float, LARGE)),
    "quotients": (
        "negative-division",
        [n // 4 for n in DIVIDENDS],
        [int(n / 4) for n in DIVIDENDS],
    ),
    "remainders": (
        "negative-division",
        [n % 5 for n in DIVIDENDS],
        [int(math.fmod(n, 5)) for n in DIVIDENDS],
    ),
    "seconds": ("constant-offset", *each(lambda t: t - 3600, TIMES)),
    "offset of large integers": ("constant-offset", *each(lambda n: n + 1, LARGE)),
    "factor": ("constant-factor", *each(math.degrees, REALS)),
    "sign": ("flipped-sign", *each(lambda x: -x, REALS[:1])),
    "decimals": ("too-few-decimals", *each(lambda x: f"{x:.3f}", REALS)),
    "floats": (
        "single-precision",
        *each(lambda x: struct.unpack("f", struct.pack("f", x))[0], REALS),
    ),
    "cents": ("rounding-rule", [10.37, 21.13, 8.25, 44.41], [10.36, 21.12, 8.25, "44.40"]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("fault", NAMED)
def test_a_cause_is_named_only_while_it_explains_every_value(form, fault):
    cause, expected, actual = NAMED[fault]
    if form in ("list", "rows") and fault.endswith(("doubles", "integers", "seconds")):
        # Declared as numbers, these would be within the tolerance.
        found = of_rows({"x": range(3)}, expected, actual, "integer")
    else:
        found = FORMS[form](expected, actual)
    assert (found.ids, found.remedies) == ([cause], [])
    assert FORMS[form]([*expected, 417], [*actual, 58]).findings == []


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ([5], [-5]),
        ([12.51], [12.52]),
        ([0.333], [0.3]),
        ([1.5], [150.0]),
        ([-90.5], [269.5]),
        ([1614852000], [1614848400]),
        ([2**40], [0]),
        ([14, 40, 80], [13, 39, 79]),
        ([0, 1, 1, 0, 1, 0], [1, 0, 0, 1, 0, 1]),
        ([0, 1, 1, 0, 1, 0], [0, -1, -1, 0, -1, 0]),
        ([0, 1, 1, 0, 1, 0], [1, 1, 1, 1, 1, 1]),
        ([6.626e-34], [1.054e-34]),
        ([6.626e-34], [0.0]),
        ([1.602e-15], [1.603e-15]),
    ],
)
def test_thin_evidence_gets_nothing(form, expected, actual):
    assert FORMS[form](expected, actual).findings == []


def test_the_last_cent_of_a_large_amount_is_no_noise():
    assert FORMS["text"](["1234567890123.45"], ["1234567890123.46"]).findings == []


def test_small_values_that_are_all_doubled_are_no_noise():
    found = FORMS["rows"](*each(lambda x: 2 * x, [1.234e-15, 2.817e-15, 7.093e-15]))
    assert (found.ids, found.remedies) == (["constant-factor"], [])


def test_remainders_by_a_divisor_in_each_row():
    inputs = {"a": [-7, 7, -13, 20], "b": [3, -4, 5, 6]}
    assert of_rows(inputs, [2, -1, 2, 2], [-1, 3, -3, 2]).ids == ["negative-division"]
    assert of_rows(inputs | {"b": [9, 9, 9, 9]}, [2, -1, 2, 2], [-1, 3, -3, 2]).ids == []


def test_quotients_and_remainders_on_one_line():
    found = of_stream("q -4 r 1\nq -3 r 2\n", "q -3 r -1\nq -2 r -3\n")
    assert found.ids == ["negative-division"]


@pytest.mark.parametrize(
    ("expected", "actual", "said"),
    [
        (*each(lambda t: t + 5 * 3_600_000, [1000 * t + 7 for t in TIMES]), "5 hours late"),
        (['"12:05:00"', '"00:30:10"'], ['"11:05:00"', '"23:30:10"'], "1 hour early"),
        (
            ['"2021-02-28T20:05:00"', '"2021-03-04 01:00:09"'],
            ['"2021-03-01T05:05:00"', '"2021-03-04 10:00:09"'],
            "9 hours late",
        ),
    ],
)
@pytest.mark.parametrize("form", ["text", "json"])
def test_an_offset_of_whole_hours_says_how_many(form, expected, actual, said):
    found = FORMS[form](expected, actual)
    assert found.ids == ["constant-offset"]
    assert said in found.said


def in_lines(matrix):
    return "the result\n" + "".join("".join(f"{n:6}" for n in row) + "\n" for row in matrix)


def flat(matrix):
    return [number for row in matrix for number in row]


LAYOUTS = {
    "lines": lambda e, a: of_stream(in_lines(e), in_lines(a)),
    "one line": lambda e, a: of_stream(f"m {flat(e)}\n", f"m {flat(a)}\n"),
    "nested": lambda *both: of_stream(*(json.dumps({"n": 3, "m": m}) for m in both), "json"),
    "flat": lambda *both: of_stream(*(json.dumps(flat(m)) for m in both), "json"),
    "metric": lambda e, a: of_metrics({"m": flat(e)}, {"m": flat(a)}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("height", "width"), [(2, 3), (3, 3), (5, 2), (60, 50)])
def test_a_transposed_matrix(layout, height, width):
    matrix = [[row * width + column - 2 for column in range(width)] for row in range(height)]
    turned = [list(column) for column in zip(*matrix, strict=True)]
    assert LAYOUTS[layout](matrix, turned).ids == ["transposed"]
    turned[-1][-1] += 7
    assert LAYOUTS[layout](matrix, turned).ids == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_matrix_of_truth_values_is_no_evidence(layout):
    assert LAYOUTS[layout]([[1, 1], [0, 1]], [[1, 0], [1, 1]]).findings == []


def test_a_few_of_many_long_lines_are_evidence_enough():
    matrix = [range(start, start + 300) for start in range(200)]
    doubled = [[2 * number for number in row] for row in matrix]
    assert of_stream(in_lines(matrix), in_lines(doubled)).ids == ["constant-factor"]


def test_a_swap_needs_digits():
    assert of_stream("mean 4.25\nsd 2.7386\n", "mean 2.7386\nsd 4.25\n").ids == ["swapped-metrics"]
    assert of_stream("won 3\nlost 4\n", "won 4\nlost 3\n").findings == []


def test_constant_output_in_rows():
    assert FORMS["rows"]([3, 8, 20], [8, 8, 8]).ids == ["constant-output"]


def test_short_expected_values_get_no_tolerance_that_would_leave_a_value_unchecked():
    expected, actual = {"share": 0.429, "p": 0.00002}, {"share": 3 / 7, "p": 0.00002}
    assert of_metrics(expected, actual).remedies == []
    assert of_stream("x 0.429\n", f"x {3 / 7}\n", is_stored=False).remedies == []
    (remedy,) = of_metrics({"share": 0.429}, actual).remedies
    assert remedy.absolute == Decimal("0.0005")
