from pathlib import Path

from harness.model import Input, Outcome
from harness.runtime.rows import RowRunner


def test_runs_are_joined_into_one_line_for_each_row_with_no_byte_order_mark():
    def program(given, share_of_time):
        if b"crash" in given.read():
            return Outcome(code=139, stderr=b"\xff")
        return Outcome(stdout=b"\xef\xbb\xbf" + given.read())

    given = Input.of(Path("t"), "case.tsv", b"1\n\xff\ncrash\n4\n", 4)
    outcome = RowRunner(program, "^error", 10).outcome(given)
    assert (outcome.stdout, list(outcome.row_faults)) == (b"1\n\xff\n\n4\n", [2])
