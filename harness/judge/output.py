"""Reads a program's `name value` lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness.judge.numbers import likely_cause, read_number
from harness.text import clip, nearest

_GAP = re.compile(r"[ \t\r]+")
_BLANK = " \t\r"


@dataclass(frozen=True)
class Reading:
    values: dict[str, str]
    faults: list[str]
    log: list[str]
    """The lines that are not metrics."""


def read_output(text: str, names: Sequence[str]) -> Reading:
    printed: dict[str, list[str]] = {name: [] for name in names}
    log = []
    for line in text.split("\n"):
        name, *rest = _GAP.split(line.strip(_BLANK), maxsplit=1)
        if name in printed:
            printed[name].append("".join(rest))
        elif name:
            log.append(line)

    values, faults = {}, []
    for name, texts in printed.items():
        if len(texts) > 1:
            faults.append(f"'{name}' is printed {len(texts)} times")
        elif not texts:
            faults.append(f"'{name}' is missing{_near_miss(name, log)}")
        elif (number := read_number(texts[0])) is None:
            shown = clip(f"{name} {texts[0]}".strip(), 60)
            faults.append(f"'{shown}' holds no number: {likely_cause(texts[0])}")
        else:
            values[name] = number
    return Reading(values, faults, log)


def _near_miss(name: str, log: list[str]) -> str:
    starts = [line.strip(_BLANK)[:100] for line in log[-500:]]
    words = [_GAP.split(start)[0] for start in starts]
    if any(re.match(rf"{re.escape(name)}[:=,]", word) for word in words):
        return ": put only a space between the name and the value"
    labels = [start.rsplit(" ", 1)[0] for start in starts]
    near = nearest(name, {*words, *labels}, cutoff=0.75)
    return f"; the program prints {near!r}" if near else ""
