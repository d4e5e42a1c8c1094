from decimal import Decimal

import pytest

from harness.model import Rule, Tolerance
from harness.model.rules import FieldRule
from tests.compare.support import compared, found

TABLE = Rule("table")
KEYED = Rule("table", key=("id",))
ROWS = "id,name,amount\n1,al,10.50\n2,bo,20.25\n3,cy,30.00\n"


@pytest.mark.parametrize(
    "actual",
    [
        ROWS.replace("\n", "\r\n"),
        ROWS.replace("al", '"al"').replace("id", '"id"'),
        "\ufeff" + ROWS.removesuffix("\n"),
        ROWS.replace("20.25", "20.250000000000004"),
    ],
)
def test_quoting_and_line_ends_are_free(actual):
    assert compared(ROWS, actual, TABLE).agrees


@pytest.mark.parametrize(
    ("actual", "differences"),
    [
        (ROWS.replace("20.25", "20.26"), [("row 2, amount", "20.25", "20.26")]),
        (ROWS.replace("10.50", "10.5"), [("row 1, amount", "10.50", "10.5")]),
        (ROWS.replace(",bo", ", bo"), [("row 2, name", "'bo'", "' bo'")]),
        (ROWS.replace("2,bo,20.25\n", ""), [("row 2", "2, bo, 20.25", None)]),
        (ROWS + "4,di,1\n", [("row 4", None, "4, di, 1")]),
        (ROWS.replace(",20.25", ""), [("row 2, amount", "20.25", "(no cell)")]),
        (ROWS.replace(",", ";"), [("stdout", "cells between commas", "cells between semicolons")]),
        (ROWS.replace("20.25", "20.25,"), [("column 4", None, "a column of 3 rows")]),
        ("id,name\n1,al\n2,bo\n3,cy\n", [("amount", "a column of 3 rows", None)]),
        (
            "name,id,amount\nal,1,10.50\nbo,2,20.25\ncy,3,30.00\n",
            [("the order of columns", "id, name, amount", "name, id, amount")],
        ),
    ],
)
def test_each_difference_is_one_and_has_a_name(actual, differences):
    assert found(ROWS, actual, TABLE) == differences


def test_a_file_that_is_cut_off_or_empty_differs():
    assert "quotes" in found('a,b\n1,"x"\n', 'a,b\n1,"x', TABLE)[0][2]
    assert not compared(ROWS, "", TABLE).agrees
    assert not compared(ROWS, "id,name,amount\n", TABLE).agrees
    assert not compared("a,b\n", "a,c\n", TABLE).agrees
    assert not compared(ROWS, ROWS + "\n", TABLE).agrees


def test_a_table_with_no_header_has_its_first_row_compared_by_value():
    assert compared("al,1.0\nbo,2.0\n", "al,1.00001\nbo,2.0\n", TABLE, relative="1e-4").agrees
    assert found("1,2\n3,4\n", "1,2\n3,5\n", TABLE) == [("row 2, column 2", "4", "5")]


def test_aligned_columns_are_a_table_if_a_rule_says_so():
    assert found("  t    x\n0.5  1.25\n", "t x\n0.5 1.26\n", TABLE) == [
        ("row 1, x", "1.25", "1.26")
    ]


@pytest.mark.parametrize("count", [3, 5000])
def test_rows_pair_by_key_in_any_order_and_each_column_has_its_rule(count):
    fields = {"rate": FieldRule(tolerance=Tolerance(Decimal("1e-3"))), "at": FieldRule(True)}
    rule = Rule("table", key=("id",), fields=fields)
    expected = "id,rate,sum,at\n" + "".join(f"{n},1.5,2.5,x\n" for n in range(count))
    actual = "id,rate,sum,at\n" + "".join(f"{n},1.5001,2.5,y\n" for n in reversed(range(count)))
    assert compared(expected, actual, rule).agrees
    assert found(expected, actual.replace("\n1,1.5001,2.5", "\n1,1.5001,2.5001"), rule) == [
        (f"row {count - 1} (id 1), sum", "2.5", "2.5001")
    ]


def test_a_missing_key_and_a_repeated_one_are_named():
    assert found(ROWS, ROWS.replace("2,bo,20.25", "1,al,10.50"), KEYED) == [
        ("row 2 (id 2)", "2, bo, 20.25", None),
        ("row 2 (id 1), whose key is repeated", None, "1, al, 10.50"),
    ]


def test_order_frees_rows_and_columns_but_no_cell():
    actual = "amount,id,name\n30.00,3,cy\n10.50,1,al\n20.25,2,bo\n"
    assert compared(ROWS, actual, TABLE, allow=("order",)).agrees
    swapped = actual.replace("3,cy", "3,al").replace("1,al", "1,cy")
    assert not compared(ROWS, swapped, TABLE, allow=("order",)).agrees


def test_one_very_wide_row_does_not_make_every_row_as_wide():
    wide = "a,b\n" + "1,2\n" * 50_000 + "," * 10_000
    assert "too wide" in found("a,b\n1,2\n", wide, TABLE)[0][2]
