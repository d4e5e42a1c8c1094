import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.model.spec import TableSpec
from harness.suite.tables.plain import plain_table, read_plain_cached
from harness.support.errors import DataError
from tests.repositories import repository
from tests.support import conform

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
        (CLEAN + "3,1\n", "row 4 has 2 cells, but the header has 3"),
        (CLEAN + "3,2,test\n", "row 4, column 'passed': '2' is not 0 or 1"),
        (CLEAN + "3 h,1,test\n", "row 4, column 'hours': '3 h' is not a number"),
        (CLEAN + "nan,1,test\n", "'nan' is not a number within the column's bounds"),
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
    assert told in caught.value.with_hint


@given(st.text(alphabet='01.,;"\n -e\ttrain', max_size=40))
def test_any_rows_give_an_error_or_a_form_that_reads_back_the_same(rows):
    try:
        plain = read(CLEAN + rows)
    except DataError as error:
        assert "row" in error.message
    else:
        assert read(plain) == plain


def values(text, kind="number"):
    table = TableSpec(columns={"value": {"type": kind}})
    return plain_table(text.encode(), table).decode().splitlines()[1:]


@pytest.mark.parametrize(
    "saved",
    [
        "# value error\n10 0.1\n20 0.2\n",
        "# error value\n0.1 10\n0.2 20\n",
        "# value,error\n10,0.1\n20,0.2\n",
        "# value\terror\n10\t0.1\n20\t0.2\n",
        "#value error\n10 0.1\n20 0.2\n",
        "# value\n10\n20\n",
        '# "value","error"\n10,0.1\n20,0.2\n',
        "# The value by run\n# value error\n# m m\n10 0.1\n#\n# 15 0.1\n20 0.2\n# mean value 15\n",
        "# value error\n10 0.1\n# value error\n20 0.2\n",
        '# value error\n# a "quote\n10 0.1\n# ends"\n20 0.2\n',
        "# one value\nvalue error\n10 0.1\n20 0.2\n",
        "# licence\n" * 200 + "value,error\n10,0.1\n# a note\n20,0.2\n",
        "#,value\n1,10\n2,20\n",
        "id,value\n#1,10\n#2,20\n",
        '"value" "error"\n"1" 10 0.1\n"2" 20 0.2\n',
        '"value","error"\n"1",10,\n"2",20,0.2\n',
        *(f'"value"\n"1"{separator}10\n"2"{separator}20\n' for separator in ",;\t| "),
        '"","value"\n"1",10\n"2",20\n',
        ",value\n0,10\n1,20\n",
        "\tvalue\n0\t10\n1\t20\n",
        "name   value  error\nAl        10    0.1\nBertha    20    0.2\n",
        "| name | value |\n|---|--:|\n| Al | 10 |\n| Bo | 20 |\n",
        "value,note\n10\n20,late\n",
        "value,note\n10,a,\n20,b,\n",
        "value,note\n10,1st,\n20,2nd,\n",
        "The value\nvalue\n10\n20\n",
        "Results, value, spring\nid;value\n1;10\n2;20\n",
        "year,2024\n\nid,value\n1,10\n2,20\n",
    ],
)
def test_the_right_column_and_every_row_are_read(saved):
    assert values(saved) == ["10", "20"]


