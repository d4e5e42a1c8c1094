"""Finds Podman's API. Podman has no daemon, so where nothing serves it, this run does."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

from harness.support.errors import EngineError
from harness.support.text import tail

ROOT_SOCKET = "/run/podman/podman.sock"
START_SECONDS = 60
# Its input closes when this process ends, even by SIGKILL, and then it clears up.
_SERVE = """
{ podman system service --time=0 "unix://$1/api" & echo $! >"$1/pid"; wait; touch "$1/ended"; } &
read -r _
[ -e "$1/ended" ] || kill "$(cat "$1/pid")"
wait
rm -rf "$1"
"""


def is_installed() -> bool:
    return bool(shutil.which("podman"))


def address() -> str | None:
    """Each user's Podman has images of its own, so only this user's is looked for."""
    if named := os.getenv("CONTAINER_HOST"):
        return named
    folder = os.getenv("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}"
    usual = ROOT_SOCKET if os.getuid() == 0 else f"{folder}/podman/podman.sock"
    if _answers(usual):
        return f"unix://{usual}"
    if not is_installed():
        return None
    return f"unix://{_service()[0] if sys.platform == 'linux' else _machine_socket()}"


def _answers(path: str) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        try:
            probe.connect(path)
        except OSError:
            return False
    return True


def _machine_socket() -> str:
    """Off Linux, Podman runs in a virtual machine."""
    form = "{{.ConnectionInfo.PodmanSocket.Path}}"
    command = ["podman", "machine", "inspect", "--format", form]
    path = subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
    if not _answers(path):
        raise EngineError("Podman's machine does not answer", "Run `podman machine start`.")
    return path


@cache
def _service() -> tuple[str, subprocess.Popen[bytes]]:
    """The socket, and the process that serves it for as long as the cache holds it."""
    folder = Path(tempfile.mkdtemp(prefix="conform-"))
    with (folder / "log").open("wb") as log:
        # In a session of its own, so that it outlives Ctrl-C and can remove the containers.
        process = subprocess.Popen(
            ["sh", "-c", _SERVE, "sh", folder],
            cwd=folder,  # a memory kill leaves a file there
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    path, deadline = str(folder / "api"), time.monotonic() + START_SECONDS
    while not _answers(path):
        if (folder / "ended").exists() or time.monotonic() > deadline:
            said = tail((folder / "log").read_text(errors="replace"), 3) or "it gave no reason"
            process.communicate()
            raise EngineError(f"Podman does not start: {said}", "Check that `podman info` works.")
        time.sleep(0.02)
    return path, process
