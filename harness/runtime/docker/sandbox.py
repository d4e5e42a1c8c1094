"""A container as a sandbox. One that cannot be made as good as new is replaced."""

import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import IO

from harness.model import Ending, Input, Outcome, Stage
from harness.model.fetching import FETCHED
from harness.model.spec import PortSpec
from harness.runtime.docker.container import Container, program_words, quote
from harness.runtime.docker.engine import engine_failed, engine_faults
from harness.runtime.docker.files import DockerFiles
from harness.runtime.docker.pool import ContainerPool
from harness.runtime.interface import CannotRunError, Command, Files
from harness.support.cache import Blob

_TOOLS = "sh, head, mkdir, rm, tail and tar"
# Up to these sizes, the driver reads a file itself sooner than it could start `head`.
_INLINE_ALONE, _INLINE_WITH_OTHERS = 2**11, 2**16
_PLAIN_TEXT = re.compile(rb"[\t\n -\[\]-~]*")


class DockerSandbox:
    tmp = "/tmp"

    def __init__(self, pool: ContainerPool, spec: PortSpec, image: Callable[[], str]) -> None:
        self._pool, self._spec, self._image = pool, spec, image
        self.container: Container | None = None
        self.files: Files = DockerFiles(self._send)
        self._is_new = False

    @engine_faults()
    def clear(self) -> None:
        if self._is_new or (self.container and self._step("wipe").succeeded):
            self._is_new = True
            return
        self._discard()
        self.container = self._pool.create(self._image(), self._spec)
        if not (started := self.container.start()).succeeded:
            self._discard()
            raise CannotRunError(started)
        self._use_tools("mkdir /tmp/work")
        self._is_new = True

    def unpack(self, archive: Blob) -> None:
        self._use_tools(f"unpack {archive.size}", archive)

    def save(self) -> Blob:
        """The archive is only ever unpacked in another container, never on the host."""
        file = tempfile.TemporaryFile()  # noqa: SIM115 - the Blob owns it
        saved, archive = self._step("save", sink=file), Blob(file)
        if not saved.succeeded:
            detail = "left files that cannot be saved"
            raise CannotRunError(replace(saved, detail=detail, stage=Stage.BUILD))
        return archive

    def fetch_dependencies(self, command: Command) -> Outcome:
        return self._step(f"copy_fetched {FETCHED}", command.seconds)

    def execute(self, command: Command) -> Outcome:
        return self._send(replace(command, text=_launch(command)))

    @engine_faults()
    def execute_all(
        self, runs: Sequence[tuple[Input, Command]], traces: bytes, check_inputs: bool
    ) -> list[Outcome] | None:
        inputs, steps = list[Input](), list[Command]()
        for given, command in runs:
            if not (write := _write_inline(given, _INLINE_WITH_OTHERS)):
                break
            inputs.append(given)
            text = f"{write} && no_ipc || spoilt=1; {_launch(command)}"
            steps.append(replace(command, text=text))
            if check_inputs:  # the next input overwrites this one, so the end would be too late
                show = f'is_own "$case_file" && head -c {given.size + 1} "$case_file" || spoilt=1'
                steps.append(Command(show, Stage.IMAGE, 20))
        if len(inputs) < 2:
            return []
        if self.deliver(inputs[0]) != traces or not self.container:
            return None
        begin = Command("spoilt= before=$(list_times)", Stage.IMAGE, 20)
        end = Command('[ "$spoilt$(list_times)" = "$before" ] && list_traces', Stage.IMAGE, 20)
        ended = self.container.steps([begin, *steps, end])
        outcomes, last = ended[1:-1], ended[-1]
        if last.ending is not Ending.EXITED:
            self._discard()
        if not last.succeeded or last.stdout != traces:
            return None
        if not check_inputs:
            return outcomes
        inputs_after = [shown.stdout for shown in outcomes[1::2]]
        return outcomes[::2] if inputs_after == [given.read() for given in inputs] else None

    def deliver(self, given: Input) -> bytes | None:
        if self.container is None:
            return None
        path, payload = quote(f"/tmp/{given.name}"), []
        if not (write := _write_inline(given, _INLINE_ALONE)):
            payload = [given.read()]
            receive = "receive" if given.files is None else "receive_folder"
            write = f"{receive} {len(payload[0])} {path}"
        sent = self._step(f"case_file={path}; {write} && is_own {path} && list_traces", 20, payload)
        return sent.stdout if sent.succeeded else None

    def has_daemons(self) -> bool:
        return self._step("has_daemons").succeeded

    def check_toolchain(self, version: Outcome | None) -> None:
        """The image is the toolchain."""

    def close(self) -> None:
        if self.container:
            self._pool.remove_later(self.container)

    def _step(
        self,
        script: str,
        limit: float = 120,
        payload: Iterable[bytes] = (),
        sink: IO[bytes] | None = None,
    ) -> Outcome:
        return self._send(Command(script, Stage.IMAGE, limit), payload, sink)

    @engine_faults()
    def _send(
        self, command: Command, payload: Iterable[bytes] = (), sink: IO[bytes] | None = None
    ) -> Outcome:
        assert self.container
        self._is_new = False
        outcome = self.container.step(command, payload, sink)
        if outcome.ending is not Ending.EXITED:
            self._discard()  # raises if it was the engine that fell silent, not the program
        return outcome

    def _use_tools(self, script: str, payload: Iterable[bytes] = ()) -> None:
        done = self._step(script, payload=payload)
        if done.ending is Ending.TIMED_OUT:
            raise engine_failed("a container stopped answering")
        if not done.succeeded:
            detail = f"cannot take the program; it needs {_TOOLS}"
            raise CannotRunError(replace(done, detail=detail, stage=Stage.IMAGE))

    def _discard(self) -> None:
        container, self.container = self.container, None
        if container:
            self._pool.remove(container)


def _launch(command: Command) -> str:
    exports = "".join(f"export {name}={quote(value)};" for name, value in command.env.items())
    launch = "launch_and_leave" if command.stage is Stage.SETUP else "launch_and_sweep"
    settings = f"exports={quote(exports)} input={quote(command.stdin)}"
    return f'{settings}; echo "$token"; {launch} {program_words(command.text)}'


def _write_inline(given: Input, most: int) -> str | None:
    """A command that writes the input's file, if that is short and plain enough."""
    if given.size > most or given.files is not None or not _PLAIN_TEXT.fullmatch(given.read()):
        return None
    text = given.read().decode().replace("\n", r"\n")
    return f"printf %b {quote(text)} >{quote(f'/tmp/{given.name}')}"
