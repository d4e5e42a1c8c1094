import os
from pathlib import Path

import pytest

from harness.model import Ending, Input, Recipe, Stage
from harness.runtime.docker.files import DockerFiles
from harness.runtime.docker.sandbox import DockerSandbox
from harness.runtime.host_files import HostFiles
from harness.suite.toolchains import stock_toolchain
from harness.support.files import File
from tests.runtime.support import in_one_session, job, outcome_of, target

OLD = [File(name, b"old\n") for name in ("a", "b", "c", "d", "e", "deep/f")]


@pytest.fixture
def docker(base):
    return "--runtime", "docker"


def test_streams_are_exactly_what_was_printed(runtime):
    outcome = outcome_of(runtime, r"printf '\357\273\277a\377\0\r\n'; printf '\376' >&2")
    assert (outcome.stdout, outcome.stderr) == (b"\xef\xbb\xbfa\xff\0\r\n", b"\xfe")
    assert outcome.succeeded
    assert outcome.files == {}


def test_what_is_written_counts_and_a_mode_does_not(runtime):
    script = """
        echo old > a; chmod 755 b; mkdir empty; echo x > "$TMPDIR/other"
        cp -p c "$TMPDIR/c"; echo new > c; touch -r "$TMPDIR/c" c
        rm d; rm e; mkdir e; printf '\\0\\377' > e/z; rm -r deep; : > blank; echo 2 >> built
    """
    made = {"build": "echo 1 > built; echo 1 > kept; mkfifo pipe", "setup": "echo $$ > set-up"}
    outcome = outcome_of(runtime, script, files=OLD, **made)
    assert list(outcome.files.items()) == [
        ("a", b"old\n"),
        ("blank", b""),
        ("built", b"1\n2\n"),
        ("c", b"new\n"),
        ("d", None),
        ("deep/f", None),
        ("e", None),
        ("e/z", b"\0\xff"),
    ]


@pytest.mark.parametrize(("status", "files"), [(1, {"x": b"\n"}), (125, {"x": b"\n"}), (139, {})])
def test_files_are_collected_after_a_status_of_the_programs_choice(runtime, status, files):
    outcome = outcome_of(runtime, f"echo > x; exit {status}")
    assert (outcome.ending, outcome.code, outcome.files) == (Ending.EXITED, status, files)


def test_the_input_and_what_is_named_after_it_count(runtime):
    script = 'echo 2 > "$1"; echo a > "$1.out"; echo b > "${1%.txt}_x"; echo c > "{data}.txt"'
    assert outcome_of(runtime, script).files == {
        "./{data}.txt": b"c\n",
        "{data}.txt": b"2\n",
        "{data}.txt.out": b"a\n",
        "{data}_x": b"b\n",
    }


def test_an_input_folder_counts(runtime):
    given = Input.of_folder(Path("deck"), (*OLD, File("empty/", b"")))
    outcome = outcome_of(runtime, 'cd "$1"; echo new > a; rm deep/f; echo 1 > out.csv', given)
    assert outcome.files == {"{data}/a": b"new\n", "{data}/deep/f": None, "{data}/out.csv": b"1\n"}


def test_a_program_may_remove_its_folder_and_its_input(runtime):
    assert outcome_of(runtime, 'rm -r "$PWD" "$1"').files == {"main.sh": None, "{data}.txt": None}


