"""Runs a port's cases in one container, for as long as no case leaves a trace in it."""

import re
import tempfile
from dataclasses import replace
from typing import TYPE_CHECKING

from harness.files import pack
from harness.outcome import Ending, Outcome, Stage
from harness.plan.jobs import Job
from harness.runtime.docker.container import Container, program_words, quote
from harness.runtime.docker.engine import engine_faults, lost
from harness.runtime.docker.workshop import Workshop
from harness.runtime.interface import make_flags, run_command, version_line
from harness.runtime.store import Blob
from harness.suite.models import Port
from harness.text import tail

if TYPE_CHECKING:
    from harness.runtime.docker.runtime import DockerRuntime

_TOOLS = "sh, head, mkdir, rm, tail and tar"
# Up to this size, the driver reads a file itself sooner than it could start `head`.
_SHORT_TEXT = re.compile(rb"[\n -\[\]-~]{0,4096}")


class CannotRunError(Exception):
    """The image, the build or the set-up failed, so none of the problem's cases can run."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class DockerSession:
    def __init__(self, runtime: "DockerRuntime", port: Port) -> None:
        self._runtime, self._port = runtime, port
        self._container: Container | None = None
        self._installed: str | None = None
        self._pristine: str | None = None

    def run(self, job: Job) -> Outcome:
        with engine_faults():
            shop = self._runtime.workshop(self._port)
            if isinstance(shop, Outcome):
                return shop
            try:
                container = self.stage(shop, job)
            except CannotRunError as failure:
                shop.programs[job.problem.name] = outcome = failure.outcome
                self._discard()
                return outcome
            command = run_command(self._port, f"/tmp/{job.file_name}")
            limit = self._runtime.options.case_limit(self._port)
            outcome = container.step(self._launch("launch_and_sweep", command, Stage.RUN), limit)
            if not container.usable:
                self._discard()  # raises if it was the engine that fell silent, not the program
            return outcome

    def close(self) -> None:
        if self._container:
            self._runtime.fleet.retire(self._container)

    def stage(self, shop: Workshop, job: Job) -> Container:
        """A container with the job's program and data in place, as if no case had run in it."""
        problem = job.problem.name
        if isinstance(failed := shop.programs.get(problem), Outcome):
            raise CannotRunError(failed)
        used = self._container
        same = used and self._installed == problem and self._pristine is not None
        if used and same and self._deliver(used, job) == self._pristine:
            return used
        program = self._program(shop, problem)
        container = self._empty(shop)
        self._chore(container, f"unpack {program.size}", program)
        if setup := self._port.spec.setup:
            limit = self._runtime.options.build_limit(self._port)
            done = container.step(self._launch("launch_and_leave", setup, Stage.SETUP), limit)
            _require(done, Stage.SETUP)
        if (state := self._deliver(container, job)) is None:
            detail = "left no room for the case's file"
            raise CannotRunError(Outcome(code=1, detail=detail, stage=Stage.BUILD))
        # What a case did to a server's memory cannot be seen, so each case gets a new server.
        serving = setup and container.step("has_daemons").succeeded
        self._installed, self._pristine = problem, None if serving else state
        return container

    def _launch(self, how: str, command: str, stage: Stage) -> str:
        return f"make_flags={make_flags(self._port, stage)}; {how} {program_words(command)}"

    def _empty(self, shop: Workshop) -> Container:
        used = self._container
        if used and not (used.usable and used.step("wipe").succeeded):
            self._discard()
        return self._container or self._start(shop)

    def _discard(self) -> None:
        container, self._container, self._installed = self._container, None, None
        if container:
            self._runtime.fleet.remove(container)

    def _start(self, shop: Workshop) -> Container:
        container = self._container = self._runtime.fleet.create(shop.image, self._port.spec)
        _require(container.start(), Stage.IMAGE)
        self._chore(container, "mkdir /tmp/work")
        if shop.version is None and (command := self._port.spec.version):
            asked = container.step(f"launch_and_sweep {program_words(command)}", 60)
            shop.version = version_line(asked)
            if container.usable:
                shop.keep_version()
            if not asked.succeeded:
                said = tail(asked.stderr, 1) or asked.detail or f"status {asked.code}"
                self._runtime.progress.notice(f"{self._port.name}: `version` failed: {said}")
            if not (container.usable and container.step("wipe").succeeded):
                self._discard()
                return self._start(shop)
        return container

    def _program(self, shop: Workshop, problem: str) -> Blob:
        """Cases always start from this archive, so a reused build is no different from a new."""
        build = self._port.spec.build
        with shop.building[problem]:
            program = shop.programs.get(problem) or (build and shop.recall_program(problem))
            if isinstance(program, Outcome):
                raise CannotRunError(program)
            if not program:
                sources = tempfile.TemporaryFile()  # noqa: SIM115 - the Blob owns it
                sources.write(pack(self._port.programs[problem], under="tmp/work/"))
                program = Blob(sources)
                if build:
                    shop.programs[problem] = program = self._build(shop, problem, build, program)
                    shop.keep_program(problem, program)
            return program

    def _build(self, shop: Workshop, problem: str, command: str, sources: Blob) -> Blob:
        container, limit = self._empty(shop), self._runtime.options.build_limit(self._port)
        self._chore(container, f"unpack {sources.size}", sources)
        self._runtime.progress.activity(self._port.name, f"compiling {problem}")
        built = container.step(self._launch("launch_and_sweep", command, Stage.BUILD), limit)
        self._runtime.progress.activity(self._port.name, None)
        _require(built, Stage.BUILD)
        self._runtime.progress.warnings(self._port.name, built)
        # The archive is only ever unpacked in another container, never on the host.
        archive = tempfile.TemporaryFile()  # noqa: SIM115 - the Blob owns it
        saved = container.step("save", sink=archive)
        program = Blob(archive)
        _require(replace(saved, detail="left files that cannot be saved"), Stage.BUILD)
        return program

    def _chore(
        self, container: Container, script: str, payload: Blob | list[bytes] | None = None
    ) -> None:
        done = container.step(script, payload=payload or ())
        if done.ending is Ending.TIMED_OUT:
            raise lost("a container stopped answering")
        _require(replace(done, detail=f"cannot take the program; it needs {_TOOLS}"), Stage.IMAGE)

    def _deliver(self, container: Container, job: Job) -> str | None:
        """Sends the case's file, and describes all else that a case could have changed."""
        name, content = job.file_name, job.case.content
        path = quote(f"/tmp/{name}")
        if _SHORT_TEXT.fullmatch(content):
            text = content.decode().replace("\n", r"\n")
            write, payload = f"printf %b {quote(text)} >{path}", []
        else:
            write, payload = f"receive {len(content)} {path}", [content]
        script = f"case_file={path}; {write} && is_plain {path} && list_traces"
        sent = container.step(script, 20, payload)
        return sent.stdout if sent.succeeded else None


def _require(outcome: Outcome, stage: Stage) -> None:
    if not outcome.succeeded:
        raise CannotRunError(replace(outcome, stage=stage))
