import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support import add_port, on_second_case, run_on_host, write


def pytest_in(root, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True)


def check(root, *arguments):
    return pytest_in(root, "--conform", "--conform-runtime=host", *arguments)


@pytest.fixture
def suite(toy):
    add_port(toy, "off", on_second_case("echo double 41; exit"), f"build: echo >> {toy}/builds\n")
    write(toy, {"implementations/off/conftest.py": "raise SystemExit('a port ran on the host')"})
    return toy


def test_one_test_for_each_port_and_case_with_the_same_failure_text(suite, monkeypatch):
    done = check(suite, "--junitxml=junit.xml")
    assert done.returncode == 1
    assert "1 failed, 5 passed" in done.stdout
    assert (suite / "builds").read_text() == "\n"
    monkeypatch.chdir(suite)
    failure = ElementTree.parse(suite / "junit.xml").find(".//failure").text
    assert failure in run_on_host(suite).out


def test_pytests_ways_of_choosing_work(suite):
    assert "1 passed, 5 deselected" in check(suite, "-k", "off and third").stdout
    assert "1 failed, 4 passed" in check(suite, "-x").stdout
    assert check(suite, "--lf").stdout.split()[0] == "F"
    assert "1 passed in" in check(suite, "implementations/off/port.yaml::toy/first").stdout
    assert "3 passed in" in check(suite, "implementations/good").stdout


def test_known_failures_and_absent_toolchains(toy):
    add_port(toy, "good", settings="version: no-such-compiler\n")
    assert check(toy).returncode == 3
    add_port(toy, "partial", on_second_case("exit 1"), "known_failures: {toy/second: soon}\n")
    assert "2 passed, 3 skipped, 1 xfailed" in check(toy).stdout


def test_without_the_flag_it_collects_and_imports_nothing(toy):
    probe = "import sys\ndef test_it():\n    assert 'harness' not in sys.modules\n"
    assert "1 passed in" in pytest_in(write(toy, {"test_mine.py": probe})).stdout


def test_what_conform_run_would_not_pass_is_no_pass_here(toy):
    add_port(toy, "absent", settings="version: no-such-compiler\n")
    assert check(toy).returncode == 0
    assert check(toy, "implementations/absent", "implementations/good").returncode == 3
    assert check(toy, "implementations/good/port.yaml::toy/frist").returncode == 4
    add_port(toy, "absent", settings="rnu: x\n")
    assert check(toy).returncode == 2
    assert check(toy, "implementations/good").returncode == 0


def test_a_port_that_cannot_be_loaded_is_a_failed_test(toy):
    add_port(toy, "broken", settings="rnu: x\n")
    assert check(toy, "--junitxml=x.xml").returncode == 2
    assert "rnu" in ElementTree.parse(toy / "x.xml").find(".//failure").get("message")
