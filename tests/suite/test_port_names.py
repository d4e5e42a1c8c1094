"""A port has its stock toolchain's name only if it is written in that language."""

import pytest

from harness.suite.loader import load_suite
from tests.support import add_port, write


def port_of(toy, files, settings=""):
    folder = add_port(toy, "mine", settings=f"toolchain: c\n{settings}", dockerfile=None)
    write(folder / "toy", files)
    return load_suite(toy).ports["mine"]


@pytest.mark.parametrize(
    ("files", "title"),
    [
        ({"main.c": "int main() {}"}, "C"),
        ({"main.c": "int main() {}", "make.py": "pass"}, "C"),
        ({"main.4th": "1 ."}, "mine"),
        ({"main.f90": "print *, 1; end", "clock.c": "int t;"}, "mine"),
    ],
)
def test_the_title_follows_the_sources(toy, files, title):
    assert port_of(toy, files).title == title


def test_a_name_that_is_written_always_holds(toy):
    assert port_of(toy, {"main.4th": "1 ."}, "name: Forth\n").title == "Forth"


def test_the_fingerprint_is_still_that_of_the_inherited_name(toy):
    files = {"main.4th": "1 ."}
    assert port_of(toy, files).fingerprint == port_of(toy, files, "name: C\n").fingerprint
