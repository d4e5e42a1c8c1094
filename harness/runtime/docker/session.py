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
from harness.runtime.interface import run_command, version_line
from harness.runtime.store import Blob
from harness.suite.models import Port
from harness.text import tail

if TYPE_CHECKING:
    from harness.runtime.docker.runtime import DockerRuntime

_TOOLS = "sh, df, head, ls, mkdir, rm, tail and tar"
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
        self._pristine = ""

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
            launch = "launch" if self._port.spec.setup else "launch_and_sweep"
            command = program_words(run_command(self._port, f"/tmp/{job.file_name}"))
            limit = self._runtime.options.case_limit(self._port)
            outcome = container.step(f"{launch} {command}", limit)
            if not container.usable:
                self._discard()  # raises if it was the engine that fell silent, not the program
            shop.keep(job, outcome)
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
        if used and self._installed == problem and self._deliver(used, job) == self._pristine:
            return used
        if used and not (used.usable and used.step("wipe").succeeded):
            self._discard()
        container = self._container or self._start(shop)
        self._install(shop, container, problem)
        if (state := self._deliver(container, job)) is None:
            detail = "left no room for the case's file, or no way to list /tmp"
            raise CannotRunError(Outcome(code=1, detail=detail, stage=Stage.BUILD))
        self._installed, self._pristine = problem, state
        return container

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

    def _install(self, shop: Workshop, container: Container, problem: str) -> None:
        spec, limit = self._port.spec, self._runtime.options.build_limit(self._port)
        with shop.building[problem]:
            program = shop.programs.get(problem) or (spec.build and shop.recall_program(problem))
            if isinstance(program, Outcome):
                raise CannotRunError(program)
            if isinstance(program, Blob):
                self._chore(container, f"unpack {program.size}", program)
            else:
                sources = pack(self._port.programs[problem], under="work/")
                self._chore(container, f"unpack {len(sources)}", [sources])
                if spec.build:
                    self._build(shop, container, problem, spec.build)
        if spec.setup:
            _require(
                container.step(f"launch_and_leave {program_words(spec.setup)}", limit), Stage.SETUP
            )

    def _build(self, shop: Workshop, container: Container, problem: str, command: str) -> None:
        limit = self._runtime.options.build_limit(self._port)
        self._runtime.progress.activity(self._port.name, f"compiling {problem}")
        built = container.step(f"launch_and_sweep {program_words(command)}", limit)
        self._runtime.progress.activity(self._port.name, None)
        _require(built, Stage.BUILD)
        self._runtime.progress.warnings(self._port.name, built)
        # The archive is only ever unpacked in another container, never on the host.
        archive = tempfile.TemporaryFile()  # noqa: SIM115 - the Blob owns it
        saved = container.step("(cd /tmp && ls -A | tar -cf - -T -)", sink=archive)
        shop.programs[problem] = program = Blob(archive)
        _require(replace(saved, detail="left files that cannot be saved"), Stage.BUILD)
        shop.keep_program(problem, program)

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
        survey = "list_daemons" if self._port.spec.setup else "list_files"
        path = quote(f"/tmp/{name}")
        if _SHORT_TEXT.fullmatch(content):
            text = content.decode().replace("\n", r"\n")
            write, payload = f"printf %b {quote(text)} >{path}", []
        else:
            write, payload = f"receive {len(content)} {path}", [content]
        sent = container.step(f"{write} && is_plain {path} && {survey}", 20, payload)
        if not sent.succeeded:
            return None
        if self._port.spec.setup:  # a server's files change by design; its room must not run out
            return re.sub(r".* (\d+)%.*", lambda df: str(int(df[1]) > 75), sent.stdout)
        # Without the lines of du or ls that the case's file changes, or the padding that it sets.
        file = re.escape(name)
        own = rf"(?m)^(.*\t/(dev/shm|tmp|tmp/{file})|total .*|-rw-r--r-- .* {file})$"
        return re.sub(" +", " ", re.sub(own, "", sent.stdout))


def _require(outcome: Outcome, stage: Stage) -> None:
    if not outcome.succeeded:
        raise CannotRunError(replace(outcome, stage=stage))
