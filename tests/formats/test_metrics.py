from decimal import Decimal

import pytest

from harness.formats import metrics
from harness.formats.metrics import MAX_EXPLAINED
from harness.model.numbers import read_number
from tests.support import read_named


@pytest.mark.parametrize(
    ("printed", "meant"),
    [("2.500000-120", "2.5e-120"), ("-0.25+121", "-2.5e120"), (".25-100", "2.5e-101")],
)
def test_fortran_may_drop_the_e_from_a_long_exponent(printed, meant):
    assert Decimal(read_number(printed)) == Decimal(meant)


@pytest.mark.parametrize(
    "printed", ["2024-01", "1-2", "1-120", "1.5-12", "1.5-1200", ".-120", "1.5e1-120"]
)
def test_no_other_inner_sign_starts_an_exponent(printed):
    assert read_number(printed) is None


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        ("x np.float64(1.5)", "NumPy"),
        ("x Some(1.5)", "wrapper"),
        ("x Just 1.5", "wrapper"),
        ("x tensor(1.5, grad_fn=<Mean>)", "wrapper"),
        ("x [1.5]", "brackets"),
        ("x 0x1.8p+0", "hexadecimal"),
        ("x 1.5f", "suffix"),
        ("x 1.5f0", "suffix"),
        ("x 15n", "suffix"),
        ("x 1.5,", "nothing after"),
        ('x "1.5"', "quotes"),
        ('"x 1.5"', "quotes"),
        ("('x', 1.5)", "quotes"),
        ('[1] "x 1.5"', "cat()"),
        ("x [1] 1.5", "cat()"),
        ('{"w": 1, "x": 1.5}', "JSON"),
        ('{\n  "x": 1.5\n}', "JSON"),
        ("x 1.5\ry 2\r", "CR alone"),
        ("y 2\rx 1.5\r", "CR alone"),
        ("x 1.5\\ny 2", "backslash"),
        ("y 2\n\ufeffx 1.5", "byte order mark"),
        ("\x1b[1mx\x1b[0m 1.5", "colour"),
        ("x \x1b[1m1.5", "colour"),
        ("x 1.5\r\n".encode("utf-16").decode(errors="replace"), "UTF-16"),
        ("x 1.5\n".encode("utf-16-be").decode(), "UTF-16"),
    ],
)
def test_bad_output_names_its_cause(printed, cause):
    assert cause in read_named(printed, ["x"]).faults[0]


def test_only_the_first_misnamed_metrics_cost_a_search(monkeypatch):
    searches = []
    monkeypatch.setattr(metrics, "nearest", lambda name, *_, **__: searches.append(name))
    names = [f"x{index}" for index in range(10_000)]
    read_named("".join(f"{name.upper()} 1\n" for name in names), names)
    assert searches == names[:MAX_EXPLAINED]
