"""A prompt inside a port's container."""

import os
import selectors
import shutil
import socket
import sys
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from docker.errors import APIError
from docker.utils.socket import next_frame_header, read_exactly

from harness.errors import EngineError
from harness.files import File, pack
from harness.outcome import Outcome
from harness.runtime.docker.container import Container, program_words, raw_socket
from harness.runtime.docker.engine import Api, engine_faults
from harness.runtime.docker.runtime import DockerRuntime
from harness.runtime.interface import run_command
from harness.suite.models import Port, Problem
from harness.text import tail


def furnish(runtime: DockerRuntime, port: Port, problem: Problem) -> Container:
    """Sources, data, build and set-up. A failed build is a reason for a shell, not against one."""
    with engine_faults():
        runtime.prepare([port])
        shop = runtime.workshop(port)
        if isinstance(shop, Outcome):
            raise _cannot(port, "image", shop)
        container = runtime.fleet.create(shop.image, port.spec)
        if not (started := container.start()).succeeded:
            raise _cannot(port, "image", started)
        data = {f"tmp/data/{case.path.name}": case.content for case in problem.cases.values()}
        sources = (
            File(f"tmp/work/{f.path}", f.content, f.executable, f.modified)
            for f in port.programs[problem.name]
        )
        archive = pack([*sources, *(File(*item) for item in data.items())])
        container.step(f"mkdir /tmp/work; unpack {len(archive)}", payload=[archive])
        for stage, command in (("build", port.spec.build), ("set-up", port.spec.setup)):
            if command:
                limit = runtime.options.build_limit(port)
                done = container.step(
                    f"make_flags=-B; launch_and_leave {program_words(command)}", limit
                )
                if not container.usable:
                    raise _cannot(port, stage, done)
                if not done.succeeded:
                    runtime.progress.notice(
                        f"The {stage} failed: {command}\n{tail(done.stderr, 12)}"
                    )
                    break
    example = run_command(port, f"/{next(iter(data))}")
    runtime.progress.notice(
        f"This is a copy, after `build` and `setup`; nothing is saved. Try: {example}"
    )
    return container


def _cannot(port: Port, stage: str, outcome: Outcome) -> EngineError:
    message = f"the {stage} of {port.name} {outcome.detail}\n{tail(outcome.stderr, 12)}"
    return EngineError(message.strip(), f"`conform run {port.name}` keeps the full log.")


def interact(api: Api, container: Container) -> int:
    """Joins this terminal to a shell in the container, and returns the shell's status."""
    keyboard, terminal = sys.stdin.fileno(), sys.stdin.isatty()
    with engine_faults(), _raw(keyboard, terminal), selectors.SelectSelector() as selector:
        shell = api.exec_create(
            container.id,
            ["sh", "-c", "command -v bash >/dev/null && exec bash --norc; exec sh"],
            stdin=True,
            tty=terminal,
            workdir="/tmp/work",
            environment={"TERM": "xterm", "PS1": "$ "},
        )["Id"]
        attached = api.exec_start(shell, tty=terminal, socket=True)
        connection, size = raw_socket(attached), os.terminal_size((0, 0))
        selector.register(keyboard, selectors.EVENT_READ)
        selector.register(connection, selectors.EVENT_READ)
        while True:
            if terminal and size != (size := shutil.get_terminal_size()):
                with suppress(APIError):
                    api.exec_resize(shell, size.lines, size.columns)
            ready = {key.fileobj for key, _ in selector.select(0.3)}
            if connection in ready and not _relay(connection, terminal):
                break
            if keyboard in ready:
                with suppress(ConnectionError):
                    if typed := os.read(keyboard, 4096):
                        connection.sendall(typed)
                    else:
                        selector.unregister(keyboard)
                        connection.shutdown(socket.SHUT_WR)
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
