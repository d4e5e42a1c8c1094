"""Every report of a failed build shows its first errors."""

import pytest

from harness.support.build_log import first_errors
from tests.support import add_port, run_on_host

WARNINGS = 'a.c:1:1: warning: unused\n    1 | puts("error: no");\n' * 50
LATER = "a.c:9:1: error: a consequence\n" * 50


@pytest.mark.parametrize(
    "error",
    [
        "a.cob:3: error: LOST: No such file or directory",
        "error[E0425]: cannot find value",
        "a.cs(1,2): error CS1002: ; expected",
        "a.pas(1,6) Fatal: Can't find unit lost",
        "./a.go:3:15: undefined: lost",
        "a.c:(.text+0x5): undefined reference to `lost'",
    ],
)
@pytest.mark.parametrize("most", [1, 12, 40])
def test_the_first_error_is_found_among_warnings_and_its_consequences(error, most):
    shown = first_errors(f"{WARNINGS}{error}\n{LATER}", most).split("\n")
    assert error in shown
    assert len(shown) == most


def test_a_log_that_names_no_error_gives_its_end():
    assert first_errors("step\n" * 50 + "disk is full\n", 2) == "step\ndisk is full"


@pytest.mark.parametrize("stream", [1, 2])
def test_the_terminal_and_the_results_have_the_first_error_and_the_last_line(toy, stream):
    said = "seq 60; echo error: the cause; seq 60 | sed s/^/error:/; echo gave up"
    add_port(toy, "broken", settings=f"build: '({said}) >&{stream}; exit 1'\n")
    done = run_on_host(toy, "broken")
    for report in (done.out, str(done.document)):
        assert "error: the cause" in report
        assert "gave up" in report
