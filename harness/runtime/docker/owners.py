"""Labels each container with the process that made it, so that a later run can tell its orphans."""

import os
import socket
import time
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from docker.errors import APIError

from harness.runtime.docker.client import Api

LABEL = "conform.owner"
DAY = 86400


def this_process() -> str:
    return f"{_machine()} {os.getpid()} {_start_time(os.getpid())}"


def remove_orphans(api: Api) -> int:
    removed = 0
    for container in api.containers(all=True, filters={"label": LABEL}):
        if _is_dead(container["Labels"][LABEL]) or _was_left(container):
            with suppress(APIError):  # another run may be removing it too
                api.remove_container(container["Id"], force=True, v=True)
                removed += 1
    return removed


def _was_left(container: dict[str, Any]) -> bool:
    """A living owner removes a stopped container at once. This finds those of an earlier boot."""
    return container["State"] != "running" and bool(time.time() - container["Created"] > DAY)


def _is_dead(owner: str) -> bool:
    """An owner on another machine that shares the engine cannot be seen, so it counts as alive."""
    machine, _, process = owner.partition(" ")
    pid, _, birth = process.partition(" ")
    if machine != _machine() or not pid.isdigit():
        return False
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        pass
    return _start_time(int(pid)) not in (birth, "unknown")


@cache
def _machine() -> str:
    """The realm in which a process id means something.

    Machines may share a name, and the first namespace has the same number on them all.
    """
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        realm = f"{boot}/{Path('/proc/self/ns/pid').stat().st_ino}"
    except OSError:
        realm = f"{uuid.getnode():x}"
    return f"{socket.gethostname().replace(' ', '-')}/{realm}"


def _start_time(pid: int) -> str:
    """Tells a process from its own zombie, and from a later one with the same id."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return "unknown"
    return "dead" if fields[0] == b"Z" else fields[19].decode()
