"""Stock interpreters and virtual machines keep a program's meaning, and hide no failure."""

import os

import pytest

from tests.support import conform, write

pytestmark = pytest.mark.skipif(
    not os.getenv("CONFORM_TEST_PORTS"), reason="needs many images; set CONFORM_TEST_PORTS"
)

LATIN_1_JAVA = b"""// caf\xe9
class Old { public static void main(String[] a) {
    System.out.print("\xc3\xa9 ");
    System.out.println(Near.NAME.length()); } }"""
OLD_CSHARP = """using System; using System.Globalization; using System.Timers;
class Old { static void Main() {
    Timer unused = null; int most = int.MaxValue;
    string[] names = {"B", "a"}; Array.Sort(names);
    Console.WriteLine($"{names[0]} {1.5.ToString(new CultureInfo("de-DE"))} {most + 1}"); } }"""
JAVA_MAIN = "class A {{ public static void main(String[] a) {{ {} }} }}"

# The first file, what it holds, and the line that it prints. Nothing else may be printed or left.
PRINTS = [
    ("Old.java", LATIN_1_JAVA, "é 4"),
    ("old.cs", OLD_CSHARP, "a 1,5 -2147483648"),
    ("a.clj", '(defn -main [] (println "é"))\n(comment (-main))', "é"),
    ("b.clj", '(defn -main [] (println "once"))\n(apply -main *command-line-args*)', "once"),
    ("a.php", '<?php echo $unset, "é\\n";', "é"),
    ("a.py", "import near, sys, threading\nthreading.Thread(target=sys.exit).start()", "é"),
    ("a.rb", 'puts "é".upcase', "É"),
    ("perl:a.pl", 'do "near.pl"; print "$name\\n"', "é"),
    ("a.js", "console.assert(true); console.log(require.main === module)", "true"),
    ("a.ts", 'const mistyped: number = "é"; console.log(mistyped)', "é"),
    ("a.lua", 'print("é")', "é"),
    ("a.tcl", "puts [string toupper é]", "É"),
    ("a.R", 'writeLines(toupper("é"))', "É"),
    ("a.jl", 'println("é")', "é"),
    ("octave:a.m", 'function a\n  disp("é")\nend\n', "é"),
    ("a.erl", 'main(_) -> io:format("~ts~n", ["é→"]), init:stop().', "é→"),
    ("a.exs", 'IO.puts("é")', "é"),
    ("a.lisp", '(defun f () (missing)) (write-line "é")', "é"),
    ("a.scm", '(define (f x) x) (define-macro (m x) (f x)) (display (m "é\\n"))', "é"),
    ("b.scm", "(use-modules (near)) (display name) (newline)", "é"),
    ("a.pro", ":- writeln('é').", "é"),
    ("a.apl", "'é'\n", "é"),
    ("a.sql", "create table t (a text); insert into t values ('é'); select a from t;", "é"),
]
NEIGHBOURS = {
    "Near.java": b'class Near { static String NAME = "caf\xe9"; }',
    "near.py": 'print("é")',
    "near.pl": '$name = "é";',
    "near.scm": '(define-module (near) #:export (name)) (define name "é")',
}

# The file, what it holds, and a word of the cause that must be shown.
FAILS = [
    ("A.java", JAVA_MAIN.format("assert a.length > 9;"), "AssertionError"),
    ("B.java", JAVA_MAIN.format('new Thread(() -> Long.valueOf("")).start();'), "NumberFormat"),
    ("a.kt", "fun main() { Thread { assert(false) }.start() }", "AssertionError"),
    ("a.scala", "@main def a() = Thread(() => assert(Nil.nonEmpty)).start()", "AssertionError"),
    ("a.clj", "(.start (Thread. #(assert false)))", "AssertionError"),
    ("a.cs", "System.Diagnostics.Debug.Assert(false);", "Assertion failed"),
    ("a.fsx", "#if INTERACTIVE\nassert (1 = 2)\n#endif\n", "Assertion failed"),
    ("a.php", "<?php assert(1 == 2);", "AssertionError"),
    ("a.py", "import threading\nthreading.Thread(target=lambda: 1 / 0).start()", "ZeroDivision"),
    ("a.js", "console.assert(false); process.exit(0)", "Assertion failed"),
    ("a.ts", "console.assert(false)", "Assertion failed"),
    ("a.erl", "main(_) -> spawn_link(fun() -> exit(lost) end), timer:sleep(5000).", "lost"),
    ("a.pro", ":- thread_create(throw(lost), _, [detached(true)]), sleep(5).", "lost"),
    ("a.apl", "'unclosed\n", "No string end"),
]


@pytest.fixture
def diff(tmp_path, monkeypatch, base):
    """Compares a program with one that prints the given line."""
    monkeypatch.chdir(write(tmp_path, NEIGHBOURS))

    def compare(name, program, line):
        right = f'BEGIN {{ print "{line}" }}'
        write(tmp_path, {"right.awk": right, name.split(":")[-1]: program})
        return conform("diff", "right.awk", name)

    return compare


@pytest.mark.parametrize(("name", "program", "line"), PRINTS, ids=[row[0] for row in PRINTS])
def test_a_program_means_what_its_author_meant(diff, name, program, line):
    done = diff(name, program, line)
    assert done.status == 0, done.out


@pytest.mark.parametrize(("name", "program", "cause"), FAILS, ids=[row[0] for row in FAILS])
def test_a_failure_is_not_hidden(diff, name, program, cause):
    done = diff(name, program, "")
    assert f"{name} diff/no-data: crash" in done.out
    assert cause in done.out
