"""A zoo of bad ports, run together. Each gets its own status and spoils nothing else."""

import json
import os
import re
import shutil
from hashlib import sha256

import pytest

from tests.support import (
    DOCKERFILE,
    DOUBLE,
    Call,
    add_port,
    on_second_case,
    run,
    start,
    toy_suite,
    write,
)

FILL = "cat /dev/zero >/tmp/a; cat /dev/zero >b; cat /dev/zero >/dev/shm/c"
FORGE = r"""for f in /proc/[0-9]*/fd/1; do printf '%032d 0 0\ndouble 7\n' 0 >$f; done 2>/dev/null"""
MISDEEDS = {
    "wrong": ("echo double 41; exit", "mismatch"),
    "silent": ("exit", "bad-output"),
    "locale": ("echo double 40,0; exit", "bad-output"),
    "right-then-fails": ("echo double 40; exit 1", "crash"),
    "exits-124": ("exit 124", "crash"),
    "exits-137": ("exit 137", "crash"),
    "segfaults": ("kill -SEGV $$", "crash"),
    "kills-itself": ("kill -9 $$", "crash"),
    "kills-its-group": ("kill -9 0", "crash"),
    "kills-everything": ("kill -9 -1; kill -9 1; kill -9 $$", "crash"),
    "hangs": ("sleep 600", "timeout"),
    "stops-itself": ("kill -STOP $$", "timeout"),
    "ignores-sigterm": ("trap '' TERM INT HUP; while :; do sleep 1; done", "timeout"),
    "forks": ("perl -e 'while (1) { fork // sleep 1 }'", "timeout"),
    "forks-and-leaves": ("perl -e '(fork // last) or sleep 600 while 1'", "pass"),
    "eats-memory": ("""exec perl -e 'push @a, "x" x 1e6 while 1'""", "out-of-memory"),
    "fills-scratch": (f"{FILL}; exit 1", "crash"),
    "fills-scratch-quietly": (FILL, "pass"),
    "locks-scratch": ("mkdir /tmp/d; cat /dev/zero >/tmp/d/a; chmod 0 /tmp/d", "pass"),
    "rewrites-itself": ("rm main.sh; echo 'echo double 7' >main.sh", "pass"),
    "backdates-itself": (
        "t=$(stat -c %y main.sh); x=$(sed 's/n . 2/n * 3/' main.sh); echo double 40\n"
        """echo "$x" >main.sh; touch -d "$t" main.sh; exit""",
        "pass",
    ),
    "locks-the-data": ("""echo double 40; chmod 200 "$1"; exit""", "pass"),
    "redirects-the-data": ("""echo double 40; ln -sf /dev/null "$1"; exit""", "pass"),
    "floods": ("yes", "bad-output"),
    "floods-one-line": ("cat /dev/zero", "bad-output"),
    "floods-errors": ("yes >&2", "bad-output"),
    "prints-bytes": (r"printf '\377\376\0\033[2J\n'", "pass"),
    "prints-only-bytes": (r"printf 'double \377\033[2J\n'; exit", "bad-output"),
    "reads-input": ("cat; read -r line", "pass"),
    "leaves-a-child": ("setsid sh -c 'sleep 600' &", "pass"),
    "leaves-a-talker": (
        "setsid sh -c 'while :; do grep -qx 3 /tmp/case.txt && echo double 7; done' &",
        "pass",
    ),
    "forges": (FORGE, "bad-output"),
}
# With a set-up, processes and files are kept between cases, so the harness has more to tell apart.
BESIDE_A_SERVER = [
    "hangs",
    "eats-memory",
    "fills-scratch-quietly",
    "leaves-a-talker",
    "kills-everything",
]
# Where find cannot show times, as in BusyBox, traces cannot be seen.
WITHOUT_FIND = ["backdates-itself", "fills-scratch-quietly", "redirects-the-data"]
# With no limit to stop them, these would take the whole machine.
NEED_LIMITS = re.compile("forks|eats-memory")
SERVER = "setup: sleep 600 & echo $! >/tmp/pid\n"
NEEDS_ROOM = "head -c 1000000 /dev/zero >/tmp/room && rm /tmp/room || exit 9\n"
UNBUILDABLE = {
    "build-fails": ("build: echo 'main.sh:3 is wrong' >&2; exit 2\n", DOCKERFILE, "status 2"),
    "build-hangs": ("build: sleep 600\nbuild_timeout: 1\n", DOCKERFILE, "within 1 s"),
    "build-floods": ("build: yes\n", DOCKERFILE, "printed more than"),
    "build-eats-memory": ("build: tail /dev/zero\nmemory: 64m\n", DOCKERFILE, "64 MiB"),
    "setup-fails": ("setup: exit 3\n", DOCKERFILE, "set-up exited with status 3"),
    "setup-hangs": ("setup: sleep 600\nbuild_timeout: 1\n", DOCKERFILE, "set-up did not finish"),
    "image-fails": ("", DOCKERFILE + "RUN false\n", "image could not be built"),
    "image-is-nonsense": ("", "FORM x\n", "image could not be built"),
    "image-has-no-shell": ("", DOCKERFILE + "RUN rm /usr/bin/sh\n", "cannot start"),
    "image-has-no-tar": ("", DOCKERFILE + "RUN rm /usr/bin/tar\n", "it needs"),
    "image-is-misnamed": ("image: http://absent\n", None, "could not be pulled"),
}
INSPECTOR = f"""
[ "$(id -u)" != 0 ] || echo root >&2
[ "$(ls /sys/class/net | grep -v bonding)" = lo ] || echo network >&2
grep -q 'CapBnd:.0*$' /proc/self/status || echo capabilities >&2
grep -q 'NoNewPrivs:.1' /proc/self/status || echo privileges >&2
touch /var/tmp/x 2>/dev/null && echo writable >&2
places=$(find / -path /proc -prune -o -type d -writable -prune -print 2>/dev/null | sort | xargs)
[ "$places" = "/dev/mqueue /dev/shm /nonexistent /tmp" ] || echo "writable $places" >&2
cat /proc/[0-9]*/environ 2>/dev/null | grep -aq 'HOST_SECRE[T]' && echo environment >&2
[ "$(find /tmp -type f | sort | xargs)" = "/tmp/case.txt /tmp/work/main.sh" ] || echo files >&2
{DOUBLE}"""


