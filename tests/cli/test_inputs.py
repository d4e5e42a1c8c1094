"""`--data`, `--args` and `--with`, and the suite that `init` makes of them."""

import json
import resource
from pathlib import Path

import pytest

from tests.support import conform, run, start, write

HOST = ("--runtime", "host")
ECHO = "import sys\nprint(*sys.argv[1:])\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"deck/in.txt": "1\n", "jan/in.txt": "1\n", "feb/in.txt": "2\n", "a.py": ECHO}
    return write(tmp_path, files)


def test_a_loose_program_finds_a_folder_of_data_by_name(here, runtime):
    same, wrong = 'print(open("in.txt").read().strip())', "print(1)"
    write(here, {"old.py": same, "new.py": wrong})
    assert conform("diff", "old.py", "new.py", "--data", "jan", *runtime).status == 0
    both = ["--data", "feb", "--data", "jan"]
    assert conform("diff", "old.py", "new.py", *both, "--json", "r.json", *runtime).status == 1
    differences = json.loads(Path("r.json").read_text())["differences"]
    assert [each["case"] for each in differences] == ["diff/feb"]


def test_every_pair_of_data_and_arguments_is_a_case(here):
    program = "import sys\nprint(open(sys.argv[2][2:]).read(), sys.argv[1], {})"
    write(here, {"old.py": program.format(1), "new.py": program.format(2)})
    data = ["--data", "jan/in.txt", "--data", "feb/in.txt"]
    args = ["--args", "'a b' -f{data}", "--args", "a_b -f{data}"]
    assert conform("init", "old.py", "new.py", *data, *args).status == 0
    done = run(here, *HOST)
    assert {r["case"] for r in done.results if r["status"] == "mismatch"} == {
        f"{month}_in.txt_a_b_-fdata{number}" for month in ("jan", "feb") for number in ("", "-2")
    }


def shell_suite(root, old, new):
    ports = "".join(
        f"  {name}: {{sources: [{name}.sh, out.txt], run: 'sh {name}.sh {{args}}'}}\n"
        for name in ("old", "new")
    )
    problems = "problems:\n  main: {reference: old, cases: {a: {data: deck}}}\n"
    files = {"old.sh": old, "new.sh": new, "out.txt": "7\n"}
    write(root, files | {"conform.yaml": f"{problems}ports:\n{ports}"})


@pytest.mark.parametrize(("new", "status"), [("echo done", 1), ("echo 7 > out.txt; echo done", 0)])
def test_an_output_left_from_a_run_by_hand_hides_nothing(here, runtime, new, status):
    shell_suite(here, "echo 7 > out.txt; echo done", new)
    assert conform("diff", *runtime).status == status


def test_a_suite_takes_several_data_and_arguments(here):
    shell_suite(here, 'cat in.txt; echo "$@"', "echo 1; echo x")
    done = run(here, "--data", "feb", "--data", "jan", *HOST)
    assert [r["case"] for r in done.results if r["port"] == "new"] == ["feb", "jan"]
    assert conform("diff", "--data", "jan", "--args", "x", *HOST).status == 0
    assert conform("diff", "--data", "jan", "--args", "y", "--args", "x", *HOST).status == 1


def test_a_stored_outcome_is_not_reused_for_a_file_of_another_name(here, base):
    shell_suite(here, "cat", "cat in.txt")
    write(here, {"other.txt": "1\n"})
    assert run(here, "--data", "jan/in.txt").status == 0
    assert run(here, "--data", "other.txt").status == 1


