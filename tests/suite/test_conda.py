"""`dependencies.conda` installs from conda-forge, with an installer that stays out of the image."""

import re
import uuid

import pytest
import yaml

from harness.model import Progress
from harness.runtime.docker.images import Images
from harness.suite.loader import load_suite
from harness.suite.toolchains import stock_toolchain
from tests.support import conform, run, write

JQ = {"conda": ["jq=1.8.1"]}


def repository(root, **ports):
    """Each port passes by printing `answer 42`."""
    problem = {"cases": {"c": {"args": [], "metrics": {"answer": 42}}}}
    text = yaml.safe_dump({"problems": {"p": problem}, "ports": ports})
    return write(root, {"conform.yaml": text})


def check(root, condition, dependencies=JQ, **keys):
    """Runs a port that passes if the condition holds in its container."""
    command = f"if {condition}; then echo answer 42; fi"
    port = {"dependencies": dependencies, "run": command, **keys}
    return run(repository(root, a=port), "--runtime", "docker")


def image_of(root, dependencies):
    suite = load_suite(repository(root, a={"dependencies": dependencies, "run": "true"}))
    return suite.ports["a"].toolchain


def test_programs_are_on_the_path(base, tmp_path):
    assert check(tmp_path, 'test "$(jq --version)" = jq-1.8.1').statuses("a") == ["pass"]


def test_the_installer_stays_out_of_the_image(base, tmp_path):
    absent = "! command -v python3 && ! test -e /install.py"
    assert check(tmp_path, absent).statuses("a") == ["pass"]


def test_the_fetching_command_can_use_the_packages(base, tmp_path):
    needs = JQ | {"run": "jq -n '6 * 7' > fetched"}
    assert check(tmp_path, "grep -qx 42 fetched", needs).statuses("a") == ["pass"]


@pytest.mark.parametrize(("omitted", "expected"), [([], "-e"), (["oniguruma"], "! -e")])
def test_a_dependency_is_installed_unless_it_is_omitted(base, tmp_path, omitted, expected):
    condition = f'test {expected} "$CONDA_PREFIX/lib/libonig.so"'
    assert check(tmp_path, condition, JQ | {"conda_omit": omitted}).statuses("a") == ["pass"]


def test_tidying_happens_in_the_folder_of_the_packages(base, tmp_path):
    needs = JQ | {"conda_tidy": "mv bin/jq bin/renamed"}
    assert check(tmp_path, "renamed -n empty", needs).statuses("a") == ["pass"]


def test_a_version_that_does_not_exist_is_named_with_no_traceback(base, tmp_path):
    done = check(tmp_path, "true", {"conda": ["jq=0.0.1"]})
    assert done.status == 1
    assert "cannot install from conda-forge" in done.out
    assert "Traceback" not in done.out


def test_one_installer_serves_every_toolchain(engine, base, tmp_path):
    images = Images(engine, Progress())

    def installer_of(**keys):
        """The time at which it was put there tells one installer from another."""
        tidy = f"stat -c %z /usr/bin/patchelf > installer # {uuid.uuid4()}"
        command = 'cat "$CONDA_PREFIX/installer"; false'  # a failure keeps its log
        port = {"dependencies": JQ | {"conda_tidy": tidy}, "run": command}
        suite = load_suite(repository(tmp_path, a=port | keys))
        try:
            return run(tmp_path, "--runtime", "docker").result("a", "c")["log"]
        finally:
            engine.remove_image(images.name(suite.ports["a"].toolchain))

    first = installer_of()
    assert re.match(r"\d{4}-\d\d-\d\d ", first)
    assert installer_of(toolchain="lua") == first


def test_a_stock_toolchain_can_be_a_layer_on_another():
    assert stock_toolchain("kotlin").image.parent == stock_toolchain("java").image


@pytest.mark.parametrize(
    "change", [{"conda": ["jq=1.7.1"]}, {"conda_omit": ["libgcc"]}, {"conda_tidy": "rm -r share"}]
)
def test_every_key_changes_the_image(tmp_path, change):
    assert image_of(tmp_path, JQ | change).digest != image_of(tmp_path, JQ).digest


@pytest.mark.parametrize("spec", ["jq", "jq=1.8", "jq==1.8.1", "jq 1.8.*", "jq >=1.7,<2"])
def test_the_usual_ways_to_give_a_version_are_taken(tmp_path, spec):
    assert spec.encode() in image_of(tmp_path, {"conda": [spec]}).files[0].content


@pytest.mark.parametrize(
    ("needs", "message"),
    [
        ({"conda": ["bioconda::samtools"]}, "is not a package of conda-forge"),
        ({"conda": ["jq julia"]}, "is not a package of conda-forge"),
        ({"conda_omit": ["openjdk"]}, "'conda_omit' needs 'conda'"),
        ({"conda_tidy": "rm -r share"}, "'conda_tidy' needs 'conda'"),
    ],
)
def test_a_mistake_is_explained(tmp_path, needs, message):
    repository(tmp_path, a={"dependencies": needs, "run": "true"})
    assert message in conform("run", "--suite", tmp_path, "--runtime", "host").err
