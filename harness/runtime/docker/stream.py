"""Splits a container's attached stream into the output of each step."""

import socket
import struct
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO

from harness.runtime.interface import Command

_MARK_BYTES = 64
_HEADER = struct.Struct(">BxxxI")


class TooMuchOutputError(Exception):
    pass


@dataclass
class Step:
    """driver.sh prints the token alone when the program starts, and with a status when all ends."""

    command: Command
    token: bytes
    began: float = field(default_factory=time.monotonic)
    ended: float | None = None
    outputs: tuple[bytearray, bytearray] = field(default_factory=lambda: (bytearray(), bytearray()))

    def printed(self, stream: int) -> bytes:
        output = bytes(self.outputs[stream])
        if stream == 0:
            output = output.removeprefix(self.token + b"\n")
        return output.partition(self.token)[0]


class Stream:
    def __init__(self, connection: socket.socket) -> None:
        self._socket, self._buffer = connection, bytearray()
        self._early = (bytearray(), bytearray())
        """What came after one step's mark, and so is the next one's."""
        self._arrived = time.monotonic()

    def send(self, chunk: bytes, limit: float) -> None:
        self._socket.settimeout(limit)
        with suppress(ConnectionError):  # reading will tell why
            self._socket.sendall(chunk)

    def forget_early(self) -> None:
        self._early = (bytearray(), bytearray())

    def collect(self, step: Step, sink: IO[bytes] | None = None) -> tuple[int, int]:
        """The step's status and the count of memory kills; or TimeoutError, or EOFError."""
        command, token = step.command, step.token
        found: list[bytes | None] = [None, None]
        deadline, lines = time.monotonic() + command.seconds, -1
        waiting = [(stream, bytes(early)) for stream, early in enumerate(self._early) if early]
        self.forget_early()
        while found[0] is None or found[1] is None:
            stream, chunk = waiting.pop() if waiting else self._frame(deadline)
            if found[stream] is not None:
                self._early[stream].extend(chunk)
                if len(self._early[stream]) > 64 * command.output_limit:
                    raise TooMuchOutputError
                continue
            output = step.outputs[stream]
            if stream == 0 and not output and chunk.startswith(token + b"\n"):
                step.began = self._arrived
            if stream == 0 and lines < command.lines and (new := chunk.count(b"\n")):
                deadline, lines = time.monotonic() + command.seconds, lines + new
            output += chunk
            at = output.find(token + b" ", max(0, len(output) - len(chunk) - _MARK_BYTES))
            if at >= 0 and (end := output.find(b"\n", at)) >= 0:
                found[stream] = bytes(output[at + len(token) : end])
                self._early[stream].extend(output[end + 1 :])
                del output[at:]
                step.ended = step.ended or self._arrived
            settled = (
                len(output) if found[stream] is not None else max(0, len(output) - _MARK_BYTES)
            )
            if sink and stream == 0:
                sink.write(output[:settled])
                del output[:settled]
            elif settled > command.output_limit + (len(token) + 1 if stream == 0 else 0):
                raise TooMuchOutputError
        code, kills = map(int, found[0].split())
        return code, kills

    def _frame(self, deadline: float) -> tuple[int, bytes]:
        """The next piece of standard output (0) or standard error (1)."""
        stream, length = _HEADER.unpack(self._read(_HEADER.size, deadline))
        return int(stream != 1), self._read(length, deadline)

    def _read(self, length: int, deadline: float) -> bytes:
        while len(self._buffer) < length:
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            self._socket.settimeout(left)
            try:
                received = self._socket.recv(2**18)
            except ConnectionError:
                received = b""
            if not received:
                raise EOFError
            self._buffer += received
            self._arrived = time.monotonic()
        taken = bytes(self._buffer[:length])
        del self._buffer[:length]
        return taken
