"""Reads a program's `name value` lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness.model import Expectation, UnreadableError
from harness.support.text import clip, nearest

_GAP = re.compile(r"[ \t\r]+")
_BLANK = " \t\r"
# Only the first faults are shown, and the search for a missing name is costly.
MAX_EXPLAINED = 5
# Lines that hold a metric, though not as their first word. NAME stands for its name.
_DISGUISES = (
    (r'^\[1\] "?NAME\b', "R's print() adds the [1] and the quotes; use cat()"),
    (r"""["']NAME["'] ?:""", "the program prints JSON or a dictionary; print `name value` lines"),
    (r"""^[(\[]?b?["']NAME["' ]""", "print the name and the value without quotes"),
    (r"^NAME[:=,;]", "put only a space between the name and the value"),
    (r"\rNAME[ \t]", "the line before it ends in CR alone; end lines with LF"),
    (r"^\ufeffNAME\s", "the output starts with a byte order mark; print UTF-8 without one"),
    (r"^(\x1b\[[\d;]*m)+NAME[\s\x1b]", "the name has a terminal colour code"),
)


@dataclass(frozen=True)
class Reading:
    values: dict[str, str]
    faults: list[str]
    log: list[str]
    """The lines that are not metrics."""


def read_output(text: str, expected: Sequence[Expectation]) -> Reading:
    printed: dict[str, list[str]] = {metric.name: [] for metric in expected}
    log = []
    for line in text.split("\n"):
        name, *rest = _GAP.split(line.strip(_BLANK), maxsplit=1)
        if name in printed:
            printed[name].append("".join(rest))
        elif name:
            log.append(line)

    values, faults = {}, []
    for metric in expected:
        name, texts = metric.name, printed[metric.name]
        if len(texts) > 1:
            faults.append(f"'{name}' is printed {len(texts)} times")
        elif not texts:
            why = _why_missing(name, log) if len(faults) < MAX_EXPLAINED else ""
            faults.append(f"'{name}' is missing{why}")
        else:
            try:
                values[name] = metric.read(texts[0])
            except UnreadableError as error:
                faults.append(f"'{clip(f'{name} {texts[0]}'.strip(), 60)}' {error}")
    return Reading(values, faults, log)


def _why_missing(name: str, log: list[str]) -> str:
    lines = [line.strip(_BLANK) for line in log]
    text = "\n".join(lines)
    if "\0" in text and "\0".join(f"{name} ") in text:
        return ": the output is UTF-16; print UTF-8"
    for form, cause in _DISGUISES:
        if re.search(form.replace("NAME", re.escape(name)), text, re.MULTILINE):
            return f": {cause}"
    starts = [line[:100] for line in lines[-500:]]
    words = [_GAP.split(start)[0] for start in starts]
    labels = [start.rsplit(" ", 1)[0] for start in starts]
    near = nearest(name, {*words, *labels}, cutoff=0.75)
    return f"; the program prints {near!r}" if near else ""