def test_any_name_and_any_mode_survive(runtime):
    names = [b"-rf", b"a\nb", b"end\n", b"\xff\xfe", b"it's $(x) *", b"back\\n", b" ", b"\xc3\xa9"]
    octal = ["".join(f"\\{byte:03o}" for byte in name) for name in names]
    each = "".join(f"n=$(printf '{name}.'); echo new > \"./${{n%.}}\"\n" for name in octal)
    script = f"{each}mkdir -p x/y; echo 1 > x/y/z; chmod 0 x/y/z x/y x ./-rf a ."
    # Some of the names are there already, with content of the same size.
    before = [File(os.fsdecode(name), b"old\n") for name in (*names[:6], b"a", b"kept\n\\")]
    expected = {os.fsdecode(name): b"new\n" for name in names} | {"x/y/z": b"1\n"}
    port = target(script, before)
    for outcome in in_one_session(runtime, [job(port), job(port)]):
        assert (outcome.succeeded, outcome.files) == (True, expected)


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("ln -s main.sh x", "left the link x,"),
        ("ln -s . x", "left the link x,"),
        ("ln -sf b old-link", "left the link old-link,"),
        ('rm "$1"; ln -s work/a "$1"', "left the link {data}.txt,"),
        ("cd ..; mv work moved; ln -s moved work", "left the link .,"),
        ("mkfifo 'a b'", "left the special file 'a b',"),
        ("seq 1001 | xargs touch", "more than 1,000 files, such as 999"),
        ("truncate -s 1T huge", "more than 512 MiB of files, of which huge is"),
        ("truncate -s 300M x; truncate -s 301M y", "more than 512 MiB of files, of which y is"),
        (
            "n=$(printf %0200d 0); mkdir $n; : > $n/x\n"
            "for i in $(seq 25); do mkdir up; mv $n up; mv up $n; done",
            "left files that cannot be collected: ",
        ),
    ],
)
def test_what_cannot_be_compared_fails_and_leaves_the_next_case_fresh(runtime, script, said):
    program = f'if [ "$(cat "$1")" = bad ]; then\n{script}\nelse ls; fi'
    port = target(program, OLD[:2], build="ln -s a old-link")
    bad, good = in_one_session(runtime, [job(port, b"bad"), job(port, b"good")])
    assert bad.ending is Ending.TOO_MUCH_OUTPUT
    assert said in bad.detail
    assert not bad.is_repeatable
    assert (good.succeeded, good.stdout, good.files) == (True, b"a\nb\nmain.sh\nold-link\n", {})


def test_a_thousand_files_are_within_the_limit(runtime):
    outcome = outcome_of(runtime, "for n in $(seq 1000); do echo $n > $n; done")
    assert outcome.files == {str(n): b"%d\n" % n for n in range(1, 1001)}


def test_ignored_files_are_only_named_and_litter_is_not(runtime):
    script = """
        mkdir logs junk; (cd logs; seq 1001 | xargs touch); truncate -s 1T x.log; mkfifo y.log
        ln -s b z.log; rm a; echo old > b; echo > "$1.log"; ln -s b junk/w.log; echo > kept
    """
    ignore = ("logs", "*.log", "/a", "/b")
    outcome = outcome_of(runtime, script, ignore=ignore, files=OLD, litter=("junk",))
    logs = [f"logs/{n}" for n in range(1, 1002)]
    assert outcome.files == {"kept": b"\n"}
    assert outcome.ignored == tuple(
        sorted(["a", "b", "x.log", "y.log", "z.log", "{data}.txt.log", *logs])
    )


def test_pythons_compiled_modules_are_litter(runtime):
    python = stock_toolchain("python")
    outcome = outcome_of(
        runtime,
        "env -u PYTHONDONTWRITEBYTECODE python3 -c 'import module'; ls",
        files=[File("module.py", b"open('out', 'w').write('1')")],
        toolchain=python.image,
        litter=python.litter(),
    )
    assert b"__pycache__" in outcome.stdout
    assert (outcome.files, outcome.ignored) == ({"out": b"1"}, ())


@pytest.mark.parametrize(
    ("ignore", "size", "fits"),
    [(None, 2**20, True), (None, 2**20 + 1, False), ((), 2**26, True), ((), 2**26 + 1, False)],
)
def test_the_limit_on_a_stream_follows_the_case(runtime, ignore, size, fits):
    outcome = outcome_of(runtime, f"head -c {size} /dev/zero", ignore=ignore)
    assert outcome.ending is (Ending.EXITED if fits else Ending.TOO_MUCH_OUTPUT)
    assert not fits or len(outcome.stdout) == size


