"""Connects to the engine, and turns its failures into errors that blame no port."""

import http.client
import os
import shutil
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
import urllib3
from docker.context import ContextAPI
from docker.errors import APIError, DockerException
from docker.utils import kwargs_from_env

from harness.runtime.docker import podman
from harness.runtime.docker.client import Api
from harness.runtime.docker.ssh import relay_to
from harness.support.errors import EngineError, NoEngineError

SOCKET = "/var/run/docker.sock"
WAKE_SECONDS = 30  # Docker Desktop sleeps when idle, and takes up to ten to wake

# The SDK lets the errors of every layer beneath it through.
_FAULTS = (
    DockerException,
    requests.RequestException,
    urllib3.exceptions.HTTPError,
    http.client.HTTPException,
    ssl.SSLError,
    ConnectionError,
    TimeoutError,
)
_OR_HOST = "Or use --runtime host, which needs no engine but is not sandboxed."


def connect(connections: int = 10) -> Api:
    """To the engine that is named; or else to Docker; or else to Podman."""
    if named := _named():
        return _open(named, connections)
    try:
        return _open({"base_url": f"unix://{SOCKET}"}, connections)
    except EngineError:
        # Stopped or denied is no reason to change engines. Debian keeps it off a user's PATH.
        if shutil.which("dockerd") or shutil.which("/usr/sbin/dockerd"):
            raise
        if address := podman.address():
            return _open({"base_url": address}, connections)
        if shutil.which("docker") or os.path.lexists(SOCKET):
            raise
    hint = f"Install one, or set DOCKER_HOST. {_OR_HOST}"
    raise NoEngineError("Docker is not installed, nor is Podman", hint)


def _named() -> dict[str, Any]:
    """The address and TLS settings that the environment or the current context gives, if any."""
    try:
        settings = dict(kwargs_from_env())
        if "base_url" in settings:
            return settings
        # The SDK takes an unknown context to mean the default socket, which may be another engine.
        asked = os.getenv("DOCKER_CONTEXT")
        if (context := ContextAPI.get_context(asked)) is None:
            name = f"'{asked}'" if asked else "in ~/.docker/config.json"
            hint = "Choose one that `docker context ls` shows."
            raise EngineError(f"the Docker context {name} does not exist", hint)
        if context.name == "default":
            return {}
        return {"base_url": context.Host, "tls": context.TLSConfig or False} | settings
    except (*_FAULTS, OSError, ValueError) as error:
        hint = "Check DOCKER_CERT_PATH, and `docker context ls`."
        raise EngineError(f"the engine's settings cannot be used: {error}", hint) from None


def _open(settings: dict[str, Any], connections: int) -> Api:
    address, relay = settings["base_url"] or "", None
    try:
        if address.startswith("ssh://"):
            settings = {"base_url": (relay := relay_to(address)).address}
        api = Api(**settings, timeout=WAKE_SECONDS, max_pool_size=connections)
        api.timeout = 120
        system = api.engine.system
    except (*_FAULTS, OSError, ValueError) as error:
        raise _unreachable(address, error, relay.complaint() if relay else "") from None
    if system != "linux":
        hint = "Switch it to Linux containers."
        raise EngineError(f"the engine at {address} runs {system} containers", hint)
    return api


def _unreachable(address: str, error: BaseException, from_ssh: str) -> EngineError:
    engine = f"the Docker engine at {address}"
    if address.startswith("ssh://"):
        hint = "Check that `ssh HOST docker version` works, and asks nothing."
    elif "Permission denied" in str(error):
        hint = "Join the docker group (`sudo usermod -aG docker $USER`) and log in again."
        return EngineError(f"permission to use {engine} was denied", f"{hint} {_OR_HOST}")
    elif address.startswith("unix://"):
        start = "`sudo systemctl start docker`, or Docker Desktop"
        hint = f"Start Docker ({start}) or Podman's socket, or set DOCKER_HOST."
    else:
        hint = "Check the address, and DOCKER_TLS_VERIFY and DOCKER_CERT_PATH."
    reason = from_ssh or _reason(error)
    return EngineError(f"{engine} does not answer: {reason}", f"{hint} {_OR_HOST}")


def engine_failed(reason: str) -> EngineError:
    hint = "No port is to blame. Check that `docker info` works and has disk space, then run again."
    return EngineError(f"the Docker engine failed: {reason}", hint)


@contextmanager
def engine_faults() -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        raise engine_failed(_reason(error)) from None


def _reason(error: BaseException) -> str:
    if isinstance(error, APIError):
        return str(error.explanation or error)
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error)
