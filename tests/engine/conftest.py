"""These tests use the real engine. Most programs are shell or Perl, which the base image has."""

import uuid

import pytest

from harness.runtime.docker import images
from harness.runtime.docker.owners import LABEL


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
    yield name
    for image in engine.images(f"{name}/*"):
        for tag in image["RepoTags"]:
            if tag.startswith(name):
                engine.remove_image(tag)
