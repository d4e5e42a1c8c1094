import pytest

from tests.compare.support import compared, found


@pytest.mark.parametrize(
    ("expected", "actual", "agrees"),
    [
        ("0.3", "0.30000000000000004", True),
        ("1", "1.0000000000000002", True),
        ("1.5e-20", "1.5000000000001e-20", True),
        ("0.300000000001", "0.3", False),
        ("12345678901234.56", "12345678901234.57", False),
        ("9007199254740993", "9.007199254740992e15", False),
        ("0.50000", "0.5", False),
    ],
)
def test_only_the_noise_of_doubles_is_forgiven(expected, actual, agrees):
    assert compared(f"x {expected}\n", f"x {actual}\n").agrees is agrees


@pytest.mark.parametrize(
    ("expected", "actual", "shown"),
    [
        ("a\n", "a", ("'a\\n'", "'a'")),
        ("a\n", "a\r\n", ("'a\\n'", "'a\\r\\n'")),
        ("a b\n", "a\tb\n", ("'a b\\n'", "'a\\tb\\n'")),
        ("a\n", "\ufeffa\n", ("'a\\n'", "'\\ufeffa\\n'")),
        (b"M\xfcller\n", "Müller\n", ("M\\xfcller", "Müller")),
        ("red\n", "\x1b[31mred\n", ("'red\\n'", "'\\x1b[31mred\\n'")),
        ("red 1\n", "red 1\x1b[0m\n", ("'red 1\\n'", "'red 1\\x1b[0m\\n'")),
    ],
)
def test_a_difference_that_would_not_show_is_spelt_out(expected, actual, shown):
    assert found(expected, actual) == [("line 1", *shown)]


def test_a_long_line_is_cut_around_the_difference_that_is_not_forgiven():
    line = "x 1.0 " + "word " * 500 + "{} " + "more " * 500
    ((_, expected, actual),) = found(
        line.format(17), line.format(18).replace("1.0", "1"), allow=("spelling",)
    )
    assert (" 17 " in expected, " 18 " in actual) == (True, True)
    assert max(len(expected), len(actual)) < 130


def test_a_mask_never_reaches_into_the_next_line():
    assert not compared("at 1\npaid 5,\n", "at 2\npaid 6,\n", masks=("at [^,]*",)).agrees


def test_lines_keep_their_numbers_when_others_are_left_out():
    options = {"allow": ("spacing",), "ignored_lines": ("^#",)}
    assert found("a\nb\n", "# x\n\na\nc\n", **options) == [("line 4", "b", "c")]


@pytest.mark.parametrize("count", [10, 5000])
def test_lines_in_any_order_agree_within_the_tolerance(count):
    expected = [f"row {n % 7}.0 {n}.5\n" for n in range(1, count)]
    actual = [f"row {n % 7 * (1 + (-1) ** n * 1e-13)} {n}.5\n" for n in reversed(range(1, count))]
    assert compared("".join(expected), "".join(actual), allow=("order",)).agrees
    assert compared("".join(expected), "".join(actual[1:]), allow=("order",)).different == 1
