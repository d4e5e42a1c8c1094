"""Version 5 of .mat, which MATLAB and Octave write with `-v6` or `-v7`."""

import io
import math
import warnings
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import matlab

from harness.formats.arrays.contents import Contents
from harness.formats.arrays.variables import attribute, detail, indexed, member, shape_of
from harness.model import UnreadableError

_OF_THE_HEADER = ("__header__", "__version__", "__globals__")


def read(content: bytes, contents: Contents) -> None:
    declared = 0
    for name, lengths, kind in matlab.whosmat(io.BytesIO(content), chars_as_strings=False):
        declared += 0 if kind in ("sparse", "logical") else 8 * math.prod(map(int, lengths))
        contents.check_room(name, declared)
    # By default, SciPy keeps only the low byte of a 16-bit character.
    load = partial(
        matlab.loadmat, uint16_codec="utf-16-le" if content[126:128] == b"IM" else "utf-16-be"
    )
    # A double may be stored as a small integer. SciPy can restore its class, but then warns and
    # drops any imaginary part, so a file that has one is loaded both ways.
    with warnings.catch_warnings(record=True) as dropped:
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.simplefilter("always", RuntimeWarning)
        typed = load(io.BytesIO(content), mat_dtype=True)
    stored = load(io.BytesIO(content)) if dropped else typed
    for name in (name for name in typed if name not in _OF_THE_HEADER):
        _add(contents, member("", name), typed[name], stored[name])
    for name in typed["__globals__"]:
        contents.add_container(detail(member("", name), "global"), "global")


def _add(contents: Contents, path: str, typed: Any, stored: Any) -> None:
    if isinstance(typed, matlab.MatlabOpaque | matlab.MatlabFunction):
        raise UnreadableError("it holds an object or a function, which only MATLAB can read")
    if isinstance(typed, str):  # SciPy's word that it could not read the variable
        raise UnreadableError(f"{path} is damaged")
    if isinstance(typed, matlab.MatlabObject):
        contents.add(attribute(path, "MATLAB_class"), typed.classname)
    if sparse.issparse(typed):
        _add_sparse(contents, path, stored)
    elif typed is None:  # a struct with no fields
        contents.add_container(path, "a group")
    elif typed.dtype.names:
        _add_structs(contents, path, typed, stored)
    elif typed.dtype.kind == "O":
        contents.add_container(path, f"{shape_of(typed.shape)}, of cells")
        for index in np.ndindex(typed.shape):
            _add(contents, indexed(path, index), typed[index], stored[index])
    elif typed.dtype.kind == "U" and any("\ufffd" in text for text in typed.flat):
        raise UnreadableError(f"{path} holds text that is not valid Unicode")
    elif stored.dtype.kind == "c":
        element_type = np.result_type(typed.dtype, np.complex64).name
        if typed.dtype.kind in "iu" and typed.itemsize == 8:
            raise UnreadableError(f"{path} holds complex 64-bit integers, which SciPy rounds")
        contents.add(path, stored.astype(element_type))
    else:
        contents.add(path, typed)


def _add_structs(contents: Contents, path: str, typed: Any, stored: Any) -> None:
    is_one = typed.shape == (1, 1)
    fields = sorted(typed.dtype.names)
    many = f"{shape_of(typed.shape)}, of structs with {', '.join(fields)}"
    contents.add_container(path, "a group" if is_one else many)
    for index in np.ndindex(typed.shape):
        for field in fields:
            own = member(path if is_one else indexed(path, index), field)
            _add(contents, own, typed[index][field], stored[index][field])


def _add_sparse(contents: Contents, path: str, matrix: Any) -> None:
    entries = matrix.tocoo()
    entries.sum_duplicates()  # this also puts them in order
    entries.eliminate_zeros()
    contents.add_container(path, f"{shape_of(matrix.shape)}, sparse")
    contents.add(member(path, "row"), entries.row.astype(np.int64))
    contents.add(member(path, "column"), entries.col.astype(np.int64))
    contents.add(member(path, "value"), entries.data)
