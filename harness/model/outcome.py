"""What a runtime hands to the judge: how a command ended, and what it printed."""

from dataclasses import dataclass
from enum import StrEnum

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
    stdout: str = ""
    stderr: str = ""
    seconds: float = 0.0
    detail: str = ""
    """Completes "the program …" where the exit status does not tell the story."""
    stage: Stage = Stage.RUN

    @property
    def succeeded(self) -> bool:
        return self.ending is Ending.EXITED and self.code == 0

    def first_line(self) -> str:
        return (self.stdout.strip() or self.stderr.strip()).partition("\n")[0].strip()[:200]

    @classmethod
    def timed_out(cls, limit: float) -> "Outcome":
        return cls(Ending.TIMED_OUT, detail=f"did not finish within {limit:g} s")

    @classmethod
    def flooded(cls) -> "Outcome":
        return cls(Ending.TOO_MUCH_OUTPUT, detail=f"printed more than {OUTPUT_LIMIT >> 20} MiB")
