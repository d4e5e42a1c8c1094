import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.errors import DataError
from harness.suite.spec import TableSpec
from harness.suite.table import plain_table

NUMBER = {"type": "number", "min": "-1e9", "max": "1e9", "decimals": 15}
COLUMNS = {"hours": NUMBER, "passed": {"words": ["0", "1"]}, "split": {"words": ["train", "test"]}}
TABLE = TableSpec(columns=COLUMNS, max_rows=3)
HEADER = "hours,passed,split\n"
CLEAN = HEADER + "1.5,1,train\n-2000,0,test\n"


def read(text):
    return plain_table(text.encode() if isinstance(text, str) else text, TABLE).decode()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.upper(),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        "Exam results, spring\n\n" + CLEAN,
        '"hours","passed","split"\n"1,5","1","train"\n"-2000", "0", "test"\n',
        HEADER + '+1.5,1.0,train\n"-2,000",0,test\n',
        HEADER + "15e-1,1,train\n−2E+03,0,test\n",
        "hours;passed;split\n1,5;1;train\n-2.000;0;test\n",
        'name,hours,note,passed,split\nZoë,1.5,"a,\nb",1,train\nAl,-2000,,0,test\n'.encode(
            "cp1252"
        ),
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_one(saved):
    assert read(saved) == CLEAN


def test_columns_keep_the_order_of_the_file():
    assert read("split,x,hours,passed\ntest,9,1,0\n") == "split,hours,passed\ntest,1,0\n"


def test_long_fractions_are_rounded_to_the_declared_decimals():
    assert read(HEADER + "5.5e-17,1,test\n") == HEADER + "0.000000000000000,1,test\n"


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        ("", "the file is empty"),
        (HEADER, "no rows"),
        ("1.5,1,train\n", "no header row"),
        (CLEAN.replace("hours", "huors"), "column 'hours' is missing\nhint: Is it 'huors'?"),
        (CLEAN.replace("split", "split,Hours"), "'hours' twice"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN + "\n,1,test\n", "row 5, column 'hours': the cell is empty"),
        (CLEAN + "3,1\n", "row 4, column 'split': the cell is empty"),
        (CLEAN + "3,2,test\n", "row 4, column 'passed': '2' is not 0 or 1"),
        (CLEAN + "3 h,1,test\n", "row 4, column 'hours': '3 h' is not a number"),
        (CLEAN + "nan,1,test\n", "'nan' is not a number"),
        (CLEAN + "1_0,1,test\n", "'1_0' is not a number"),
        (CLEAN + "2e9,1,test\n", "too large"),
        (CLEAN + "3,5,1,test\n", "row 4 has 4 cells"),
        (CLEAN + '"3,5",1,test\n', "another decimal mark"),
        (CLEAN + "3,1,test\n" * 2, "row 5: too many rows; the most is 3"),
        (HEADER + '"1,234",1,test\n', "row 2, column 'hours': '1,234' is ambiguous"),
        ("hours;passed;split\n1.234;1;test\n", "ambiguous"),
        ('hours,passed,split,note\n1,1,train,"open\n2,0,test,x\n', "quote that is never closed"),
    ],
)
def test_a_table_that_cannot_be_read_says_where(saved, told):
    with pytest.raises(DataError) as caught:
        read(saved)
    assert told in caught.value.told


@given(st.text(alphabet='01.,;"\n -e\ttrain', max_size=40))
def test_any_rows_give_an_error_or_a_form_that_reads_back_the_same(rows):
    try:
        plain = read(CLEAN + rows)
    except DataError as error:
        assert "row" in error.message
    else:
        assert read(plain) == plain
