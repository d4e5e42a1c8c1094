"""A stock build means what the plain compiler command means, and hides no failure."""

import os
from textwrap import indent
from typing import NamedTuple

import pytest

from tests.support import conform, write

pytestmark = pytest.mark.skipif(
    not os.getenv("CONFORM_TEST_PORTS"), reason="needs many images; set CONFORM_TEST_PORTS"
)


class Row(NamedTuple):
    """A program, which prints `x 1` unless it fails with those words."""

    file: str
    source: str
    fails_with: str = ""


def cobol(statements, files="", records="", margin=7):
    """`!` marks a line that starts in column 7."""
    program = (
        f"IDENTIFICATION DIVISION.\nPROGRAM-ID. A.\n{files}DATA DIVISION.\n{records}"
        "WORKING-STORAGE SECTION.\n01 N PIC 9.\n01 FEE PIC 9 VALUE 2.\n"
        f'PROCEDURE DIVISION.\n{statements}\nDISPLAY "x " N.\nSTOP RUN.\n'
    )
    return indent(program, " " * margin).replace(" !", "")


def fortran77(lines):
    return indent(lines.replace("; ", "\n") + "\n", " " * 6)


def rust(statements):
    return f'fn main() {{ let n = std::env::args().count() as u8; {statements} println!("x 1"); }}'


def ada(statements):
    return (
        "with Ada.Text_IO, Ada.Command_Line; procedure A is\n"
        "N : Integer := Ada.Command_Line.Argument_Count;\n"
        f'begin {statements} Ada.Text_IO.Put_Line ("x 1"); end A;'
    )