def test_words_are_read_as_numpy_saves_numbers():
    assert read("# hours passed split\n1.5 1.000000000000000000e+00 test\n").endswith(",1,test\n")


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        ("% value error\n10 0.1\n20 0.2\n", "row 2 has 2 cells, but the header has 3"),
        ("id,value,note\n10,1\n20,2\n", "row 2 has 2 cells, but the header has 3"),
        ("run id  value  error\n1  10  0.1\n", "write a heading as one word"),
        ("id value error\n1 10 0.1\n2    0.2\n", "row 3 has 2 cells"),
        ("id,value,error\n1,10,0.1\n20,0.2\n", "which cell is missing"),
        ("name   value  error\nAl     10     0.1\nRun 2         0.2\n", "under its heading"),
        ("   value  std err\n0     10      0.1\n", "'0' does not stand under its heading"),
        ('value\n10\n""\n20\n', "row 3, column 'value': the cell is empty"),
        ('value\n10\n""', "row 3, column 'value': the cell is empty"),
        ("value\n10\n#N/A\n", "'#N/A' is not a number"),
        ("value error\n1 10 0.1\n2 20 0.2\n", "row.names=FALSE"),
        ('"value"\t"error"\n"Al"\t10\t0.1\n', "row.names=FALSE"),
        ("value\n1 100\n2 200\n", "row.names=FALSE"),
        ("   value\n0    100\n1    200\n", "index=False"),
        ("value,note\n1,5,\n2,\n", "row 2 has 3 cells"),
        ("value,note\n1,5,\n2,25,\n", "row 2 has 3 cells"),
        ("value,note\n1,234.5,\n", "row 2 has 3 cells"),
        ("value,\n1,5,\n2,5,\n", "row 2 has 3 cells"),
        ("id,value\n1,10\nid,value\n2,20\n", "row 3 repeats the header"),
        ("value error\n10 0.1\nvalue,error\n20,0.2\n", "row 3 repeats the header"),
        ("# value error\n10 0.1\n# error value\n0.2 20\n", "row 3 repeats the header"),
        ("# value error\n# true value\n10 0.1\n", "rows 1 and 2 could each be the header"),
        ("name,value\nAl,10\n# Bo,20\n", "row 3 starts with #"),
        ("# colour,value\n#ff0000,10\nred,20\n", "row 2 starts with #"),
        ('"id","value","error"\n"1",10,0.1,\n', "a separator too many"),
        ("id\tvalue\terror\nRun 2\t\t0.1\n", "row 2, column 'value': the cell is empty"),
        ("id,net value\n1,2 000\n", "the column 'value' is missing"),
        ("# value error\n10 0.1\nvalue,error\n20,0.2\n", "row 3 repeats the header"),
        ("10\nvalue\n20\n", "row 1 looks like data"),
        ('value,note\n10,"\n20,"\n', "row 2 has a quote that takes in the row below"),
        ('value,"note\n10,"\n20,a\n', "row 1 has a quote that takes in the row below"),
        ('value,note\n#a,"\n10,"\n20,a\n', "row 2 has a quote that takes in the row below"),
        ("id,value\n1,ten\n\nid,value\n2,20\n", "row 1 repeats the header"),
        ("value\n1e1000\n", "too long to write in full"),
        ("name,value\nAl,10\nBo,20\nTotal,30\n", "row 4 is a total"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(saved, told):
    with pytest.raises(DataError) as caught:
        values(saved)
    assert told in caught.value.with_hint


@pytest.mark.parametrize("saved", ["value\nAl\nValue\nBo\n", "value\n1 Al\n2 Bo\n"])
def test_a_second_header_or_a_row_name_is_not_taken_for_text(saved):
    with pytest.raises(DataError):
        values(saved, "text")


def test_a_lone_column_of_text_may_hold_spaces():
    assert values("value\nNew York\nLos Angeles\n", "text") == ["New York", "Los Angeles"]


def test_a_stored_table_is_read_again_when_it_or_its_declaration_changes():
    assert [read_plain_cached(CLEAN.encode(), TABLE).content.decode() for _ in range(2)] == [
        CLEAN
    ] * 2
    edited = CLEAN.replace("1.5", "2.5")
    assert read_plain_cached(edited.encode(), TABLE).content.decode() == edited
    stricter = TableSpec(columns=COLUMNS | {"hours": NUMBER | {"min": "0"}}, max_rows=3)
    with pytest.raises(DataError, match="-2000"):
        read_plain_cached(CLEAN.encode(), stricter)


def test_a_stored_table_is_had_without_polars():
    script = f"""
import sys
from harness.model.spec import TableSpec
from harness.suite.tables.plain import read_plain_cached
plain = read_plain_cached({CLEAN.encode()!r}, TableSpec(columns={COLUMNS!r}))
print(plain.content.decode(), end="")
print("polars" in sys.modules)
"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2)
    )
    assert (first, second) == (CLEAN + "True\n", CLEAN + "False\n")


def test_only_a_cell_that_needs_them_gets_quotes():
    saved = 'value;n\na,b;1\n;2\n"5"" disk";3\n"two\nlines";4\n"#1";5\n"plain";6\n'
    table = TableSpec(columns={"value": "text", "n": "integer"})
    plain = 'value,n\n"a,b",1\n"",2\n"5"" disk",3\n"two\nlines",4\n#1,5\nplain,6\n'
    assert plain_table(saved.encode(), table).decode() == plain


def test_numbers_lose_their_exponents_and_needless_signs():
    saved = "value\n+1\n-0.0\n007\n.5\n1.\n1.50\n1e3\n-1e-3\nnan\n-inf\n"
    plain = ["1", "0.0", "7", "0.5", "1", "1.50", "1000", "-0.001", "NaN", "-Infinity"]
    assert values(saved) == plain
    assert values("value\n+1\n-0\n2.00\n1e3\n", "integer") == ["1", "0", "2", "1000"]


def test_fuzz_draws_from_a_table_that_has_quotes(tmp_path):
    table = {"columns": {"s": "text", "n": "integer"}}
    problem = {"reference": "a", "table": table, "cases": {"c": {"data": "t.csv"}}}
    saved = 's;n\na,b;1\n;2\n5" x;3\n#1;4\n"a\nb";5\n'
    ports = {"a": {"run": "wc -c"}, "b": {"run": "cat | wc -c"}}
    root = repository(tmp_path, problem, ports, {"t.csv": saved})
    done = conform("fuzz", "--suite", root, "--runtime", "host", "--seed", "1", "--count", "60")
    assert done.status == 0, done.err
