import shutil

import pytest
from hypothesis import settings

from harness.model.progress import Progress
from harness.runtime.docker import images
from harness.runtime.docker.engine import connect
from harness.support.errors import EngineError
from tests.support import DOUBLE, conform, lacking, toy_suite

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        for name in ("GITHUB_ACTIONS", "GITHUB_WORKSPACE", "CONFORM_REGISTRY", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder / "conform"


@pytest.fixture
def toy(tmp_path):
    return toy_suite(tmp_path / "toy", good=DOUBLE)


@pytest.fixture(scope="session")
def engine():
    try:
        return connect()
    except EngineError as error:
        lacking(f"needs Docker: {error.message}")


@pytest.fixture(scope="session")
def base(engine, private_environment):
    return images.Images(engine, Progress()).base


@pytest.fixture(scope="session")
def has_limits(engine, base):
    """Seen from inside a container, since some tests would take the whole machine without them."""
    files = "memory.max pids.max memory/memory.limit_in_bytes pids/pids.max"
    container = engine.create_container(
        base.name,
        ["sh", "-c", f"cd /sys/fs/cgroup; [ $(cat {files} | grep -cxE '67108864|99') = 2 ]"],
        host_config=engine.create_host_config(network_mode="none", mem_limit="64m", pids_limit=99),
    )
    engine.start(container)
    status = engine.wait(container)["StatusCode"]
    engine.remove_container(container, force=True)
    return status == 0


@pytest.fixture
def needs_limits(has_limits):
    if not has_limits:
        lacking("needs an engine that applies limits")


@pytest.fixture(params=["host", "docker"])
def runtime(request):
    """The arguments that choose each runtime in turn."""
    if request.param == "docker":
        request.getfixturevalue("base")
    return "--runtime", request.param


@pytest.fixture
def starter(tmp_path, monkeypatch):
    """What `conform init` writes, less its Python port, as the current folder."""
    conform("init", tmp_path)
    shutil.rmtree(tmp_path / "implementations/python")
    monkeypatch.chdir(tmp_path)
    return tmp_path
