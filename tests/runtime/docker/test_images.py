"""Bases, registries and cleaning up. Every registry here is on loopback."""

import io
import shutil
import subprocess

import pytest

from harness.runtime.docker import images
from harness.runtime.docker import registry as registry_module
from tests.runtime.docker.support import closed_port, listener, tags, unique
from tests.support import add_port, conform, edit, lacking, run


def test_one_recipe_is_one_image_and_an_edit_to_a_program_builds_none(toy, namespace, engine):
    for port in ("good", "twin"):
        add_port(toy, port, dockerfile=unique(namespace))
    assert run(toy).err.count("building its image") == 1
    edit(toy / "implementations/good/toy/main.sh", "* 2", "+ n")
    assert "building" not in run(toy).err
    assert len(engine.images(f"{namespace}/toolchain")) == 1


def test_images_are_pushed_once_and_then_pulled(toy, namespace, registry, monkeypatch):
    add_port(toy, "good", dockerfile=unique(namespace))
    monkeypatch.setenv("CONFORM_REGISTRY", f"{registry}/Team")
    assert "building its image" in run(toy).err
    assert "pushed" in conform("push", "--suite", toy).out
    assert "1 image" in conform("clean").out
    assert "already in the registry" in conform("push", "--suite", toy).out
    done = run(toy)
    assert done.status == 0
    assert "pulling" in done.err
    assert "building" not in done.err


def test_a_registry_that_is_down_stops_a_push_but_not_a_run(toy, namespace, monkeypatch):
    monkeypatch.setenv("CONFORM_REGISTRY", f"127.0.0.1:{closed_port()}")
    assert run(toy).status == 0
    done = conform("push", "--suite", toy)
    assert done.status == 3
    assert "cannot push" in done.err


def test_the_base_is_pulled_where_a_registry_has_it(
    toy, namespace, registry, engine, base, monkeypatch
):
    name = f"{registry}/debian"
    engine.tag(base.name, name, "slim")
    engine.push(name, "slim")
    engine.remove_image(f"{name}:slim")
    monkeypatch.delenv("CONFORM_BASE")
    monkeypatch.setattr(images, "OFFICIAL_BASE", f"{name}:slim")
    done = run(toy)
    engine.remove_image(f"{name}:slim")
    assert done.status == 0
    assert f"pulling {name}" in done.err
    assert "Making" not in done.err


@pytest.mark.parametrize("silent", [False, True], ids=["closed", "silent"])
def test_without_a_registry_the_base_is_made_here_with_no_setting(
    toy, namespace, monkeypatch, silent
):
    release = shutil.which("apt-get") and subprocess.getoutput(". /etc/os-release; echo $ID")
    if release != "debian":
        lacking("needs a Debian host")
    with listener() as never_answers:
        port = never_answers.getsockname()[1] if silent else closed_port()
        monkeypatch.delenv("CONFORM_BASE")
        monkeypatch.setattr(registry_module, "FIRST_ANSWER", 3 if silent else 90)
        monkeypatch.setattr(images, "OFFICIAL_BASE", f"127.0.0.1:{port}/debian:slim")
        done = run(toy)
        assert done.status == 0
        assert "Making a Debian 13 base" in done.err
        assert ("no answer within" in done.err) is silent
        assert run(toy).err == ""


def test_a_named_base_that_cannot_be_had_is_exit_3(toy, monkeypatch):
    monkeypatch.setenv("CONFORM_BASE", f"127.0.0.1:{closed_port()}/absent")
    done = run(toy)
    assert done.status == 3
    assert "CONFORM_BASE" in done.err


def test_clean_removes_only_what_the_tool_made(toy, namespace, engine, cache):
    stages = "RUN head -c 3000000 /dev/zero >/x\nFROM ${BASE}\nCOPY --from=0 /x /\n"
    add_port(toy, "good", dockerfile=unique(namespace) + stages)
    add_port(toy, "other", dockerfile=unique(namespace))
    add_port(toy, "fails", dockerfile=unique(namespace) + "ENV HALF=way\nRUN false\n")
    assert run(toy).status == 1
    ours = tags(engine, f"{namespace}/toolchain")
    small = min(ours, key=lambda tag: engine.inspect_image(tag)["Size"])
    derived = io.BytesIO(f"FROM {small}\nENV MINE=1\n".encode())
    list(engine.build(fileobj=derived, tag=f"{namespace}/mine", rm=True))
    bystander = engine.create_container(f"{namespace}/mine", "true")
    (cache / "mine.txt").write_text("not the tool's")

    done = conform("clean")
    engine.remove_container(bystander)
    assert done.status == 0
    assert "3 images" in done.out
    assert "images, which freed" in done.out or engine.engine.is_podman
    assert tags(engine, f"{namespace}/*") == [f"{namespace}/mine:latest"]
    assert list((cache / "entries").iterdir()) == []
    assert (cache / "mine.txt").exists()