def test_a_port_may_not_drop_the_arguments(toy):
    done = conform("diff", "--suite", toy, "--args", "1", *HOST)
    assert (done.status, "would drop the arguments" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["diff", "a.py", "b.py", "--args", "'a"], "no closing quotation"),
        (["diff", "a.py", "b.py", "--args", "{data}"], "there is no data"),
        (["diff", "a.py", "b.py", "--with", "a; b"], "name one Debian package"),
        (["diff", "--with", "bc"], "dependencies"),
        (["init", "--data", "deck"], "need two programs"),
        (["init", "a.py"], "is a file"),
        (["init", "a.py", "b.py", "--data", __file__], "outside this folder"),
    ],
)
def test_a_wrong_call_says_why(here, words, said):
    write(here, {"b.py": ECHO})
    done = conform(*words)
    assert (done.status, said in done.err) == (2, True)
    assert not Path("conform.yaml").exists()


def shell(command):
    return f"import os\nos.system({command!r})\n"


def test_with_adds_a_package(here, base):
    write(here, {"a.py": shell("echo 6*7 | bc"), "b.py": "print(42)"})
    assert conform("diff", "a.py", "b.py").status == 1
    assert conform("diff", "a.py", "b.py", "--with", "bc").status == 0
    done = conform("diff", "a.py", "b.py", "--with", "no-such-package")
    assert (done.status, "Debian has no package 'no-such-package'" in done.err) == (2, True)
    assert conform("init", "a.py", "b.py", "--with", "bc").status == 0
    assert conform("run").status == 0


def writing(text, name="out.txt"):
    return f"print(open('in.txt').read())\nopen({name!r}, 'w').write({text!r})\n"


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        (writing("1.0001"), writing("1.0002"), ["--relative", "1e-3"]),
        ("print(0.001)", "print(0.002)", ["--absolute", "0.01"]),
        (writing("a  1.0"), writing("a 1"), ["--allow", "spacing,spelling"]),
        ("print('at 12:01: #')", "print('at 12:02: #')", ["--mask", r"\d\d:\d\d: #"]),
        (writing("1", "stdout"), writing("2", "stdout"), ["--ignore-file", "stdout"]),
        (writing("1"), writing("2"), ["--ignore-file", "*", "--allow", "order"]),
        (writing("k\n1\n2\n", "a.csv"), writing("k\n2\n1\n", "a.csv"), ["--key", "k"]),
        ("print('[1,2]')", "print('[1, 2]')", ["--format", "json"]),
        ("print(1); exit(4)", "print(1); exit(2 + 2)", ["--status", "4"]),
        (ECHO, "print('null', '')", ["--args", "null ''"]),
    ],
)
@pytest.mark.parametrize("data", ["deck", "deck/in.txt"])
def test_the_suite_of_a_call_gives_its_verdict(here, old, new, options, data):
    write(here, {"old/main.py": old, "new's/main.py": new})
    call = ["old/main.py", "new's/main.py", "--data", data, *HOST]
    for given, status in (([], 1), (options, 0)):
        assert conform("diff", *call, *given).status == status
        assert conform("init", *call, *given).status == 0
        assert conform("run", *HOST).status == status
        Path("conform.yaml").unlink()


@pytest.mark.parametrize("args", [[], ["--args", ""]])
@pytest.mark.parametrize("data", ["deck", "deck/in.txt"])
def test_a_suite_calls_a_program_as_diff_does(here, data, args):
    looks = "import sys\nprint(open('in.txt').read().strip(), len(sys.argv[1:]))\n"
    write(here, {"old.py": f"print(1, {0 if args else 1})", "new.py": looks})
    call = ["old.py", "new.py", "--data", data, *args]
    assert conform("diff", *call, *HOST).status == 0
    assert conform("init", *call).status == 0
    assert ("args" in Path("conform.yaml").read_text()) == bool(args)
    assert conform("run", *HOST).status == 0


def test_the_verdict_names_the_data_that_git_ignores(here):
    write(
        here, {"b.py": "print(1)", "c.py": "print(1)", ".gitignore": "*.dat\n", "deck/a/x.dat": ""}
    )
    call = ["b.py", "c.py", "--data", "deck"]
    assert "data that git ignores: deck/a/x.dat" in conform("diff", *call, *HOST).out
    assert conform("init", *call).status == 0
    assert "data that git ignores: deck/a/x.dat" in conform("run", *HOST).out


