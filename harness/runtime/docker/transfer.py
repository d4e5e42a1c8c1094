"""Follows the engine's builds, pulls and pushes, which the SDK would wait on for ever."""

import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

from docker.errors import APIError

from harness.runtime.docker.client import Event
from harness.runtime.docker.engine import engine_faults
from harness.support.text import size

LIMIT = 3600
REPORT_SECONDS = 10
PAUSES = (1, 4)
"""Seconds before each further try."""
# How engines, apt, curl, wget, git, pip, npm, cargo and go word it.
_NETWORK_FAULT = re.compile(
    r"connection (refused|reset|timed out|failed)|network is unreachable|no route to host"
    r"|temporary failure (resolving|in name resolution)|name or service not known|no such host"
    r"|(could not|couldn't|unable to|failed to) (resolve (host|')|connect to)|server misbehaving"
    r"|i/o timeout|handshake timeout|timeout exceeded|deadline exceeded|(read|operation) timed out"
    r"|too ?many ?requests|service unavailable|bad gateway|gateway time-?out|unexpected EOF$"
    r"|(status|error|code):? (429|50[0234])\b|500 +internal server error|hash sum mismatch"
    r"|EAI_AGAIN|ECONNRESET|ETIMEDOUT|spurious network error|\": EOF",
    re.IGNORECASE,
)
_STEP = re.compile(r"(\[\d+/\d+\] )?(Step|STEP) \d+/\d+ ?: |=> ")
_QUOTED_COMMAND = re.compile(r'process ".*" (?=did not)|failed running \[.*\]|at STEP "RUN .*":')
_COMMAND_FAILED = re.compile(r"(non-zero code:|exit code:|exit status) (\d+)\s*$")


@dataclass
class Transfer:
    error: str | None = None
    lines: deque[str] = field(default_factory=lambda: deque(maxlen=5000))

    @property
    def log(self) -> str:
        return "".join(self.lines) + (self.error or "")

    @property
    def status(self) -> int | None:
        """That of the build's command, if one failed."""
        return int(match[2]) if (match := _COMMAND_FAILED.search(self.error or "")) else None

    def last_words(self) -> list[str]:
        """What the failing command printed; or else the error, less any command that it quotes."""
        if self.status is None:
            return _QUOTED_COMMAND.sub("", self.error or "").splitlines()
        said: list[str] = []
        for line in "".join(self.lines).splitlines()[-30:]:
            said = [] if _STEP.match(line) else [*said, line]
        return said

    def network_fault(self) -> str | None:
        """The line that blames the network, a registry or a mirror."""
        return next((line for line in self.last_words() if _NETWORK_FAULT.search(line)), None)


def retried(attempt: Callable[[], Transfer], tell: Callable[[str], None]) -> Transfer:
    transfer = attempt()
    for pause in PAUSES:
        if not transfer.network_fault():
            break
        tell(f"trying again in {pause} s, after a fault of the network")
        time.sleep(pause)
        transfer = attempt()
    return transfer


def follow(
    start: Callable[[], Iterable[Event]],
    first_answer: float = LIMIT,
    listen: Callable[[str], None] = lambda _: None,
    report: Callable[[str], None] = lambda _: None,
) -> Transfer:
    """A refusal or a silence is the transfer's error; a lost engine is raised."""
    events, transfer = _in_background(start), Transfer()
    patience, began, reports = first_answer, time.monotonic(), 1
    moved: dict[str, int] = {}
    with engine_faults():
        while (waited := time.monotonic() - began) < patience:
            if waited >= reports * REPORT_SECONDS:
                reports += 1
                report(f"{size(sum(moved.values()))} so far" if moved else "still waiting")
            try:
                event = events.get(timeout=max(0, min(patience, reports * REPORT_SECONDS) - waited))
            except Empty:
                continue
            patience = LIMIT
            if event is None:
                return transfer
            if isinstance(event, APIError):
                return Transfer(str(event.explanation or event), transfer.lines)
            if isinstance(event, Exception):
                raise event
            # Errors arrive inside a response that has already said 200.
            if "errorDetail" in event or "error" in event:
                detail = event.get("errorDetail") or {}
                transfer.error = detail.get("message") or event.get("error") or "it failed"
            elif text := event.get("stream"):
                transfer.lines.append(text[:2000])
                listen(text)
            elif done := (event.get("progressDetail") or {}).get("current"):
                layer = event.get("id", "")
                moved[layer] = max(done, moved.get(layer, 0))
    return Transfer(f"no answer within {patience:g} s", transfer.lines)


def _in_background(start: Callable[[], Iterable[Event]]) -> SimpleQueue[Event | Exception | None]:
    events: SimpleQueue[Event | Exception | None] = SimpleQueue()

    def pump() -> None:
        try:
            for event in start():
                events.put(event)
            events.put(None)
        except Exception as error:
            events.put(error)

    threading.Thread(target=pump, daemon=True).start()
    return events
