"""A folder is built as its language would build it, and a loose file with what it needs."""

import os
from textwrap import indent

import pytest

from tests.support import conform, write

pytestmark = pytest.mark.skipif(
    not os.getenv("CONFORM_TEST_PORTS"), reason="needs many images; set CONFORM_TEST_PORTS"
)


def cobol(name, data, procedure, margin=7):
    head = f"IDENTIFICATION DIVISION.\nPROGRAM-ID. {name}.\nDATA DIVISION.\n"
    return indent(f"{head}{data}\nPROCEDURE DIVISION{procedure}\n", " " * margin)


def fixed(lines):
    return indent(lines.replace("; ", "\n") + "\n", " " * 6)


def java(head, name, printed):
    main = f"public static void main(String[] a) {{ System.out.println({printed}); }}"
    return f"{head}\npublic class {name} {{ {main} }}"


STALE = b"\0not what the sources say"
# Each prints `x 1`, and has its main first.
PROJECTS = {
    "fortran": {
        "model.f90": "use a\ncommon /b/ k\ncall half(j)\nprint '(a,i2)', 'x', n + j + k\nend\n",
        "a.f90": "module a\nuse z\ninclude 'n.cmn'\nend module\n",
        "z.F90": "module z\ninteger, parameter :: m = 2\nend module\n",
        "include/n.cmn": "integer, parameter :: n = m * 2\n",
        "half.f": "C     Halves.\n" + fixed("SUBROUTINE HALF(J); J=2; END"),
        "start.f": fixed("BLOCK DATA; COMMON /B/ K; DATA K /-5/; END"),
        "z.mod": STALE,
    },
    "c": {
        "p.c": '#include "lib/a.h"\n#include "part.c"\nint main() { printf("x %d\\n", a() - p); }',
        "part.c": "int p = 2;",
        "include/lib/a.h": "#include <stdio.h>\nint a(void);",
        "a.c": "int b(void); int a(void) { return b(); }",
        "b.c": "int b(void) { return 3; }",
        "a.o": STALE,
    },
    "cpp": {
        "p.cpp": '#include <cstdio>\n#include "a.hpp"\nint main() { printf("x %d\\n", A().n()); }',
        "a.hpp": "struct A { int n(); };",
        "a.cc": '#include "a.hpp"\nextern "C" int b(); int A::n() { return b(); }',
        "b.c": "int b(void) { int new = 1; return new; }",
    },
    "cobol": {
        "PAY.cbl": cobol(
            "PAY",
            'WORKING-STORAGE SECTION.\nCOPY PAY.\n01 P PIC X(8) VALUE "RATE".',
            '.\nCALL P USING N.\nDISPLAY "x " N.\nSTOP RUN.',
        ),
        "copy/deep/PAY.cpy": "       01 N PIC 9.\n",
        "rate.cob": cobol(
            "RATE", "LINKAGE SECTION.\n01 N PIC 9.", " USING N.\nMOVE 1 TO N.\nGOBACK.", margin=0
        ),
    },
    "java": {
        "src/app/Pay.java": java("package app; import lib.Rate;", "Pay", '"x " + Rate.n'),
        "src/lib/Rate.java": "package lib;\npublic class Rate { public static int n = 1; }",
        "src/lib/Rate.class": STALE,
    },
    "go": {
        "pay.go": 'package main\nimport "fmt"\nfunc main() { fmt.Println("x", rate(n)) }',
        "rate.go": "package main\ntype rate int\nconst (\n\tn = 5\n)\n",
        "text.go": 'package main\nfunc (r rate) String() string { return "1" }',
        "pay_test.go": "package main\nbroken",
    },
    "go-module": {
        "cmd/pay/main.go": 'package main\nimport ("fmt"; "pay/internal/rate")\n'
        'func main() { fmt.Println("x", rate.N) }',
        "go.mod": "module pay\ngo 1.21\n",
        "internal/rate/rate.go": "package rate\nconst N = 1",
    },
    "rust": {
        "main.rs": 'mod rate;\nfn main() { println!("x {}", rate::N); }',
        "rate/mod.rs": "pub const N: u8 = 1;",
    },
    "cargo": {
        "src/main.rs": 'fn main() { println!("x {}", pay::N); }',
        "src/lib.rs": "pub const N: u8 = 1;",
        "Cargo.toml": '[package]\nname = "pay"\nversion = "0.1.0"\nedition = "2021"\n',
    },
    "python": {
        "pay/__main__.py": "from .rate import n\nprint('x', n)",
        "pay/__init__.py": "",
        "pay/rate.py": "n = int(open('rate.txt').read())",
        "rate.txt": "1",
    },
    "javascript": {
        "bin/pay.js": "import { n } from '../lib/rate.js';\nconsole.log('x', n);",
        "lib/rate.js": "export const n = 1;",
        "other.js": "",
        "package.json": '{"type": "module", "bin": {"pay": "./bin/pay.js"}}',
    },
    "octave": {"src/pay.m": "printf('x %d\\n', rate)", "src/rate.m": "function n = rate\nn = 1;"},
    "lua": {"main.lua": "print('x ' .. require('lib.rate'))", "lib/rate.lua": "return 1"},
}
# Another main, which defines what the project does too, and a source that nothing needs.
STRANGERS = {
    "fortran": {"b.f": fixed("PROGRAM B; END; SUBROUTINE HALF(J); END"), "y.f90": "module y\n?"},
    "c": {"other.c": "int b(void) { return 9; }\nint main() {}", "broken.c": "?"},
    "cobol": {"B.cbl": cobol("B", "", ".\nSTOP RUN."), "C.cbl": cobol("C", "", " USING NONE.")},
    "go": {"b.go": "package main\nconst n = 9\nfunc main() {}", "c.go": "package main\nfunc c() {"},
}


@pytest.fixture
def diff(tmp_path, monkeypatch):
    """Compares a program with one that prints `x 1`."""
    monkeypatch.chdir(write(tmp_path, {"right.awk": 'BEGIN { print "x 1" }'}))
    return lambda name: conform("diff", "right.awk", name)


@pytest.mark.parametrize("name", PROJECTS)
def test_a_folder_is_built_whole(diff, tmp_path, name):
    write(tmp_path / "the code", PROJECTS[name])
    done = diff("the code")
    assert done.status == 0, done.out + done.err


@pytest.mark.parametrize("name", STRANGERS)
def test_a_loose_file_gets_only_the_neighbours_that_it_needs(diff, tmp_path, name):
    write(tmp_path, PROJECTS[name] | STRANGERS[name])
    done = diff(next(iter(PROJECTS[name])))
    assert done.status == 0, done.out + done.err


def test_of_two_neighbours_that_define_a_name_neither_is_chosen_by_chance(diff, tmp_path):
    write(tmp_path, PROJECTS["c"] | {"b-old.c": "int b(void) { return 3; }"})
    assert "multiple definition of `b'" in diff("p.c").out


@pytest.mark.parametrize(
    ("file", "source", "fix"),
    [
        ("a.py", "import absent", "absent is missing: list it in the program's requirements.txt"),
        ("a.c", "#include <absent.h>\nint main() {}", "--with PACKAGE"),
        ("a.cbl", cobol("A", "WORKING-STORAGE SECTION.\nCOPY LOST.", "."), "put that copybook"),
    ],
    ids=["package", "header", "copybook"],
)
def test_what_is_missing_names_its_fix(diff, tmp_path, file, source, fix):
    write(tmp_path, {file: source})
    assert fix in " ".join(diff(file).out.split())
