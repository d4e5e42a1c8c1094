"""Tables of vectors, as a run reads them."""

import pytest

from tests.repositories import ROOT, vectors
from tests.support import run_on_host

TEXT = {"inputs": {"s": "text"}, "outputs": {"same": "text"}}


def test_whole_numbers_may_end_their_rows_with_a_comma(tmp_path):
    problem = {"inputs": {"x": "integer"}, "outputs": {"root": "integer"}}
    assert run_on_host(vectors(tmp_path, "x,root,issue\n4,2,17,\n", problem=problem)).status == 0


@pytest.mark.parametrize(
    ("row", "status", "total"),
    [
        ("#ff0,#ff0", 0, 2),
        ('"#ff0",#ff0', 0, 2),
        ("# ff0,#ff0", 2, None),
        ("#s,same", 1, 2),
        ("#s,#s", 0, 2),
        ("##,##", 0, 2),
        ("#a remark", 0, 1),
        ("# a remark", 0, 1),
        ('"",""', 0, 2),
        (",", 2, None),
    ],
)
def test_no_row_of_text_is_dropped_in_silence(tmp_path, row, status, total):
    done = run_on_host(vectors(tmp_path, f"s,same\na,a\n{row}\n", "{ print }", TEXT))
    assert done.status == status
    assert (done.document and done.results[0]["vectors"]["total"]) == total


@pytest.mark.parametrize(("word", "cell"), [("invalid", "invalid"), ("", "")])
def test_another_word_may_mean_a_refusal(tmp_path, word, cell):
    root = vectors(tmp_path, f"x,root\n4,2\n-1,{cell}\n", problem=ROOT | {"refusal": word})
    assert run_on_host(root).results[0]["vectors"]["total"] == 2
    assert run_on_host(root).status == 0


@pytest.mark.parametrize(
    "saved",
    [
        "x,root\n2.25,1.5\n1e4,100\n",
        "\ufeffRoots, 2026\r\n\r\nROOT ; note; X\r\n1,5;a;2,25\r\n;;\r\n100;;1e4\r\n",
        "# made by a script\nx\troot\n#4\t3\n2.25\t1.5\n\n1e4\t100",
        '"x","root","note"\n"2.25", "1.5" ,"two\nlines, and a "" quote"\n1e4,100,5" disk\n',
        "# x root\n  2.25   1.5\n1e4 100\n",
        "| x | root |\n|---|---|\n| 2.25 | 1.5 |\n| 1e4 | 100 |\n",
        '"x" "root"\n"1" 2.25 1.5\n"2" 1e4 100\n',
        '"x","root"\n"2.25","1.5"\n"",""\n"1e4","100"\n',
        "id,x,root\n1,2.25,1.5\n#3,1e4,100\n",
        "x,root,\r2.25,1.5,\r1e4,100,\r",
    ],
)
def test_a_table_as_people_save_it_reaches_the_program_with_its_own_digits(tmp_path, saved):
    program = '$0 == "2.25" { print 1.5 } $0 == "1e4" { print 100 }'
    done = run_on_host(vectors(tmp_path, saved, program))
    assert done.status == 0, done.out + done.err
    assert done.results[0]["vectors"]["total"] == 2


@pytest.mark.parametrize(
    "saved", ["4,a,2\n9,b,3\n", "# x,note,root\n4;a,b;2,0\n9;c;3\n", "x,n,root\n4,a,2\n9,b,3\n"]
)
def test_columns_name_those_of_a_file_with_no_header(tmp_path, saved):
    done = run_on_host(vectors(tmp_path, saved, case={"columns": ["x", "_", "root"]}))
    assert done.status == 0
    assert done.results[0]["vectors"]["total"] == 2


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        ("x,root\n", "t.csv:1: there are no rows"),
        ("x,root\n# 4,2\n", "there are no rows"),
        ("", "the file is empty"),
        ("y,root\n4,2\n", "t.csv:1: the column 'x' is missing"),
        ("x\n4\n", "the column 'root' is missing"),
        ("x\nfour\n", "mind that there is no column 'root'"),
        ("x,roots\n4,2\n", "Is it 'roots'?"),
        ("x,root\n4,2\nfour,2\n", "t.csv:3: row 3, column 'x': 'four' is not a number"),
        ("x,root\n4,2\n4,\n", "t.csv:3: row 3, column 'root': the cell is empty"),
        ("x,root\n4,2\n2,25,1,5\n", "t.csv:3: row 3 has 4 cells"),
        ("x,root\n4,2\n4\n", "t.csv:3: row 3 has 1 cell"),
        ('x,root\n4,2\n"4,2\n9,3\n', "t.csv:3: row 3 has a quote that is never closed"),
        ("9,4\nx,root\n4,2\n", "t.csv:1: row 1 looks like data, but is above the header"),
        ('x,root\n4,2\n"4\t",error\n', "'x' of t.csv:3 ('4\\t') holds a tab"),
        ("x;root\n1.024;32\n", "ambiguous"),
        ("x,root\n4,2\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_wrong_table_is_exit_2_with_its_line(tmp_path, saved, told):
    done = run_on_host(vectors(tmp_path, saved))
    assert done.status == 2
    assert told in done.err
    assert "hint: " in done.err


@pytest.mark.parametrize(("row", "status"), [("1,1,5,", 2), ("1,1,fine,", 0), ("1,1,,", 0)])
def test_a_decimal_comma_that_could_have_moved_a_cell_is_refused(tmp_path, row, status):
    assert run_on_host(vectors(tmp_path, f"x,root,note\n{row}\n")).status == status
