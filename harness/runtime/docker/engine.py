"""Connects to the engine, and turns its failures into errors that blame no port."""

import http.client
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import docker
import requests
import urllib3
from docker.context import ContextAPI
from docker.errors import APIError, DockerException

from harness.support.errors import EngineError, NoEngineError

Api = docker.APIClient
SOCKET = "/var/run/docker.sock"

# The SDK lets the errors of every layer beneath it through.
_FAULTS = (
    DockerException,
    requests.RequestException,
    urllib3.exceptions.HTTPError,
    http.client.HTTPException,
    ConnectionError,
    TimeoutError,
)
_OR_HOST = "Or use --runtime host, which needs no engine but is not sandboxed."


def connect(connections: int = 10) -> Api:
    try:
        # The SDK takes an unknown context to mean the default socket, which may be another engine.
        context = os.getenv("DOCKER_CONTEXT")
        if not os.getenv("DOCKER_HOST") and ContextAPI.get_context(context) is None:
            name = f"'{context}'" if context else "in ~/.docker/config.json"
            hint = "Choose one that `docker context ls` shows."
            raise EngineError(f"the Docker context {name} does not exist", hint)
        api = docker.from_env(timeout=10, max_pool_size=connections).api
    except (*_FAULTS, OSError, ValueError) as error:
        raise _unreachable(error) from None
    api.timeout = 120
    return api


def _is_installed_or_named() -> bool:
    with suppress(*_FAULTS, OSError, ValueError):
        if ContextAPI.get_current_context().name != "default":
            return True
    named = os.getenv("DOCKER_HOST") or os.getenv("DOCKER_CONTEXT")
    return bool(
        named or shutil.which("docker") or shutil.which("dockerd") or os.path.lexists(SOCKET)
    )


def _unreachable(error: BaseException) -> EngineError:
    if not _is_installed_or_named():
        return NoEngineError(
            "Docker is not installed", f"Install it, or set DOCKER_HOST. {_OR_HOST}"
        )
    where = os.getenv("DOCKER_HOST")
    engine = f"the Docker engine at {where}" if where else "the Docker engine"
    if "Permission denied" in str(error):
        hint = "Join the docker group (`sudo usermod -aG docker $USER`) and log in again."
        return EngineError(f"permission to use {engine} was denied", f"{hint} {_OR_HOST}")
    hint = "Start Docker (`sudo systemctl start docker`, or Docker Desktop), or set DOCKER_HOST."
    return EngineError(f"{engine} does not answer: {_reason(error)}", f"{hint} {_OR_HOST}")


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
