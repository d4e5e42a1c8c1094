import random
from decimal import Decimal
from pathlib import Path

import pytest

from harness.formats import records
from harness.formats.records.slots import record_of
from harness.model import Rule, Tolerance
from harness.model.columns import LONG
from harness.model.rules import FieldRule, Layout
from tests.compare.support import compared, found

POSTING = "01 POSTING. 05 ID PIC 9(2). 05 NOTE PIC X(3). 05 AMOUNT PIC S9(3)V99 COMP-3."
ONE, TWO, THREE = b"01ab \x01\x00\x0c", b"02cd \x06\x83\x6c", b"03ef \x00\x05\x0d"
LINES = "01 R. 05 ID PIC 99. 05 NOTE PIC X(4)."
VARYING = "01 R. 05 N PIC 9. 05 ITEM PIC XX OCCURS 1 TO 3 DEPENDING ON N."
EVERYTHING = """
01 R.
   05 A PIC X(3).  05 FILLER PIC X.  05 B PIC S9(12)V9(6).  05 C PIC 9(3) SIGN LEADING.
   05 D PIC S99 LEADING SEPARATE.  05 E PIC S9(12)V9(6) COMP-3.  05 F PIC 9(3) COMP-3.
   05 G PIC S9(9)V9(9) COMP.  05 H COMP-1.  05 I COMP-2.  05 J PIC 9(4) COMP-5 SYNC.
   05 K PIC 9(3).  05 L REDEFINES K PIC X(4).  05 M OCCURS 2.  10 N PIC -9.9.
"""


def rule(copybook, encoding=None, **more):
    return Rule("records", layout=Layout(Path("R.cpy"), copybook, encoding), **more)


def values(copybook, content, encoding=None):
    return {
        each.name: list(each.values) for each in records.read(content, rule(copybook, encoding))
    }


@pytest.mark.parametrize(
    ("clauses", "encoding", "digits", "value"),
    [
        ("PIC X(4)", None, "2061ff20", " a\U0010ffff"),
        ("PIC X(4)", "latin-1", "e9612020", "éa"),
        ("PIC X(4)", "cp037", "c8894f40", "Hi|"),
        ("PIC ZZ9.99CR", None, b"  1.50CR".hex(), "  1.50CR"),
        ("PIC S99V9", None, b"01r".hex(), "-1.2"),
        ("PIC S99V9", None, b"01{".hex(), "+1.0"),
        ("PIC S99V9", None, b"01K".hex(), "1.2-"),
        ("PIC S99V9", None, b"00p".hex(), "-0.0"),
        ("PIC 99V9", None, b"01K".hex(), "0x30314b"),
        ("PIC 999", None, b" 12".hex(), "0x203132"),
        ("PIC S99V9", "cp037", "f0f1c2", "1.2"),
        ("PIC S99V9", "cp273", "f0f1d0", "-1.0"),
        ("PIC S99V9", "cp037", "f0f1f2", "+1.2"),
        ("PIC 999", "cp037", "f0f1f2", "12"),
        ("PIC S99 SIGN LEADING", "cp037", "d1f2", "-12"),
        ("PIC S99 TRAILING SEPARATE", "cp037", "f1f260", "-12"),
        ("PIC S999 COMP-3", None, "012f", "+12"),
        ("PIC 999 COMP-3", None, "012c", "+12"),
        ("PIC 999 COMP-3", None, "012d", "0x012d"),
        ("PIC S999 COMP-3", None, "0a2c", "0x0a2c"),
        ("PIC S99 COMP", "cp037", "fffe", "-2"),
        ("PIC S9(4) COMP-5", "cp037", "0102", "258"),
        ("COMP-1", "cp037", "c276a000", "-1.18625e+2"),
        ("COMP-2", "cp037", "4110000000000000", "1e+0"),
        ("COMP-1", None, "0000c07f", "0x0000c07f"),
        ("PIC N(2)", None, "00410042", "0x00410042"),
    ],
)
def test_a_field_reads_as_its_value(clauses, encoding, digits, value):
    assert values(f"01 A {clauses}.", bytes.fromhex(digits), encoding) == {"A": [value]}


@pytest.mark.parametrize(
    ("actual", "differences"),
    [
        (ONE + TWO[:-1] + b"\x5c" + THREE, [("record 2, AMOUNT", "68.36", "68.35")]),
        (ONE + TWO[:-1] + b"\x6f" + THREE, [("record 2, AMOUNT", "68.36", "+68.36")]),
        (ONE + THREE, [("record 2", "2, cd, 68.36", None)]),
    ],
)
def test_a_difference_names_its_record_and_field(actual, differences):
    assert found(ONE + TWO + THREE, actual, rule(POSTING)) == differences


def test_a_cut_off_file_is_named_and_agrees_only_with_itself():
    lenient = rule(POSTING, fields={"NOTE": FieldRule(is_ignored=True)})
    cut = ONE + TWO[:5]
    assert "record 2 is cut off after 5 of its 8 bytes" in found(ONE + TWO, cut, lenient)[0][2]
    assert compared(cut, cut, lenient).agrees
    assert not compared(cut, cut.replace(b"ab", b"xy"), lenient).agrees
    assert not compared(ONE, b"", lenient).agrees


def test_a_key_pairs_records_in_any_order():
    keyed = rule(POSTING, key=("ID",))
    assert compared(ONE + TWO, TWO + ONE, keyed).agrees
    assert not compared(ONE + TWO, TWO + ONE, rule(POSTING)).agrees
    changed = TWO.replace(b"cd", b"xd") + ONE
    assert found(ONE + TWO, changed, keyed) == [("record 1 (ID 2), NOTE", "cd", "xd")]


