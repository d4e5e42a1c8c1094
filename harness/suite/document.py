"""A YAML file read with every scalar as text and every key's line remembered.

YAML's own typing would turn 1e-4 into text and 0.740000 into 0.74, and would let a key repeat.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from harness.support.errors import SuiteError
from harness.support.files import display_path
from harness.support.text import clip, suggest

MAX_BYTES = 20_000_000
MAX_VALUES = 2_000_000
MAX_DEPTH = 12

Model = TypeVar("Model", bound=BaseModel)
Keys = tuple[str | int, ...]
Loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
NULLS = ("", "~", "null")
_QUOTE_IT = "Put quotes around a value that starts with { or [, or holds ': ' or ' #'."
_BACKSLASH = "Between double quotes a backslash starts an escape; use single quotes."
# An escape can spell these, but no path, command or UTF-8 file can hold them.
_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")
_SHAPES = {
    "string_type": "should be one piece of text",
    "dict_type": "should hold `key: value` lines",
    "model_type": "should hold `key: value` lines",
    "list_type": "should be a list, such as [a, b]",
    "too_short": "is empty",
    "string_too_short": "is empty",
    "greater_than_equal": "cannot be negative",
}


@dataclass
class Document:
    path: Path
    text: str
    value: Any = None
    lines: dict[Keys, int] = field(default_factory=dict)
    """Where each key stands."""
    prefix: Keys = ()
    """For a section: the keys that lead to it."""
    byte_order_mark: str = ""
    """What the file has before the text."""

    @classmethod
    def read(cls, path: Path) -> "Document":
        name = display_path(path)
        if path.stat().st_size > MAX_BYTES:
            raise SuiteError(f"{name} is over {MAX_BYTES:,} bytes", "Split the problem.")
        try:
            text = path.read_bytes().decode()
        except UnicodeDecodeError:
            raise SuiteError(f"{name} is not UTF-8 text", "Save it as UTF-8.") from None
        mark = "\ufeff" if text.startswith("\ufeff") else ""
        return replace(cls.parse(path, text.removeprefix(mark)), byte_order_mark=mark)

    @classmethod
    def parse(cls, path: Path, text: str) -> "Document":
        document = cls(path, text)
        if control := yaml.reader.Reader.NON_PRINTABLE.search(text):
            line = text.count("\n", 0, control.start()) + 1
            message = f"{display_path(path)}:{line}: not valid YAML: {control[0]!a} is not text"
            raise SuiteError(message, "Remove it, and save the file as UTF-8.")
        try:
            document.value = _Builder(document, yaml_events(text)).root()
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            problem = getattr(error, "problem", None) or "it holds characters that are not text"
            raise SuiteError(
                f"{display_path(path)}:{mark.line + 1 if mark else 1}: not valid YAML: {problem}",
                _syntax_hint(problem, text),
            ) from None
        return document

    def section(self, *keys: str) -> "Document":
        value = self.value
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return replace(self, value=value, prefix=(*self.prefix, *keys))

    def error(self, keys: Keys, message: str, hint: str) -> SuiteError:
        keys = (*self.prefix, *keys)
        while keys and keys not in self.lines:
            keys = keys[:-1]
        line = self.lines[keys] if keys else 1
        return SuiteError(f"{display_path(self.path)}:{line}: {message}", hint)

    def validate(self, model: type[Model]) -> Model:
        try:
            return model.model_validate({} if self.value is None else self.value)
        except ValidationError as error:
            # A misspelt key is also a missing one, and the misspelling is the better news.
            first = min(error.errors(), key=lambda e: e["type"] != "extra_forbidden")
            raise self._explain(first, model) from None

    def _explain(self, error: ErrorDetails, model: type[BaseModel]) -> SuiteError:
        keys = error["loc"]
        if keys[-1:] == ("[key]",) and self.prefix + keys not in self.lines:
            keys = keys[:-1]  # That is how pydantic says that the key itself is wrong.
        known = self.prefix + keys
        while known and known not in self.lines and error["type"] != "missing":
            known = known[:-1]
        where = ".".join(map(str, known)) or "the file"
        given, kind = error["input"], error["type"]
        if kind == "extra_forbidden":
            hint = suggest(str(keys[-1]), _keys_at(model, keys[:-1]))
            return self.error(keys, f"unknown key '{where}'", hint)
        if kind == "missing":
            return self.error(keys, f"'{where}' is missing", f"Add a `{keys[-1]}:` line.")
        if kind == "value_error":
            cause = error["ctx"]["error"]
            return self.error(keys, f"{where}: {clip(str(cause), 200)}", getattr(cause, "hint", ""))
        if given is None:
            return self.error(keys, f"{where} is empty", "Give it a value, or remove it.")
        message = _SHAPES.get(kind) or error["msg"].removeprefix("Input ").removeprefix("String ")
        if kind == "string_type":
            return self.error(keys, f"{where} {message}", _QUOTE_IT)
        hint = f"The keys here are: {', '.join(_keys_at(model, keys))}." if "model" in kind else ""
        return self.error(keys, f"{where} {message}", hint or f"It is {clip(repr(given), 60)} now.")


def _keys_at(model: type[BaseModel], keys: Keys) -> list[str]:
    """The keys allowed at a place. Names that the user chose, such as a case's, are skipped."""
    remaining = iter(keys)
    for key in remaining:
        pending: list[Any] = [model.model_fields[str(key)].annotation]
        while not (isinstance(kind := pending.pop(), type) and issubclass(kind, BaseModel)):
            if getattr(kind, "__origin__", None) is dict:
                next(remaining, None)
            pending.extend(reversed(get_args(kind)))
        model = kind
    return [field.alias or name for name, field in model.model_fields.items()]


