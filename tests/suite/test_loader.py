import os
from decimal import Decimal

import pytest

from harness.suite.loader import load_suite
from tests.support import DOCKERFILE, add_port, conform, edit, write

EXPECTED, PORT = "expected/toy/expected.yaml", "implementations/good/port.yaml"
CASE = "cases:\n  one:\n    data: first.txt\n    metrics:\n      double: 2\n"
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9)
)


@pytest.mark.parametrize(
    ("file", "text", "told"),
    [
        (PORT, "run: x\nbiuld: y\n", ["port.yaml:2", "unknown key 'biuld'", "'build'?"]),
        (PORT, "rnu: x\n", ["port.yaml:1", "'run'?"]),
        (PORT, "run: x\nrun: y\n", ["port.yaml:2", "repeated", "line 1"]),
        (PORT, "", ["'run' is missing"]),
        (PORT, "run:\n", ["run is empty"]),
        (PORT, "just words\n", ["port.yaml:1", "key: value"]),
        (PORT, "run: {data}\n", ["port.yaml:1", "quotes"]),
        (PORT, "run: x\n\tname: y\n", ["port.yaml:2", "not valid YAML", "tabs"]),
        (PORT, "run: x\n---\nrun: y\n", ["second YAML document"]),
        (PORT, "run: \0\n", ["not valid YAML"]),
        (PORT, b"run: \xff\xfe\n", ["not UTF-8"]),
        (PORT, "run: " + "[" * 50, ["nested too deeply"]),
        (PORT, BOMB, ["aliases expand"]),
        (PORT, "run: x\ntimeout: soon\n", ["port.yaml:2", "not a time"]),
        (PORT, "run: x\ntimeout: 0\n", ["port.yaml:2", "greater than 0"]),
        (PORT, f"run: x\nmemory: {'9' * 400}\n", ["port.yaml:2", "512m"]),
        (PORT, "run: x\nmemory: 512\n", ["port.yaml:2", "512m"]),
        (PORT, "run: x\nimage: a\ntoolchain: b\n", ["Keep one"]),
        (PORT, "run: x\nimage: a\n", ["port.yaml:2", "and a Dockerfile"]),
        (PORT, "run: x\ncases: [first]\n", ["port.yaml:2", "'toy/first'?"]),
        (PORT, "run: x\nknown_failures:\n  toy/frist: why\n", ["port.yaml:3", "'toy/first'?"]),
        (PORT, "run: x\nknown_failures:\n  toy/first:\n", ["port.yaml:3", "is empty"]),
        (EXPECTED, "", ["'cases' is missing"]),
        (EXPECTED, "cases: {}\n", ["cases is empty"]),
        (EXPECTED, CASE + "      double: 3\n", ["expected.yaml:6", "repeated"]),
        (EXPECTED, CASE + "    metrcs: {}\n", ["expected.yaml:6", "'metrics'?"]),
        (EXPECTED, CASE + "      x: {valeu: 1}\n", ["expected.yaml:6", "'value'?"]),
        (EXPECTED, CASE + "      x: 0,75\n", ["expected.yaml:6", "not a number"]),
        (EXPECTED, CASE + "      x: none\n", ["expected.yaml:6", "not a number"]),
        (EXPECTED, CASE + "      log loss: 1\n", ["expected.yaml:6", "not one word"]),
        (EXPECTED, CASE + "      x: {value: 3, tolerance: {absolute: 1}}\n", ["Write 3.0"]),
        (EXPECTED, CASE.replace("first", "frist"), ["expected.yaml:3", "'first.txt'?"]),
        (EXPECTED, CASE.replace("first.txt", "../../" + EXPECTED), ["outside data/"]),
        (EXPECTED, CASE.replace("one", "a/b"), ["expected.yaml:2", "cannot be a name"]),
        (EXPECTED, CASE.replace("      double: 2\n", ""), ["expected.yaml:2", "no metrics"]),
        (EXPECTED, "tolerance:\n  relative: -1e-4\n" + CASE, ["expected.yaml:2", "negative"]),
        (EXPECTED, "tolerance: 1e-4\n" + CASE, ["expected.yaml:1", "relative, absolute"]),
        ("implementations/bare/toy/main.sh", "", ["has no port.yaml"]),
        ("implementations/bare/port.yaml", "run: x\n", ["has no Dockerfile"]),
        ("implementations/bare/port.yaml", "run: x\ntoolchain: god\n", [":2", "'good'?"]),
        ("implementations/bare/port.yaml", "run: x\ntoolchain: good\n", ["holds no program"]),
        ("expected/other/expected.yml", CASE, ["has no expected.yaml"]),
    ],
    ids=lambda value: repr(value)[-40:],
)
def test_a_wrong_file_is_exit_2_with_the_place_and_the_mend(toy, file, text, told):
    done = conform("list", "--suite", write(toy, {file: text}))
    assert done.status == 2
    assert all(words in done.err for words in [*told, "hint: "]), done.err


