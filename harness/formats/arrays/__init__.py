"""An array file is a column for each variable and attribute, named by its path: `grid.lat`.

The libraries that read these files can crash or hang on a damaged one, so only a child process
imports the readers beside this file. See child.py.
"""

from functools import partial

from harness.formats.arrays.child import variables_in
from harness.formats.arrays.variables import Variable, indexed
from harness.model import Column, Rule, UnreadableError
from harness.model.columns import LONG, Values, as_series

SUFFIXES = (".npy", ".npz", ".nc", ".nc4", ".h5", ".hdf5", ".mat")
_HDF5 = b"\x89HDF\r\n\x1a\n"


def read(content: bytes, rule: Rule) -> list[Column]:
    return [
        Column(
            rule.field(variable.name, variable.field_type),
            _values(variable, numbers),
            partial(_place, variable.name, variable.lengths),
            shape=variable.shape,
            element_type=variable.element_type,
        )
        for variable, numbers in variables_in(content, _reader(content))
    ]


def _reader(content: bytes) -> str:
    """Names the module that reads it. The content decides, as a stream may have any name."""
    if content.startswith((b"\x93NUMPY", b"PK\3\4", b"PK\5\6")):
        return "npy"
    if content.startswith((b"CDF\1", b"CDF\2", b"CDF\5")):
        return "netcdf"
    # HDF5 may follow a block of the user's, whose size is a power of two.
    if any(content.startswith(_HDF5, at) for at in (0, *(2**power for power in range(9, 30)))):
        return "hdf5"
    if content[124:128] in (b"\0\1IM", b"\1\0MI"):
        return "mat"
    if content.startswith(b"# Created by Octave"):
        raise UnreadableError("it is Octave's text; write it with `save -v7`, or use format `text`")
    raise UnreadableError("it does not start as .npy, .npz, NetCDF, HDF5 or .mat does")


def _values(variable: Variable, numbers: bytes) -> Values:
    if not numbers:
        return variable.texts if len(variable.texts) < LONG else as_series(variable.texts)
    import numpy as np

    from harness.support.frames import pl

    return pl.Series(values=np.frombuffer(numbers, variable.sent_as))


def _place(name: str, lengths: list[int], index: int, _: int) -> str:
    indices: list[int] = []
    for length in reversed(lengths):
        index, own = divmod(index, length)
        indices.insert(0, own)
    return indexed(name, indices)
