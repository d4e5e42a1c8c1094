"""What is tested is the source as it stands."""

import os
import subprocess

import pytest

from tests.support import DOCKERFILE, add_port, conform, edit, git, run, run_on_host, write

WITH_MAKE = DOCKERFILE + "RUN apt-get update && apt-get install -y --no-install-recommends make\n"
MAKEFILE = "built.sh: main.sh\n\tcp main.sh built.sh\n"
HUGE = bytes(40_000_000)


@pytest.mark.parametrize("repository", ["none", "ignores", "tracks"])
@pytest.mark.parametrize("backdated", [False, True])
def test_what_make_left_behind_is_built_again(toy, runtime, repository, backdated):
    port = add_port(
        toy, "good", settings="build: make\nrun: sh built.sh {data}\n", dockerfile=WITH_MAKE
    )
    folder = write(port / "toy", {"Makefile": MAKEFILE})
    if repository != "none":
        git(write(toy, {".gitignore": "built.sh" if repository == "ignores" else ""}), "init")
    subprocess.run(["make"], cwd=folder, check=True, capture_output=True)
    edit(folder / "main.sh", "* 2", "* 999")
    if backdated:
        os.utime(folder / "main.sh", (1, 1))
    assert run(toy, *runtime).statuses("good") == ["mismatch"] * 3


def test_other_tools_that_go_by_time_stamps_see_the_edit_too(toy, runtime):
    build = "if [ main.sh -nt built.sh ]; then cp main.sh built.sh; fi"
    folder = add_port(toy, "good", settings=f"build: {build}\nrun: sh built.sh {{data}}\n") / "toy"
    write(folder, {"built.sh": (folder / "main.sh").read_text()})
    os.utime(folder / "built.sh", (1, 1))
    edit(folder / "main.sh", "* 2", "* 999")
    assert run(toy, *runtime).statuses("good") == ["mismatch"] * 3


def test_ignored_files_stay_behind_but_tracked_ones_do_not(toy):
    folder = add_port(toy, "good", settings="build: test ! -e node_modules && test -e kept.log\n")
    write(folder, {"toy/node_modules/big": HUGE, "toy/kept.log": ""})
    git(write(toy, {".gitignore": "node_modules/\n*.log\n"}), "init")
    git(toy, "add", "--force", folder / "toy/kept.log")
    assert run_on_host(toy).status == 0


def test_a_suite_in_an_ignored_folder_keeps_its_files(toy):
    git(write(toy.parent, {".gitignore": "*\n"}), "init")
    assert run_on_host(toy).status == 0


@pytest.mark.parametrize(
    ("file", "content"), [("toy/big", HUGE), ("port.yaml", b"[")], ids=["big", "yaml"]
)
def test_a_broken_port_is_named_and_stops_no_other(toy, file, content):
    write(add_port(toy, "broken"), {file: content})
    assert run_on_host(toy, "good").status == 0
    done = run_on_host(toy)
    assert done.status == 2
    assert done.statuses("good") == ["pass"] * 3
    assert "implementations/broken" in done.out
    assert conform("report", toy / "results.json").status == 2
    assert "broken" in conform("matrix", "--suite", toy).out


@pytest.mark.parametrize("holds_ignored_files", [False, True])
def test_an_empty_folder_is_copied(toy, runtime, holds_ignored_files):
    folder = add_port(toy, "good", settings="build: cp main.sh obj/\nrun: sh obj/main.sh {data}\n")
    (folder / "toy/obj").mkdir()
    if holds_ignored_files:
        git(write(folder, {".gitignore": "*.o\n", "toy/obj/main.o": ""}).parent.parent, "init")
    assert run(toy, *runtime).status == 0
