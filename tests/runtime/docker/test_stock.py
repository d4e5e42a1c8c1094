"""A stock toolchain runs the file that was named, and does not hide how it ended."""

import os

import pytest

from tests.support import conform, write

pytestmark = pytest.mark.skipif(
    not os.getenv("CONFORM_TEST_PORTS"), reason="needs many images; set CONFORM_TEST_PORTS"
)

ERLANG = 'main(_) -> io:format("x 1~n")'
# Each prints `x 1`, and then the second part fails.
ENDINGS = {
    "a.apl": ("'x 1'\n{}\n", "1÷0"),
    "a.erl": (ERLANG + "{}.", ", init:stop(1)"),
    "b.erl": (ERLANG + "{}.", ", exit(bad)"),
    "a.hs": ('import Control.Exception\nmain = putStrLn "x 1"{}', " >> assert False (pure ())"),
    "a.lisp": ('(format t "x 1~%"){}', "(read)"),
    "a.pro": (":- writeln('x 1'){}.", ", X is 1 / 0, print(X)"),
    "b.pro": (":- initialization(main).\nmain :- writeln('x 1'){}.", ", fail"),
    "c.pro": (":- writeln('x 1').\n{}", "p(."),
}


def java(name, printed):
    main = f"public static void main(String[] a) {{ System.out.println({printed}); }}"
    return f"class {name} {{ static int n = 1; {main} }}"


def clojure(name, needs, printed):
    return f"(ns {name} {needs}) (def n 1) (defn -main [& _] (println {printed}))"


# The first file of each prints `x 1`.
PROGRAMS = [
    {
        "Pay.java": java("Aside", 0) + java("Pay", '"x " + A.n * Z.n'),
        "A.java": java("A", 0),
        "Z.java": java("Z", 0),
    },
    {"zeta.clj": clojure("zeta", "(:require old)", '"x" old/n'), "old.clj": clojure("old", "", 0)},
    {"A.C": 'int main() { printf("x 1\\n"); }'},
    {"a.cpp": '#include <cstdio>\nvoid f() throw(int) {}\nint main() { puts("x 1"); }'},
    {"a.dpr": "var n: Integer; begin n := 300; n := n * n; writeln('x ', n div 90000) end."},
    {
        "A.F": "      INCLUDE 'N.INC'\n      PRINT '(A,I2)', 'x', N\n      END\n",
        "N.INC": "      N = 1\n",
    },
    {"a.php": '<? echo "x 1\\n";'},
    {"perl:a.pl": 'use FindBin; use Math::Trig; print "x 1\\n"'},
]


@pytest.fixture
def diff(tmp_path, monkeypatch, base):
    """Compares the first of some files with a program that prints `x 1`."""
    monkeypatch.chdir(write(tmp_path, {"right.awk": 'BEGIN { print "x 1" }'}))

    def compare(files):
        write(tmp_path, {name.split(":")[-1]: text for name, text in files.items()})
        return conform("diff", "right.awk", next(iter(files)))

    return compare


@pytest.mark.parametrize("name", ENDINGS)
def test_a_program_that_fails_after_its_answer_has_failed(diff, name):
    program, failure = ENDINGS[name]
    assert diff({name: program.format("")}).status == 0
    assert "1 program failed" in diff({name: program.format(failure)}).out


@pytest.mark.parametrize("files", PROGRAMS, ids=lambda files: next(iter(files)))
def test_an_ordinary_program_runs(diff, files):
    done = diff(files)
    assert done.status == 0, done.out


def test_of_several_main_methods_none_is_chosen_by_chance(diff):
    assert "it needs one main method" in diff({"C.java": java("A", 0) + java("B", 0)}).out