def _syntax_hint(problem: str, text: str) -> str:
    if "escape" in problem:
        return _BACKSLASH
    if pasted := re.search(r"(^ *|:)\u00a0", text, re.MULTILINE):
        line = text.count("\n", 0, pasted.start()) + 1
        return f"Line {line} has a no-break space, which YAML takes for a letter; retype it."
    return f"Indent with spaces, not tabs. {_QUOTE_IT}"


def yaml_events(text: str) -> Iterator[Any]:
    loader: Any = Loader(text)
    line = 0
    try:
        while event := loader.get_event():
            line = event.end_mark.line
            yield event
    except (ValueError, OverflowError):
        # PyYAML lets these out for "\UFFFFFFFF" and !%C0%80. Only its Python loader has a line.
        mark = yaml.Mark("", 0, getattr(loader, "line", line), 0, None, 0)
        problem = "an escape names no character"
        raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark) from None


class _Builder:
    """Turns parser events into dicts, lists, text and None."""

    def __init__(self, document: Document, events: Iterator[Any]) -> None:
        self.document, self.events = document, events
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0

    def root(self) -> Any:
        roots = []
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                roots.append(self.node(next(self.events), ()))
                if len(roots) > 1 and roots[-1] is not None:
                    raise self.fail(event, "a second YAML document", "Remove the --- line.")
        return roots[0] if roots else None

    def node(self, event: Any, keys: Keys) -> Any:
        before = self.values
        self.values += 1
        value: Any
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        if event.tag and event.tag.startswith("!"):
            # Dropping it would turn the command `! grep x` into its opposite.
            raise self.fail(event, "YAML takes a leading ! for a tag", "Put the value in quotes.")
        if len(keys) > MAX_DEPTH:
            raise self.fail(event, "nested too deeply", "Check the indentation.")
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in NULLS else self.text(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.child(e, e, (*keys, i)) for i, e in enumerate(self.members())]
        else:
            value = self.mapping(keys)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.values - before)
        return value

    def text(self, scalar: Any) -> str:
        if found := _NOT_TEXT.search(scalar.value):
            raise self.fail(scalar, f"the escape for {found[0]!a} is not text", _BACKSLASH)
        return str(scalar.value)

    def members(self) -> Iterator[Any]:
        for event in self.events:
            if type(event) in (yaml.MappingEndEvent, yaml.SequenceEndEvent):
                return
            yield event

    def mapping(self, keys: Keys) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key in self.members():
            if not isinstance(key, yaml.ScalarEvent):
                raise self.fail(key, "a key must be plain text", _QUOTE_IT)
            if self.text(key) in found:
                first = self.document.lines[(*keys, key.value)]
                hint = f"It is also on line {first}; keep one."
                raise self.fail(key, f"the key '{key.value}' is repeated", hint)
            found[key.value] = self.child(key, next(self.events), (*keys, key.value))
        inherited = found.pop("<<") if isinstance(found.get("<<"), dict) else {}
        return {**inherited, **found}

    def child(self, key: Any, event: Any, keys: Keys) -> Any:
        self.document.lines[keys] = key.start_mark.line + 1
        return self.node(event, keys)

    def alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            raise self.fail(event, f"*{event.anchor} names no anchor", "Quote a leading *.")
        value, weight = self.anchors[event.anchor]
        self.values += weight
        if self.values > MAX_VALUES:
            raise self.fail(event, f"aliases expand past {MAX_VALUES:,} values", "Use fewer.")
        return value

    def fail(self, event: Any, message: str, hint: str) -> SuiteError:
        place = f"{display_path(self.document.path)}:{event.start_mark.line + 1}"
        return SuiteError(f"{place}: {message}", hint)
