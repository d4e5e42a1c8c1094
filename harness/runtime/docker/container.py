"""One locked-down container, driven step by step over a single attached stream.

Commands and files go in on standard input and output comes back on the same connection, so there
is no bind mount, no log to lose, and no engine call for each case. driver.sh is the other end.
"""

import os
import re
import secrets
import shlex
import socket
import struct
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from docker.errors import APIError, NotFound
from docker.types import LogConfig, Ulimit

from harness.model import Ending, Outcome, Stage
from harness.model.spec import PortSpec
from harness.runtime.docker import owners
from harness.runtime.docker.engine import Api, engine_failed
from harness.runtime.interface import Command

DRIVER = Path(__file__).with_name("driver.sh").read_text()
USER = "65534:65534"
ENVIRONMENT = {"HOME": "/tmp", "TMPDIR": "/tmp", "LANG": "C.UTF-8"}
MAX_PROCESSES = 512
MAX_SCRATCH = 512 * 2**20
MEMORY_IS_FULL = 0.95
HOME = "/nonexistent"
_SCRATCH = "rw,exec,nosuid,nodev,mode=1777,nr_inodes=50000"
_MARK_BYTES = 64
_PLAIN_CALL = re.compile(r"\./[\w./-]+( [\w./-]+)*", re.ASCII)
_UNUSABLE_IMAGE = re.compile(r"executable file not found|exec: .*no such file|exec format error")


def quote(text: str) -> str:
    """One word for the driver, on one line."""
    return shlex.quote(text).replace("\n", "'\"$newline\"'")


def program_words(command: str) -> str:
    """What `launch` takes. As in make, a plain call of a file is spared the start of a shell."""
    return command if _PLAIN_CALL.fullmatch(command) else f"sh -ec {quote(command)}"


def raw_socket(attached: object) -> socket.socket:
    """The SDK hands out a read-only wrapper for some kinds of connection."""
    return getattr(attached, "_sock", attached)  # type: ignore[arg-type]


