"""The summary of a column: how many differ, the first, the worst, and the error along it."""

import pytest

from harness.compare.comparison import compare
from harness.compare.summaries import MAX_COLUMNS, joined, summaries
from harness.model import STDOUT, Answer, Rule, Rules, Tolerance
from harness.report.columns import block_plot, difference_sentence

SHORT, LONG = 1000, 5000  # a list, and a series


def summed_up(old, new, stream="t.csv", heading="x"):
    answers = [
        Answer(streams={stream: "".join(f"{line}\n" for line in [heading, *lines]).encode()})
        for lines in (old, new)
    ]
    return summaries(compare(*answers, Rules(streams={stream: Rule(tolerance=Tolerance())})))


@pytest.mark.parametrize("length", [SHORT, LONG])
def test_the_count_the_first_and_the_worst(length):
    new = ["68.36"] * length
    new[1], new[500], new[-1] = "68.35", "60.00", "68.00"
    (column,) = summed_up(["68.36"] * length, new)
    assert (column.name, column.different, column.compared) == ("t.csv: x", 3, length)
    assert difference_sentence(column.first) == "t.csv row 2, x: 68.35, not 68.36"
    assert difference_sentence(column.worst) == "t.csv row 501, x: 60.00, not 68.36"
    assert column.failing == (0, 500 * 200 // length, 199)
    assert [at for at, digits in enumerate(column.digits) if digits < 17] == list(column.failing)


@pytest.mark.parametrize("length", [SHORT, LONG])
def test_of_errors_that_leave_no_digit_the_largest_is_the_worst(length):
    new = ["5.0"] * length
    new[-2] = "900.0"
    assert summed_up(["1.0"] * length, new)[0].worst.actual == "900.0"


@pytest.mark.parametrize("length", [SHORT, LONG])
def test_a_green_drift_is_kept_with_its_worst_value(length):
    new = [f"{1 + 1e-9 * (step + 1):.10f}" for step in range(length)]
    (column,) = summed_up(["1.0"] * length, new)
    assert (column.different, column.first, column.failing) == (0, None, ())
    assert (column.worst.expected, column.worst.actual) == ("1.0", new[-1])
    assert len(column.digits) == 200
    assert list(column.digits) == sorted(column.digits, reverse=True)
    assert len(set(block_plot(column)[0])) > 2


def test_a_jump_in_the_lines_of_a_text_looks_like_one():
    (column,) = summed_up(["at 1.0"] * 99, ["at 1.0"] * 49 + ["at 1.1"] * 50, STDOUT)
    blocks, marks, _ = block_plot(column)
    assert column.name == "standard output"
    assert (blocks, marks) == ("·" * 25 + "█" * 25, " " * 25 + "^" * 25)


def test_a_column_that_is_exactly_right_has_no_summary_and_one_of_words_no_curve():
    assert summed_up(["1.5"] * 9, ["1.5"] * 9) == ()
    (column,) = summed_up(["a", "b"], ["a", "c"])
    assert (column.different, column.worst, column.digits) == (1, None, ())


def test_among_many_columns_one_that_differs_is_kept():
    heading = ",".join(f"c{n}" for n in range(100))
    old, new = ",".join(["1.0"] * 100), ",".join(["1.000001"] * 99 + ["2.0"])
    columns = summed_up([old], [new], heading=heading)
    assert len(columns) == MAX_COLUMNS
    assert columns[-1].name == "t.csv: c99"


def test_batches_join_into_the_summary_of_the_whole():
    old, new = ["1.0"] * 1200, ["1.0"] * 1200
    new[500], new[1100] = "1.1", "1.5"
    parts = [(400, summed_up(old[at : at + 400], new[at : at + 400])) for at in (0, 400, 800)]
    (column,), (whole,) = joined(parts), summed_up(old, new)
    assert (column.digits, column.failing) == (whole.digits, whole.failing)
    assert (column.different, column.first.actual, column.worst.actual) == (2, "1.1", "1.5")
