"""One locked-down container, driven step by step over a single attached stream.

Commands and files go in on standard input and output comes back on the same connection, so there
is no bind mount, no log to lose, and no engine call for each case. driver.sh is the other end.
"""

import os
import re
import secrets
import shlex
import socket
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO

from docker.errors import APIError, NotFound

from harness.model import Ending, Outcome, Stage
from harness.model.spec import PortSpec
from harness.runtime.docker import limits, owners
from harness.runtime.docker.client import Api
from harness.runtime.docker.engine import engine_failed
from harness.runtime.docker.stream import Step, Stream, TooMuchOutputError
from harness.runtime.interface import Command
from harness.support.text import decode

DRIVER = Path(__file__).with_name("driver.sh").read_text()
USER = "65534:65534"
_PLAIN_CALL = re.compile(r"\./[\w./-]+( [\w./-]+)*", re.ASCII)
_UNUSABLE_IMAGE = re.compile(r"executable file not found|exec: .*no such file|exec format error")


def quote(text: str) -> str:
    """One word for the driver, on one line."""
    return shlex.quote(text).replace("\n", "'\"$newline\"'")


def program_words(command: str) -> str:
    """What `launch` takes. As in make, a plain call of a file is spared the start of a shell."""
    return command if _PLAIN_CALL.fullmatch(command) else f"sh -ec {quote(command)}"


def _line(step: Step) -> bytes:
    return b"token=%s; %s; mark $token $?\n" % (step.token, os.fsencode(step.command.text))


def raw_socket(attached: object) -> socket.socket:
    """The SDK hands out a read-only wrapper for some kinds of connection."""
    return getattr(attached, "_sock", attached)  # type: ignore[arg-type]


class Container:
    def __init__(
        self, api: Api, image: str, spec: PortSpec, warn: Callable[[list[str]], None]
    ) -> None:
        """`warn` hears of the limits that the engine drops."""
        self._warn = warn
        self.api, self._memory = api, (memory := spec.memory)
        self.id: str = api.create_container(
            image,
            entrypoint=["sh", "-c", DRIVER],
            user=USER,
            working_dir="/tmp",
            hostname="localhost",
            # Loopback is up either way. Writing /etc/hosts for a server doubles the time to start.
            network_disabled=not spec.setup,
            environment=limits.environment(api.engine),
            use_config_proxy=False,
            stdin_open=True,
            healthcheck={"test": ["NONE"]},
            labels={owners.LABEL: owners.this_process()},
            host_config=limits.host_config(api, memory),
        )["Id"]

    def start(self) -> Outcome:
        streams = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
        try:  # an unusable image fails at attach on Podman, and at start on Docker
            self._attached = self.api.attach_socket(self.id, streams)  # dropping it would close it
            self._socket = raw_socket(self._attached)
            self._stream = Stream(self._socket)
            self.api.start(self.id)
        except APIError as error:
            if not _UNUSABLE_IMAGE.search(str(error.explanation)):
                raise
            detail = "cannot start `sh`"
            return Outcome(
                code=127, stderr=str(error.explanation).encode(), detail=detail, stage=Stage.IMAGE
            )
        details = self.api.inspect_container(self.id)
        if dropped := limits.dropped_limits(details["HostConfig"]):
            self._warn(dropped)
        self._has_memory_limit, mounts = "memory" not in dropped, details["Mounts"]
        volumes = shlex.join(m["Destination"] for m in mounts if m["Type"] == "volume")
        self._stream.send(f"volumes={quote(volumes)}; new_volumes=$(list_volumes)\n".encode(), 120)
        return Outcome()

    def remove(self) -> None:
        # First hang up: the engine cannot remove a container while its output waits to be read.
        with suppress(AttributeError, OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
            self._socket.close()
        # Podman gives up on a container that stops by itself just as it is being killed.
        for tries_left in reversed(range(3)):
            try:
                self.api.remove_container(self.id, force=True, v=True)
                return
            except APIError as error:
                if isinstance(error, NotFound) or "in progress" in str(error.explanation):
                    return
                if not tries_left:
                    raise
                time.sleep(0.1)

    def step(self, command: Command, payload: Iterable[bytes], sink: IO[bytes] | None) -> Outcome:
        """Runs one line of the driver. Unless it ends by itself, the container is spent."""
        step = Step(command, secrets.token_hex(16).encode())
        self._stream.forget_early()
        return self._finish(step, chain([_line(step)], payload), sink)

    def steps(self, commands: Sequence[Command]) -> list[Outcome]:
        """Runs lines with no round trip between, as far as the first that spends the container."""
        steps = [Step(command, secrets.token_hex(16).encode()) for command in commands]
        script = b"".join(map(_line, steps))
        self._stream.forget_early()
        outcomes = [self._finish(steps[0], [b"run_script %d\n" % len(script), script], alone=False)]
        for step in steps[1:]:
            if outcomes[-1].ending is Ending.EXITED:
                step.began = time.monotonic()
                outcomes.append(self._finish(step, (), alone=False))
        return outcomes

    def _finish(
        self, step: Step, chunks: Iterable[bytes], sink: IO[bytes] | None = None, alone: bool = True
    ) -> Outcome:
        """Only a step that runs alone has the cause of its end looked into."""
        try:
            for chunk in chunks:
                self._stream.send(chunk, step.command.seconds)
            code, kills = self._stream.collect(step, sink)
            outcome = Outcome(code=code)
            if kills and self._has_memory_limit:  # or else the count is not its own
                outcome = self._killed_for_memory() if alone else Outcome(Ending.OUT_OF_MEMORY)
        except TooMuchOutputError:
            outcome = Outcome.flooded(step.command.output_limit)
        except TimeoutError:
            outcome = self._overdue(step.command.seconds) if alone else Outcome(Ending.TIMED_OUT)
        except EOFError:
            outcome = self._why_it_stopped()
        seconds = max(0, (step.ended or time.monotonic()) - step.began)
        return replace(outcome, stdout=step.printed(0), stderr=step.printed(1), seconds=seconds)

    def _killed_for_memory(self) -> Outcome:
        events = self.step(Command(limits.SHOW_MEMORY_EVENTS, Stage.IMAGE, 10), (), None)
        if not limits.reached_own_limit(decode(events.stdout), self._memory):
            raise limits.out_of_memory(self.api.engine, "a program that was within its limit")
        return self._out_of_memory()

    def _out_of_memory(self, how: str = "used more than its {}") -> Outcome:
        if self._memory >= self.api.engine.memory:
            raise limits.out_of_memory(self.api.engine, "a program that was within its limit")
        detail = how.format(f"{self._memory / 2**20:g} MiB of memory")
        return Outcome(Ending.OUT_OF_MEMORY, 137, detail=detail)

    def _overdue(self, limit: float) -> Outcome:
        """At the memory limit, the kernel may keep paging a program's code and never kill it."""
        if not self._has_memory_limit:  # the figures would be those of the whole machine
            return Outcome.timed_out(limit)
        memory = self.api.stats(self.id, stream=False, one_shot=True).get("memory_stats", {})
        files = (memory.get("stats", {}).get(kind, 0) for kind in ("active_file", "inactive_file"))
        if memory.get("usage", 0) - sum(files) < limits.MEMORY_IS_FULL * self._memory:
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
