"""Runs ports with this machine's own toolchains. Nothing is sandboxed, and nothing is stored."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from harness.model import Input, Outcome, Stage, Target
from harness.runtime.host_files import HostFiles
from harness.runtime.interface import CannotRunError, Command, Files
from harness.support.cache import Blob
from harness.support.files import digest
from harness.support.text import decode, tail

_SHELL_WORDS = {"cd", "exec", "exit", "export", "set", "ulimit", "for", "if", "while", "trap"}


class HostRuntime:
    name, sandboxed = "host", False

    def __init__(self, workers: int = 1) -> None:
        self.workers = workers
        self._scratch = tempfile.TemporaryDirectory(prefix="conform-", ignore_cleanup_errors=True)
        self._sandboxes: list[HostSandbox] = []
        self._closed = False

    def prepare(self, targets: Sequence[Target]) -> None:
        pass

    def excludes(self, target: Target) -> bool:
        return False

    def image(self, target: Target) -> None:
        return None

    def sandbox(self, target: Target) -> "HostSandbox":
        """A target always gets the same folder, since its build may hold the path."""
        sandbox = HostSandbox(target, Path(self._scratch.name, digest(target.name)[:8]))
        self._sandboxes.append(sandbox)
        if self._closed:
            sandbox.close()
        return sandbox

    def close(self) -> None:
        self._closed = True
        for sandbox in self._sandboxes:
            sandbox.close()
        self._scratch.cleanup()


class HostSandbox:
    def __init__(self, target: Target, root: Path) -> None:
        self._spec, self._root, self.tmp = target.spec, root, str(root / "tmp")
        self.files: Files = HostFiles(root / "tmp")
        self._groups: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()
        self._closed = False

    def clear(self) -> None:
        self._stop_everything()
        if self._root.exists():
            # This class can remove what a program made read-only.
            with tempfile.TemporaryDirectory(dir=self._root.parent) as waste:
                self._root.rename(waste)
        Path(self.tmp, "work").mkdir(parents=True)

    def unpack(self, archive: Blob) -> None:
        subprocess.run(["tar", "-xf", "-"], cwd=self._root, input=b"".join(archive), check=True)

    def fetch_dependencies(self, command: Command) -> Outcome:
        return self.execute(command)

    def save(self) -> Blob:
        command = ["tar", "-cf", "-", "tmp"]
        return Blob.of(subprocess.run(command, cwd=self._root, capture_output=True).stdout)

    def deliver(self, given: Input) -> bytes | None:
        data = Path(self.tmp, given.name)
        with suppress(OSError):
            shutil.rmtree(data) if data.is_dir() else data.unlink(missing_ok=True)
            traces = {str(path): _state(path) for path in Path(self.tmp).rglob("*")}
            if given.files is None:
                data.write_bytes(given.read())
            else:
                data.mkdir()
                subprocess.run(["tar", "-xf", "-"], cwd=data, input=given.read(), check=True)
            return digest(sorted(traces.items())).encode()
        return None

    def execute_all(
        self, runs: Sequence[tuple[Input, Command]], traces: bytes, check_inputs: bool
    ) -> list[Outcome]:
        return []  # here, one at a time costs no more

    def has_daemons(self) -> bool:
        return bool(self._groups)

    def check_toolchain(self, version: Outcome | None) -> None:
        if reason := self._why_unusable(version):
            raise CannotRunError(Outcome(code=127, detail=reason, stage=Stage.TOOLCHAIN))

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._stop_everything()

    def _why_unusable(self, version: Outcome | None) -> str | None:
        spec = self._spec
        if version:
            if missing := re.search(r"(\S+): (command )?not found", decode(version.stderr)):
                return f"{missing[1]} is not installed"
            if not version.succeeded:
                return f"`{spec.version}` fails here"
            found = version.first_line()
            if spec.min_version and _numbers(found) < _numbers(spec.min_version):
                return f"needs version {spec.min_version} or newer, and this machine has {found}"
        commands = [spec.dependencies.run if spec.dependencies else None, spec.build or spec.run]
        for command in filter(None, commands if spec.dependencies or not version else ()):
            tool = command.split()[0]
            is_program = re.fullmatch(r"\w[\w.+-]*", tool) and tool not in _SHELL_WORDS
            if is_program and not shutil.which(tool):
                return f"{tool} is not installed"
        if spec.host_check:
            checked = self.execute(Command(spec.host_check, Stage.TOOLCHAIN, 60, spec.env))
            if not checked.succeeded:
                said = tail(decode(checked.stdout + checked.stderr), 1)
                return said or f"`{spec.host_check}` fails here"
        return None

    def execute(self, command: Command) -> Outcome:
        """Output goes to files, so a child that holds it open keeps nobody waiting."""
        own = {"TMPDIR": self.tmp, "LC_ALL": "C.UTF-8", "MAKEFLAGS": ""}
        if self._spec.dependencies:  # what is fetched stays out of the user's own installation
            packages = f"{self.tmp}/python-packages"
            own |= {"PIP_TARGET": packages, "PYTHONPATH": packages, "npm_config_prefix": self.tmp}
        with (
            Path(command.stdin).open("rb") as stdin,
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            with self._lock:
                if self._closed:
                    raise InterruptedError
                began = time.monotonic()
                process = subprocess.Popen(
                    ["sh", "-ec", command.text],
                    cwd=Path(self.tmp, "work"),
                    env=os.environ | own | dict(command.env),
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    start_new_session=True,
                )
                self._groups.append(process)
            outcome = _wait(process, command, (stdout, stderr))
            seconds = time.monotonic() - began
            if command.stage is not Stage.SETUP:
                _signal(process, signal.SIGKILL)
                process.wait()
                with self._lock:
                    self._groups = [group for group in self._groups if group is not process]
            return replace(
                outcome,
                stdout=_read(stdout, command),
                stderr=_read(stderr, command),
                seconds=seconds,
            )

    def _stop_everything(self) -> None:
        with self._lock:
            groups, self._groups = self._groups, []
        for process in groups:
            _signal(process, signal.SIGTERM)  # lets a server release its shared memory
            time.sleep(0.1)
            _signal(process, signal.SIGKILL)
            process.wait()


def _state(path: Path) -> tuple[int, int]:
    """As `list_files` in a container: the time of the last change, and a sum of any data."""
    is_data = path.is_file() and not path.is_symlink() and not os.access(path, os.X_OK)
    return path.lstat().st_ctime_ns, zlib.crc32(path.read_bytes()) if is_data else 0


def _wait(
    process: subprocess.Popen[bytes], command: Command, outputs: Sequence[IO[bytes]]
) -> Outcome:
    deadline, seen, lines = time.monotonic() + command.seconds, 0, 0
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.01)
        sizes = [os.fstat(output.fileno()).st_size for output in outputs]
        if max(sizes) > command.output_limit:
            return Outcome.flooded(command.output_limit)
        if (code := process.returncode) is not None:
            return Outcome(code=code if code >= 0 else 128 - code)
        if lines < command.lines:
            unseen = os.pread(outputs[0].fileno(), sizes[0] - seen, seen)
            if new := unseen.count(b"\n"):
                deadline, seen, lines = time.monotonic() + command.seconds, sizes[0], lines + new
        if time.monotonic() > deadline:
            return Outcome.timed_out(command.seconds)


def _signal(leader: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader.pid, number)


def _read(output: IO[bytes], command: Command) -> bytes:
    size = min(command.output_limit, os.fstat(output.fileno()).st_size)
    return os.pread(output.fileno(), size, 0)


def _numbers(version: str) -> tuple[int, ...]:
    match = re.search(r"\d+(\.\d+)+", version) or re.search(r"\d+", version)
    return (*map(int, match[0].split(".")), 0, 0, 0)[:3] if match else ()
