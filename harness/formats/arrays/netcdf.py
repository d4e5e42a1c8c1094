"""Classic NetCDF, with its values as they are stored. NetCDF-4 is HDF5, and is read as that."""

from collections.abc import Iterator
from typing import Any

import netCDF4
import numpy as np
from numpy.typing import NDArray

from harness.formats.arrays.contents import Contents, size_of
from harness.formats.arrays.variables import attribute, detail, member
from harness.model import UnreadableError

_PADDING = 2**16


def read(content: bytes, contents: Contents) -> None:
    """The library may read past the end without a word, so it is shown two different endings."""
    with _open(content, b"\0") as one, _open(content, b"\1") as other:
        both = zip(_arrays(one, contents), _arrays(other, contents), strict=True)
        for (name, array), (other_name, other_array) in both:
            if name != other_name or not np.array_equal(_bytes(array), _bytes(other_array)):
                raise UnreadableError(f"it is cut off in {name}")
            contents.add(name, array)


def _open(content: bytes, padding: bytes) -> netCDF4.Dataset:
    file = netCDF4.Dataset("in-memory", memory=content + padding * _PADDING)
    file.set_auto_maskandscale(False)
    file.set_auto_chartostring(False)
    return file


def _bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    return array.ravel().view(np.uint8)


def _arrays(file: netCDF4.Dataset, contents: Contents) -> Iterator[tuple[str, NDArray[Any]]]:
    yield from _attributes("", file)
    for name, dimension in file.dimensions.items():
        yield detail(member("", name), "length"), np.asarray(len(dimension))
    for name, variable in file.variables.items():
        path = member("", name)
        contents.check_room(path, size_of(variable.shape, variable.dtype))
        yield path, np.asarray(variable[...])
        yield detail(path, "dimensions"), np.asarray(", ".join(variable.dimensions))
        yield from _attributes(path, variable)


def _attributes(path: str, owner: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    for name in owner.ncattrs():
        value = owner.getncattr(name, encoding="latin-1")  # this one loses no byte
        stored = value.encode("latin-1") if isinstance(value, str) else value
        yield attribute(path, name), np.asarray(stored)
