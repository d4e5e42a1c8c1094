"""No case reaches the next, and a stored result is reused only where it could not differ."""

import json
import uuid

import pytest

from harness.model.outcome import Ending, Outcome
from harness.runtime.session import Session
from tests.support import DOCKERFILE, DOUBLE, ROOT, add_port, on_second_case, run, write

TCP = """perl -MSocket -e '
  $at = pack_sockaddr_in(7000, INADDR_LOOPBACK); socket($_, PF_INET, SOCK_STREAM, 0) for S, C;
  bind(S, $at) && listen(S, 1) && connect(C, $at) && accept(A, S) or die $!;
  close A; sysread(C, $_, 1); close C'"""
TRACES = {
    "shared-memory": "perl -e 'defined shmget(42, 64, 03600) or die $!'",
    "semaphore": "perl -e 'defined semget(42, 1, 03600) or die $!'",
    "message-queue": "perl -e 'defined msgget(42, 03600) or die $!'",
    "posix-queue": "[ ! -e /dev/mqueue/q ] && touch /dev/mqueue/q",
    "tcp-port": TCP,
    "home": "mkdir ~nobody/.cache",
    "volume": "mkdir /volume/used",
}


@pytest.mark.parametrize("trace", TRACES)
def test_what_a_case_leaves_in_a_container_is_gone_for_the_next(toy, base, trace):
    volume = "RUN mkdir -m 777 /volume\nVOLUME /volume\n" if trace == "volume" else ""
    add_port(toy, "good", f"{TRACES[trace]} || exit 1\n{DOUBLE}", dockerfile=DOCKERFILE + volume)
    assert run(toy, "--jobs", "1").statuses("good") == ["pass"] * 3


def test_a_memory_kill_that_a_case_survives_is_not_held_against_the_next(toy, needs_limits):
    program = f'[ "$(cat "$1")" = 20 ] && exit 3\ntail /dev/zero\n{DOUBLE}'
    add_port(toy, "good", program, "memory: 64m\n")
    done = run(toy, "--jobs", "1", "--case", "first", "--case", "second")
    assert done.statuses("good") == ["pass", "crash"]


def test_a_file_that_a_case_changes_through_mmap_is_restored(toy, runtime):
    script = "import mmap; m = mmap.mmap(3, 0); m[0] += 1; exit(m[0] - 49)"
    dockerfile = (ROOT / "implementations/python/Dockerfile").read_text()
    folder = add_port(
        toy, "good", f"python3 count.py 3<>n || exit\n{DOUBLE}", dockerfile=dockerfile
    )
    write(folder, {"toy/count.py": script, "toy/n": "0"})
    assert run(toy, *runtime, "--jobs", "1").statuses("good") == ["pass"] * 3


@pytest.mark.parametrize("file", ["log", "$TMPDIR/log", "main.sh"])
def test_a_file_that_a_case_appends_to_is_restored(toy, runtime, file):
    program = f"grep -q '^#seen' {file} && exit 1\necho '#seen' >>{file}\n{DOUBLE}"
    add_port(toy, "good", program)
    assert run(toy, *runtime, "--jobs", "1").statuses("good") == ["pass"] * 3


def test_each_case_finds_the_files_as_the_set_up_left_them(toy, runtime):
    program = f'[ "$(cat $TMPDIR/db)" = 0 ] || exit 1\necho 1 >$TMPDIR/db\n{DOUBLE}'
    add_port(toy, "good", program, "setup: echo 0 >$TMPDIR/db\n")
    assert run(toy, *runtime, "--jobs", "1").statuses("good") == ["pass"] * 3


def test_each_case_gets_a_server_that_has_seen_no_other(toy, runtime):
    server = "n=0; while :; do echo $((n += 1)) >counter; read -r _ <done; done"
    program = f'[ "$(cat counter)" = 1 ] || exit 1\necho >done\n{DOUBLE}'
    add_port(toy, "good", program, f"setup: mkfifo counter done; ({server}) &\n")
    assert run(toy, *runtime, "--jobs", "1").statuses("good") == ["pass"] * 3


def test_a_program_that_is_sometimes_right_stays_red_once_it_has_failed(toy, base):
    coin = "[ $(od -An -N1 -tu1 /dev/urandom) -lt 102 ] && echo double 200 || echo double 7"
    add_port(toy, "good", coin)
    for _ in range(60):
        if (done := run(toy, "--case", "first", "--no-cache")).results[0].get("flaky"):
            break
    assert "flaky" in done.out
    for _ in range(4):
        done = run(toy, "--case", "first")
        assert done.status == 1
        assert not done.results[0]["cached"]
    add_port(toy, "good", DOUBLE)
    assert run(toy).status == 0


