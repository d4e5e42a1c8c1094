"""The reader, against files that GnuCOBOL itself writes."""

from pathlib import Path

from harness.formats import records
from harness.model import Rule
from harness.model.rules import Layout
from tests.support import conform, write

FIELDS = [
    ("PIC X(5)", '"ab"', "ab"),
    ("PIC -ZZ9.99", "-1.5", "-  1.50"),
    ("PIC $$,$$9.99CR", "-1234.5", "$1,234.50CR"),
    ("PIC 9(3) BLANK WHEN ZERO", "0", ""),
    *(
        (f"PIC S9(5)V99 {clauses}", number, number)
        for number in ("-12345.67", "0.05")
        for clauses in ("", "LEADING", "LEADING SEPARATE", "TRAILING SEPARATE", "COMP-3", "COMP")
    ),
    *(
        (f"PIC S9({digits}) {usage}", "-" + "9" * digits, "-" + "9" * digits)
        for digits in (1, 2, 3, 4, 5, 9, 10, 18)
        for usage in ("COMP-4", "COMP-5", "PACKED-DECIMAL")
    ),
    ("PIC 9(4) COMP-3", "1234", "1234"),
    ("PIC S9(20)V9(11) COMP-3", *["-12345678901234567890.12345678901"] * 2),
    ("PIC 99PPP", "12000", "12000"),
    ("PIC SVPP99 COMP-3", "-0.0012", "-0.0012"),
    ("PIC PP99", "0.0012", "0.0012"),
    ("PIC 9(5) COMP-X", "70000", "70000"),
    ("PIC XX COMP-X", "258", "258"),
    ("PIC 9(4) COMP-6", "1234", "0x1234"),
    ("BINARY-SHORT", "-300", "-300"),
    ("BINARY-LONG UNSIGNED", "4000000000", "4000000000"),
    ("COMP-1", "-1.5", "-1.5"),
    ("COMP-2", "1024.125", "1024.125"),
    ("PIC X", '"x"', "x"),
    ("PIC S9(9) COMP SYNC", "-7", "-7"),
    ("PIC X", '"y"', "y"),
    ("PIC S9(18) COMP SYNC", "-8", "-8"),
]
GROUPS = """05 ROWS-OF OCCURS 2 COMP-3.
10 CELL PIC S9(3) OCCURS 2.
05 SIGNS SIGN LEADING SEPARATE.
10 SIGNED-ONE PIC S9.
"""
PROGRAM = """IDENTIFICATION DIVISION. PROGRAM-ID. WRITER.
ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL.
SELECT FIXED-FILE ASSIGN TO "FIXED" ORGANIZATION SEQUENTIAL.
SELECT LINE-FILE ASSIGN TO "LINES" ORGANIZATION LINE SEQUENTIAL.
SELECT VARYING-FILE ASSIGN TO "VARYING" ORGANIZATION SEQUENTIAL.
DATA DIVISION. FILE SECTION.
FD FIXED-FILE. COPY "FIXED.cpy".
FD LINE-FILE. COPY "LINES.cpy".
FD VARYING-FILE. COPY "VARYING.cpy".
PROCEDURE DIVISION.
OPEN OUTPUT FIXED-FILE LINE-FILE VARYING-FILE
{moves}
MOVE 11 TO CELL(1 1) MOVE 12 TO CELL(1 2) MOVE -21 TO CELL(2 1) MOVE 22 TO CELL(2 2)
MOVE -3 TO SIGNED-ONE WRITE FIXED-RECORD WRITE FIXED-RECORD
MOVE -1.5 TO AMOUNT MOVE "ab" TO REMARK WRITE LINE-RECORD MOVE " " TO REMARK WRITE LINE-RECORD
MOVE 1 TO N MOVE "a" TO T(1) WRITE VARYING-RECORD MOVE 2 TO N MOVE "b" TO T(2) WRITE VARYING-RECORD
CLOSE FIXED-FILE LINE-FILE VARYING-FILE STOP RUN.
"""
SUITE = """
problems:
  write: {reference: cobol, cases: {once: {args: [a], files: written}}}
ports:
  cobol:
    toolchain: cobol
    sources: [WRITER.cob, "*.cpy"]
    build: cobc -x -free WRITER.cob -o writer
    run: ./writer {args}
"""


def test_what_gnucobol_writes_reads_as_what_it_was_given(tmp_path, base):
    entries = "".join(f"05 F{at} {clauses}.\n" for at, (clauses, _, _) in enumerate(FIELDS))
    moves = "\n".join(f"MOVE {given} TO F{at}" for at, (_, given, _) in enumerate(FIELDS))
    files = {
        "FIXED.cpy": f"01 FIXED-RECORD.\n{entries}{GROUPS}",
        "LINES.cpy": "01 LINE-RECORD. 05 AMOUNT PIC S9V9. 05 REMARK PIC X(9).\n",
        "VARYING.cpy": "01 VARYING-RECORD. 05 N PIC 9. 05 T PIC X OCCURS 1 TO 3 DEPENDING ON N.\n",
        "WRITER.cob": PROGRAM.format(moves=moves),
        "conform.yaml": SUITE,
    }
    write(tmp_path, files)
    done = conform("expect", "--suite", tmp_path)
    assert done.status == 0, done.out + done.err

    def read(name):
        rule = Rule(layout=Layout(Path(name), files[f"{name}.cpy"]))
        columns = records.read((tmp_path / "written" / name).read_bytes(), rule)
        return {each.name: each.values for each in columns if not each.name.startswith("FILLER")}

    expected = {f"F{at}": value for at, (_, _, value) in enumerate(FIELDS)}
    expected |= {"CELL[1][1]": "11", "CELL[1][2]": "12", "CELL[2][1]": "-21", "CELL[2][2]": "22"}
    expected["SIGNED-ONE"] = "-3"
    assert read("FIXED") == {name: [value] * 2 for name, value in expected.items()}
    assert read("LINES") == {"AMOUNT": ["-1.5"] * 2, "REMARK": ["ab", ""], "line end": ["\n"] * 2}
    assert read("VARYING") == {
        "N": ["1", "2"],
        "T": ["0x612020", "0x616220"],
        "record length": ["2", "3"],
    }
