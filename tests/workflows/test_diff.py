"""conform diff, of loose files and of a suite's ports."""

import json

import pytest

from tests.repositories import ROOT, ROOT_AWK, SQUARES, awk, repository
from tests.support import DOUBLE, add_port, conform, on_second_case, run_on_host, write

TRACE = 'BEGIN { x = 1; for (i = 1; i <= 30; i++) { x = x * FACTOR; printf "loss %.8f\\n", x } }'


@pytest.fixture
def diff(tmp_path, monkeypatch):
    """Compares two AWK programs, or two texts that they print."""
    monkeypatch.chdir(tmp_path)

    def compare(old, new, *arguments, runtime=("--runtime", "host")):
        sources = [
            each if "{" in each else f'BEGIN {{ printf "%s", {json.dumps(each)} }}'
            for each in (old, new)
        ]
        write(tmp_path, {"old.awk": sources[0], "new.awk": sources[1], "in.txt": "3\n4\n"})
        done = conform(
            "diff",
            "old.awk",
            "new.awk",
            "--data",
            "in.txt",
            "--json",
            "d.json",
            *runtime,
            *arguments,
        )
        done.document = json.loads((tmp_path / "d.json").read_text()) if done.status < 2 else None
        return done

    return compare


def test_two_files_need_no_set_up_and_get_the_data_both_ways(diff, runtime):
    by_argument = '{ sum += $1 } END { printf "mean %.10f\\n", sum / 3 }'
    by_input = 'BEGIN { while ((getline n < "/dev/stdin") > 0) sum += n; print "mean", sum / 3 }'
    done = diff(by_argument, by_input, "--relative", "1e-4", runtime=runtime)
    assert done.status == 0
    assert "agree on 1 line, to 5.8 digits" in done.out


def test_the_first_divergence_is_shown_with_what_led_up_to_it(diff):
    done = diff(TRACE.replace("FACTOR", "0.9"), TRACE.replace("FACTOR", "(i < 17 ? 0.9 : 0.8)"))
    assert done.status == 1
    assert done.document["compared"] == 30
    assert done.document["different"] == 14
    first = done.document["differences"][0]
    assert first["where"] == "line 17"
    assert first["groups"] == [["old.awk"], ["new.awk"]]
    assert f"loss {0.9**16:.8f}" in done.out


AS_IN_RELEASE_2 = "--relative", "1e-4", "--allow", "spacing,order"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a 1.0\nb 2\n", "  b   2.00001\r\n\na 1.0D+00"),
        ("x=1.00001, y=(2.5)\n", "x = 1.0, y = (2.50)\n"),
        ("x nan\n", "x NaN\n"),
        ("a nan\nb inf\n", "b inf\na nan\n"),
        ("Totals\na 1\nb 2\nEnd\n", "Totals\nb 2\na 1\nEnd\n"),
        ("1 0.5\n2 0.25\n", "2 0.25\n1 0.5\n"),
        ("ant\nbee\ncat\n", "ant\ncat\nbee\n"),
        ("PAID\nal\nOWING\nbo\n", "PAID\nbo\nOWING\nal\n"),
        ('BEGIN { print "M\\374ller" }', 'BEGIN { print "M\\374ller " }'),
    ],
)
def test_what_agrees_only_if_it_is_forgiven(diff, old, new):
    assert diff(old, new).status == 1
    assert diff(old, new, *AS_IN_RELEASE_2).status == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("n 100000\n", "n 100001\n"),
        ("state ok\n", "state OK\n"),
        ("a 1\nb 2\n", "a 1\n"),
        ("a 1\n", "a 1\na 1\n"),
        ("a 1 2\n", "a 1\n"),
        ("a 12 3\n", "a 1 23\n"),
        ("the rapt\n", "therapt\n"),
        ("x 1.0\n", "x nan\n"),
        ("x 0.0\n", "x 1e-9\n"),
        ('BEGIN { print "M\\374ller" }', 'BEGIN { print "M\\366ller" }'),
        ('BEGIN { print "M\\374ller" }', 'BEGIN { print "M\\\\xfcller" }'),
        ("", ""),
        ("{ exit 1 }", "{ exit 1 }"),
        ("a 1\n", 'BEGIN { print "a 1"; exit 3 }'),
        ("a 1\n", "{ syntax error ("),
    ],
)
def test_what_no_leniency_of_form_forgives(diff, old, new):
    assert diff(old, new).status == 1
    assert diff(old, new, *AS_IN_RELEASE_2).status == 1


@pytest.mark.parametrize(
    ("old", "new", "causes"),
    [
        ("fee 0.10\n", "fee 0.20\n", {}),
        ("fee 12.50\n", "fee 12.60\n", {}),
        ("fee 12.51\n", "fee 12.52\n", {}),
        ("t $1,100.25\nt $3,200.50\nt $7,999.10\n", "t $2,100.25\nt $4,200.50\nt $8,999.10\n", {}),
    ],
)
def test_a_cause_goes_by_the_number_as_it_was_printed(diff, old, new, causes):
    done = diff(old, new)
    assert done.status == 1
    assert done.document["diagnosis"] == causes


def test_the_pattern_that_is_advised_hides_no_steady_line(diff):
    stamped = 'BEGIN { system("date +Total\\ time\\ %N"); print "Total cost", COST }'
    old, new = stamped.replace("COST", "5"), stamped.replace("COST", "9")
    done = diff(old, new)
    assert done.document["advice"] == {}
    assert "the first difference is at line 2: Total cost 9, not Total cost 5" in done.out
    advice = diff(old, old).document["advice"]["new.awk"]
    assert diff(old, old, *advice).status == 0
    assert diff(old, new, *advice).status == 1
    assert diff(old, old, "--ignore", "(?i)^total TIME", "--ignore", "x").status == 0


