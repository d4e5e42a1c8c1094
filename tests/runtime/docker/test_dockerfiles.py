"""Dockerfiles as they are written today, and images that are not for this processor."""

import hashlib
import json
import re

import pytest

from harness.support.files import File, pack
from tests.runtime.docker.support import unique
from tests.support import DOUBLE, add_port, conform, git, run, write

WITH_FACTOR = DOUBLE.replace("2", "$(cat /factor)")


def modern(toy, namespace, steps, head=""):
    add_port(toy, "modern", WITH_FACTOR, dockerfile=head + unique(namespace) + steps)
    write(toy, {"implementations/modern/two": "2"})
    return run(toy)


@pytest.mark.parametrize(
    "steps",
    [
        "RUN --mount=type=cache,target=/c echo 2 >/c/x && cp /c/x /factor\n",
        "RUN --mount=type=bind,source=two,target=/two cp /two /factor\n",
        "RUN --mount=target=/context cp /context/two /factor\n",
        "COPY --chmod=444 two /factor\n",
        'COPY "two" "/factor"\n',
        "COPY [^x]wo /factor\n",
        "RUN --mount=source='two',target=/two cp /two /factor\n",
        'ARG TARGETARCH\nRUN [ "$TARGETARCH" = "$(dpkg --print-architecture)" ] && echo 2 >/factor',
        "RUN n=1; echo $((1<<n)) >/factor\n",
    ],
)
def test_what_every_engine_can_build(toy, namespace, steps):
    assert modern(toy, namespace, steps).statuses("modern") == ["pass"] * 3


def test_the_usual_syntax_line_needs_no_registry(toy, namespace):
    steps, head = "COPY --chmod=444 two /factor\n", "# syntax=docker/dockerfile:1\n"
    assert modern(toy, namespace, steps, head).status == 0


@pytest.mark.parametrize(
    ("steps", "docker", "podman"),
    [
        ("RUN <<EOF\nfrom=2\necho $from >/factor\nEOF\n", (23, 0), (4, 8)),
        ("COPY --link two /factor\n", (23, 0), (5, 6)),
    ],
)
def test_a_newer_feature_is_built_or_refused_by_line_for_that_port_alone(
    toy, namespace, engine, steps, docker, podman
):
    done = modern(toy, namespace, steps)
    assert done.statuses("good") == ["pass"] * 3
    if engine.engine.version >= (podman if engine.engine.is_podman else docker):
        assert done.status == 0
    else:
        assert done.status == 3
        message = done.result("modern", "first")["message"]
        assert re.search(r"modern/Dockerfile:4: \w+ [\d.]+ cannot build", message)


def test_a_failed_modern_build_shows_what_the_command_printed(toy, namespace):
    done = modern(toy, namespace, "RUN --mount=type=tmpfs,target=/m echo $((6 * 7))nd; false\n")
    assert done.status == 1
    assert "42nd" in done.result("modern", "first")["log"]


def test_an_ignored_file_is_not_in_the_image(toy, namespace):
    write(toy / "implementations/modern", {".dockerignore": "*.key\n", "private.key": "x"})
    steps = "COPY . /src\nRUN [ ! -e /src/private.key ] && cp /src/two /factor\n"
    assert modern(toy, namespace, steps).status == 0


@pytest.fixture
def foreign(engine, namespace):
    """An image for a processor that nothing here emulates."""
    layer = pack([File("bin/", b""), File("bin/sh", b"\x7fELF\x02\x02\x01" + bytes(200), True)])
    config = {
        "architecture": "s390x",
        "os": "linux",
        "config": {"Env": ["PATH=/bin"], "Labels": {"test": namespace}},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]},
    }
    name = f"{namespace}/foreign:1"
    manifest = [{"Config": "c.json", "RepoTags": [f"docker.io/{name}"], "Layers": ["l.tar"]}]
    files = {"c.json": config, "manifest.json": manifest}
    described = [File(path, json.dumps(value).encode()) for path, value in files.items()]
    list(engine.load_image(pack([*described, File("l.tar", layer)])))
    return name


@pytest.mark.parametrize("through", ["image", "FROM"])
def test_an_image_for_another_processor_stops_that_port_alone(toy, foreign, through):
    if through == "image":
        add_port(toy, "foreign", settings=f"image: {foreign}\n", dockerfile=None)
    else:
        add_port(toy, "foreign", dockerfile=f"FROM {foreign}\nRUN true\n")
    done = run(toy)
    assert done.status == 3
    assert done.statuses("good") == ["pass"] * 3
    assert done.statuses("foreign") == ["not-run"] * 3


def test_a_port_for_other_architectures_is_a_skip_unless_it_is_named(toy, engine):
    add_port(toy, "mainframe", settings="architectures: [s390x]\n", dockerfile="FROM ?\n")
    add_port(toy, "good", settings=f"architectures: [s390x, {engine.engine.architecture}]\n")
    done = run(toy)
    assert done.status == 0
    assert done.statuses("good") == ["pass"] * 3
    assert done.statuses("mainframe") == ["not-run"] * 3
    assert "needs s390x" in done.out
    assert run(toy, "good", "mainframe").status == 3
    add_port(toy, "other")
    assert conform("diff", "--suite", toy).status == 0
    assert conform("diff", "--suite", toy, "good", "other", "mainframe").status == 3


def test_a_base_with_a_default_starts_from_that_image(toy, namespace, engine, base):
    container = engine.create_container(base.name, "true")
    engine.commit(container, f"{namespace}/own", "1", changes="ENV FACTOR=2")
    engine.remove_container(container)
    dockerfile = f"ARG BASE={namespace}/own:1\nFROM $BASE\nRUN echo $FACTOR >/factor\n"
    add_port(toy, "own", WITH_FACTOR, dockerfile=dockerfile)
    assert run(toy, "own").statuses("own") == ["pass"] * 3


def test_a_stage_may_call_something_else_base(toy, namespace, base):
    steps = f"FROM {base.name}\nENV TEST={namespace}\nARG BASE=2\nRUN echo $BASE >/factor\n"
    add_port(toy, "own", WITH_FACTOR, dockerfile=steps)
    assert run(toy, "own").statuses("own") == ["pass"] * 3


@pytest.mark.parametrize("step", ["COPY two /factor", "COPY . /app\nRUN cp /app/two /factor"])
def test_a_build_that_needs_a_file_that_git_ignores_says_so(toy, namespace, step):
    git(write(toy, {".gitignore": "two\n"}), "init")
    done = modern(toy, namespace, step)
    assert done.status == 1
    assert "no file that git or .dockerignore ignores" in " ".join(done.out.split())
