"""Takes the arrays that a reader finds, and splits each into variables of plain values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.formats.arrays.variables import Variable, indexed, member, quoted, shape_of
from harness.model import UnreadableError
from harness.model.columns import LONG
from harness.model.fields import FieldType

MAX_BYTES = 2**30
MAX_VARIABLES = 100_000
_LEAST_FOR_A_NUMBER = 8
_EXTRA_FOR_A_TEXT = 100


class Contents:
    """The variables of one file, which are counted against the limits and sent on one by one."""

    def __init__(self, send: Callable[[dict[str, Any], bytes | memoryview], None]) -> None:
        self._send = send
        self._names: set[str] = set()
        self._bytes = 0

    def check_room(self, name: str, size: int) -> None:
        """A reader calls this with the size that a file declares, before it reads the values."""
        if self._bytes + size > MAX_BYTES:
            limit = f"{MAX_BYTES // 2**30} GiB"
            raise UnreadableError(f"with {name}, its values are over the limit of {limit}")

    def add_container(self, name: str, description: str) -> None:
        """Adds what has no values of its own, such as a group, so that even an empty one counts."""
        self._add(Variable(name, description))

    def add(self, name: str, value: Any, element_type: str = "") -> None:
        array = np.asarray(value)
        kind = array.dtype.kind
        self.check_room(name, size := size_of(array.shape, array.dtype))
        if array.dtype.names:
            for field in array.dtype.names:
                self.add(member(name, field), array[field])
        elif kind == "c":
            self.add(member(name, "real"), array.real, array.dtype.name)
            self.add(member(name, "imag"), array.imag, array.dtype.name)
        elif kind == "O" and not all(isinstance(each, str | bytes) for each in array.flat):
            self._add_items(name, array)
        elif kind in "biufmM":
            self._bytes += size
            self._add_numbers(name, array, element_type or array.dtype.name)
        else:
            self._bytes += size
            self._add_texts(name, array)

    def _add_items(self, name: str, array: NDArray[Any]) -> None:
        self.add_container(name, f"{shape_of(array.shape)}, of arrays")
        for index in np.ndindex(array.shape):
            if not isinstance(array[index], np.ndarray):
                raise UnreadableError(f"{name} holds a {type(array[index]).__name__}")
            self.add(indexed(name, index or [0]), array[index])

    def _add_texts(self, name: str, array: NDArray[Any]) -> None:
        is_opaque = array.dtype.kind == "V"
        texts = [quoted(each.hex() if is_opaque else each) for each in array.ravel().tolist()]
        self._bytes += sum(map(len, texts)) if array.dtype.kind == "O" else 0
        self.check_room(name, 0)
        shape = f"{shape_of(array.shape)}, of {'bytes' if is_opaque else 'text'}"
        self._add(Variable(name, shape, list(array.shape), texts=texts))

    def _add_numbers(self, name: str, array: NDArray[Any], element_type: str) -> None:
        kind, shape = array.dtype.kind, shape_of(array.shape)
        if kind in "mM":  # its unit is no matter of spelling
            shape = f"{shape}, of {array.dtype.name}"
        field_type: FieldType = "number" if kind == "f" else "integer"
        variable = Variable(name, shape, list(array.shape), field_type, element_type)
        numbers = np.ravel(array.astype(_plain_type(array.dtype), order="C", copy=False))
        if _is_wider_than_a_double(numbers.dtype):
            self._add(replace(variable, texts=list(map(str, numbers))))
        elif numbers.size < LONG:
            self._add(replace(variable, texts=list(map(str, numbers.tolist()))))
        else:
            self._add(replace(variable, sent_as=numbers.dtype.name), numbers.data.cast("B"))

    def _add(self, variable: Variable, numbers: bytes | memoryview = b"") -> None:
        if variable.name in self._names:
            raise UnreadableError(f"it holds {variable.name} twice")
        if len(self._names) == MAX_VARIABLES:
            raise UnreadableError(f"it holds more than {MAX_VARIABLES:,} variables")
        self._names.add(variable.name)
        self._bytes += len(variable.name)
        self._send(vars(variable), numbers)


def size_of(lengths: Sequence[int], dtype: np.dtype[Any]) -> int:
    """Returns about how many bytes it takes to compare such an array."""
    count = math.prod(lengths)
    is_text = dtype.kind in "OSU" or (dtype.kind == "V" and not dtype.names)
    is_short = count < LONG  # its numbers are kept as text
    if is_text or is_short or _is_wider_than_a_double(dtype):
        return count * (dtype.itemsize + _EXTRA_FOR_A_TEXT)
    return count * max(dtype.itemsize, _LEAST_FOR_A_NUMBER)


def _is_wider_than_a_double(dtype: np.dtype[Any]) -> bool:
    return dtype.kind == "f" and dtype.itemsize > 8


def _plain_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Returns a type of this machine's byte order that holds the very same values."""
    if dtype.kind in "mM":
        return np.dtype("int64")
    return np.dtype({"bool": "uint8", "float16": "float32"}.get(dtype.name, dtype.name))
