"""What a runtime hands to the judge: how a command ended, and what it printed."""

import signal
from dataclasses import dataclass, field
from enum import StrEnum

OUTPUT_LIMIT = 2**20
REFUSAL = r"(?i)^\s*error(:|\s|$)"
"""A line that refuses its row."""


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
    row_faults: "dict[int, Outcome]" = field(default_factory=dict)
    """For rows: those that gave no line, by index. `stdout` has an empty line for each."""
    rows_not_run: int = 0
    """For rows: how many at the end were given up on."""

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
        return (self.stdout.strip() or self.stderr.strip()).partition("\n")[0].strip()[:200]

    @classmethod
    def timed_out(cls, limit: float) -> "Outcome":
        return cls(Ending.TIMED_OUT, detail=f"did not finish within {limit:g} s")

    @classmethod
    def flooded(cls, limit: int) -> "Outcome":
        return cls(Ending.TOO_MUCH_OUTPUT, detail=f"printed more than {limit >> 20} MiB")
