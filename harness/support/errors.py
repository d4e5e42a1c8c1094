"""Faults that end a run. A port's failure is not one of them: that is a result."""

from enum import IntEnum

from harness.support.text import printable


class Exit(IntEnum):
    CONFORMS = 0
    DOES_NOT_CONFORM = 1
    WRONG_CALL = 2
    COULD_NOT_RUN = 3


class ConformError(Exception):
    """What went wrong, and what to do about it."""

    exit = Exit.WRONG_CALL

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    @property
    def with_hint(self) -> str:
        return printable(self.message + (f"\nhint: {self.hint}" if self.hint else ""))


class UsageError(ConformError):
    """The command line asks for something that cannot be done."""


class MissingLibraryError(ConformError):
    """A format needs a library that is not installed."""


class SuiteError(ConformError):
    """A file of the suite is wrong."""


class DataError(ConformError):
    """A data file cannot be read, or the problem's method cannot take it."""

    def __init__(self, message: str, hint: str = "", line: int | None = None) -> None:
        super().__init__(message, hint)
        self.line = line


class EngineError(ConformError):
    """The engine or the machine failed. No port is to blame."""

    exit = Exit.COULD_NOT_RUN


class NoEngineError(EngineError):
    """No engine is installed here, and none is named."""