@pytest.mark.parametrize("times", [1, LONG])
def test_the_form_of_a_sign_is_a_matter_of_spelling(times):
    zoned, expected = rule("01 A PIC S9V9."), b"121r00" * times
    assert not compared(expected, b"1B1K0p" * times, zoned).agrees
    forgiving = compared(expected, b"1B1K0p" * times, zoned, allow=("spelling",))
    assert forgiving.agrees
    assert forgiving.forgiven["spelling"] == 3 * times
    assert not compared(expected, b"1K1K00" * times, zoned, allow=("spelling",)).agrees


@pytest.mark.parametrize("times", [1, LONG])
def test_a_long_decimal_has_no_noise(times):
    expected, actual = b"123456789012345678" * times, b"123456789012345679" * times
    assert not compared(expected, actual, rule("01 A PIC 9(12)V9(6).")).agrees
    assert compared(expected, actual, rule("01 A PIC 9(12)V9(6)."), relative="1e-9").agrees


@pytest.mark.parametrize(
    ("copybook", "expected", "actual"),
    [
        ("01 R. 05 A PIC 9V99. 05 B REDEFINES A PIC XXX.", b"100", b"101"),
        ("01 A PIC 9V99. 01 B PIC XXX.", b"100", b"101"),
        ("01 R. 05 FILLER PIC 9V99.", b"100", b"101"),
        ("01 A PIC 9V99 COMP-3.", b"\x10\x00", b"\x10\x01"),
        ("01 R. 05 N PIC 9. 05 A PIC 9V9 OCCURS 1 DEPENDING N.", b"110", b"111"),
    ],
)
def test_no_tolerance_reaches_what_is_not_decoded(copybook, expected, actual):
    lenient = rule(copybook, tolerance=Tolerance(Decimal("0.5")), allow=frozenset({"spelling"}))
    assert not compared(expected, actual, lenient).agrees


def test_lines_are_records_and_their_ends_count():
    lines = b"01ab\n02\n"
    assert values(LINES, lines) == {"ID": ["1", "2"], "NOTE": ["ab", ""], "line end": ["\n"] * 2}
    for other in (b"01ab  \n02\n", b"01ab\r\n02\n"):
        assert [each[0] for each in found(lines, other, rule(LINES))] == ["record 1, line end"]
        assert compared(lines, other, rule(LINES), allow=("spacing",)).agrees
    assert not compared(lines, b"01ab\n02    x\n", rule(LINES), allow=("spacing",)).agrees
    shapes = ("stdout", "records as lines", "records of fixed length")
    assert shapes in found(lines, b"01ab  02    ", rule(LINES))


def test_a_line_end_in_a_binary_field_is_a_number():
    assert values("01 A PIC 9(4) COMP.", b"\0\n\0\n") == {"A": ["10", "10"]}


@pytest.mark.parametrize(
    "content", [b"\0\3\0\0001ab\0\5\0\0002abcd", b"\0\7\0\0001ab\0\11\0\0002abcd"]
)
def test_records_of_varying_length_follow_their_headers(content):
    read = values(VARYING, content)
    assert (read["N"], read["record length"]) == (["1", "2"], ["3", "5"])


def test_many_empty_lines_do_not_fill_the_memory():
    assert "far shorter" in found(b"\n", b"\n" * 10**6, rule("01 A PIC X(900000)."))[0][2]


def test_a_long_file_is_not_kept_as_objects():
    columns = records.read((ONE + TWO) * LONG + THREE, rule(POSTING))
    assert not any(isinstance(column.values, list) for column in columns)
    assert list(columns[2].values[-3:]) == ["10.00", "68.36", "-0.50"]


@pytest.mark.parametrize("encoding", [None, "cp037", "cp1252"])
@pytest.mark.parametrize(
    "clauses", ["X", "9", "S9", "S9 COMP-3", "9 COMP-3", "S9 COMP", "S9 LEADING SEPARATE", "SV99"]
)
def test_every_content_of_a_short_field_has_its_own_text(clauses, encoding):
    copybook = f"01 R. 05 A PIC {clauses}. 05 B PIC 9(4) COMP."
    size = record_of(rule(copybook, encoding).layout).size - 2
    content = b"".join(each.to_bytes(size) + b"\0\0" for each in range(256**size))
    assert len(set(values(copybook, content, encoding)["A"])) == 256**size


def valid_record(encoding):
    def text(characters):
        return characters.encode(encoding or "ascii")

    numbers = bytes.fromhex("0123456789012345678c 123f 0123456789abcdef 4110a03f 411000000000f03f")
    start = text("1.5 123456789012345678123-12") + numbers
    return start + b"\0" * (len(start) % 2) + b"\1\2" + text("123 -1.5 2.5")


@pytest.mark.parametrize(
    ("copybook", "encoding", "content"),
    [
        (EVERYTHING, None, valid_record(None) * 2),
        (EVERYTHING, "cp037", valid_record("cp037") * 2),
        (LINES, None, b"01ab\n02 1.0\r\n\n03    \n04"),
        (LINES, None, b"01ab  02cd  "),
        (VARYING, None, b"\0\3\0\0001ab\0\5\0\0002ab  "),
    ],
)
def test_any_one_changed_byte_is_a_difference(copybook, encoding, content):
    assert values(copybook, content, encoding)
    chance = random.Random(1)
    for at, byte in enumerate(content):
        near = {byte ^ 1, byte ^ 3, byte ^ 0x30, byte ^ 0x40, *b"\0\n\r "}
        for other in (near | set(chance.randbytes(3))) - {byte}:
            changed = content[:at] + bytes([other]) + content[at + 1 :]
            assert not compared(content, changed, rule(copybook, encoding)).agrees, (at, other)
