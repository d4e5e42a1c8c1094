"""How a status looks. Each has its own sign and words, so that none rests on colour."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.model import Result, Status, verdict


@dataclass(frozen=True)
class Mark:
    sign: str
    words: str
    tone: str


NO_RESULT = Mark("·", "no result", "none")
MARKS = {
    Status.PASS: Mark("✓", "conforms", "good"),
    Status.MISMATCH: Mark("≠", "mismatch", "bad"),
    Status.BAD_OUTPUT: Mark("?", "bad output", "bad"),
    Status.CRASH: Mark("!", "crash", "bad"),
    Status.TIMEOUT: Mark("T", "timeout", "bad"),
    Status.OUT_OF_MEMORY: Mark("M", "out of memory", "bad"),
    Status.BUILD_FAILED: Mark("B", "build failed", "bad"),
    Status.KNOWN_FAILURE: Mark("K", "known failure", "known"),
    Status.NOT_RUN: Mark("–", "not run", "idle"),
}


def mark_of(results: Sequence[Result]) -> Mark:
    return MARKS[verdict(results)] if results else NO_RESULT


def representative(results: Sequence[Result]) -> Result:
    """The result to open first: one that accounts for the verdict."""
    status = verdict(results)
    return next(result for result in results if result.status is status)


def passed(results: Sequence[Result]) -> int:
    return sum(result.status is Status.PASS for result in results)
