"""JSON is a column for each path, in which the items of a list share one: `accounts[].balance`.

A stream may hold several documents, as JSON Lines does. Each value is kept as JSON text, so a
number keeps its digits and never equals a string.
"""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from harness.model import Column, Rule, UnreadableError
from harness.model.columns import Collector, Values

_BLANKS = re.compile(r"[ \t\r\n]*")
_PLAIN_KEY = re.compile(r"[\w@-]+")
MAX_DEPTH = 100
_CONSTANTS = {True: "true", False: "false", None: "null"}


class Number(str):
    """A number as it is written."""


def read(content: bytes, rule: Rule) -> list[Column]:
    columns: dict[str, tuple[Collector, Collector]] = {}
    documents = 0
    try:
        for documents, document in enumerate(_documents(content.decode("utf-8-sig")), 1):
            prefix = f"document {documents}: " if documents > 1 else ""
            for name, path, value in _leaves(document):
                if rule.fields and rule.field_rule(path) is not rule.field_rule(name):
                    name = path  # the rule is for this item of a list alone
                if name not in columns:
                    columns[name] = Collector(), Collector()
                columns[name][0].add(prefix + path)
                columns[name][1].add(value)
    except RecursionError:
        raise UnreadableError("it is nested too deeply") from None
    except ValueError as error:
        raise UnreadableError(str(error)) from None
    found = []
    for name, (paths, values) in columns.items():
        keys = paths.values()
        place = partial(_place, keys, documents > 1)
        found.append(Column(rule.field(name, "literal"), values.values(), place, keys))
    return found


def parse(text: str) -> Any:
    """Returns one document, whose numbers are each a `Number`, or raises UnreadableError."""
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise UnreadableError("it is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise UnreadableError(f"{error.msg}: character {error.pos + 1}") from None
    except ValueError as error:
        raise UnreadableError(str(error)) from None


def compact(value: Any, depth: int = 0) -> str:
    """Writes what `parse` returns on one line, with no spaces."""
    if depth > MAX_DEPTH:
        raise UnreadableError(f"it is nested over {MAX_DEPTH} deep")
    if isinstance(value, dict):
        members = [f"{_quoted(key)}:{compact(each, depth + 1)}" for key, each in value.items()]
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join([compact(each, depth + 1) for each in value]) + "]"
    return str(_written(value))


def member_path(path: str, key: str) -> str:
    if not _PLAIN_KEY.fullmatch(key):
        return f"{path}[{_quoted(key)}]"
    return f"{path}.{key}" if path else key


def _documents(text: str) -> Iterator[Any]:
    end = 0
    while (start := _after_blanks(text, end)) < len(text):
        if start == end > 0 and text[end - 1] not in "]}":  # or else 007 would be three numbers
            raise json.JSONDecodeError("Extra data", text, start)
        document, end = _DECODER.raw_decode(text, start)
        yield document


def _after_blanks(text: str, start: int) -> int:
    blanks = _BLANKS.match(text, start)
    assert blanks
    return blanks.end()


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in members:
        if key in found:
            raise ValueError(f"the key {_quoted(key)} is repeated")
        found[key] = value
    return found


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=Number, parse_int=Number, parse_constant=Number
)


def _leaves(document: Any) -> Iterator[tuple[str, str, str]]:
    """Yields the column, the path and the text of each value that holds no others, in order."""
    pending = [("", "", document)]
    while pending:
        name, path, value = pending.pop()
        if isinstance(value, dict) and value:
            for key in reversed(value):
                pending.append((member_path(name, key), member_path(path, key), value[key]))
        elif isinstance(value, list) and value:
            items = f"{name}[]"
            for index in reversed(range(len(value))):
                pending.append((items, f"{path}[{index}]", value[index]))
        else:
            yield name or "$", path or "$", _written(value)


def _written(value: Any) -> str:
    if isinstance(value, Number):
        return value
    if isinstance(value, str):
        return _quoted(value)
    return repr(value) if isinstance(value, dict | list) else _CONSTANTS[value]


def _quoted(text: str) -> str:
    """Half of a surrogate pair stays escaped, since it is no text."""
    return json.encoder.encode_basestring(text).encode("utf-8", "backslashreplace").decode()


def _place(paths: Values, has_several_documents: bool, index: int, _: int) -> str:
    path = str(paths[index])
    is_unnumbered = has_several_documents and not path.startswith("document ")
    return f"document 1: {path}" if is_unnumbered else path
