"""Runs ports with this machine's own toolchains. Nothing is sandboxed, and nothing is stored."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from harness.outcome import OUTPUT_LIMIT, Outcome, Stage
from harness.plan.jobs import Job
from harness.runtime.interface import Options, Progress, make_flags, run_command, version_line
from harness.suite.models import Port
from harness.text import tail

_SHELL_WORDS = {"cd", "exec", "exit", "export", "set", "ulimit", "for", "if", "while", "trap"}


class HostRuntime:
    name = "host"

    def __init__(self, options: Options, progress: Progress) -> None:
        # A second session would compile everything again.
        self.options = replace(options, spread=False)
        self.progress = progress
        self.versions: dict[str, str] = {}
        self._sessions: list[HostSession] = []
        self._closed = False

    def prepare(self, ports: Sequence[Port]) -> None:
        pass

    def key(self, job: Job) -> None:
        return None

    def session(self, port: Port) -> "HostSession":
        session = HostSession(self, port)
        self._sessions.append(session)
        if self._closed:
            session.close()
        return session

    def version(self, port: Port) -> str:
        return self.versions.get(port.name, "")

    def close(self) -> None:
        self._closed = True
        for session in self._sessions:
            session.close()


class HostSession:
    def __init__(self, runtime: HostRuntime, port: Port) -> None:
        self._runtime, self._port = runtime, port
        self._scratch = tempfile.TemporaryDirectory(prefix="conform-", ignore_cleanup_errors=True)
        self._folder = Path(self._scratch.name)
        self._problem: str | None = None
        self._failure: Outcome | None = None
        self._groups: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()
        self._closed = False
        self._pristine: list[tuple[str, int]] | None = None

    def run(self, job: Job) -> Outcome:
        if self._problem is None and (reason := self._unusable()):
            self._failure = Outcome(code=127, detail=reason, stage=Stage.TOOLCHAIN)
        lacking = self._failure and self._failure.stage is Stage.TOOLCHAIN
        if self._problem != job.problem.name and not lacking:
            self._failure = self._install(job.problem.name)
        self._problem = job.problem.name
        if not self._failure and _traces(self._folder) != self._pristine:
            self._failure = self._restore()
        if self._failure:
            return self._failure
        data = self._folder / job.file_name
        data.write_bytes(job.case.content)
        limit = self._runtime.options.case_limit(self._port)
        outcome = self._execute(run_command(self._port, str(data)), limit)
        with suppress(OSError):
            data.unlink()
        return outcome

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._stop_everything()
        self._scratch.cleanup()

    def _unusable(self) -> str | None:
        """Why this machine cannot run the port, if it cannot."""
        spec = self._port.spec
        (self._folder / "work").mkdir()
        if spec.version:
            asked = self._execute(spec.version, 60)
            if missing := re.search(r"(\S+): (command )?not found", asked.stderr):
                return f"{missing[1]} is not installed"
            if not asked.succeeded:
                return f"`{spec.version}` fails here"
            found = self._runtime.versions[self._port.name] = version_line(asked)
            if spec.min_version and _numbers(found) < _numbers(spec.min_version):
                return f"needs version {spec.min_version} or newer, and this machine has {found}"
        else:
            tool = (spec.build or spec.run).split()[0]
            if re.fullmatch(r"\w[\w.+-]*", tool) and not (
                tool in _SHELL_WORDS or shutil.which(tool)
            ):
                return f"{tool} is not installed"
        if spec.host_check and not (checked := self._execute(spec.host_check, 60)).succeeded:
            return tail(checked.stdout + checked.stderr, 1) or f"`{spec.host_check}` fails here"
        return None

    def _install(self, problem: str) -> Outcome | None:
        self._stop_everything()
        self._folder = Path(tempfile.mkdtemp(dir=self._scratch.name))
        (self._folder / "work").mkdir()
        for file in self._port.programs[problem]:
            path = self._folder / "work" / file.path
            (path if file.is_folder else path.parent).mkdir(parents=True, exist_ok=True)
            if not file.is_folder:
                path.write_bytes(file.content)
                path.chmod(0o755 if file.executable else 0o644)
                os.utime(path, (file.modified, file.modified))
        if build := self._port.spec.build:
            built = self._execute(build, self._runtime.options.build_limit(self._port), Stage.BUILD)
            if not built.succeeded:
                return replace(built, stage=Stage.BUILD)
            self._runtime.progress.warnings(self._port.name, built)
        shutil.copytree(self._folder, f"{self._folder}.built", symlinks=True)
        return self._restore()

    def _restore(self) -> Outcome | None:
        """The folder as the build left it, and a new set-up."""
        self._stop_everything()
        self._folder.rename(tempfile.mkdtemp(dir=self._scratch.name))
        shutil.copytree(f"{self._folder}.built", self._folder, symlinks=True)
        if setup := self._port.spec.setup:
            done = self._execute(setup, self._runtime.options.build_limit(self._port), Stage.SETUP)
            if not done.succeeded:
                return replace(done, stage=Stage.SETUP)
        self._pristine = None if setup else _traces(self._folder)
        return None

    def _execute(self, command: str, limit: float, stage: Stage = Stage.RUN) -> Outcome:
        """Output goes to files, so a child that holds it open keeps nobody waiting."""
        environment = os.environ | {"TMPDIR": str(self._folder), "LC_ALL": "C.UTF-8"}
        environment["MAKEFLAGS"] = make_flags(self._port, stage)
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            with self._lock:
                if self._closed:
                    raise InterruptedError
                began = time.monotonic()
                process = subprocess.Popen(
                    ["sh", "-ec", command],
                    cwd=self._folder / "work",
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    start_new_session=True,
                )
                self._groups.append(process)
            outcome = _wait(process, limit, (stdout, stderr))
            seconds = time.monotonic() - began
            if stage is not Stage.SETUP:
                _signal(process, signal.SIGKILL)
                process.wait()
                with self._lock:
                    self._groups = [group for group in self._groups if group is not process]
            return replace(outcome, stdout=_read(stdout), stderr=_read(stderr), seconds=seconds)

    def _stop_everything(self) -> None:
        with self._lock:
            groups, self._groups = self._groups, []
        for process in groups:
            _signal(process, signal.SIGTERM)  # lets a server release its shared memory
            time.sleep(0.1)
            _signal(process, signal.SIGKILL)
            process.wait()


def _traces(folder: Path) -> list[tuple[str, int]]:
    """A program cannot set ctime back."""
    return sorted((str(path), path.lstat().st_ctime_ns) for path in folder.rglob("*"))


def _wait(process: subprocess.Popen[bytes], limit: float, outputs: Sequence[IO[bytes]]) -> Outcome:
    deadline = time.monotonic() + limit
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.01)
        if any(os.fstat(output.fileno()).st_size > OUTPUT_LIMIT for output in outputs):
            return Outcome.flooded()
        if (code := process.returncode) is not None:
            return Outcome(code=code if code >= 0 else 128 - code)
        if time.monotonic() > deadline:
            return Outcome.timed_out(limit)


def _signal(leader: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader.pid, number)


def _read(output: IO[bytes]) -> str:
    return os.pread(output.fileno(), OUTPUT_LIMIT, 0).decode("utf-8-sig", "replace")


def _numbers(version: str) -> tuple[int, ...]:
    match = re.search(r"\d+(\.\d+)+", version) or re.search(r"\d+", version)
    return (*map(int, match[0].split(".")), 0, 0, 0)[:3] if match else ()
