"""Changes values in a YAML file by splicing its text, so that every other byte stays."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import yaml
from pydantic import BaseModel

from harness.suite.document import NULLS, Document, Keys, Loader
from harness.support.errors import SuiteError
from harness.support.files import display_path

_LINE_END = re.compile(r"\r\n|\r|\n")
_ANCHOR_AND_TAG = re.compile(r"(?:[&!][^\s,\]}]*(?:\s+#[^\r\n]*)*\s*)*")
_BLOCK_HEADER = re.compile(r"[|>][-+0-9]*")
_COMMENT = re.compile(r"#[^\r\n]*")
_BARE_LINE = re.compile(r"( *)(#[^\r\n]*)?(?:\r\n|\r|\n)")


def edited(document: Document, edits: Mapping[Keys, Any], model: type[BaseModel]) -> str:
    """None removes a key. The result is read back, and must differ by the edits alone."""
    if isinstance(wanted := _copy(document.value), dict):
        for keys, value in edits.items():
            _set(wanted, keys, value)
        text = _Editor(document.text).spliced(document.value, wanted)
        with suppress(SuiteError):
            result = Document.parse(document.path, text)
            if result.value == wanted and result.validate(model):
                return document.byte_order_mark + text
    hint = "Write its cases one key a line, without aliases, or delete the metrics to be rewritten."
    raise SuiteError(f"{display_path(document.path)} cannot be edited safely", hint)


def _copy(value: Any) -> Any:
    """Unlike deepcopy, this separates what an alias has joined."""
    return {key: _copy(item) for key, item in value.items()} if isinstance(value, dict) else value


def _set(tree: Any, keys: Keys, value: Any) -> None:
    *parents, key = keys
    for parent in parents:
        if not tree.get(parent):
            tree[parent] = {}
        tree = tree[parent]
    if value is None:
        del tree[key]
    elif isinstance(tree.get(key), dict):
        tree[key]["value"] = value
    else:
        tree[key] = value


@dataclass(slots=True)
class _Node:
    """Where a value stands in the text, without its anchor."""

    start: int
    end: int
    quote: str = ""
    is_block: bool = False
    members: dict[Any, "_Member"] = field(default_factory=dict)
    """A mapping's by key, and a list's by position. An alias has none."""


@dataclass(slots=True)
class _Member:
    start: int
    """Where its key is, or in a list its value."""
    node: _Node


class _Editor:
    """Collects the splices that make the text of one value into that of another."""

    def __init__(self, text: str) -> None:
        self.newline = found[0] if (found := _LINE_END.search(text)) else "\n"
        # It is simpler if every line has an end, so a last line without one borrows it.
        self.borrowed = "" if text.endswith(("\r", "\n")) else self.newline
        self.text = text + self.borrowed
        indented = re.search(r"^ {2,8}(?=[^\s#-])", text, re.MULTILINE)
        self.step = len(indented[0]) if indented else 2
        self.splices: list[tuple[int, int, str]] = []

    def spliced(self, old: Any, new: Any) -> str:
        events = yaml.parse(self.text, Loader)
        first = next(event for event in events if isinstance(event, yaml.NodeEvent))
        self.change(self.read(first, events), old, new, None)
        pieces, done = [], 0
        for start, end, put in sorted(self.splices, key=lambda splice: splice[:2]):
            pieces += [self.text[done:start], put]
            done = end
        return "".join([*pieces, self.text[done:].removesuffix(self.borrowed)])

    def read(self, event: Any, events: Iterator[Any]) -> _Node:
        start, end = _span(event)
        if properties := _ANCHOR_AND_TAG.match(self.text, start, end):
            start = properties.end()
        if isinstance(event, yaml.CollectionStartEvent):
            return self.read_members(event, start, events)
        if header := _BLOCK_HEADER.match(self.text, start, end):
            written = self.text[start:end]
            owns_blank_lines = "+" in header[0]
            written = written.removesuffix(self.newline) if owns_blank_lines else written.rstrip()
            end = start + len(written)
        style = getattr(event, "style", "")
        return _Node(start, end, quote=style if style in ("'", '"') else "")

    def read_members(self, opening: Any, start: int, events: Iterator[Any]) -> _Node:
        node = _Node(start, start, is_block=not opening.flow_style)
        for event in events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            if isinstance(opening, yaml.MappingStartEvent):
                key, value = event.value, self.read(next(events), events)
            else:
                key, value = len(node.members), self.read(event, events)
            node.members[key] = _Member(_span(event)[0], value)
            node.end = value.end
        if not node.is_block:
            node.end = _span(event)[1]
        elif self.text[start - 1 : start] == "-":
            node.start -= 1  # A list right under its key is marked at the end of its first dash.
        return node

    def change(self, node: _Node, old: Any, new: Any, indent: int | None) -> None:
        """The indent is that of the block which holds the node, and None between brackets."""
        if old == new:
            return
        if new and node.members and type(old) is type(new):
            old_members, new_members = _members(old), _members(new)
            if node.is_block or node.members.keys() & new_members.keys():
                self.change_members(node, old_members, new_members, isinstance(new, list))
                return
        is_empty = node.start == node.end
        if is_empty and new and isinstance(new, dict) and indent is not None:
            self.add_lines(node.end, new, indent + self.step)
        elif is_empty:
            self.splices.append((node.start, node.end, " " + _inline(new)))
        else:
            # A list may stand right under its key, where nothing else may.
            is_flush = node.is_block and self.column(node.start) == indent
            put = " " * self.step * is_flush + _inline(new, node.quote)
            self.replace(node.start, node.end, put)

    def change_members(
        self, node: _Node, old: dict[Any, Any], new: dict[Any, Any], is_list: bool
    ) -> None:
        indent = self.column(node.start) if node.is_block else None
        members, last_kept = list(node.members.values()), None
        for index, (key, member) in enumerate(node.members.items()):
            if key in new or key not in old:  # A merge key is written, but is in neither.
                self.change(member.node, old.get(key), new.get(key), indent)
                last_kept = member
            elif node.is_block:
                start = self.next_line(members[index - 1].node.end) if is_list else member.start
                self.replace(start, member.node.end)
            elif last_kept:  # It takes the comma before it along, or else the one after it.
                self.replace(members[index - 1].node.end, member.node.end)
            else:
                self.replace(member.start, members[index + 1].start)
        added = {k: v for k, v in new.items() if k not in node.members and old.get(k) != v}
        if not added:
            return
        more = list(added.values()) if is_list else added
        if indent is not None:
            self.add_lines(node.end, more, indent)
        elif last_kept:
            end = last_kept.node.end
            self.splices.append((end, end, ", " + _inline(more)[1:-1]))

    def add_lines(self, after: int, value: Any, indent: int) -> None:
        """They go below any comments that are indented more, which speak of what is above."""
        place = below = self.next_line(after)
        while line := _BARE_LINE.match(self.text, below):
            below = line.end()
            if line[2] and len(line[1]) <= indent:
                break
            if line[2]:
                place = below
        if isinstance(value, list):
            lines = [f"- {_inline(item)}" for item in value]
        else:
            lines = _written(_represented(value, is_block=True), self.step).split("\n")
        put = "".join((" " * indent + line if line else "") + self.newline for line in lines)
        self.splices.append((place, place, put))

    def replace(self, start: int, end: int, put: str = "") -> None:
        """The comments in that stretch stay, and a line that is left empty goes."""
        comments = self.comments if "#" in self.text[start:end] else {}
        while start < end:
            line_start, line_end = start - self.column(start), self.next_line(start)
            stop = min(comments.get(line_end, end), end, line_end)
            before, code = self.text[line_start:start], self.text[start:stop]
            if stop < end or stop == line_end:
                code = code.rstrip()
            if not before:
                start, code = start + len(code) - len(code.lstrip()), code.lstrip()
            stop = start + len(code)
            after = self.text[stop:line_end]
            if put or before.strip():
                self.splices.append((start, stop, put))
            elif not after.strip():
                self.splices.append((line_start, line_end, ""))
            elif code:
                self.splices.append((start, line_end - len(after.lstrip()), ""))
            start, put = line_end, ""

    @cached_property
    def comments(self) -> dict[int, int]:
        """Where each starts, by where its line ends. A # inside a token starts none."""
        found, done = {}, 0
        for token in yaml.scan(self.text, Loader):
            start, end = _span(token)
            if _BLOCK_HEADER.match(self.text, start, end):
                start = self.next_line(start)  # Its first line may hold a comment.
            for comment in _COMMENT.finditer(self.text, done, start):
                found[self.next_line(comment.start())] = comment.start()
            done = max(done, end)
        return found

    def column(self, place: int) -> int:
        line_feed = self.text.rfind("\n", 0, place)
        return place - max(line_feed, self.text.rfind("\r", line_feed + 1, place)) - 1

    def next_line(self, place: int) -> int:
        found = _LINE_END.search(self.text, place)
        return found.end() if found else len(self.text)


