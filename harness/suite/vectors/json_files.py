"""Parses JSON, and finds the line on which each list and object starts."""

import json
import re
from collections.abc import Iterator

from harness.suite.vectors.values import Bare, Members, Root, Value
from harness.support.errors import DataError

_DECODER = json.JSONDecoder(
    object_pairs_hook=Members, parse_float=Bare, parse_int=Bare, parse_constant=Bare
)
_UP_TO_AN_OPENING = re.compile(r'(?:[^"\[{]++|"(?:[^"\\]++|\\.)*+")*+[\[{]')


def parse_json(text: str, first_line: int = 1) -> Value:
    try:
        value: Value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        message = f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        hint = (
            "JSON has no comments, and no comma before a closing bracket. "
            "A .json file holds one value, and a .jsonl file one on each line."
        )
        raise DataError(message, hint, first_line + error.lineno - 1) from None
    except RecursionError:
        raise DataError("it is nested too deeply", "Check its brackets.", first_line) from None
    return value


def read_json(text: str) -> Iterator[Root]:
    root = parse_json(text)
    lines, line, position, pending = {}, 1, 0, [root]
    # This meets the lists and objects in the order in which their brackets open.
    while pending:
        value = pending.pop()
        if isinstance(value, Members | list):
            opening = _UP_TO_AN_OPENING.match(text, position)
            assert opening
            line += text.count("\n", position, opening.end())
            lines[id(value)], position = line, opening.end()
            pending += reversed(value if isinstance(value, list) else [v for _, v in value])
    yield Root(root, 1, lines)
