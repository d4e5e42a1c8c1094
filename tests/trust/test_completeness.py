"""A green run checked everything that was asked for."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness.runtime.docker import engine as engine_module
from tests.repositories import repository, vectors
from tests.support import (
    DOCKERFILE,
    DOUBLE,
    add_port,
    conform,
    edit,
    on_second_case,
    run,
    run_on_host,
    write,
)

OTHER_PROBLEM = {
    "expected/logistic-sgd/expected.yaml": "cases:\n  b: {data: b.txt, metrics: {double: 2}}\n",
    "data/logistic-sgd/b.txt": "1\n",
}


def gate(root, *ports):
    matrix = json.dumps({"include": [{"port": port} for port in ports]})
    arguments = ["--suite", root, "--matrix", matrix, "--needs", "{}"]
    return conform("gate", root / "results.json", *arguments)


def badge(root, *files, name="badge.svg"):
    conform("report", *files, "--suite", root, "--html", root / "site")
    return (root / "site" / name).read_text()


@pytest.fixture
def no_engine(monkeypatch, tmp_path):
    which = shutil.which
    monkeypatch.delenv("DOCKER_HOST", raising=False)
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setattr(engine_module.podman, "address", lambda: None)
    monkeypatch.setattr(engine_module, "SOCKET", tmp_path / "no.sock", raising=False)
    monkeypatch.setattr(shutil, "which", lambda name: None if "docker" in name else which(name))


@pytest.mark.parametrize("runtime", ["docker", "auto"])
def test_a_named_engine_that_is_stopped_is_exit_3(toy, monkeypatch, runtime):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{toy}/no.sock")
    done = run(toy, "--runtime", runtime)
    assert done.status == 3
    assert "Start Docker" in done.err


def test_an_installed_engine_that_is_stopped_is_exit_3(toy, no_engine, tmp_path):
    (tmp_path / "no.sock").touch()
    assert run(toy, "--runtime", "auto").status == 3


def test_with_no_engine_auto_is_green_only_if_every_port_ran(toy, no_engine):
    add_port(toy, "absent", settings="version: no-such-compiler\n")
    done = run(toy, "--runtime", "auto")
    assert done.status == 3
    assert 'PORTS="good"' in done.out
    assert conform("report", toy / "results.json").status == 3
    assert run(toy, "--runtime", "auto", "good").status == 0


def test_a_missing_shard_is_named_and_fails_every_report(toy):
    assert run_on_host(toy, "--shard", "1/2").status == 0
    outputs = ["--json", toy / "m.json", "--junit", toy / "m.xml", "--markdown", toy / "m.md"]
    done = conform("report", toy / "results.json", *outputs)
    assert done.status == 3
    assert "shard 2/2" in done.out
    assert "conforms" not in done.out
    assert "shard 2/2" in (toy / "m.md").read_text()
    assert ElementTree.parse(toy / "m.xml").getroot().get("errors") == "1"
    assert conform("report", toy / "m.json").status == 3
    assert "passing" not in badge(toy, toy / "results.json")
    run_on_host(toy, "--shard", "2/2")
    assert conform("report", toy / "m.json", toy / "results.json").status == 0


def test_shards_of_different_splits_do_not_make_a_whole(toy):
    run_on_host(toy, "--shard", "1/2")
    first = (toy / "results.json").rename(toy / "first.json")
    run_on_host(toy, "--shard", "2/2", "--case", "first", "--case", "third")
    assert conform("report", first, toy / "results.json").status == 3


@pytest.mark.parametrize("command", [["run"], ["run", "no-such-port"], ["fuzz"]])
def test_a_run_that_ends_early_leaves_no_earlier_results(toy, monkeypatch, command):
    run_on_host(toy)
    monkeypatch.setenv("DOCKER_HOST", f"unix://{toy}/no.sock")
    assert conform(*command, "--suite", toy, "--json", toy / "results.json").status > 1
    assert not (toy / "results.json").exists()


def test_a_report_that_ends_early_leaves_no_earlier_reports(toy):
    run_on_host(toy)
    arguments = [toy / "results.json", "--junit", toy / "r.xml", "--markdown", toy / "r.md"]
    conform("report", *arguments)
    write(toy, {"results.json": "{"})
    assert conform("report", *arguments).status == 2
    assert list(toy.glob("r.*")) == []


@pytest.mark.parametrize("file", ["toy/main.sh", "port.yaml", "Dockerfile"])
def test_results_of_other_sources_are_refused(toy, file):
    run_on_host(toy)
    assert gate(toy, "good").status == 0
    path = toy / "implementations/good" / file
    path.write_text(path.read_text() + ("timeout: 9\n" if file == "port.yaml" else "# new\n"))
    assert "other sources" in gate(toy, "good").err
    assert conform("report", toy / "results.json", "--suite", toy, "--html", toy / "s").status == 2
    before = (toy / "results.json").rename(toy / "before.json")
    run_on_host(toy)
    assert conform("report", before, toy / "results.json").status == 2


def test_a_program_folder_that_names_no_problem_is_named(toy):
    write(toy, OTHER_PROBLEM | {"implementations/good/sgd/main.sh": DOUBLE})
    done = run_on_host(toy)
    assert done.status == 2
    assert "good/sgd names no problem" in done.err


def test_a_folder_that_the_dockerfile_copies_is_no_program(toy):
    add_port(toy, "good", dockerfile=DOCKERFILE + "COPY tools /opt\n")
    write(toy, OTHER_PROBLEM | {"implementations/good/tools/x": ""})
    assert run_on_host(toy).status == 0


@pytest.mark.parametrize(
    "link", ["implementations/gone", "implementations/good/logistic-sgd", "expected/gone"]
)
def test_a_dangling_link_is_named(toy, link):
    (write(toy, OTHER_PROBLEM) / link).symlink_to("nowhere")
    done = run_on_host(toy)
    assert done.status == 2
    assert link in done.out + done.err


@pytest.mark.parametrize("name", ["other", "logistic-sgd"])
def test_an_unreadable_folder_is_named(toy, monkeypatch, name):
    add_port(write(toy, OTHER_PROBLEM), "other")
    listed = Path.iterdir

    def deny(path):  # root is never denied a real one
        if path.name == name:
            raise PermissionError(13, "Permission denied", str(path))
        return listed(path)

    monkeypatch.setattr(Path, "iterdir", deny)
    done = run_on_host(toy)
    assert done.status == 2
    assert f"{name}: Permission denied" in done.out + done.err


@pytest.mark.parametrize(
    "choice",
    [["--case", "first", "--case", "b"], ["--problem", "toy", "--problem", "logistic-sgd"]],
)
def test_whatever_is_named_has_to_run(toy, choice):
    done = run_on_host(write(toy, OTHER_PROBLEM), *choice)
    assert done.status == 2
    assert f"'{choice[-1]}'" in done.err


def test_a_problem_or_case_that_no_port_takes_is_named(toy):
    add_port(write(toy, OTHER_PROBLEM), "good", settings="cases: [toy/first, toy/second]\n")
    assert "logistic-sgd, toy/third, which no port takes" in run_on_host(toy).out


def test_a_port_that_fuzz_leaves_out_is_named(starter):
    shutil.copytree(starter / "implementations/awk", starter / "implementations/picky")
    edit(starter / "implementations/picky/port.yaml", "name:", "cases: [spread/small]\nname:")
    assert "Left out: picky" in run_on_host(starter, "--count", 1, command="fuzz").out


def test_a_port_with_every_case_excused_does_not_conform(toy):
    excuses = "known_failures: {toy/first: a, toy/second: b, toy/third: c}\n"
    add_port(toy, "good", "exit 1", excuses)
    assert run_on_host(toy, "--shard", "1/3").status == 1
    assert run_on_host(toy).status == 1
    assert "failing" in badge(toy, toy / "results.json")
    assert gate(toy, "good").status == 1


def test_a_port_that_only_ever_refuses_does_not_conform(tmp_path):
    cases = {"no": {"args": [], "fails": True}, "yes": {"args": [], "metrics": {"x": 1}}}
    port = {"run": "exit 1", "known_failures": {"p/yes": "soon"}}
    done = run_on_host(repository(tmp_path, {"cases": cases}, {"a": port}, {}))
    assert done.status == 1
    assert "every case with an answer" in done.out


@pytest.mark.parametrize(("table", "status"), [("4,2\n-1,error\n", 2), ("4,error\n-1,error\n", 0)])
def test_rows_that_are_only_ever_refused_prove_nothing_of_the_answers(tmp_path, table, status):
    program = '{ print ($1 < 0 ? "error" : 7) }'
    root = vectors(tmp_path, f"x,root\n{table}", program, known_failures={"p/t:2": "soon"})
    assert run_on_host(root).status == status


def test_known_failures_alone_prove_nothing_except_in_one_shard(toy):
    add_port(toy, "good", on_second_case("exit 1"), "known_failures: {toy/second: soon}\n")
    assert run_on_host(toy, "--shard", "2/3").status == 0
    done = run_on_host(toy, "--case", "second")
    assert done.status == 1
    assert "good passed no case" in done.out
    assert "no case passes" in badge(toy, toy / "results.json", name="badges/good.svg")


def test_a_badge_is_green_only_for_the_whole_suite(toy):
    run_on_host(toy, "--case", "first")
    assert "0 of 1 port checked" in badge(toy, toy / "results.json")
    assert "2 cases not checked" in (toy / "site/badges/good.svg").read_text()
    run_on_host(toy)
    assert "1 port passing" in badge(toy, toy / "results.json")


def test_the_gate_is_red_on_a_failure_outside_the_matrix(toy):
    add_port(toy, "bad", "exit 1")
    run_on_host(toy)
    done = gate(toy, "good")
    assert done.status == 1
    assert "Red: bad failed 3 cases" in done.out


def test_own_data_cannot_stand_in_for_a_case_of_its_name(starter):
    write(starter, {"small.csv": "value\n1\n2\n"})
    assert run_on_host(starter, "--data", "small.csv").results[0]["case"] != "small"


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ("build: |\n  false\n  true\n", "build-failed"),
        ("build: false; true\n", "build-failed"),
        ("setup: |\n  false\n  true\n", "build-failed"),
        ("run: |\n  false\n  sh main.sh {data}\n", "crash"),
        ("build: |\n  false || true\n  true\n", "pass"),
    ],
)
def test_a_command_fails_if_any_of_its_lines_does(toy, runtime, settings, status):
    add_port(toy, "good", settings=settings)
    assert run(toy, *runtime).statuses("good") == [status] * 3