def test_declared_metrics_pay_nothing(runtime, monkeypatch):
    monkeypatch.delattr(DockerFiles, "entries")
    monkeypatch.delattr(HostFiles, "entries")
    outcome = outcome_of(runtime, "echo > x; mkfifo y", ignore=None)
    assert (outcome.succeeded, outcome.files) == (True, {})


def test_a_program_that_writes_nothing_runs_back_to_back(docker, monkeypatch):
    alone, execute = [], DockerSandbox.execute
    monkeypatch.setattr(DockerSandbox, "execute", lambda *given: alone.append(1) or execute(*given))
    port, inputs = target('cat "$1"'), [b"", *(b"%d\n" % n for n in range(20))]
    outcomes = in_one_session(docker, [job(port, given) for given in inputs])
    assert [outcome.stdout for outcome in outcomes] == inputs
    assert len(alone) == 1


@pytest.mark.parametrize(
    ("script", "files"),
    [
        ("echo > x", {"x": b"\n"}),
        ("echo new > a", {"a": b"new\n"}),
        ('echo 9 > "$1"', {"{data}.txt": b"9\n"}),
        ('echo >> "$1"', {"{data}.txt": b"3\n\n"}),
        ('rm "$1"', {"{data}.txt": None}),
        ('echo > "$1.out"', {"{data}.txt.out": b"\n"}),
        ("head -c 2000000 /dev/zero >&2", {}),
    ],
)
def test_one_case_among_tidy_ones_keeps_its_own_files(runtime, script, files):
    port = target(f'cat a "$1"; if [ "$(cat "$1")" = 3 ]; then {script}; fi', OLD)
    outcomes = in_one_session(runtime, [job(port, b"%d\n" % n) for n in range(6)])
    assert all(outcome.succeeded for outcome in outcomes)
    assert [outcome.stdout for outcome in outcomes] == [b"old\n%d\n" % n for n in range(6)]
    assert [outcome.files for outcome in outcomes] == [{}, {}, {}, files, {}, {}]


def test_each_set_up_is_a_new_baseline(runtime):
    port = target("echo > x", setup="echo $$ > pid")
    outcomes = in_one_session(runtime, [job(port) for _ in range(3)])
    assert [outcome.files for outcome in outcomes] == [{"x": b"\n"}] * 3


def image(steps):
    dockerfile = f"ARG BASE\nFROM ${{BASE}}\n{steps}\n"
    return Recipe(Path("Dockerfile"), (File("Dockerfile", dockerfile.encode()),))


@pytest.mark.parametrize("tool", ["find", "stat", "sha256sum"])
def test_an_image_that_lacks_a_tool_says_so(docker, tool):
    port = target("echo > x", toolchain=image(f"RUN rm /usr/bin/{tool}"))
    collected, declared = in_one_session(docker, [job(port), job(port, ignore=None)])
    assert (collected.succeeded, collected.stage) == (False, Stage.IMAGE)
    assert tool in collected.detail.partition(": ")[2]
    assert declared.succeeded


def test_busybox_has_all_that_it_takes(docker):
    busybox = image(
        "RUN apt-get update && apt-get install -y --no-install-recommends busybox"
        " && busybox --install -s /usr/local/bin"
        " && rm /usr/local/bin/tar"  # Debian builds it without -T, which saving a build takes
    )
    script = "find --help 2>&1 | head -n 1; echo new > a; mkdir x; echo 1 > 'x/y\nz'; chmod 0 x/* x"
    outcome = outcome_of(docker, script, files=OLD, toolchain=busybox, build="ln -s b link")
    assert b"BusyBox" in outcome.stdout
    assert outcome.files == {"a": b"new\n", "x/y\nz": b"1\n"}
