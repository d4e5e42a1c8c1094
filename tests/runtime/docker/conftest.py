"""These tests use the real engine. Most programs are shell or Perl, which the base image has."""

import shutil
import subprocess
import uuid

import pytest

from harness.runtime.docker import images, transfer
from harness.runtime.docker.builder import Base
from harness.runtime.docker.owners import LABEL
from tests.runtime.docker.support import closed_port, tags
from tests.support import lacking, wait_for


@pytest.fixture(scope="session", autouse=True)
def needs_the_base(base):
    return base


@pytest.fixture
def containers(engine):
    """The containers that one process made and that still exist."""

    def of(pid):
        every = engine.containers(all=True, filters={"label": LABEL})
        return [found for found in every if found["Labels"][LABEL].split()[1] == str(pid)]

    return of


@pytest.fixture
def namespace(engine, base, monkeypatch):
    """Image names of the test's own, so that it starts with none and cleans up nobody else's."""
    name = f"conform-test-{uuid.uuid4().hex[:8]}"
    monkeypatch.setenv("CONFORM_BASE", base.name)
    monkeypatch.setattr(images, "NAMESPACE", name)

    def on_the_same_network(name, identity, network=base.network, proxies=base.proxies):
        return Base(name, identity, network, proxies)

    monkeypatch.setattr(images, "Base", on_the_same_network)
    yield name
    for tag in tags(engine, f"{name}/*"):
        engine.remove_image(tag)


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(transfer, "PAUSES", (0,))


@pytest.fixture
def registry(tmp_path):
    if not shutil.which("docker-registry"):
        lacking("needs Debian's docker-registry")
    port, config = closed_port(), tmp_path / "registry.yml"
    config.write_text(
        f"version: 0.1\nhttp: {{addr: '127.0.0.1:{port}'}}\n"
        f"storage: {{filesystem: {{rootdirectory: {tmp_path}/layers}}}}\n"
    )
    with (log := tmp_path / "registry.log").open("w") as out:
        server = subprocess.Popen(["docker-registry", "serve", config], stdout=out, stderr=out)
    wait_for(lambda: "listening on" in log.read_text())
    yield f"127.0.0.1:{port}"
    server.terminate()
    server.wait()
