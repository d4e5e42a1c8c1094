"""Changes values in a YAML file, and keeps its comments, its style and its numbers as written."""

import io
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import LiteralScalarString

from harness.suite.document import Document, Keys
from harness.support.errors import SuiteError
from harness.support.files import display_path


class _NumbersAsText(VersionedResolver):
    def add_version_implicit_resolver(self, version: Any, tag: Any, *rest: Any) -> None:
        if tag.endswith((":null", ":merge")):
            super().add_version_implicit_resolver(version, tag, *rest)


def edited(document: Document, edits: Mapping[Keys, Any], model: type[BaseModel]) -> str:
    """None removes a key. The result is read back, and must differ by the edits alone."""
    yaml, text = YAML(), io.StringIO()
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _NumbersAsText, True, 2**20
    indented = re.search(r"^ {2,8}(?=[^ #-])", document.text, re.MULTILINE)
    step = len(indented[0]) if indented else 2
    yaml.indent(mapping=step, sequence=step + 2, offset=step)
    with suppress(YAMLError, SuiteError):
        tree, wanted = yaml.load(document.text.replace("\r\n", "\n")), _copy(document.value)
        for keys, value in edits.items():
            _set(tree, keys, value)
            _set(wanted, keys, value)
        yaml.dump(tree, text)
        result = Document.parse(document.path, text.getvalue())
        if result.value == wanted and result.validate(model):
            return result.text.replace("\n", "\r\n" if "\r\n" in document.text else "\n")
    hint = "Write its cases one key a line, without aliases, or delete the metrics to be rewritten."
    raise SuiteError(f"{display_path(document.path)} cannot be edited safely", hint)


def _copy(value: Any) -> Any:
    """Unlike deepcopy, this parts what an alias has joined."""
    return {key: _copy(item) for key, item in value.items()} if isinstance(value, dict) else value


def _set(tree: Any, keys: Keys, value: Any) -> None:
    *parents, key = keys
    for parent in parents:
        if not tree.get(parent):
            tree[parent] = type(tree)()
        tree = tree[parent]
    if value is None:
        if isinstance(tree, CommentedMap) and (comments := tree.ca.items.pop(key, None)):
            _keep_lines_below(tree, key, comments[2])
        del tree[key]
    elif isinstance(tree.get(key), dict):
        tree[key]["value"] = _styled(value)
    else:
        tree[key] = _styled(value)


def _styled(value: Any) -> Any:
    """A list goes on one line, as it is printed."""
    if isinstance(value, dict):
        return {key: _styled(item) for key, item in value.items()}
    if isinstance(value, str) and "\n" in value:
        return LiteralScalarString(value)
    if isinstance(value, list):
        value = CommentedSeq(value)
        value.fa.set_flow_style()
    return value


def _keep_lines_below(tree: Any, key: Any, comment: Any) -> None:
    """A key owns the comment lines below it, though they speak of what comes next."""
    if below := comment and comment.value.partition("\n")[2]:
        others = [other for other in tree if other != key]
        slots = tree.ca.items.setdefault(others[-1], [None] * 4)
        comment.value = (slots[2].value if slots[2] else "\n") + below
        slots[2] = comment
