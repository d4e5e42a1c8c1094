"""What JSON and YAML files hold, with each number and each repeated key as it was written."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from harness.model.numbers import JSON_NUMBER
from harness.support.text import clip, count, listing

MAX_DEPTH = 100
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_is_json = re.compile(rf"{JSON_NUMBER}|NaN|-?Infinity").fullmatch


class Bare(str):
    """A number or a truth value, as it is written."""


class Members(tuple[tuple[str, "Value"], ...]):
    """The keys and values of an object."""


@dataclass(frozen=True)
class Unclear:
    """Stands for a value that has no one meaning. It does no harm unless it is used."""

    why: str


class UnclearError(Exception):
    """Says what is wrong with a value that was to be used."""


Value: TypeAlias = str | bool | Unclear | Members | list["Value"] | None


class Root(NamedTuple):
    """The value of a whole file, of a line of JSON Lines, or of one document in YAML."""

    value: Value
    line: int
    lines: dict[int, int]
    """Where each list and object starts, by its `id`, unless that is on `line`."""


def by_key(members: Members) -> dict[str, Value]:
    found = dict(members)
    if len(found) < len(members):
        seen = set()
        for key, _ in members:
            if key in seen:
                found[key] = Unclear(f"the key '{clip(key, 40)}' is repeated")
            seen.add(key)
    return found


def children(value: Value) -> Iterator[tuple[str, Value]]:
    """Yields what a list or an object holds, each with its index or key."""
    if isinstance(value, Members):
        yield from by_key(value).items()
    elif isinstance(value, list):
        yield from ((str(index), item) for index, item in enumerate(value))


def as_text(value: Value) -> str:
    """Returns a single value as a cell of a table would hold it."""
    if isinstance(value, str):
        if not value.isascii() and _SURROGATE.search(value):
            raise UnclearError("it holds half of a surrogate pair, which is not text")
        return str(value)
    if isinstance(value, bool | Unclear):
        return as_json(value)
    raise UnclearError(f"it is {described(value)}")


def as_json(value: Value, depth: int = 0) -> str:
    """Returns compact JSON on one line."""
    if isinstance(value, Unclear):
        raise UnclearError(value.why)
    if depth > MAX_DEPTH:
        raise UnclearError(f"it is nested more than {MAX_DEPTH} deep")
    if isinstance(value, Members):
        pairs = by_key(value).items()
        return "{" + ",".join(f"{as_json(k)}:{as_json(v, depth + 1)}" for k, v in pairs) + "}"
    if isinstance(value, list):
        return "[" + ",".join(as_json(item, depth + 1) for item in value) + "]"
    if not isinstance(value, Bare):
        text = json.dumps(value, ensure_ascii=False)
        return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):x}", text)
    if value.lower() in ("true", "false"):
        return value.lower()
    if not _is_json(value):
        raise UnclearError(f"{clip(value, 40)} needs quotes, or the spelling that JSON gives it")
    return value


def described(value: Value) -> str:
    """Says in a few words what a value is."""
    if isinstance(value, Members):
        keys = listing(clip(key, 40) for key in by_key(value))
        return f"an object with {keys or 'no keys'}"
    if isinstance(value, list):
        return f"a list of {count(len(value), 'item')}"
    if isinstance(value, Unclear):
        return f"unclear, as {value.why}"
    return clip(as_json(value) if not isinstance(value, Bare) else value, 40)
