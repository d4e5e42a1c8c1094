"""A row as a JSON object, with its cells by name, as `protocol: jsonl` has it both ways."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from harness.formats.json import Number, compact, parse
from harness.model import Field, UnreadableError
from harness.model.numbers import JSON_NUMBER, read_number, read_truth
from harness.model.spec import ColumnSpec

ERROR = "error"
REFUSAL_LINE = rf'(?m)^.*"{ERROR}"\s*:\s*(?!null|false)\S'
"""A line that may refuse its row. It is only to tell why a program's status was not 0."""
_NUMBER = re.compile(JSON_NUMBER)
_NOT_FINITE = ("NaN", "Infinity", "-Infinity")


def as_line(specs: Mapping[str, ColumnSpec], cells: Sequence[str]) -> str:
    pairs = zip(specs.items(), cells, strict=True)
    members = [f"{compact(name)}:{_as_json(spec, cell)}" for (name, spec), cell in pairs]
    return "{" + ",".join(members) + "}\n"


def _as_json(spec: ColumnSpec, cell: str) -> str:
    """What JSON cannot write as its type is a string: NaN, or a cell of a row to be refused."""
    if spec.is_nested:
        with suppress(UnreadableError):
            return compact(parse(cell))
    elif spec.type == "boolean":
        if truth := read_truth(cell):
            return truth
    elif spec.type != "text" and (number := cell if _NUMBER.fullmatch(cell) else read_number(cell)):
        return compact(number) if number in _NOT_FINITE else number
    return compact(cell)


def read_line(line: str, fields: Sequence[Field]) -> list[str] | None:
    """Returns the cell of each output, or None for a refusal. Raises UnreadableError."""
    try:
        members = parse(line)
    except UnreadableError as error:
        raise UnreadableError(f"it is no JSON ({error})") from None
    if not isinstance(members, dict):
        raise UnreadableError("it is no JSON object with the outputs by name")
    if members.get(ERROR) not in (None, False):
        return None
    cells = []
    for field in fields:
        if field.name not in members:
            raise UnreadableError(f"it has no {field.name}")
        try:
            cells.append(_as_cell(field, members[field.name]))
        except UnreadableError as error:
            raise UnreadableError(f"its {field.name} {error}") from None
    return cells


def _as_cell(field: Field, value: Any) -> str:
    if field.is_nested:
        return nested_cell(field, value)
    if field.type == "boolean":
        if not isinstance(value, bool):
            raise UnreadableError("is not true or false")
        return compact(value)
    if field.type == "text":
        if type(value) is not str:
            raise UnreadableError("is no string")
        if re.search("[\ud800-\udfff]", value):
            raise UnreadableError("holds half of a surrogate pair")
        return value
    if not (isinstance(value, Number) or value in _NOT_FINITE):
        raise UnreadableError("is no number")
    return field.read(value)


def nested_cell(field: Field, value: Any) -> str:
    if field.type == "list" and not isinstance(value, list):
        raise UnreadableError("is no list")
    try:
        return compact(value)
    except UnreadableError as error:
        raise UnreadableError(f"cannot be compared: {error}") from None
