"""The cells of a row as the Python values that a reference.py takes, and its nested answers."""

import json
import numbers
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any

from harness.formats.json import Number
from harness.model.spec import ColumnSpec

_PYTHON_TYPES: dict[str, Callable[[str], object]] = {
    "number": float,
    "integer": int,
    "text": str,
    "boolean": "true".__eq__,
}


def from_cell(spec: ColumnSpec, cell: str) -> object:
    """Raises ValueError if the cell is not of its type."""
    if not spec.is_nested:
        return _PYTHON_TYPES[spec.type](cell)
    value = json.loads(cell, parse_int=float if spec.innermost == "number" else int)
    if not _fits(spec, value):
        raise ValueError(cell)
    return value


def _fits(spec: ColumnSpec, value: object) -> bool:
    if spec.type == "list":
        item = spec.item
        return isinstance(value, list) and all(_fits(item, each) for each in value)
    kinds = {"number": float, "integer": int, "text": str, "boolean": bool}
    return spec.type == "json" or type(value) is kinds[spec.type]


def as_json(value: Any) -> Any:
    """Returns the value as `formats.json.parse` would have read it."""
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        value = value.tolist()
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Integral):
        return Number(int(value))
    if isinstance(value, Decimal) and value.is_finite():
        return Number(value)
    if isinstance(value, numbers.Real | Decimal):
        return Number(json.dumps(float(value)))
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: as_json(each) for key, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, Mapping | set | frozenset | bytes):
        return [as_json(each) for each in value]
    raise TypeError(f"JSON cannot hold this {type(value).__name__}: {value!r:.60}")
