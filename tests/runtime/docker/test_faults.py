"""A fault of the network, a registry or a credential helper is never a port's."""

import json
import uuid

import pytest

from harness.runtime.docker import bootstrap, images, transfer
from harness.runtime.docker.registry import is_absent
from tests.runtime.docker.support import MoodyRegistry, closed_port, unique
from tests.support import DOCKERFILE, add_port, conform, run, write


@pytest.fixture
def moody(registry, engine, base):
    """A registry that has the base as `debian:slim`."""
    engine.tag(base.name, f"{registry}/debian", "slim")
    engine.push(f"{registry}/debian", "slim")
    engine.remove_image(f"{registry}/debian:slim")
    proxy = MoodyRegistry(registry)
    proxy.image = f"{proxy.address}/debian:slim"
    yield proxy
    proxy.cut()
    if images.Images(engine, None).find(proxy.image):
        engine.remove_image(proxy.image)


def use_image(toy, name):
    (toy / "implementations/good/Dockerfile").unlink()
    add_port(toy, "good", settings=f"image: {name}\n", dockerfile=None)


def test_a_slow_pull_of_the_base_is_waited_for_with_progress(toy, namespace, moody, monkeypatch):
    monkeypatch.delenv("CONFORM_BASE")
    monkeypatch.setattr(images, "OFFICIAL_BASE", moody.image)
    monkeypatch.setattr(transfer, "REPORT_SECONDS", 2)
    moody.delay = 7
    done = run(toy)
    assert done.status == 0
    assert "still waiting" in done.err
    assert "Making" not in done.err


def test_a_pull_that_is_refused_once_is_tried_again(toy, moody, monkeypatch):
    class Relenting(tuple):
        def __iter__(self):
            moody.refusal = None
            return super().__iter__()

    use_image(toy, moody.image)
    moody.refusal = "503 Service Unavailable"
    monkeypatch.setattr(transfer, "PAUSES", Relenting((0,)))
    done = run(toy)
    assert done.status == 0
    assert "trying again" in done.err


@pytest.mark.parametrize("refusal", ["503 Service Unavailable", "403 Forbidden"])
def test_a_registry_that_refuses_is_exit_3(toy, moody, refusal):
    use_image(toy, moody.image)
    moody.refusal = refusal
    done = run(toy)
    assert done.status == 3
    assert f"cannot pull {moody.image}" in done.err


@pytest.mark.parametrize("through", ["image", "FROM"])
def test_a_private_image_is_exit_3(toy, moody, through):
    name = moody.image
    use_image(toy, name) if through == "image" else add_port(toy, "good", dockerfile=f"FROM {name}")
    error = {"code": "DENIED", "message": "this repository is private"}
    moody.refusal, moody.body = "403 Forbidden", json.dumps({"errors": [error]})
    done = run(toy)
    assert done.status == 3
    assert "If the image is private, run `docker login`" in done.err


@pytest.mark.parametrize(
    ("error", "absent"),
    [
        ("pull access denied, repository does not exist or may require authorization", False),
        ("repository a not found: does not exist or no pull access", False),
        ("unauthorized: project a not found", False),
        ("manifest for a/denied:1 not found: manifest unknown", True),
    ],
)
def test_a_denial_is_not_taken_for_absence(error, absent):
    assert is_absent(transfer.Transfer(error)) == absent


@pytest.mark.parametrize("through", ["image", "FROM"])
def test_a_registry_that_is_down_is_exit_3(toy, through):
    name = f"127.0.0.1:{closed_port()}/absent"
    use_image(toy, name) if through == "image" else add_port(toy, "good", dockerfile=f"FROM {name}")
    done = run(toy)
    assert done.status == 3
    assert "connection refused" in done.err


@pytest.mark.parametrize("through", ["image", "FROM"])
def test_an_image_that_the_registry_does_not_have_is_the_ports_fault(toy, registry, through):
    name = f"{registry}/absent"
    use_image(toy, name) if through == "image" else add_port(toy, "good", dockerfile=f"FROM {name}")
    done = run(toy)
    assert done.status == 1
    assert "could not be pulled" in done.out


