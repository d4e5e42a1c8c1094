import pytest

from harness.model.rows import REFUSAL, rows_of
from harness.suite.tables.recording import add_outputs
from harness.suite.vectors.batches import read_vectors
from tests.suite.tables.support import problem_and_case


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"x\n1\n2", b"x,y\n1,1.234\n2,error"),
        (b"\xef\xbb\xbfx\r1\r\r2\r", b"\xef\xbb\xbfx,y\r1,1.234\r\r2,error\r"),
        (b"x;n\r\n1;Zo\xeb\r\n2\r\n", b"x;n;y\r\n1;Zo\xeb;1,234\r\n2;;error\r\n"),
        (b"x;n\n1.5;a\n2;b\n", b"x;n;y\n1.5;a;1.234\n2;b;error\n"),
        (b"x\tn\n1,5\ta\n2\tb\n", b"x\tn\ty\n1,5\ta\t1,234\n2\tb\terror\n"),
        (b'x,"n\no"\n1,"a\r\nb"\n# "\n2,c\n', b'x,"n\no",y\n1,"a\r\nb",1.234\n# "\n2,c,error\n'),
        (b"n,x\n#1,1,\n#2,2,\n", b"n,x,y\n#1,1,1.234\n#2,2,error\n"),
        (b"Title\n\n# x n\n1 a\n2 b\n", b"Title\n\n# x n y\n1 a 1.234\n2 b error\n"),
    ],
)
def test_a_column_is_added_that_reads_back_the_same(tmp_path, before, after):
    problem, case = problem_and_case(tmp_path / "t.csv", before, {"x": "number"}, {"y": "number"})
    first, second = rows_of(read_vectors(problem, case)[0]).lines
    add_outputs(problem, case, ["y"], [(first, ["1.234"]), (second, None)])
    assert case.input.path.read_bytes() == after
    assert list(read_vectors(problem, case)[0].expected.column("y").values) == ["1.234", REFUSAL]