C = "#include <stdio.h>\n"
INDEXED = cobol(
    "OPEN OUTPUT F. MOVE 1 TO K. WRITE R. CLOSE F. MOVE 0 TO K.\n"
    "OPEN INPUT F. READ F NEXT. MOVE K TO N. CLOSE F.",
    files="ENVIRONMENT DIVISION.\nINPUT-OUTPUT SECTION.\nFILE-CONTROL.\n"
    'SELECT F ASSIGN "/tmp/keys" ORGANIZATION INDEXED RECORD KEY K.\n',
    records="FILE SECTION.\nFD F.\n01 R.\n05 K PIC 9.\n",
)
ROWS = [
    Row("comment.cob", cobol("COMPUTE N = 1\n!*  + FEE\n.")),
    Row("comment-and-tag.cob", cobol(f"{'COMPUTE N = 1':<65}+ 3\n!*  + FEE\n.")),
    Row("free.cob", cobol("COMPUTE N = 0.5\n      * FEE.", margin=0)),
    Row("free-and-wide.cob", cobol(f"{'COMPUTE N = 3':<70} - FEE\n.")),
    Row("indexed.cob", INDEXED),
    Row("copybook.cob", cobol("COPY LOST.\n" + "MOVE 1 TO GONE.\n" * 50), "LOST: No such file"),
    Row(
        "common.f",
        fortran77(
            "COMMON /B/ W(1),V(4); W(1)=1; DO I=1,4; V(I)=I+1; ENDDO; "
            "S=0; DO I=1,5; S=S+W(I); ENDDO; WRITE(0,*) S; "
            "PRINT '(A,I2)','x',INT(S)-14; END"
        ),
    ),
    Row(
        "kept.f",
        fortran77(
            "CALL S(1,K); WRITE(0,*) 2.5; CALL S(0,K); PRINT '(A,I2)','x',K-8; END; "
            "SUBROUTINE S(I,K); IF (I.EQ.1) M=7; M=M+1; K=M; END"
        ),
    ),
    Row(
        "aliased.f",
        fortran77(
            "CALL S(K,K); PRINT '(A,I2)','x',K; END; SUBROUTINE S(I,J); I=5; J=0; I=I+1; END"
        ),
    ),
    Row(
        "allocated.f",
        fortran77(
            "CALL S; CALL S; PRINT '(A)','x 1'; END; "
            "SUBROUTINE S; REAL, ALLOCATABLE :: A(:); ALLOCATE(A(2)); END"
        ),
    ),
    Row(
        "recursion.f",
        fortran77("CALL S(1); END; SUBROUTINE S(I); IF (I.EQ.1) CALL T; END; ")
        + fortran77("SUBROUTINE T; CALL S(0); END"),
        "Recursive call",
    ),
    Row("void.c", C + 'void main() { printf("x %d\\n", 1); }'),
    Row("void-exit.c", C + 'void main() { puts("x 1"); exit(3); }', "status 3"),
    Row("inline.c", C + 'inline int f() { return 1; } int main() { printf("x %d\\n", f()); }'),
    Row(
        "wraps.c",
        C + 'int main(int n) { int sum = n + 2147483647; printf("x %d\\n", sum < n); }',
    ),
    Row(
        "punned.c",
        C + "__attribute__((noipa)) int f(int *i, float *x) { *i = 5; *x = 0; return *i + 1; }\n"
        'int main() { int i; printf("x %d\\n", f(&i, (float *)&i)); }',
    ),
    Row("divides.c", C + 'int main(int n) { int k = 7 / (n - 1); puts("x 1"); }', "SIGFPE"),
    Row(
        "no-return.cpp",
        C + 'int f() { for (int i = 1; i < 2; i++) printf("x %d\\n", i); }\nint main() { f(); }',
    ),
    Row(
        "equality.cpp",
        C + "struct A { bool operator==(int) const { return true; } };\n"
        "struct B { B(int) {} B(A) {} }; bool operator==(B, B) { return false; }\n"
        'int main() { printf("x %d\\n", !(1 == A())); }',
    ),
    Row(
        "newer.cpp",
        C + '#include <numbers>\nint main() { printf("x %.0f\\n", std::numbers::ln2); }',
    ),
    Row("overflow.rs", rust("let _sum = n + 255;"), "overflow"),
    Row("asserts.rs", rust("debug_assert!(n == 9);"), "assertion failed"),
    Row("literal.rs", rust("let _big: u8 = 256;"), "out of range"),
    Row("edition.rs", "#![deny(warnings)]\n" + rust("let async = n;")),
    Row("asserts.adb", ada("pragma Assert (N = 9);"), "ASSERTION_ERROR"),
    Row("overflow.adb", ada("N := N + 1; N := N + Integer'Last;"), "overflow check"),
    Row("asserts.pas", "begin assert(paramcount = 9); writeln('x 1') end.", "227"),
    Row("wraps.pas", "var b: byte; begin b := 255; b := b + 2; writeln('x ', b) end."),
    Row("bounds.bas", 'dim a(1)\nprint "x 1"\na(5) = 1\n', "out of range"),
    Row("bounds.go", 'package main\nimport "os"\nfunc main() { _ = os.Args[5] }', "out of range"),
    Row("divides.d", "void main(string[] a) { auto k = 7 / (a.length - 1); }", "SIGFPE"),
    Row("overflow.zig", "pub fn main() void { var n: u8 = 255; n += 1; }", "integer overflow"),
    Row("debug.nim", 'when not defined(release): assert false, "checked"', "checked"),
    Row("asserts.swift", 'assert(CommandLine.arguments.count == 9, "wrong")', "wrong"),
    Row("rules.hs", 'main = putStrLn ("x " ++ show (1 + truncate (2 ^ 64 :: Double) :: Int))'),
    Row("asserts.ml", "let () = assert (Array.length Sys.argv = 9)", "Assertion failed"),
    Row(
        "asserts.dart", "void main(a) { assert(a.length == 9); print('x 1'); }", "Failed assertion"
    ),
]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.file)
def test_a_program_means_what_its_author_saw(tmp_path, monkeypatch, row):
    write(tmp_path, {"right.awk": 'BEGIN { print "x 1" }', row.file: row.source})
    monkeypatch.chdir(tmp_path)
    done = conform("diff", "right.awk", row.file)
    if row.fails_with:
        assert "1 program failed" in done.out
        assert row.fails_with in done.out
    else:
        assert done.status == 0, done.out


def test_cobol_starts_without_a_word_on_standard_error(tmp_path, monkeypatch):
    write(
        tmp_path, {"a.awk": "BEGIN {}", "a.cob": cobol('DISPLAY "own" UPON SYSERR. CALL "NONE".')}
    )
    monkeypatch.chdir(tmp_path)
    shown = conform("diff", "a.awk", "a.cob").out
    assert "│ own" in shown
    assert "libxml" not in shown
