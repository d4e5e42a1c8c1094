"""Draws texts that match a regular expression."""

import random
import re
import string
from collections.abc import Sequence
from functools import cache
from re import _parser  # type: ignore[attr-defined]  # nothing public gives a pattern's parts
from typing import Any

from harness.support.errors import SuiteError

_TRIES = 200
_MORE_REPEATS = 8
_LETTERS = string.ascii_letters + string.digits + string.punctuation + " "
"""What a class such as \\w, [^a] or the dot is drawn from."""
_CATEGORIES = {
    "CATEGORY_DIGIT": r"\d",
    "CATEGORY_NOT_DIGIT": r"\D",
    "CATEGORY_SPACE": r"\s",
    "CATEGORY_NOT_SPACE": r"\S",
    "CATEGORY_WORD": r"\w",
    "CATEGORY_NOT_WORD": r"\W",
}


class Matching:
    """It passes over lookarounds and anchors, and draws again if the text then does not match."""

    def __init__(self, pattern: str, stored: Sequence[str], rng: random.Random) -> None:
        self._pattern, self._stored, self._rng = re.compile(pattern), stored, rng
        self._parts = _parser.parse(pattern)
        self._groups: dict[int, str] = {}

    def draw(self) -> str:
        for _ in range(_TRIES):
            if self._pattern.fullmatch(text := self._text(self._parts)):
                return text
            if self._stored and self._rng.random() < 0.1:
                return self._rng.choice(self._stored)
        raise SuiteError(
            f"no text that was drawn matches the pattern {self._pattern.pattern}",
            "Write it without lookarounds, or store some rows of vectors.",
        )

    def _text(self, parts: Any) -> str:
        return "".join(self._part(str(kind), details) for kind, details in parts)

    def _part(self, kind: str, details: Any) -> str:
        rng = self._rng
        match kind:
            case "LITERAL":
                return chr(details)
            case "ANY" | "NOT_LITERAL":
                return rng.choice(_LETTERS)
            case "IN":
                return rng.choice(_members(tuple(details)))
            case "BRANCH":
                return self._text(rng.choice(details[1]))
            case "SUBPATTERN":
                text = self._groups[details[0]] = self._text(details[-1])
                return text
            case "ATOMIC_GROUP":
                return self._text(details)
            case "GROUPREF":
                return self._groups.get(details, "")
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, parts = details
                most = least + _MORE_REPEATS if most == _parser.MAXREPEAT else most
                return "".join(self._text(parts) for _ in range(rng.randint(least, most)))
        return ""


@cache
def _members(parts: tuple[Any, ...]) -> str:
    """Returns the characters of a class."""
    found: list[str] = []
    for kind, details in parts:
        if str(kind) == "LITERAL":
            found.append(chr(details))
        elif str(kind) == "RANGE":
            codes = range(details[0], details[1] + 1)
            found += (chr(code) for code in codes if not 0xD800 <= code <= 0xDFFF)
        elif str(kind) == "CATEGORY":
            found += re.findall(_CATEGORIES[str(details)], _LETTERS)
    if str(parts[0][0]) == "NEGATE":
        found = sorted(set(_LETTERS) - set(found))
    return "".join(found) or "é"