def test_init_names_what_has_no_key_and_replaces_no_suite(here):
    write(here, {"b.py": ECHO})
    assert "--ignore has no key" in conform("init", "a.py", "b.py", "--ignore", "x").out
    written = Path("conform.yaml").read_text()
    assert conform("init", "b.py", "a.py").status == 2
    assert Path("conform.yaml").read_text() == written


def test_only_a_long_call_hears_of_init(here):
    write(here, {"b.py": ECHO})
    call = ["diff", "a.py", "b.py", "--args", "1", *HOST]
    assert "conform init" not in conform(*call).err
    assert "conform init" in conform(*call, "--args", "2", "--mask", "x", "--allow", "order").err


@pytest.mark.parametrize(
    ("hostile", "said"),
    [
        ("ln -s in.txt out.txt", "left the link out.txt"),
        ("rm in.txt; ln -s new.py in.txt", "left the link in.txt"),
        ("seq 100000 | xargs touch 2>/dev/null; true", "more than 1,000 files"),
    ],
)
def test_hostile_output_gets_a_verdict_under_a_memory_cap(here, runtime, hostile, said):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))

    write(here, {"old.py": "print(1)", "new.py": shell(f"echo 1; {hostile}")})
    process = start("diff", "old.py", "new.py", "--data", "deck", *runtime, preexec_fn=cap)
    out, _ = process.communicate()
    assert (process.returncode, said in out) == (1, True)


@pytest.mark.parametrize("folder", ["'.'", "sys.argv[1]"])
@pytest.mark.parametrize("writes", [False, True])
def test_an_output_left_among_the_data_hides_nothing(here, runtime, folder, writes):
    old = f"import sys\nopen({folder} + '/out.txt', 'w').write('7')\nprint('done')\n"
    write(here, {"deck/out.txt": "7", "old.py": old, "new.py": old if writes else "print('done')"})
    done = conform("diff", "old.py", "new.py", "--data", "deck", *runtime)
    assert done.status == (0 if writes else 1), done.out


@pytest.mark.parametrize("target", ["deck/in.json", "new/in.json"])
def test_a_report_replaces_no_file_in_a_folder_that_was_named(here, target):
    write(here, {"new/main.py": ECHO, target: "[1]"})
    done = conform("diff", "a.py", "new", "--data", "deck", "--json", target, *HOST)
    assert (done.status, Path(target).read_text()) == (2, "[1]")


def test_a_failure_to_start_is_not_recorded_as_the_answer(here):
    write(here, {"old.py": "import no_such_module", "new.py": "("})
    assert conform("init", "old.py", "new.py").status == 0
    done = conform("expect", *HOST)
    assert (done.status, "no output" in done.err) == (2, True)
    assert conform("run", *HOST).status == 1


def test_no_file_is_recorded_that_a_clone_would_lack(here):
    old = "print(1); open('r.dat', 'w').write('2')"
    write(here, {"old.py": old, "new.py": "print(1)", ".gitignore": "*.dat\n"})
    assert conform("init", "old.py", "new.py").status == 0
    done = conform("expect", *HOST)
    assert (done.status, list(here.glob("main-*"))) == (2, [])
    rule = next(word for word in done.err.split() if word.startswith("!"))
    write(here, {".gitignore": f"*.dat\n{rule}\n"})
    assert conform("expect", *HOST).status == 0
    assert conform("run", "new", *HOST).status == 1


def test_answers_stay_in_a_suite_that_is_its_own_data(here):
    write(here, {"old/main.py": "print(1)", "new/main.py": "print(1)"})
    assert conform("init", "old", "new", "--data", ".").status == 0
    assert conform("expect", *HOST).status == 0
    assert len(list(here.glob("main-*.out"))) == 1
    assert conform("run", *HOST).status == 0
