"""One file has one reading, and no line that could be a row is lost."""

import random

import pytest

from harness.suite.tables import splitting
from harness.suite.tables.recording import quoted
from harness.support.errors import DataError
from tests.suite.tables.support import as_table, as_vectors

NUMBER, TEXT = {"x": "number"}, {"s": "text", "t": "text"}
LONG = {"x": {"type": "integer", "min": "-9223372036854775808", "max": "9223372036854775807"}}
POSITIVE = {"x": {"type": "number", "min": "0"}}


@pytest.mark.parametrize(
    ("columns", "saved", "rows"),
    [
        (NUMBER, "x\nnan\n", [["NaN"]]),
        (POSITIVE, "x\ninf\n0\n", [["Infinity"], ["0"]]),
        (LONG, "x\n9223372036854775807\n", [["9223372036854775807"]]),
        (TEXT, 's,t\n"a,b",c\n', [["a,b", "c"]]),
        (TEXT, 's,t\n,c\n"",""\n', [["", "c"], ["", ""]]),
        (TEXT, 's,t\n" a ", b \n', [[" a ", "b"]]),
        (TEXT, "s,t\nTotal,c\n", [["Total", "c"]]),
        (NUMBER, "id,x,y\nfirst,1,1\n#2,3,999\n", [["1"], ["3"]]),
        ({"s": "text"}, "s,note\n# a remark\na\0,b\n", [["a\0"]]),
        (NUMBER, "x,y\n1,1\n#2,3\n", [["1"]]),
        (NUMBER | {"y": "number"}, "x\ty\n1.234\t1,5\n", [["1234", "1.5"]]),
        (NUMBER | {"y": "number"}, "x;y\n2.25;1,5\n", [["2.25", "1.5"]]),
    ],
)
def test_both_read(tmp_path, columns, saved, rows):
    assert as_table(saved, columns) == rows
    assert list(as_vectors(tmp_path / "t.csv", saved, columns)[0].values()) == rows


@pytest.mark.parametrize(
    ("columns", "last", "told"),
    [
        (POSITIVE, "b,nan", "not a number within the column's bounds"),
        (POSITIVE, "b,-1e-400", "too small"),
        (POSITIVE, "b,-inf", "too small"),
        (LONG, "b,9223372036854775808", "too large"),
        (LONG, "b,-9223372036854775809", "too small"),
        ({"x": {"type": "number", "max": "1"}}, "b,1.00000000000000000001", "too large"),
        ({"x": "integer"}, "b,nan", "not a whole number"),
        (NUMBER, "Total,1", "is a total"),
        (NUMBER, "#2,oops", "not a number"),
        (NUMBER, "# 2,3", "may be a comment or data"),
        ({"id": "text", "x": "text"}, ",", "may be an empty row"),
    ],
)
def test_both_refuse_by_line(tmp_path, columns, last, told):
    saved = f"id,x\na,1\n{last}\n"
    with pytest.raises(DataError, match=told) as table:
        as_table(saved, columns)
    with pytest.raises(DataError, match=told) as vectors:
        as_vectors(tmp_path / "t.csv", saved, columns)
    assert table.value.line == vectors.value.line == 3


@pytest.mark.parametrize("cell", ["#N/A", "#DIV/0!", "#NV", "#¡VALOR!", "#####"])
def test_a_spreadsheet_error_is_no_comment(tmp_path, cell):
    with pytest.raises(DataError, match=r"row 3.*not a number"):
        as_vectors(tmp_path / "t.csv", f"x,y\n1,1\n{cell},2\n", NUMBER)


def test_skipped_lines_are_counted_below_the_header_in_every_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(splitting, "BATCH_CHARACTERS", 4)
    saved = "Title\n\n# a note\nx,y\n\n1,a\n# a note\n,\n2,b\n\n"
    assert as_vectors(tmp_path / "t.csv", saved, NUMBER) == ({6: ["1"], 9: ["2"]}, 4)


@pytest.mark.parametrize("rows", ["1.234\t1\n1\t1\n1,5\t1\n", "1,5\t1\n1\t1\n1.5\t1\n"])
def test_a_later_batch_cannot_change_the_decimal_mark(monkeypatch, rows):
    monkeypatch.setattr(splitting, "BATCH_CHARACTERS", 1)
    with pytest.raises(DataError, match=r"row 4.*another decimal mark"):
        as_table("x\ty\n" + rows, NUMBER)


CELLS = {
    "number": ["1", "-2.5", "0.125", "40"],
    "boolean": ["true", "false"],
    "text": ["a", "", "#1", "# b", "a,b", "c;d", " e ", '5" disk', "f g", "---", "|", "é"],
}


def random_file(rng):
    """Its text, its declared columns, and the declared cells of each row by its line."""
    separator = rng.choice(",;\t| ")
    kinds = {f"c{at}": rng.choice([*CELLS, "text"]) for at in range(rng.randint(1, 4))}
    columns = {name: kinds[name] for name in rng.sample(list(kinds), rng.randint(1, len(kinds)))}
    lines, rows = [*rng.choice([[], ["A title", ""], ["# A note"]]), separator.join(kinds)], {}
    for _ in range(rng.randint(1, 6)):
        if rng.random() < 0.2:
            lines.append(rng.choice(["", "#", "# a note", '# a "quote']))
        row = {name: rng.choice(CELLS[kind]) for name, kind in kinds.items()}
        written = [quoted(cell, separator) for cell in row.values()]
        if rng.random() < 0.5:  # as a program that knows nothing of comments writes it
            written = [cell.strip('"') if cell.startswith('"#1') else cell for cell in written]
        if written[0] == '"# b"' and separator != " " and rng.random() < 0.5:
            written[0] = "# b"
        lines.append(separator.join(written) or '""')
        rows[len(lines)] = [row[name] for name in columns]
    return rng.choice(["\n", "\r\n"]).join([*lines, ""]), columns, rows


@pytest.mark.parametrize("seed", range(4))
def test_any_file_reads_the_same_both_ways_and_loses_no_row(tmp_path, monkeypatch, seed):
    rng, read = random.Random(seed), 0
    for _ in range(60):
        saved, columns, rows = random_file(rng)
        monkeypatch.setattr(splitting, "BATCH_CHARACTERS", rng.choice([20, 10_000]))
        try:
            table = as_table(saved, columns)
        except DataError as error:
            with pytest.raises(DataError) as other:
                as_vectors(tmp_path / "t.csv", saved, columns)
            assert (other.value.line, other.value.message) == (error.line, error.message)
            assert error.line
        else:
            found, skipped = as_vectors(tmp_path / "t.csv", saved, columns)
            assert found == rows, saved
            assert table == list(rows.values())
            header = next(n for n, line in enumerate(saved.splitlines(), 1) if line[:2] == "c0")
            assert header + len(rows) + skipped == len(saved.splitlines())
            read += 1
    assert read >= 40
