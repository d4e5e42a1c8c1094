"""Finding an engine, and reaching one that is far away. .ci/with-ssh runs these over ssh."""

import asyncio
import os
import shutil
import ssl
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from harness.runtime.docker import engine as engine_module
from harness.runtime.docker import owners, podman
from tests.runtime.docker.support import Proxy, closed_port, socket_of, unix_listener
from tests.support import DOUBLE, add_port, conform, run, start, wait_for, write

MORE_THAN_SESSIONS = 14


def run_many_ports_at_once(toy):
    for n in range(MORE_THAN_SESSIONS):
        add_port(toy, f"port{n}", f"sleep 1\n{DOUBLE}")
    return run(toy, "--jobs", MORE_THAN_SESSIONS)


def test_more_ports_at_once_than_an_ssh_connection_has_sessions(toy):
    assert run_many_ports_at_once(toy).status == 0


def command(folder, name, script):
    write(folder, {name: f"#!/bin/sh\n{script}\n"})
    (folder / name).chmod(0o755)


def test_what_ssh_says_is_passed_on(toy, tmp_path, monkeypatch):
    command(tmp_path, "ssh", 'echo "Host key verification failed: $*" >&2; exit 255')
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("DOCKER_HOST", "ssh://me@127.0.0.1:2/run/engine.sock")
    done = run(toy)
    assert done.status == 3
    assert "Host key verification failed" in done.err
    assert "-l me -p 2 -- 127.0.0.1 docker --host unix:///run/engine.sock system" in done.err


@pytest.fixture
def tls(engine, tmp_path, monkeypatch):
    """The engine behind TLS, with one certificate as the authority and for both sides."""
    target, certificate, key = socket_of(engine), tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    names = ["subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    shutil.copy(certificate, tmp_path / "ca.pem")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificate)
    context.load_cert_chain(certificate, key)
    context.verify_mode = ssl.CERT_REQUIRED

    async def pump(source, sink):
        with suppress(OSError):
            while chunk := await source.read(65536):
                sink.write(chunk)
                await sink.drain()
        sink.close()

    async def carry(reader, writer):
        far_reader, far_writer = await asyncio.open_unix_connection(target)
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    loop, port = asyncio.new_event_loop(), closed_port()
    server = loop.run_until_complete(asyncio.start_server(carry, "127.0.0.1", port, ssl=context))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{port}")
    monkeypatch.setenv("DOCKER_TLS_VERIFY", "1")
    monkeypatch.setenv("DOCKER_CERT_PATH", str(tmp_path))
    yield
    loop.call_soon_threadsafe(server.close)


def test_many_ports_over_tls_whatever_authorities_python_is_told_of(toy, tls, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "/etc/ssl/certs/ca-certificates.crt")
    assert run_many_ports_at_once(toy).status == 0


def test_certificates_that_are_missing_are_exit_3(toy, tls, tmp_path):
    (tmp_path / "key.pem").unlink()
    done = run(toy)
    assert done.status == 3
    assert "DOCKER_CERT_PATH" in done.err


@pytest.fixture
def no_docker(engine, monkeypatch, tmp_path_factory):
    """A machine with neither engine. Commands can be installed into the folder that it gives."""
    folder, which = tmp_path_factory.mktemp("m"), shutil.which
    for name in ("DOCKER_HOST", "DOCKER_CONTEXT", "CONTAINER_HOST"):
        monkeypatch.delenv(name, raising=False)
    for name in ("DOCKER_CONFIG", "XDG_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("PATH", str(folder), prepend=":")
    monkeypatch.setattr(engine_module, "SOCKET", str(folder / "docker.sock"))
    monkeypatch.setattr(podman, "ROOT_SOCKET", str(folder / "podman/podman.sock"))

    def installed(name):
        is_engine = "docker" in name or name == "podman"
        return which(Path(name).name, path=folder) if is_engine else which(name)

    monkeypatch.setattr(shutil, "which", installed)
    return folder


@pytest.mark.parametrize("user", [0, 1000])
def test_podmans_socket_is_found_with_no_setting(toy, engine, no_docker, monkeypatch, user):
    (no_docker / "podman").mkdir()
    monkeypatch.setattr(os, "getuid", lambda: user)
    proxy = Proxy(unix_listener(no_docker / "podman/podman.sock"), socket_of(engine))
    done = run(toy, "--runtime", "auto")
    proxy.cut()
    assert done.document["runtime"] == "docker"


def test_an_installed_podman_that_fails_is_exit_3_and_not_the_host(toy, no_docker):
    command(no_docker, "podman", "echo 'Error: no subuid ranges' >&2; exit 125")
    done = run(toy, "--runtime", "auto")
    assert done.status == 3
    assert "no subuid ranges" in done.err


def test_a_stopped_docker_is_not_swapped_for_podman(toy, no_docker):
    for name in ("dockerd", "podman"):
        command(no_docker, name, "exit 1")
    assert "Start Docker" in run(toy).err


def test_clean_needs_no_engine(no_docker):
    assert conform("clean").status == 0


WITHOUT_DOCKER = """
import shutil
from harness.cli.main import main
from harness.runtime.docker import engine, podman
which = shutil.which
shutil.which = lambda name: None if "docker" in name else which(name)
engine.SOCKET = podman.ROOT_SOCKET = "/nonexistent"
main()
"""


def test_podman_with_no_socket_is_served_for_the_run_alone(toy, tmp_path_factory):
    if not os.getenv("CONTAINERS_STORAGE_CONF"):
        pytest.skip("needs a Podman with storage of its own, as under .ci/with-podman")
    folder = tmp_path_factory.mktemp("t")
    environment = os.environ | {"DOCKER_HOST": "", "TMPDIR": str(folder)}
    call = [sys.executable, "-c", WITHOUT_DOCKER, "run", "--suite", toy]
    assert subprocess.run(call, env=environment).returncode == 0
    wait_for(lambda: not list(Path(folder).glob("conform-*")))


@pytest.fixture
def left_by(engine, base):
    made = []

    def leave(owner):
        made.append(engine.create_container(base.name, "true", labels={owners.LABEL: owner})["Id"])
        return lambda: bool(engine.containers(all=True, filters={"id": made[-1]}))

    yield leave
    for container in made:
        if engine.containers(all=True, filters={"id": container}):
            engine.remove_container(container)


def test_a_container_of_another_machine_with_the_same_name_is_left_alone(toy, left_by):
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    (ended := start("--version")).communicate()
    machine = owners.this_process().split()[0]
    exists = left_by(f"{machine.replace(boot, 'another')} {ended.pid} 1")
    run(toy)
    assert exists()


@pytest.mark.parametrize(
    ("state", "days", "left"), [("exited", 2, True), ("exited", 0, False), ("running", 2, False)]
)
def test_a_container_of_an_earlier_boot_goes_after_a_day(state, days, left):
    assert owners._was_left({"State": state, "Created": time.time() - days * 86400}) is left