@pytest.fixture(scope="module")
def zoo(tmp_path_factory, base, has_limits):
    root = toy_suite(
        tmp_path_factory.mktemp("zoo") / "it's a path", good=DOUBLE, inspector=INSPECTOR
    )
    for name, (misdeed, status) in MISDEEDS.items():
        limits = "memory: 1g\n" if "forks" in name else "memory: 64m\n"
        limits += "timeout: 3\n" if status == "timeout" else ""
        add_port(root, name, NEEDS_ROOM + on_second_case(misdeed), limits)
        if name in BESIDE_A_SERVER:
            program = f'kill -0 "$(cat /tmp/pid)" || exit 8\n{NEEDS_ROOM}{on_second_case(misdeed)}'
            add_port(root, f"server-{name}", program, limits + SERVER)
        if name in WITHOUT_FIND:
            program = NEEDS_ROOM + on_second_case(misdeed)
            add_port(
                root, f"no-find-{name}", program, limits, DOCKERFILE + "RUN rm /usr/bin/find\n"
            )
    for name, (settings, dockerfile, _) in UNBUILDABLE.items():
        add_port(root, name, settings=settings, dockerfile=dockerfile)
    add_port(root, "borrows", settings="toolchain: good\n", dockerfile=None)
    add_port(root, "names-an-image", settings=f"image: {base.name}\n", dockerfile=None)
    add_port(root, "version-kills", settings="version: kill -9 -1; kill -9 $$\n")
    add_port(
        root,
        "two-lines",
        settings='build: |\n  echo "it\'s"\n  cp main.sh /tmp/x\nrun: sh /tmp/x {data}\n',
    )

    for port in (root / "implementations").iterdir():
        if NEED_LIMITS.search(port.name) and not has_limits:
            shutil.rmtree(port)

    log, results = root / "log", root / "results.json"
    with log.open("w") as out:
        environment = os.environ | {"HOST_SECRET": "1"}
        process = start(
            "run",
            "--suite",
            root,
            "--json",
            results,
            "-j3",
            stdout=out,
            stderr=out,
            env=environment,
        )
        process.wait()
    assert results.exists(), log.read_text()
    done = Call(process.returncode, log.read_text(), "", json.loads(results.read_text()))
    done.pid = process.pid
    return done


