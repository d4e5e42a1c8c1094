"""Which files, language and main a named program has. Nothing here needs an engine."""

from pathlib import Path

import pytest

from harness.suite.loader import load_suite
from harness.suite.loose_programs import PROBLEM, are_programs, loose_target
from harness.support.errors import UsageError
from tests.support import run_on_host, write

C_MAIN = "int main(void) { return 0; }\n"
GUARD = "if __name__ == '__main__':\n    pass\n"
PROBLEMS = "problems:\n  p:\n    cases:\n      a: {data: a.txt, metrics: {double: 4}}\n"
DOUBLE = '{ print "double", $1 * 2 }'


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def target(files, name, *others):
    write(Path.cwd(), files)
    return loose_target(name, [Path(other) for other in others])


def paths(found):
    return {file.path for file in found.programs[PROBLEM].files}


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"run.py": "import model", "model.py": GUARD}, "run.py"),
        ({"cli.py": GUARD, "spare.py": "n = 1", "tests/t.py": GUARD}, "cli.py"),
        (
            {"run.py": "import pkg", "pkg/__init__.py": "from .a import n", "pkg/a.py": "n"},
            "run.py",
        ),
        ({"a.c": C_MAIN, "b.c": f"/* {C_MAIN} */", "examples/c.c": C_MAIN}, "a.c"),
        ({"a.c": C_MAIN, "a.d": "a.o: a.c\n"}, "a.c"),
        ({"a.f": "      CALL B\n      END\n", "b.f": "Comment\n      SUBROUTINE B\n END"}, "a.f"),
        ({"main.rb": "", "lib/b.rb": ""}, "main.rb"),
        ({"pay.rb": "require_relative 'lib/b'", "lib/b.rb": ""}, "pay.rb"),
        ({"rank.m": "disp(f)", "f.m": "% One.\nfunction n = f\nn = 1;"}, "rank.m"),
    ],
)
def test_the_main_of_a_folder_is_found(files, main):
    spec = target({f"new/{name}": text for name, text in files.items()}, "new").spec
    named = loose_target(f"new/{main}", []).spec
    assert spec.run == named.run
    assert f"./{main}" in f"{spec.build} {spec.run}"


@pytest.mark.parametrize(
    ("files", "told", "fix"),
    [
        ({"a.c": C_MAIN, "b.c": C_MAIN}, "several main programs: a.c, b.c", "new/a.c"),
        ({"a.c": C_MAIN, "port.py": "print(1)"}, "a.c, port.py", "c:new or python:new"),
        ({"main.py": "print(1)", "tool.py": GUARD}, "main.py, tool.py", "new/main.py"),
        ({"a.c": "int f(void) { return 0; }"}, "no main program among a.c", "Name the main"),
        ({"input.nml": ""}, "holds no source", "--data new"),
    ],
)
def test_a_main_is_never_guessed(files, told, fix):
    with pytest.raises(UsageError, match=told) as error:
        target({f"new/{name}": text for name, text in files.items()}, "new")
    assert fix in error.value.hint


def test_a_language_can_be_named():
    assert "gcc" in target({"new/a.c": C_MAIN, "new/plot.py": GUARD}, "c:new/").spec.build


def test_a_folder_brings_its_data_but_nothing_ignored_or_built():
    kept = {"m.f90": "program m\nend", "m.parm": b"\0\1", "earth.mod": "1 2", ".gitignore": "key"}
    left = {"key": "", "m.mod": b"\0", "m.o": b"\0", "m": b"\x7fELF", "env/pyvenv.cfg": ""}
    files = {f"old/{name}": content for name, content in (kept | left).items()}
    assert paths(target(files, "old")) == set(kept)


def test_a_named_main_gets_its_project_but_never_the_other_program():
    files = {"new/app/a.c": C_MAIN, "new/app/b.c": C_MAIN, "new/lib/f.c": "", "new/t.dat": ""}
    found = target(files | {"old.c": C_MAIN}, "new/app/a.c", "old.c")
    assert paths(found) == {name.removeprefix("new/") for name in files}
    assert "lib/f.c" in found.spec.build
    assert "app/b.c" not in found.spec.build
    assert paths(loose_target(".", [Path("new")])) == {"old.c"}


