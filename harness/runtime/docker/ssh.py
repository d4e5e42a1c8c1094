"""Makes an engine at ssh://HOST look like one on a local socket.

Each connection gets an `ssh` of its own, as with the `docker` command. So the user's ssh settings
hold, and a server's limit on the sessions of one connection is never met. The SDK's own way shares
one connection, and its sockets ignore time limits.
"""

import os
import selectors
import shlex
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from harness.support.errors import EngineError
from harness.support.files import spool_folder
from harness.support.text import tail

LOGINS_AT_ONCE = 4  # sshd begins to drop connections when ten are logging in
LOGIN_SECONDS = 30


class Relay:
    def __init__(self, address: str) -> None:
        self._command = _ssh_command(address)
        folder = Path(tempfile.mkdtemp(dir=spool_folder().name))
        self.address, self._log = f"unix://{folder}/api", folder / "log"
        self._logins = threading.Semaphore(LOGINS_AT_ONCE)
        self._listener = socket.create_server(str(folder / "api"), family=socket.AF_UNIX)
        threading.Thread(target=self._accept, daemon=True).start()

    def complaint(self) -> str:
        """The last that ssh, or the command at its far end, had to say."""
        return tail(self._log.read_text(errors="replace"), 2) if self._log.exists() else ""

    def _accept(self) -> None:
        while True:
            connection, _ = self._listener.accept()
            threading.Thread(target=self._carry, args=[connection], daemon=True).start()

    def _carry(self, connection: socket.socket) -> None:
        # ssh makes its input non-blocking, and only a socket with a time limit copes with that.
        connection.settimeout(86400)
        with connection, suppress(OSError), self._log.open("ab") as log:
            with self._logins:
                # In a session of its own, so that it outlives Ctrl-C and containers can be removed.
                process = subprocess.Popen(
                    self._command,
                    stdin=connection.fileno(),
                    stdout=subprocess.PIPE,
                    stderr=log,
                    start_new_session=True,
                )
                assert process.stdout
                with selectors.DefaultSelector() as first_answer:
                    first_answer.register(process.stdout, selectors.EVENT_READ)
                    first_answer.select(LOGIN_SECONDS)
            with process:
                try:
                    while chunk := os.read(process.stdout.fileno(), 2**18):
                        connection.sendall(chunk)
                    process.wait()  # so that its complaint is written
                finally:
                    process.terminate()


@cache
def relay_to(address: str) -> Relay:
    return Relay(address)


def _ssh_command(address: str) -> list[str]:
    if not shutil.which("ssh"):
        raise EngineError(f"{address} needs the `ssh` command", "Install OpenSSH's client.")
    parts = urlsplit(address)
    command = ["ssh", "-T", "-o", "BatchMode=yes", "-o", f"ConnectTimeout={LOGIN_SECONDS}"]
    command += ["-l", parts.username] if parts.username else []
    command += ["-p", str(parts.port)] if parts.port else []
    path = ["--host", f"unix://{parts.path}"] if parts.path.strip("/") else []
    remote = shlex.join(["docker", *path, "system", "dial-stdio"])
    return [*command, "--", parts.hostname or "", remote]