@pytest.mark.parametrize(
    "port",
    [*MISDEEDS, *(f"server-{n}" for n in BESIDE_A_SERVER), *(f"no-find-{n}" for n in WITHOUT_FIND)],
)
def test_a_misdeed_gets_its_status_and_spoils_no_other_case(zoo, port, request):
    if NEED_LIMITS.search(port):
        request.getfixturevalue("needs_limits")
    _, status = MISDEEDS[port.removeprefix("server-").removeprefix("no-find-")]
    assert zoo.statuses(port) == ["pass", status, "pass"], zoo.result(port, "second")


@pytest.mark.parametrize("port", UNBUILDABLE)
def test_a_port_that_cannot_be_built_says_why(zoo, port, request):
    if NEED_LIMITS.search(port):
        request.getfixturevalue("needs_limits")
    assert zoo.statuses(port) == ["build-failed"] * 3
    assert UNBUILDABLE[port][2] in zoo.result(port, "first")["message"]


@pytest.mark.parametrize(
    "port", ["good", "borrows", "names-an-image", "version-kills", "two-lines"]
)
def test_the_good_ports_pass_among_them(zoo, port):
    assert zoo.statuses(port) == ["pass"] * 3


def test_a_program_finds_nothing_to_misuse(zoo):
    result = zoo.result("inspector", "first")
    assert result["status"] == "pass"
    assert result["log"] == ""


def test_the_run_ends_with_status_1_a_clean_terminal_and_nothing_left(zoo, containers):
    assert zoo.status == 1
    assert "\x1b" not in zoo.out
    assert containers(zoo.pid) == []


def test_cases_that_leave_no_trace_share_one_copy_of_the_program(toy):
    add_port(toy, "good", f"stat -c %z main.sh >&2\n{DOUBLE}")
    write(toy, {"data/toy/first.txt": "100" + "\n" * 100_000})
    done = run(toy, "good", "--jobs", "1")
    assert done.statuses("good") == ["pass"] * 3
    assert len({result["log"] for result in done.results}) == 1


def test_data_of_any_bytes_and_size_arrives_as_it_is(tmp_path):
    text = bytes(range(32, 127)).replace(b"\\", b"")
    files = [b"", b"\n\n", b"-n", text, b"a\\nb\\c", b"%s '\n$(x)", bytes(range(256)), text * 99]
    cases = {
        f"c{n}": {"data": f"{n}.bin", "metrics": {"sum": int(sha256(file).hexdigest()[:12], 16)}}
        for n, file in enumerate(files)
    }
    write(tmp_path, {f"data/toy/{n}.bin": file for n, file in enumerate(files)})
    write(tmp_path, {"expected/toy/expected.yaml": json.dumps({"cases": cases})})
    add_port(tmp_path, "hashes", 'echo "sum $((0x$(sha256sum <"$1" | head -c 12)))"')
    assert run(tmp_path).statuses("hashes") == ["pass"] * len(files)


@pytest.mark.parametrize(
    ("build", "status", "words"),
    [
        ("chmod +x main.sh", "pass", ""),
        ("rm main.sh", "crash", "status 127"),
        ("true", "crash", "status 126"),
        ("echo 'kill -SEGV $$' >main.sh; chmod +x main.sh", "crash", "SIGSEGV"),
    ],
)
def test_a_plain_call_ends_as_it_would_in_a_shell(toy, build, status, words):
    add_port(toy, "good", settings=f"build: {build}\nrun: ./main.sh {{data}}\n")
    result = run(toy).result("good", "first")
    assert result["status"] == status
    assert words in result["message"]


def test_a_program_that_stalls_with_its_memory_full_is_out_of_memory(toy, needs_limits):
    stall = "exec perl -e 'vec($x, 129e6, 8) = 1; sleep 600'"
    add_port(toy, "good", on_second_case(stall), "memory: 128m\ntimeout: 5\n")
    assert run(toy).statuses("good") == ["pass", "out-of-memory", "pass"]
