from dataclasses import replace
from pathlib import Path

import pytest

from harness.model import Input, Stage
from harness.support.files import File
from tests.runtime.support import in_one_session, job, outcome_of, target

BY_NAME = {"run": "sh -e main.sh {args}"}


def deck(**files):
    return Input.of_folder(Path("deck"), tuple(File(*pair) for pair in files.items()))


def named(name, content):
    return Input.of(Path("/given", name), "case.txt", content)


def test_a_folder_is_compared_under_its_own_names(runtime):
    given = deck(**{"a": b"1\n", "b": b"2\n", "same": b"3\n", "deep/c": b"4\n", "empty/": b""})
    script = "cat a deep/c; echo 9 > a; rm b; echo 3 > same; echo 5 > empty/new"
    outcome = outcome_of(runtime, script, given, run="sh -e main.sh")
    assert outcome.stdout == b"1\n4\n"
    assert outcome.files == {"a": b"9\n", "b": None, "same": b"3\n", "empty/new": b"5\n"}


@pytest.mark.parametrize("ignore", [(), None])
def test_each_case_finds_its_own_data_alone(runtime, ignore):
    port = target("ls; cat a", run="sh -e main.sh")
    decks = [deck(a=b"1\n", b=b""), deck(a=b"2\n"), deck(a=b"3\n", c=b"")]
    outcomes = in_one_session(runtime, [job(port, given, ignore) for given in decks])
    printed = [b"a\nb\nmain.sh\n1\n", b"a\nmain.sh\n2\n", b"a\nc\nmain.sh\n3\n"]
    assert [(each.stdout, each.files) for each in outcomes] == [(each, {}) for each in printed]


def test_with_data_in_run_nothing_is_laid_out(runtime):
    assert outcome_of(runtime, "ls", deck(a=b"")).stdout == b"main.sh\n"


def test_a_file_is_an_argument_standard_input_and_there_by_name(runtime):
    port = target('cat "$1" - *.txt; ls', **BY_NAME)
    inputs = [replace(named(f"{n}.txt", b"%d\n" % n), args=("{data}",)) for n in range(4)]
    outcomes = in_one_session(runtime, [job(port, given) for given in inputs])
    assert [each.stdout for each in outcomes] == [
        b"%d\n" % n * 3 + b"%d.txt\nmain.sh\n" % n for n in range(4)
    ]


def test_a_large_file_and_an_empty_one_are_there(runtime):
    port = target("wc -c < in", **BY_NAME)
    jobs = [job(port, named("in", b"x" * size)) for size in (20_000_000, 0)]
    assert [each.stdout for each in in_one_session(runtime, jobs)] == [b"20000000\n", b"0\n"]


@pytest.mark.parametrize("path", ["main.sh", "main.sh/x", "lib", "link", "link/x", "built"])
def test_data_never_replaces_a_file_of_the_program(runtime, path):
    build = "ln -s lib link; echo 1 > built"
    port = target("ls lib", [File("lib/a", b"")], build=build, **BY_NAME)
    bad, good = in_one_session(
        runtime, [job(port, deck(**{path: b"2\n"})), job(port, deck(**{"lib/b": b""}))]
    )
    assert (bad.succeeded, bad.stage) == (False, Stage.SETUP)
    assert f"the data's {path}," in bad.detail
    assert (good.succeeded, good.stdout) == (True, b"a\nb\n")


@pytest.mark.parametrize(("script", "files"), [("cat a", {}), ("echo 1 > a", {"a": b"1\n"})])
def test_a_file_that_both_have_alike_is_no_clash(runtime, script, files):
    outcome = outcome_of(runtime, script, deck(a=b"1\n"), files=[File("a", b"1\n")], **BY_NAME)
    assert (outcome.succeeded, outcome.files) == (True, files)
