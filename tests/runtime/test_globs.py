"""The globs that leave files out: the user's, and each toolchain's litter."""

import pytest

from harness.suite.loader import load_suite
from harness.suite.loose_suite import loose_suite
from harness.support.files import matches_glob
from tests.support import DOUBLE, add_port, toy_suite, write


@pytest.mark.parametrize(
    ("glob", "matched", "unmatched"),
    [
        ("*.log", ["a.log", "x/y/.log", "a.log/b", "a\n.log"], ["a.logs", "a.LOG"]),
        ("out", ["out", "x/out", "x/out/y"], ["about", "out.csv"]),
        ("out/", ["out/a", "x/out/a"], ["out", "x/out"]),
        ("/out", ["out", "out/a"], ["x/out"]),
        ("./out", ["out"], ["x/out"]),
        ("a/*.c", ["a/b.c"], ["x/a/b.c", "a/x/b.c"]),
        ("a/**/b", ["a/b", "a/x/y/b", "a/b/c"], ["a", "x/a/b"]),
        ("a/**", ["a/b", "a/b/c"], ["a"]),
        ("**", ["a", "a/b"], []),
        ("fort.[^6]", ["fort.7"], ["fort.6"]),
        ("{data}", ["{data}", "{data}/a"], ["data", "{data}.txt"]),
        ("{data}.*", ["{data}.txt.out"], ["data.txt"]),
        ("", [], ["a", "a/b"]),
        ("/", [], ["a", "a/b"]),
    ],
)
def test_globs_match_as_in_gitignore(glob, matched, unmatched):
    assert [path for path in matched + unmatched if matches_glob(path, glob)] == matched


def test_a_port_gets_the_litter_of_its_stock_toolchain_or_else_of_all(tmp_path):
    root = toy_suite(tmp_path, own=DOUBLE)
    add_port(root, "stock", settings="toolchain: erlang\n", dockerfile=None)
    ports = load_suite(root).ports
    assert ports["stock"].litter() == ("/erl_crash.dump",)

    def is_litter(path):
        return any(matches_glob(path, glob) for glob in ports["own"].litter())

    assert all(map(is_litter, ["lib/__pycache__/a.pyc", "erl_crash.dump", "hs_err_pid12.log"]))
    assert not any(map(is_litter, ["core", "run.log", "fort.7", "Rplots.pdf", ".RData", "a.pyc"]))


def test_loose_files_get_the_litter_of_their_language(tmp_path):
    write(tmp_path, {"a.py": "", "b.c": ""})
    suite = loose_suite([str(tmp_path / "a.py"), str(tmp_path / "b.c")])
    assert [port.litter() for port in suite.ports.values()] == [("__pycache__/",), ()]