def test_what_people_type_means_what_they_meant(toy):
    metrics = "      a: 0.740000\n      b: -.5\n      c: 010\n      d: 1e-3\n"
    own = "      e:\n        value: 1.0\n        tolerance: {relative: 1%}\n"
    text = "\ufefftolerance:\n  relative: 1e-3\n  absolute: 1E-6\n" + CASE + metrics + own
    write(toy, {EXPECTED: text.replace("\n", "\r\n")})
    write(toy, {PORT: "name: 1.10\nrun: true\ntimeout: 2m\nmemory: 1.5 GB\n"})
    suite = load_suite(toy)
    *plain, special = suite.problems["toy"].cases["one"].metrics
    assert [metric.printed for metric in plain] == ["2", "0.740000", "-.5", "010", "1e-3"]
    assert plain[0].field.tolerance.relative == Decimal("0.001")
    assert special.field.tolerance.relative == Decimal("0.01")
    assert special.field.tolerance.absolute == 0
    spec = suite.ports["good"].spec
    assert spec.name == "1.10"
    assert spec.run == "true"
    assert spec.timeout == 120
    assert spec.memory == 3 * 2**29


def test_the_suite_is_found_from_a_folder_inside_it(toy, monkeypatch):
    monkeypatch.chdir(toy / "implementations/good/toy")
    assert load_suite().root == toy
    monkeypatch.chdir(toy.parent)
    assert "conform init" in conform("list").err


def test_a_misspelt_problem_folder_is_not_passed_over(toy):
    (toy / "implementations/good/toy").rename(toy / "implementations/good/toys")
    assert "Rename it to toy" in conform("list", "--suite", toy).err


@pytest.mark.parametrize("name", ["toy/leak", "toy/main.sh", "port.yaml", "Dockerfile"])
def test_a_link_out_of_a_port_is_refused(toy, name):
    link = toy / "implementations/good" / name
    link.unlink(missing_ok=True)
    link.symlink_to(toy / EXPECTED)
    done = conform("list", "--suite", toy)
    assert done.status == 2
    assert "points outside the port" in done.err


def test_a_link_inside_a_port_is_followed_but_not_in_circles(toy):
    port = write(toy / "implementations/good", {"common/lib.sh": "shared"})
    (port / "toy/lib").symlink_to("../common")
    assert {f.path for f in load_suite(toy).ports["good"].programs["toy"].files} == {
        "lib/lib.sh",
        "main.sh",
    }
    (port / "common/up").symlink_to("..")
    assert "circular" in conform("list", "--suite", toy).err


def test_a_pipe_among_the_sources_is_refused_without_waiting(toy):
    os.mkfifo(toy / "implementations/good/toy/pipe")
    assert conform("list", "--suite", toy).status == 2


def test_an_image_holds_only_what_its_dockerfile_can_copy(toy):
    write(add_port(toy, "copies", dockerfile=DOCKERFILE + "COPY tool /\n"), {"tool": "x"})
    write(toy, {"implementations/good/tool": "x"})
    edit(toy / "implementations/good/Dockerfile", "}\n", "}\nRUN echo '<<EOF' $((1 << 2))\n")
    ports = load_suite(toy).ports
    assert [file.path for file in ports["copies"].toolchain.files] == ["Dockerfile", "tool"]
    assert [file.path for file in ports["good"].toolchain.files] == ["Dockerfile"]
