from pathlib import Path

import pytest

from harness.formats.records.slots import record_of
from harness.model.rules import Layout
from harness.support.errors import DataError

FIXED = """\
000100* A comment, with PIC X(9).                                       POSTING1
000200 01  POSTING.                                                     POSTING2
000300     05  NAME    PIC X(60) VALUE 'It is long. 05 B PIC X. And so i
000400-        't goes on'.
000500/
       EJECT
000600     05  AMO
000700-        UNT     PICTURE IS S9(5)V99
000800                 USAGE IS COMPUTATIONAL-3 VALUE -1.5.             00000800
000900         88  IS-LOW VALUES ARE 1, 2 THRU 5.
001000 66  OTHER RENAMES NAME.
"""
FREE = """\
>>SOURCE FORMAT FREE
01 posting. *> it's a comment.
    05 NAME pic x(60) value all "*>".
    05 AMOUNT pic s9(5)v99, packed-decimal.
"""
WIDE = f"        05 NAME PIC X(60).\n        05 AMOUNT PIC S9(5)V99{' ' * 50}COMP-3.\n"


def sizes(copybook, encoding=None):
    record = record_of(Layout(Path("R.cpy"), copybook, encoding))
    return {slot.name: slot.storage.size for slot in record.slots}


@pytest.mark.parametrize("copybook", [FIXED, FIXED.replace("\n", "\r\n") + "\x1a", FREE, WIDE])
def test_each_form_gives_the_same_fields(copybook):
    assert sizes(copybook) == {"NAME": 60, "AMOUNT": 4}


def test_every_field_has_a_name_of_its_own():
    copybook = """01 R. 05 HOME. 10 CITY PIC X. 10 PIC XX. 05 WORK. 10 CITY PIC X. 10 A PIC X.
        10 A PIC X. 05 T OCCURS 2 TIMES ASCENDING KEY IS B INDEXED BY I. 10 B PIC X OCCURS 2."""
    assert list(sizes(copybook)) == [
        *("CITY OF HOME", "FILLER[2-3]", "CITY OF WORK", "A OF WORK[5-5]", "A OF WORK[6-6]"),
        *("B[1][1]", "B[1][2]", "B[2][1]", "B[2][2]"),
    ]


def test_a_redefinition_takes_only_the_room_that_it_adds():
    copybook = "01 R. 05 A PIC XX. 05 B REDEFINES A PIC X(3). 05 C REDEFINES A PIC X. 05 D PIC X."
    assert sizes(copybook) == {"A": 2, "FILLER[3-3]": 1, "D": 1}


def test_all_from_a_varying_table_on_is_one_field():
    copybook = "01 R. 05 N PIC 9. 05 T PIC XX OCCURS 0 TO 50000 DEPENDING ON N. 05 Z PIC X."
    assert sizes(copybook) == {"N": 1, "T": 100_001}


def test_ebcdic_has_the_sizes_of_a_mainframe():
    copybook = "01 R. 05 A PIC 99 COMP. 05 B PIC 9(18) COMP SYNC."
    assert sizes(copybook) == {"A": 1, "FILLER[2-8]": 7, "B": 8}
    assert sizes(copybook, "cp037") == {"A": 2, "FILLER[3-4]": 2, "B": 8}


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ("05 A PIC X(2", "no period"),
        ("05 A PIC Q.", "cannot be read"),
        ("05 A PIC X(0).", "cannot be read"),
        ("05 A.", "no PICTURE"),
        ("05 A PIC X 05 B PIC X.", "where a clause should be"),
        ("05 A PIC X VALUE 'a' 05 B PIC X.", "where a clause should be"),
        ("88 A VALUE 1 05 B PIC X.", "runs into the next"),
        ("05 A PIC X COMP-3.", "no number"),
        ("05 A PIC X. 10 B PIC X.", "which has a PICTURE"),
        ("05 A PIC X OCCURS MANY.", "occurs 'MANY' times"),
        ("05 A PIC X OCCURS 999999999999.", "longer than 1,000,000 bytes"),
        ("05 A PIC X(999999999999).", "longer than 1,000,000 bytes"),
        ("05 A OCCURS 900. 10 B PIC X OCCURS 900.", "more than 10,000 fields"),
        ("05 A OCCURS 2. 10 B PIC 9(4) COMP SYNC.", "inside a table"),
        ("COPY OTHER.", "copies another"),
        ("MOVE A TO B.", "no level number"),
    ],
)
@pytest.mark.parametrize("margin", ["", "000100 "])
def test_a_fault_has_its_line_and_a_hint(entries, words, margin):
    with pytest.raises(DataError, match=words) as caught:
        sizes(f"{margin}01 RECORD.\n{margin}{entries}\n")
    assert caught.value.line == 2
    assert caught.value.hint