class Container:
    def __init__(self, api: Api, image: str, spec: PortSpec) -> None:
        self.api, self._memory = api, (memory := spec.memory)
        self._buffer = bytearray()
        # Scratch space counts as memory, so it must fill up first.
        scratch = max(min(MAX_SCRATCH, memory // 2), memory // 4)
        self.id: str = api.create_container(
            image,
            entrypoint=["sh", "-c", DRIVER],
            user=USER,
            working_dir="/tmp",
            hostname="localhost",
            # Loopback is up either way. Writing /etc/hosts for a server doubles the time to start.
            network_disabled=not spec.setup,
            environment=ENVIRONMENT,
            use_config_proxy=False,
            stdin_open=True,
            healthcheck={"test": ["NONE"]},
            labels={owners.LABEL: owners.this_process()},
            host_config=api.create_host_config(
                network_mode="none",
                read_only=True,
                cap_drop=["ALL"],
                security_opt=["no-new-privileges"],
                tmpfs={
                    "/tmp": f"{_SCRATCH},size={scratch}",
                    HOME: f"{_SCRATCH},size={scratch // 4}",
                },
                shm_size=scratch // 8,
                mem_limit=memory,
                memswap_limit=memory,
                pids_limit=MAX_PROCESSES,
                ulimits=[Ulimit(name="core", soft=0, hard=0)],
                log_config=LogConfig(type="none"),
                init=False,
            ),
        )["Id"]

    def start(self) -> Outcome:
        streams = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
        self._attached = self.api.attach_socket(self.id, streams)  # dropping it would close it
        self._socket = raw_socket(self._attached)
        try:
            self.api.start(self.id)
        except APIError as error:
            if not _UNUSABLE_IMAGE.search(str(error.explanation)):
                raise
            detail = "cannot start `sh`"
            return Outcome(
                code=127, stderr=str(error.explanation), detail=detail, stage=Stage.IMAGE
            )
        mounts = self.api.inspect_container(self.id)["Mounts"]
        volumes = shlex.join(m["Destination"] for m in mounts if m["Type"] == "volume")
        self._send([f"volumes={quote(volumes)}; new_volumes=$(list_volumes)\n".encode()], 120)
        return Outcome()

    def remove(self) -> None:
        # First hang up: the engine cannot remove a container while its output waits to be read.
        with suppress(AttributeError, OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
            self._socket.close()
        try:
            self.api.remove_container(self.id, force=True, v=True)
        except APIError as error:
            if not isinstance(error, NotFound) and "in progress" not in str(error.explanation):
                raise

    def step(self, command: Command, payload: Iterable[bytes], sink: IO[bytes] | None) -> Outcome:
        """Runs one line of the driver. Unless it ends by itself, the container is spent."""
        token = secrets.token_hex(16).encode()
        outputs = (bytearray(), bytearray())
        began, limit = time.monotonic(), command.seconds
        try:
            self._send([b"%s; mark %s $?\n" % (os.fsencode(command.text), token)], limit)
            self._send(payload, limit)
            outcome = self._collect(token, outputs, command, sink)
        except TimeoutError:
            outcome = self._overdue(limit)
        except EOFError:
            outcome = self._why_it_stopped()
        seconds = time.monotonic() - began
        stdout, stderr = (
            text.partition(token)[0].decode("utf-8-sig", "replace") for text in outputs
        )
        return replace(outcome, stdout=stdout, stderr=stderr, seconds=seconds)

    def _send(self, chunks: Iterable[bytes], limit: float) -> None:
        self._socket.settimeout(limit)
        with suppress(ConnectionError):  # reading will tell why
            for chunk in chunks:
                self._socket.sendall(chunk)

    def _collect(
        self,
        token: bytes,
        outputs: tuple[bytearray, bytearray],
        command: Command,
        sink: IO[bytes] | None,
    ) -> Outcome:
        marks = (re.compile(token + rb" (\d+) (\d+)\n"), re.compile(token + rb"\n"))
        found: list[tuple[bytes, ...] | None] = [None, None]
        deadline, lines = time.monotonic() + command.seconds, 0
        while found[0] is None or found[1] is None:
            stream, chunk = self._frame(deadline)
            if found[stream] is not None:
                continue
            if stream == 0 and lines < command.lines and (new := chunk.count(b"\n")):
                deadline, lines = time.monotonic() + command.seconds, lines + new
            output = outputs[stream]
            output += chunk
            if mark := marks[stream].search(output, max(0, len(output) - len(chunk) - _MARK_BYTES)):
                found[stream] = mark.groups()
                del output[mark.start() :]
            settled = len(output) if mark else max(0, len(output) - _MARK_BYTES)
            if sink and stream == 0:
                sink.write(output[:settled])
                del output[:settled]
            elif settled > command.output_limit:
                return Outcome.flooded(command.output_limit)
        code, kills = map(int, found[0])
        if kills:
            return self._out_of_memory()
        return Outcome(code=code)

    def _frame(self, deadline: float) -> tuple[int, bytes]:
        """The next piece of standard output (0) or standard error (1)."""
        stream, length = struct.unpack(">BxxxI", self._read(8, deadline))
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
        taken = bytes(self._buffer[:length])
        del self._buffer[:length]
        return taken

    def _out_of_memory(self, how: str = "used more than its {}") -> Outcome:
        detail = how.format(f"{self._memory / 2**20:g} MiB of memory")
        return Outcome(Ending.OUT_OF_MEMORY, 137, detail=detail)

    def _overdue(self, limit: float) -> Outcome:
        """At the memory limit, the kernel may keep paging a program's code and never kill it."""
        memory = self.api.stats(self.id, stream=False, one_shot=True).get("memory_stats", {})
        files = (memory.get("stats", {}).get(kind, 0) for kind in ("active_file", "inactive_file"))
        if memory.get("usage", 0) - sum(files) < MEMORY_IS_FULL * self._memory:
            return Outcome.timed_out(limit)
        return self._out_of_memory("filled its {} and did not finish")

    def _why_it_stopped(self) -> Outcome:
        """The stream closed early. Only a death from inside is the port's doing."""
        for _ in range(20):
            if not (state := self.api.inspect_container(self.id)["State"])["Running"]:
                break
            time.sleep(0.05)
        if state["OOMKilled"]:
            return self._out_of_memory()
        if state["Running"] or state["ExitCode"] in (0, 137, 255):
            raise engine_failed(
                "a container was stopped from outside, or the connection to it was cut"
            )
        return Outcome(Ending.BROKE_THE_SANDBOX, state["ExitCode"], detail="brought down its shell")
