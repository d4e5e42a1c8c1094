"""A prompt inside a port's container."""

import os
import selectors
import shutil
import socket
import ssl
import sys
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from docker.errors import APIError
from docker.utils.socket import next_frame_header, read_exactly

from harness.runtime.docker.container import Container, raw_socket
from harness.runtime.docker.engine import engine_faults


def interact(container: Container, env: dict[str, str]) -> int:
    """Joins this terminal to a shell in the container, and returns the shell's status."""
    api, keyboard, terminal = container.api, sys.stdin.fileno(), sys.stdin.isatty()
    with engine_faults(), _raw(keyboard, terminal), selectors.SelectSelector() as selector:
        shell = api.exec_create(
            container.id,
            ["sh", "-c", "command -v bash >/dev/null && exec bash --norc; exec sh"],
            stdin=True,
            tty=terminal,
            workdir="/tmp/work",
            environment={"TERM": "xterm", "PS1": "$ "} | env,
        )["Id"]
        attached = api.exec_start(shell, tty=terminal, socket=True)
        connection, size = raw_socket(attached), os.terminal_size((0, 0))
        selector.register(keyboard, selectors.EVENT_READ)
        selector.register(connection, selectors.EVENT_READ)
        while True:
            if terminal and size != (size := shutil.get_terminal_size()):
                with suppress(APIError):
                    api.exec_resize(shell, size.lines, size.columns)
            if isinstance(connection, ssl.SSLSocket) and connection.pending():
                ready: set[object] = {connection}  # decrypted already, so select cannot see it
            else:
                ready = {key.fileobj for key, _ in selector.select(0.3)}
            if connection in ready and not _relay(connection, terminal):
                break
            if keyboard in ready:
                with suppress(ConnectionError):
                    if typed := os.read(keyboard, 4096):
                        connection.sendall(typed)
                    else:
                        selector.unregister(keyboard)
                        # A TLS socket's own method would also stop decrypting what it reads.
                        socket.socket.shutdown(connection, socket.SHUT_WR)
        while (state := api.exec_inspect(shell))["Running"]:
            time.sleep(0.02)
        return int(state["ExitCode"])


def _relay(connection: socket.socket, terminal: bool) -> bool:
    if terminal:
        stream, output = 1, connection.recv(2**16)
    else:
        stream, length = next_frame_header(connection)
        output = read_exactly(connection, length) if length > 0 else b""
    target = sys.stderr if stream == 2 else sys.stdout
    target.buffer.write(output)
    target.buffer.flush()
    return bool(output)


@contextmanager
def _raw(keyboard: int, terminal: bool) -> Iterator[None]:
    if not terminal:
        yield
        return
    settings = termios.tcgetattr(keyboard)
    tty.setraw(keyboard, termios.TCSANOW)
    try:
        yield
    finally:
        termios.tcsetattr(keyboard, termios.TCSADRAIN, settings)
