"""Small helpers for messages."""

import difflib
import os
import re
from collections.abc import Iterable

_COLOURS = re.compile(r"\x1b\[[0-9;]*[mK]")
# Control codes, line separators, direction overrides, and what XML cannot hold.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# GitHub Actions obeys `::` at the start of a line and `##[` anywhere in one.
_WORKFLOW_COMMAND = re.compile(r"(?<=##)(?=\[)|^(\s*:)(?=:)", re.MULTILINE)


def decode(content: bytes) -> str:
    """What a program printed, as text for a log or a message."""
    return content.decode("utf-8-sig", "backslashreplace")


def printable(text: str) -> str:
    """Make a stranger's text inert in a terminal, an XML file and a CI log."""
    text = _COLOURS.sub("", text.replace("\r\n", "\n"))
    text = _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
    return _WORKFLOW_COMMAND.sub(r"\1 ", text)


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def shared_start(one: str, other: str) -> int:
    """Returns how many characters two texts have in common at their start."""
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071 - these are no paths


def cut_at(text: str, offset: int, width: int) -> str:
    """Returns a part of a long text, with that offset near its middle."""
    start = 0 if len(text) <= width else max(0, offset - width // 2)
    return "…" * (start > 0) + text[start : start + width] + "…" * (start + width < len(text))


def cut_around(one: str, other: str, width: int) -> tuple[str, str]:
    """Cuts two long texts so that each shows the place where they first differ."""
    offset = shared_start(one, other) if one != other else 0
    return cut_at(one, offset, width), cut_at(other, offset, width)


def is_and_expected(name: str, actual: str, expected: str) -> str:
    shown = (shown_value(text, 80) for text in cut_around(actual, expected, 60))
    return "{} is {}, expected {}".format(name, *shown)


def shown_value(text: str, width: int = 60) -> str:
    """In quotes where its ends, or what it holds, would be hard to see."""
    plain = text and text.isprintable() and " " not in text and "," not in text
    return clip(text, width) if plain else repr(clip(text, width))


def tail(text: str, lines: int, width: int = 400) -> str:
    last = text.rstrip().rsplit("\n", lines)[-lines:]
    return "\n".join(clip(line, width) for line in last)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def digits_text(digits: float) -> str:
    return "every digit" if digits >= 17 else f"{digits:g} {'digit' if digits == 1 else 'digits'}"


def listing(names: Iterable[str], most: int = 12) -> str:
    every = list(names)
    most += len(every) == most + 1  # "and 1 more" would be no shorter
    rest = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest


def size(number: float) -> str:
    for unit in ("B", "kB", "MB"):
        if number < 1000:
            return f"{number:.0f} {unit}"
        number /= 1000
    return f"{number:.1f} GB"


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_lower = {choice.lower(): choice for choice in choices}
    matches = difflib.get_close_matches(word.lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[matches[0]] if matches else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """The hint for an unknown name: the nearest known one, or else all of them."""
    known = list(choices)
    if match := nearest(word, known):
        return f"Did you mean '{match}'?"
    return f"Choose from: {listing(known, 40)}." if known else "There are none to choose from."
