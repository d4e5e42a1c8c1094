"""Follows the engine's builds, pulls and pushes, which the SDK would wait on for ever."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any

from docker.errors import APIError

from harness.runtime.docker.engine import engine_faults

Event = dict[str, Any]
FIRST_ANSWER = 6
LIMIT = 3600


@dataclass
class Transfer:
    error: str | None = None
    lines: deque[str] = field(default_factory=lambda: deque(maxlen=5000))


def follow(
    start: Callable[[], Iterable[Event]],
    first_answer: float = LIMIT,
    listen: Callable[[str], None] = lambda _: None,
) -> Transfer:
    """A refusal or a silence is the transfer's error; a lost engine is raised."""
    events: SimpleQueue[Event | Exception | None] = SimpleQueue()

    def pump() -> None:
        try:
            for event in start():
                events.put(event)
            events.put(None)
        except Exception as error:
            events.put(error)

    threading.Thread(target=pump, daemon=True).start()
    transfer, began, patience = Transfer(), time.monotonic(), first_answer
    with engine_faults():
        try:
            while (
                event := events.get(timeout=max(0, began + patience - time.monotonic()))
            ) is not None:
                patience = LIMIT
                if isinstance(event, Exception):
                    raise event
                # Errors arrive inside a response that has already said 200.
                if "errorDetail" in event:
                    transfer.error = event["errorDetail"].get("message", "it failed")
                elif text := event.get("stream"):
                    transfer.lines.append(text[:2000])
                    listen(text)
        except Empty:
            transfer.error = f"no answer within {patience:g} s"
        except APIError as error:
            transfer.error = str(error.explanation or error)
    return transfer
