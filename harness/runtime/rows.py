"""Runs many rows in one process, and pins a crash, a hang or a missing line to its row."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from harness.model import Ending, Input, Outcome
from harness.support.text import count, decode, tail

# Past any of these, or a limit on all faults, the rest of a table is not run, and fails.
MAX_HANGS = 10
MAX_FAULTS_FROM_THE_START = 20
MAX_HANGS_FROM_THE_START = 3
# Rows that are run again only to narrow the search need not wait out the whole limit.
_SEARCH_TIME = 0.1
# Time and output grow with the rows in any program. Memory does so only in one that leaks.
_GROWING_LIMITS = (Ending.TIMED_OUT, Ending.TOO_MUCH_OUTPUT)

Run = Callable[[Input, float], Outcome]
"""Takes the share of the time limit to allow."""


@dataclass(frozen=True)
class RowRunner:
    run: Run
    refusal_line: str
    """The pattern of a line that refuses its row."""
    max_faults: int

    def outcome(self, given: Input) -> Outcome:
        """Returns an outcome that has exactly one line for each row."""
        whole = self.run(given, 1)
        if (lines := self.answers(whole, given.rows)) is None:
            return _Search(given, self).finish(whole)
        faults = {} if whole.succeeded else self.faults_behind_refusals(given, lines)
        return replace(whole, code=0, stdout=lines, row_faults=faults)

    def faults_behind_refusals(self, given: Input, lines: bytes) -> dict[int, Outcome]:
        """A failing status is put down to the refused rows only if it goes away with them."""
        rows, printed = given.read().split(b"\n"), decode(lines).split("\n")[:-1]
        kept = [at for at, line in enumerate(printed) if not re.match(self.refusal_line, line)]
        if not 0 < len(kept) < given.rows:
            return {}
        content = b"".join(rows[index] + b"\n" for index in kept)
        again = self.outcome(Input.of(given.path, given.name, content, len(kept)))
        return {kept[index]: fault for index, fault in again.row_faults.items()}

    def answers(self, outcome: Outcome, rows: int) -> bytes | None:
        """Returns what was printed, if it is a line for each row."""
        # A tool that refuses a row may say so again in its status.
        owned_up = outcome.refused and re.search(self.refusal_line, decode(outcome.stdout))
        lines = _whole_lines(outcome)
        if not (outcome.succeeded or owned_up) or not lines:
            return None
        spare = lines.count(b"\n") - rows
        if spare == 0:
            return lines
        blank_end = spare > 0 and lines.endswith(b"\n" * (spare + 1))
        return lines[:-spare] if blank_end else None

    def stopped_at_a_refusal(self, outcome: Outcome) -> bool:
        last = decode(outcome.stdout[-4096:]).removesuffix("\n").rpartition("\n")[2]
        return outcome.refused and bool(re.match(self.refusal_line, last))


def _whole_lines(outcome: Outcome) -> bytes:
    """The lines of several runs may be joined, so no byte order mark may be left inside a row."""
    lines = outcome.stdout.removeprefix(codecs.BOM_UTF8)
    return lines if lines.endswith(b"\n") or not lines else lines + b"\n"


class _Search:
    """Runs ever fewer rows where something goes wrong, and ever more where nothing does."""

    def __init__(self, given: Input, runner: RowRunner) -> None:
        self._given, self._runner, self._run = given, runner, runner.run
        self._buffers = False
        """Whether the program has been seen to lose lines when it fails."""
        self._is_slow = False
        self._stops = 0
        """How often the program has ended at a row that it refused."""
        self._rows = given.read().split(b"\n")[:-1]
        self._printed: list[bytes] = []
        self._faults: dict[int, Outcome] = {}
        self._done, self._hangs, self._seconds = 0, 0, 0.0

    def finish(self, failure: Outcome) -> Outcome:
        self._narrow(len(self._rows), failure)
        size = 0
        while self._done < len(self._rows) and not self._is_hopeless():
            if not size:  # after a fault, go half the way to where the next is likely
                rows_between_faults = self._done // max(1, len(self._faults) + self._stops)
                size = max(1, rows_between_faults // 2)
            size = size * 4 if self._take(min(size, len(self._rows) - self._done)) else 0
        rest = len(self._rows) - self._done
        stdout = b"".join(self._printed) + b"\n" * rest
        return Outcome(
            stdout=stdout, seconds=self._seconds, row_faults=self._faults, rows_not_run=rest
        )

    def _take(self, size: int) -> bool:
        """Runs the next rows, or as far as the first fault among them. True if there was none."""
        part = self._part(self._done, size)
        outcome = self._run(part, 1 if size == 1 else _SEARCH_TIME)
        if (lines := self._runner.answers(outcome, size)) is None:
            return self._narrow(size, outcome)
        if not outcome.succeeded:
            hidden = self._runner.faults_behind_refusals(part, lines)
            self._faults |= {self._done + index: fault for index, fault in hidden.items()}
        self._printed.append(lines)
        self._done += size
        self._seconds += outcome.seconds
        return True

    def _part(self, start: int, size: int) -> Input:
        content = b"\n".join(self._rows[start : start + size]) + b"\n"
        return Input.of(self._given.path, self._given.name, content, size)

    def _narrow(self, size: int, failure: Outcome) -> bool:
        start, end = self._done, self._done + size
        if size == 1:
            self._pin(start, failure)
            self._printed.append(b"\n")
            self._done += 1
            return False
        # It may have got as far as it printed; unless it buffers, the next row is the one.
        printed = 0 if failure.succeeded else failure.stdout.count(b"\n")
        if self._runner.stopped_at_a_refusal(failure) and _whole_lines(failure).count(b"\n") < size:
            self._stops += 1
            self._take(_whole_lines(failure).count(b"\n"))
            return False  # the rows after it have not failed; they have only not been run
        if 0 < printed < size and not self._take(printed):
            return False
        if not (failure.succeeded or self._buffers or self._take(1)):
            return False
        self._buffers |= not failure.succeeded
        # A buffer holds some hundreds of lines, so the row is not far.
        step = size if failure.succeeded else 512
        while self._done < end:
            if not self._take(max(1, min(step, (end - self._done) // 2))):
                return False
            step *= 4
        hung = failure.ending is Ending.TIMED_OUT and self._hangs_together(start, size)
        if failure.ending in _GROWING_LIMITS and not hung:
            return True  # the limits were only too tight for so many rows at once
        detail = f"{_described(failure, size).how_it_ended}, but not when given fewer rows"
        self._pin(min(start + printed, end - 1), replace(failure, detail=detail))
        return False

    def _hangs_together(self, start: int, size: int) -> bool:
        """As the rows double, a slow program nears the limit by steps, and a hang leaps to it."""
        seconds = 0.0
        for halvings in () if self._is_slow else reversed(range(size.bit_length())):
            outcome = self._run(self._part(start, size >> halvings), 1)
            if outcome.ending is Ending.TIMED_OUT:
                self._is_slow = seconds > outcome.seconds / 8
                return not self._is_slow
            seconds = outcome.seconds
        return False

    def _pin(self, index: int, failure: Outcome) -> None:
        self._hangs += failure.ending is Ending.TIMED_OUT
        failure = _described(failure, 1)
        stdout, stderr = tail(decode(failure.stdout), 5), tail(decode(failure.stderr), 12)
        self._faults[index] = replace(failure, stdout=stdout.encode(), stderr=stderr.encode())

    def _is_hopeless(self) -> bool:
        if len(self._faults) == self._done:
            if self._faults[0].code in (126, 127):  # it could not even start
                return True
            return (
                self._done >= MAX_FAULTS_FROM_THE_START or self._hangs >= MAX_HANGS_FROM_THE_START
            )
        return len(self._faults) >= self._runner.max_faults or self._hangs >= MAX_HANGS


def _described(failure: Outcome, rows: int) -> Outcome:
    if failure.detail or not failure.succeeded:
        return failure
    printed = decode(failure.stdout)
    lines = printed.removesuffix("\n").count("\n") + 1 if printed else 0
    what = count(lines, "line") if lines else "no line"
    return replace(
        failure, detail=f"printed {what} for {'it' if rows == 1 else count(rows, 'row')}"
    )
