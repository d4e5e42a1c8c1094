"""Reads BuildKit's progress, which is protocol buffers inside JSON, as a plain log."""

import base64
from collections import defaultdict
from collections.abc import Iterable, Iterator

from harness.runtime.docker.client import Event

# Field numbers of StatusResponse, Vertex and VertexLog in BuildKit's control.proto.
_STEPS, _LOGS = 1, 3
_STEP_ID, _STEP_NAME, _STEP_STARTED = 1, 3, 5
_LOG_TEXT = 4
_NUMBER, _BYTES = 0, 2


def as_log(events: Iterable[Event]) -> Iterator[Event]:
    begun: set[bytes] = set()
    for event in events:
        if event.get("id") != "moby.buildkit.trace":
            yield event
            continue
        status = _fields(base64.b64decode(event.get("aux") or ""))
        for step in map(_fields, status[_STEPS]):
            if step[_STEP_STARTED] and (key := b"".join(step[_STEP_ID])) not in begun:
                begun.add(key)
                yield {"stream": f"=> {_text(step[_STEP_NAME])}\n"}
        for log in map(_fields, status[_LOGS]):
            for line in _text(log[_LOG_TEXT]).splitlines(keepends=True):
                yield {"stream": line}


def _text(values: list[bytes]) -> str:
    return b"".join(values).decode(errors="replace")


def _fields(message: bytes) -> defaultdict[int, list[bytes]]:
    """The texts and inner messages, by field number. These messages hold only those and numbers."""
    fields: defaultdict[int, list[bytes]] = defaultdict(list)
    position = 0
    while position < len(message):
        key, position = _number(message, position)
        if key & 7 not in (_NUMBER, _BYTES):
            break
        value, position = _number(message, position)
        if key & 7 == _BYTES:
            fields[key >> 3].append(message[position : position + value])
            position += value
    return fields


def _number(message: bytes, position: int) -> tuple[int, int]:
    """Seven bits to a byte, lowest first. Also gives the position after it."""
    value = 0
    for index, byte in enumerate(message[position : position + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, position + index + 1
    return value, len(message)