@pytest.mark.parametrize("flags", ["", "--mount=type=tmpfs,target=/m "])
def test_a_mirror_that_is_down_is_tried_again_and_then_exit_3(toy, namespace, flags):
    source = f"deb http://127.0.0.1:{closed_port()}/debian trixie main"
    step = (
        f"RUN {flags}rm /etc/apt/sources.list.d/* && echo '{source}' >/etc/apt/sources.list"
        " && apt-get -o Acquire::Retries=0 update && apt-get install -y tcl\n"
    )
    add_port(toy, "good", dockerfile=DOCKERFILE + step)
    done = run(toy)
    assert done.status == 3
    assert done.err.count("trying again") == 1
    assert "Could not connect to 127.0.0.1" in done.err


@pytest.mark.parametrize(
    "steps",
    [
        "RUN false connection refused\n",
        "RUN echo 'Connection refused, retrying'\nRUN false\n",
        "RUN --mount=type=tmpfs,target=/m false connection refused\n",
    ],
)
def test_a_failed_build_that_only_mentions_the_network_is_the_ports_fault(toy, namespace, steps):
    add_port(toy, "good", dockerfile=unique(namespace) + steps)
    assert run(toy).status == 1


def test_a_build_that_is_killed_is_the_engines_fault(toy, namespace):
    add_port(toy, "good", dockerfile=f"{DOCKERFILE}RUN sh -c 'kill -9 $$' || exit\n")
    done = run(toy)
    assert done.status == 3
    assert "more memory" in done.err


def test_with_no_registry_and_no_apt_the_registry_is_what_is_blamed(toy, namespace, monkeypatch):
    which = bootstrap.shutil.which
    monkeypatch.setattr(bootstrap.shutil, "which", lambda name: name != "apt-get" and which(name))
    monkeypatch.delenv("CONFORM_BASE")
    monkeypatch.setattr(images, "OFFICIAL_BASE", f"127.0.0.1:{closed_port()}/debian:slim")
    done = run(toy)
    assert done.status == 3
    assert "error: cannot pull the base image" in done.err


@pytest.fixture
def docker_config(tmp_path, monkeypatch):
    def configure(**settings):
        folder = write(tmp_path / "docker", {"config.json": json.dumps(settings)})
        monkeypatch.setenv("DOCKER_CONFIG", str(folder))

    return configure


@pytest.mark.parametrize(
    "settings", [{"credsStore": "absent"}, {"credHelpers": {"other.invalid": "absent"}}]
)
def test_a_build_asks_no_credential_helper(toy, namespace, docker_config, settings):
    docker_config(**settings)
    add_port(toy, "good", dockerfile=unique(namespace))
    assert run(toy).status == 0


def test_a_public_image_is_pulled_though_the_helper_is_missing(toy, moody, docker_config):
    docker_config(credsStore="absent")
    use_image(toy, moody.image)
    done = run(toy)
    assert done.status == 0
    assert "docker-credential-absent" in done.err


def test_only_the_registry_that_is_used_is_asked_for(
    toy, namespace, registry, docker_config, tmp_path, monkeypatch
):
    name, asked = uuid.uuid4().hex, tmp_path / "asked"
    script = f"""#!/bin/sh\n{{ cat; echo; }} >>{asked}\necho '{{"Username": "a", "Secret": "b"}}'"""
    write(tmp_path, {f"docker-credential-{name}": script})
    (tmp_path / f"docker-credential-{name}").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("CONFORM_REGISTRY", registry)
    docker_config(credsStore=name, credHelpers={"other.invalid": name})
    add_port(toy, "good", dockerfile=unique(namespace))
    assert conform("push", "--suite", toy).status == 0
    assert set(asked.read_text().split()) == {registry}
