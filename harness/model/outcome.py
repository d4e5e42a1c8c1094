"""What a runtime hands to the judge: how a command ended, what it printed and wrote."""

import io
import json
import signal
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import IO

from harness.support.files import SPOOL_BYTES, spool
from harness.support.text import decode

OUTPUT_LIMIT = 2**20


class Stage(StrEnum):
    TOOLCHAIN = "toolchain"
    """The host lacks it, so nothing ran."""
    IMAGE = "image"
    BUILD = "build"
    SETUP = "set-up"
    RUN = "run"


class Ending(StrEnum):
    EXITED = "exited"
    BROKE_THE_SANDBOX = "broke the sandbox"
    TIMED_OUT = "timed out"
    OUT_OF_MEMORY = "out of memory"
    TOO_MUCH_OUTPUT = "too much output"


@dataclass(frozen=True, slots=True)
class Outcome:
    ending: Ending = Ending.EXITED
    code: int = 0
    stdout: bytes = b""
    stderr: bytes = b""
    seconds: float = 0.0
    detail: str = ""
    """Completes "the program …" where the exit status does not tell the story."""
    stage: Stage = Stage.RUN
    row_faults: "dict[int, Outcome]" = field(default_factory=dict)
    """For rows: those that gave no line, by index. `stdout` has an empty line for each."""
    rows_not_run: int = 0
    """For rows: how many at the end were given up on."""
    files: Mapping[str, bytes | None] = field(default_factory=dict)
    """By path, in order: what the run created or changed, and None for what it removed."""
    ignored: tuple[str, ...] = ()
    """The paths that the user's globs left out of `files`."""

    @property
    def size(self) -> int:
        """The bytes of its streams and files."""
        in_files = sum(len(content) for content in self.files.values() if content)
        return len(self.stdout) + len(self.stderr) + in_files

    @property
    def succeeded(self) -> bool:
        return self.ending is Ending.EXITED and self.code == 0

    @property
    def refused(self) -> bool:
        """It chose a failing status. From 126 up, the shell or a signal chose."""
        return self.stage is Stage.RUN and self.ending is Ending.EXITED and 0 < self.code < 126

    @property
    def is_repeatable(self) -> bool:
        """Only a program that chose its own exit is likely to do the same again."""
        own_exit = self.ending is Ending.EXITED and self.code < 128 and not self.rows_not_run
        return own_exit and all(fault.is_repeatable for fault in self.row_faults.values())

    @property
    def how_it_ended(self) -> str:
        """Completes "the program …"."""
        if self.detail:
            return self.detail
        if self.code - 128 in set(signal.Signals):
            return f"ended with status {self.code} ({signal.Signals(self.code - 128).name})"
        return f"exited with status {self.code}"

    def first_line(self) -> str:
        said = decode(self.stdout).strip() or decode(self.stderr).strip()
        return said.partition("\n")[0].strip()[:200]

    def same_as(self, other: "Outcome") -> bool:
        """Whether both runs did the same. Standard error and time do not count."""
        return (
            self.ending is other.ending
            and self.code == other.code
            and self.stdout == other.stdout
            and self.files == other.files
            and self.row_faults.keys() == other.row_faults.keys()
        )

    def spooled(self) -> Callable[[], "Outcome"]:
        """A function that gives this outcome back. A large one waits on disk meanwhile."""
        if self.size < SPOOL_BYTES:
            return lambda: self
        read = spool(b"".join(self.dump()))
        return lambda: Outcome.load(io.BytesIO(read()))

    def dump(self) -> Iterator[bytes]:
        """A line of JSON, and after it the streams, files and faults that it announces."""
        header = {
            "ending": self.ending,
            "code": self.code,
            "stdout": len(self.stdout),
            "stderr": len(self.stderr),
            "seconds": self.seconds,
            "detail": self.detail,
            "stage": self.stage,
            "row_faults": list(self.row_faults),
            "rows_not_run": self.rows_not_run,
            "files": {
                path: None if content is None else len(content)
                for path, content in self.files.items()
            },
            "ignored": self.ignored,
        }
        yield json.dumps(header).encode() + b"\n"
        yield self.stdout
        yield self.stderr
        yield from (content for content in self.files.values() if content)
        for fault in self.row_faults.values():
            yield from fault.dump()

    @classmethod
    def load(cls, stored: IO[bytes]) -> "Outcome":
        """Reads the next outcome that `dump` wrote."""
        header = json.loads(stored.readline())
        stdout = stored.read(header["stdout"])
        stderr = stored.read(header["stderr"])
        files = {
            path: None if size is None else stored.read(size)
            for path, size in header["files"].items()
        }
        row_faults = {row: cls.load(stored) for row in header["row_faults"]}
        return cls(
            ending=Ending(header["ending"]),
            code=header["code"],
            stdout=stdout,
            stderr=stderr,
            seconds=header["seconds"],
            detail=header["detail"],
            stage=Stage(header["stage"]),
            row_faults=row_faults,
            rows_not_run=header["rows_not_run"],
            files=files,
            ignored=tuple(header["ignored"]),
        )

    @classmethod
    def timed_out(cls, limit: float) -> "Outcome":
        return cls(Ending.TIMED_OUT, detail=f"did not finish within {limit:g} s")

    @classmethod
    def flooded(cls, limit: int) -> "Outcome":
        return cls(Ending.TOO_MUCH_OUTPUT, detail=f"printed more than {limit >> 20} MiB")