def _span(marked: Any) -> tuple[int, int]:
    return marked.start_mark.index, marked.end_mark.index


def _members(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else dict(enumerate(value))


def _inline(value: Any, quote: str = "") -> str:
    """The value on one line, in a form that may also stand between brackets."""
    return _written(_represented([value], quote=quote))[1:-1]


def _represented(value: Any, is_block: bool = False, quote: str = "") -> yaml.Node:
    """A list goes on one line, as it is printed."""
    tags = yaml.resolver.BaseResolver
    if isinstance(value, dict):
        pairs = [(_represented(k), _represented(v, is_block)) for k, v in value.items()]
        return yaml.MappingNode(tags.DEFAULT_MAPPING_TAG, pairs, flow_style=not is_block)
    if isinstance(value, list):
        items = [_represented(item, quote=quote) for item in value]
        return yaml.SequenceNode(tags.DEFAULT_SEQUENCE_TAG, items, flow_style=True)
    if value is None:
        return yaml.ScalarNode(tags.DEFAULT_SCALAR_TAG, "null")
    if not value.isprintable():
        body = value.removesuffix("\n")
        is_lines = body and body == body.strip() and body.replace("\n", "").isprintable()
        quote = "|" if is_block and is_lines else '"'
    elif value in NULLS:
        quote = quote or "'"
    return yaml.ScalarNode(tags.DEFAULT_SCALAR_TAG, value, style=quote or None)


def _written(node: yaml.Node, step: int = 2) -> str:
    text = yaml.serialize(
        node, Dumper=yaml.BaseDumper, indent=step, width=sys.maxsize, allow_unicode=True
    )
    return str(text).removesuffix("\n")