def test_a_looser_relative_tolerance_keeps_the_suites_absolute(tmp_path):
    problem = {"tolerance": {"absolute": 0.01}, "cases": {"c": {"args": []}}}
    root = repository(
        tmp_path, problem, {"a": {"run": "echo x 0.0"}, "b": {"run": "echo x 0.001"}}, {}
    )
    assert run_on_host(root, "--relative", "1e-3", command="diff").status == 0
    assert run_on_host(root, "--absolute", "0", command="diff").status == 1


def test_the_tolerance_may_be_set(diff):
    assert diff("x 1.0", "x 1.01", "--relative", "2%").status == 0
    assert diff("x 0.0", "x 1e-9", "--absolute", "1e-8").status == 0
    assert diff("x 1.0", "x 1.00001", "--relative", "0").status == 1
    assert diff("x 1.0", "x 1.0", "--relative", "1e4").status == 2


def test_rounding_noise_is_told_the_tolerance_that_would_hold(diff):
    assert "--relative 1e-15" in diff("x 0.3", "x 0.30000000000000004", "--relative", "0").out


def test_output_that_changes_from_run_to_run_is_named_and_can_be_left_out(diff):
    stamped = 'BEGIN { system("date +started\\ %N"); print "x 1" }'
    done = diff(stamped, stamped)
    assert done.status == 1
    assert "changes between two of its own runs" in done.out
    assert r"--mask 'started +\d+'" in done.out
    assert done.document["diagnosis"] == {}
    assert diff(stamped, stamped, "--ignore", "^started").status == 0
    assert diff(stamped, stamped, "--ignore", ".").status == 1


@pytest.mark.parametrize(
    ("names", "told"),
    [
        (["a.pl", "b.awk"], "perl:a.pl or prolog:a.pl"),
        (["a.xyz", "b.awk"], "python:a.xyz"),
        (["prel:a.pl", "b.awk"], "Did you mean 'perl'?"),
        (["b.awk", "a.xyz"], "--data a.xyz"),
        (["--json", "a.m", "perl:a.pl", "b.awk"], "not a .json file"),
        (["c.awk", "b.awk"], "there is no file c.awk"),
        (["b.awk"], "two different programs"),
        (["b.awk", "./b.awk"], "two different programs"),
        (["perl:a.pl", "b.awk", "--json", "b.awk"], "an input"),
        (["perl:a.pl", "b.awk", "--json", "a.pl"], "an input"),
    ],
)
def test_files_that_cannot_be_compared_are_exit_2(tmp_path, monkeypatch, names, told):
    monkeypatch.chdir(write(tmp_path, dict.fromkeys(["a.pl", "a.m", "a.xyz", "b.awk"], "x")))
    done = conform("diff", *names)
    assert done.status == 2
    assert told in done.err


def test_a_warning_is_no_error_and_a_toolchain_can_be_named(tmp_path, monkeypatch, base):
    c = '#include <stdio.h>\nint main() { int unused; printf("x %d\\n", 7); }'
    monkeypatch.chdir(write(tmp_path, {"it's.c": c, "a.pl": 'print "x 7\\n"'}))
    assert conform("diff", "it's.c", "perl:a.pl").status == 0


@pytest.fixture
def four(tmp_path):
    """Four ports on a table with no outputs. `a` is wrong on two rows."""
    programs = dict.fromkeys("bce", ROOT_AWK) | {
        "a": "$1 == 9 || $1 == 25 { print 1; next }" + ROOT_AWK
    }
    files = {f"{name}.awk": program for name, program in programs.items()}
    table = "".join(line.partition(",")[0] + "\n" for line in SQUARES.splitlines()) + "-1\n"
    problem = ROOT | {"cases": {"t": {"vectors": "t.csv"}}}
    return repository(
        tmp_path, problem, {name: awk(name) for name in "abce"}, files | {"t.csv": table}
    )


def test_ports_are_grouped_by_their_answers_and_summed_up_by_pattern(four):
    done = run_on_host(four, command="diff")
    assert done.status == 1
    assert "on 2 of 9 rows, a differs from the other 3" in done.out
    assert [(d["where"], d["groups"]) for d in done.document["differences"]] == [
        ("t.csv:4", [["b", "c", "e"], ["a"]]),
        ("t.csv:6", [["b", "c", "e"], ["a"]]),
    ]
    assert done.document["digits"]["b"] == 17
    assert run_on_host(four, "b", "c", command="diff").status == 0
    assert run_on_host(four, "b", command="diff").status == 2


def test_ports_that_crash_alike_do_not_agree(four):
    write(four, dict.fromkeys(["b.awk", "c.awk"], "$1 == 4 { exit 1 }" + ROOT_AWK))
    assert run_on_host(four, "b", "c", command="diff").document["different"] == 1


def test_in_a_suite_of_folders_stored_values_play_no_part(toy):
    for name in ("good", "twin"):
        add_port(toy, name, DOUBLE.replace("* 2", "* 3"))
    assert run_on_host(toy, command="diff").status == 0
    write(toy, {"mine.txt": "20"})
    add_port(toy, "odd", on_second_case("echo double 1; exit").replace("* 2", "* 3"))
    assert run_on_host(toy, "--data", toy / "mine.txt", command="diff").document["different"] == 1


def test_run_shows_a_failure_that_ports_share_once(toy):
    for name in ("x", "y", "z"):
        add_port(toy, name, on_second_case("echo double 41; exit"))
    out = run_on_host(toy).out
    assert "x, y, z toy/second: mismatch" in out
    assert out.count("relative error") == 1