@pytest.mark.parametrize("failure", [Outcome(code=139), Outcome(Ending.TIMED_OUT), Outcome(code=1)])
def test_a_failure_of_any_kind_ends_the_reuse_of_a_pass(toy, base, monkeypatch, failure):
    run(toy)
    with monkeypatch.context() as patch:
        patch.setattr(Session, "run", lambda *_: failure)
        run(toy, "--no-cache")
    assert [result["flaky"] for result in run(toy).results] == [True] * 3


def test_output_that_varies_within_one_verdict_is_not_flaky(toy, base):
    add_port(toy, "good", f"cat /proc/sys/kernel/random/uuid\n{DOUBLE}")
    assert run(toy).status == run(toy, "--no-cache").status == 0
    assert run(toy).results[0]["cached"]


@pytest.mark.parametrize(
    "recipe",
    [
        "FROM TAG\n",
        "ARG PARENT=TAG\nFROM ${PARENT} AS one\nFROM one\n",
        DOCKERFILE + "COPY --from=TAG /factor /\n",
    ],
)
def test_an_image_is_rebuilt_when_the_tag_that_it_comes_from_moves(
    toy, base, engine, tmp_path, recipe
):
    tag = f"conform-test-{uuid.uuid4().hex[:8]}:latest"
    add_port(
        toy, "good", DOUBLE.replace("2", "$(cat /factor)"), dockerfile=recipe.replace("TAG", tag)
    )
    statuses = []
    for factor in (2, 3):
        folder = write(
            tmp_path / "parent", {"Dockerfile": f"FROM {base.name}\nRUN echo {factor} >/factor\n"}
        )
        list(engine.build(str(folder), tag=tag, rm=True))
        statuses.append(run(toy).status)
    engine.remove_image(tag)
    assert statuses == [0, 1]


# Each is right only if it finds no trace. The second leaves one, and the third would clear it up.
PASSED_ON = {
    "file": ("[ -e /tmp/x ] && rm /tmp/x", "touch /tmp/x"),
    "own-file": ("[ -e x ] && rm x", "touch x"),
    "shared-memory": (
        "perl -e 'shmctl(shmget(42, 0, 0) // exit(1), 0, 0)'",
        "perl -e 'shmget(42, 64, 01600)'",
    ),
    "data-mode": ('[ -x "$1" ]', 'chmod +x "$1"'),
    "process": ("grep -qs 'slee[p]' /proc/[0-9]*/comm", "(sleep 600 &); sleep 0.05"),
}


@pytest.mark.parametrize("trace", PASSED_ON)
def test_cases_that_run_back_to_back_pass_nothing_on(tmp_path, base, trace):
    found, leave = PASSED_ON[trace]
    cases = {f"c{n}": {"data": f"{n}", "metrics": {"double": 2 * n}} for n in range(10, 30)}
    write(tmp_path, {f"data/toy/{n}": f"{n}\n" for n in range(10, 30)})
    write(tmp_path, {"expected/toy/expected.yaml": json.dumps({"cases": cases})})
    add_port(
        tmp_path,
        "a",
        f'if {found}; then exit 1; fi\nif [ $(cat "$1") = 14 ]; then {leave}; fi\n{DOUBLE}',
    )
    assert run(tmp_path, "--jobs", "1").statuses("a") == ["pass"] * 20


@pytest.mark.parametrize(
    ("misdeed", "status"),
    [
        ("sleep 600", "timeout"),
        ("yes", "bad-output"),
        ("exit 3", "crash"),
        ("exec tail /dev/zero", "out-of-memory"),
    ],
)
def test_one_failure_among_cases_that_run_back_to_back_is_its_own(tmp_path, base, misdeed, status):
    cases = {f"c{n}": {"data": f"{n}", "metrics": {"double": 2 * n}} for n in range(15, 25)}
    write(tmp_path, {f"data/toy/{n}": f"{n}\n" for n in range(15, 25)})
    write(tmp_path, {"expected/toy/expected.yaml": json.dumps({"cases": cases})})
    add_port(tmp_path, "a", 'cat "$1" >&2\n' + on_second_case(misdeed), "timeout: 2\nmemory: 64m\n")
    done = run(tmp_path, "--jobs", "1")
    assert done.statuses("a") == ["pass"] * 5 + [status] + ["pass"] * 4
    assert [result["log"] for result in done.results[6:]] == ["21", "22", "23", "24"]
