"""Parses YAML into the values of JSON. As in YAML 1.2, `no` and `2020-01-01` are text."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from harness.suite.document import yaml_events
from harness.suite.vectors.values import MAX_DEPTH, Bare, Members, Root, Unclear, Value, by_key
from harness.support.errors import DataError
from harness.support.text import clip

MAX_ALIASED = 20_000_000
"""How many characters aliases may stand for in all, with ten for each value besides."""
_NULLS = ("", "~", "null", "Null", "NULL")
_NOT_FINITE = {".nan": "NaN", ".inf": "Infinity", "+.inf": "Infinity", "-.inf": "-Infinity"}
# All that some version of YAML takes for a number or a truth value, but for yes, no, on and off.
_is_bare = re.compile(
    r"[-+]?(0x[0-9a-fA-F_]+|0o[0-7]+|0b[01_]+|([0-9][0-9_]*(\.[0-9_]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?)"
    r"|true|True|TRUE|false|False|FALSE"
).fullmatch
_STANDARD = "tag:yaml.org,2002:"
_KNOWN_TAGS = ("", "str", "int", "float", "bool", "null", "seq", "map")


def read_yaml(text: str) -> Iterator[Root]:
    if control := yaml.reader.Reader.NON_PRINTABLE.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise DataError(f"not valid YAML: {control[0]!a} is not text", "Write an escape.", line)
    try:
        yield from _Builder(yaml_events(text)).roots()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it holds characters that are not text"
        hint = "Indent with spaces, and put quotes around text that holds ': ' or ' #'."
        raise DataError(f"not valid YAML: {problem}", hint, mark.line + 1 if mark else 1) from None


class _Builder:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Value, int]] = {}
        self._lines: dict[int, int] = {}
        self._weight = self._aliased = 0

    def roots(self) -> Iterator[Root]:
        for event in self._events:
            line = event.start_mark.line + 1
            if isinstance(event, yaml.DocumentStartEvent):
                self._anchors, self._lines = {}, {}
                if (value := self._node(next(self._events), 0)) is not None:
                    yield Root(value, line, self._lines)

    def _node(self, event: Any, depth: int) -> Value:
        line, before = event.start_mark.line + 1, self._weight
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", line)
        if depth > 2 * MAX_DEPTH:
            raise DataError("it is nested too deeply", "Check its brackets.", line)
        self._weight += 10
        tag = (event.tag or "").removeprefix(_STANDARD)
        value: Value
        if isinstance(event, yaml.ScalarEvent):
            self._weight += len(event.value)
            is_text = tag == "str" or (event.style and not tag)
            value = event.value if is_text else _plain(event.value)
        else:
            items = [self._node(each, depth + 1) for each in self._inside()]
            value = items if isinstance(event, yaml.SequenceStartEvent) else _mapping(items)
            self._lines[id(value)] = line
        if tag not in _KNOWN_TAGS:
            value = Unclear(f"it has the tag {clip(event.tag, 40)}")
        if event.anchor:
            self._anchors[event.anchor] = (value, self._weight - before)
        return value

    def _inside(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _alias(self, anchor: str, line: int) -> Value:
        if anchor not in self._anchors:
            raise DataError(f"*{clip(anchor, 40)} names no anchor", "Quote a leading *.", line)
        value, weight = self._anchors[anchor]
        self._weight += weight
        self._aliased += weight
        if self._aliased > MAX_ALIASED:
            raise DataError(f"aliases expand past {MAX_ALIASED:,} characters", "Use fewer.", line)
        return value


class _Merge(str):
    """A << with no quotes, which as a key takes in the keys of other objects."""


def _plain(text: str) -> Value:
    if text in _NULLS:
        return None
    if text.lower() in _NOT_FINITE:
        return Bare(_NOT_FINITE[text.lower()])
    if text == "<<":
        return _Merge(text)
    return Bare(text) if _is_bare(text) else text


def _mapping(items: list[Value]) -> Value:
    """The items are keys and values in turn."""
    own: list[tuple[str, Value]] = []
    merged: dict[str, Value] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key, str):
            return Unclear("it has a key that is not text")
        if not isinstance(key, _Merge):
            own.append((str(key), value))
            continue
        if merged:
            return Unclear("the key '<<' is repeated")
        for other in value if isinstance(value, list) else [value]:
            if not isinstance(other, Members):
                return Unclear("its << names no object")
            for name, inherited in by_key(other).items():
                merged.setdefault(name, inherited)
    for name, _ in own:
        merged.pop(name, None)
    return Members([*merged.items(), *own])