def test_a_loose_file_gets_any_number_of_neighbours_and_the_folders_that_it_mentions():
    beside = {f"m{n}.py": "" for n in range(300)} | {"a.py": "import pkg", "pkg/sub/b.py": ""}
    apart = {"old.py": "", "notes.txt": "", "unrelated/c.py": ""}
    assert paths(target(beside | apart, "a.py", "old.py")) == set(beside)


def test_a_manifest_becomes_dependencies_if_it_lists_any():
    found = target({"new/a.py": "1", "new/requirements.txt": "six\n"}, "new")
    assert [file.path for file in found.dependency_files] == ["requirements.txt"]
    assert b"pip install" in found.toolchain.files[-1].content
    assert not target({"new/requirements.txt": "# none\n"}, "new").spec.dependencies


def test_the_name_of_a_port_means_the_port_though_a_folder_has_it_too():
    write(Path.cwd(), {"old/a.py": "", "new/a.py": ""})
    assert are_programs(["old", "new"])
    write(Path.cwd(), {"conform.yaml": "ports: {old: {run: a}, new: {run: b}}"})
    assert not are_programs(["old", "new"])
    assert are_programs(["old/", "./new"])
    with pytest.raises(UsageError, match="old is a port"):
        are_programs(["old", "new/"])


def suite(port, files):
    text = f"{PROBLEMS}ports:\n  mine: {port}\n"
    return write(Path.cwd(), {"conform.yaml": text, "a.txt": "2\n", **files})


@pytest.mark.parametrize(
    ("port", "source"),
    [
        ("{program: code}", DOUBLE),
        ("{program: code/a.awk}", 'BEGIN { getline n < "/dev/stdin"; print "double", n * 2 }'),
        ("{program: code/a.awk, sources: [a.txt]}", DOUBLE),
        ("{program: code, args: ['n=2; 3', '{data}']}", '{ print "double", $1 * n }'),
    ],
)
def test_a_port_can_name_its_program(port, source):
    done = run_on_host(suite(port, {"code/a.awk": source}))
    assert done.status == 0, done.out + done.err


def test_the_packages_of_a_port_add_to_its_manifest():
    files = {"code/a.py": "1", "code/requirements.txt": "six\n"}
    port = load_suite(suite("{program: code, dependencies: {apt: [bc]}}", files)).ports["mine"]
    assert port.spec.dependencies.apt == ["python3-pip", "bc"]
    assert [file.path for file in port.dependency_files] == ["requirements.txt"]


def test_packages_are_installed_before_the_manifest_is_fetched_in_diff_as_in_a_suite():
    files = {"code/a.py": "1", "code/requirements.txt": "six\n"}
    port = load_suite(suite("{program: code, dependencies: {apt: [bc]}}", files)).ports["mine"]
    assert loose_target("code", [], ["bc"]).toolchain.digest == port.toolchain.digest


def test_a_program_cannot_see_the_answers():
    root = suite("{program: .}", {"a.awk": DOUBLE})
    files = load_suite(root).ports["mine"].programs["p"].files
    assert {file.path for file in files} == {"a.awk", "a.txt"}


@pytest.mark.parametrize(
    ("port", "told"),
    [
        ("{program: a.awk, run: x}", "both 'program' and 'run'"),
        ("{run: x, args: [a]}", "'args' needs 'program'"),
        ("{program: b.awk}", "matches no file"),
        ("{program: ../a.awk}", "leads out of the suite"),
        ("{program: a.txt}", "no stock toolchain has the suffix"),
    ],
)
def test_a_mistake_in_program_is_named(port, told):
    assert told in load_suite(suite(port, {"a.awk": DOUBLE})).broken["mine"].message
