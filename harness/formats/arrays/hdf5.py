"""HDF5, and the two formats that are built on it: NetCDF-4 and version 7.3 of .mat."""

import io
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from harness.formats.arrays.contents import Contents, size_of
from harness.formats.arrays.variables import attribute, detail, indexed, member, quoted, shape_of
from harness.model import UnreadableError


def read(content: bytes, contents: Contents) -> None:
    with h5py.File(io.BytesIO(content), "r") as file:
        if content.startswith(b"MATLAB") and file.userblock_size:
            _Matlab(file, contents).add("", file)
            return
        if file.userblock_size:
            block = content[: file.userblock_size].rstrip(b"\0")
            contents.add(detail("", "user block"), block)
        (_NetCdf if "_NCProperties" in file.attrs else _Hdf5)(file, contents).add("", file)


class _Hdf5:
    """Walks through a file. A link is a value that says where it leads, and is never followed."""

    def __init__(self, file: h5py.File, contents: Contents) -> None:
        self.file = file
        self.contents = contents
        self._groups: dict[h5py.Group, str] = {}

    def add(self, path: str, item: Any) -> None:
        if isinstance(item, h5py.Datatype):
            self.contents.add_container(path, f"the type {item.dtype} {item.dtype.metadata or ''}")
        elif isinstance(item, h5py.Dataset):
            self.contents.check_room(path, size_of(_lengths_of(item), item.dtype))
            self.add_dataset(path, item)
        elif item in self._groups:
            self.contents.add_container(path, f"the same group as {self._groups[item]}")
            return
        else:
            self._groups[item] = path or "the root"
            self._add_group(path, item)
        for name in sorted(item.attrs):
            self.add_attribute(path, item, name)

    def _add_group(self, path: str, group: h5py.Group) -> None:
        if path:
            self.contents.add_container(path, "a group")
        for name in self.members(group):
            own, link = member(path, name), group.get(name, getlink=True)
            if isinstance(link, h5py.HardLink):
                self.add(own, group[name])
                if comment := group.id.get_comment(name.encode()):
                    self.contents.add(detail(own, "comment"), comment)
            else:
                file = f" in {quoted(link.filename)}" if isinstance(link, h5py.ExternalLink) else ""
                self.contents.add_container(own, f"a link to {quoted(link.path)}{file}")

    def members(self, group: h5py.Group) -> list[str]:
        return sorted(group)

    def add_dataset(self, path: str, dataset: h5py.Dataset) -> None:
        self.add_values(path, dataset[()], dataset.dtype)

    def add_attribute(self, path: str, owner: Any, name: str) -> None:
        self.add_values(attribute(path, name), owner.attrs[name], owner.attrs.get_id(name).dtype)

    def add_values(self, path: str, values: Any, dtype: np.dtype[Any]) -> None:
        if isinstance(values, h5py.Empty):
            self.contents.add_container(path, f"no values, of {dtype.name}")
            return
        if labels := h5py.check_enum_dtype(dtype):
            listed = ", ".join(f"{label} = {number}" for label, number in sorted(labels.items()))
            self.contents.add(detail(path, "labels"), listed)
        array = np.asarray(values)
        if array.dtype.names:
            for field in array.dtype.names:
                self.add_values(member(path, field), array[field], array.dtype[field])
        else:
            self.contents.add(path, self._with_targets(array))

    def _with_targets(self, array: NDArray[Any]) -> NDArray[Any]:
        """Puts the path of its target in place of each reference."""
        if array.dtype.kind != "O":
            return array
        for index in np.ndindex(array.shape):
            item = array[index]
            if isinstance(item, np.ndarray):
                array[index] = self._with_targets(item)
            elif type(item) is h5py.Reference:
                array[index] = f"a reference to {self.file[item].name if item else 'nothing'}"
        return array


class _NetCdf(_Hdf5):
    """Gives the variables that netcdf.py would, in place of the library's own bookkeeping."""

    _BOOKKEEPING = ("_NCProperties", "_nc3_strict", "_Netcdf4Dimid", "DIMENSION_LIST")
    _OF_A_DIMENSION = ("CLASS", "NAME", "REFERENCE_LIST")
    _NO_VARIABLE = b"This is a netCDF dimension but not a netCDF variable"

    def add_dataset(self, path: str, dataset: h5py.Dataset) -> None:
        if dataset.is_scale:
            self.contents.add(detail(path, "length"), self._length(dataset))
            if dataset.attrs.get("NAME", b"").startswith(self._NO_VARIABLE):
                return
        super().add_dataset(path, dataset)
        scales = [dataset] if dataset.is_scale else [s for a in dataset.dims for s in a.values()]
        names = [scale.name.rpartition("/")[2] for scale in scales]
        self.contents.add(detail(path, "dimensions"), ", ".join(names))

    def _length(self, dimension: h5py.Dataset) -> int:
        """An unlimited dimension is as long as the longest variable along it."""
        users = dimension.attrs.get("REFERENCE_LIST", ())
        return max([len(dimension), *(_lengths_of(self.file[user])[axis] for user, axis in users)])

    def add_attribute(self, path: str, owner: Any, name: str) -> None:
        is_dimension = isinstance(owner, h5py.Dataset) and owner.is_scale
        if name in self._BOOKKEEPING or (is_dimension and name in self._OF_A_DIMENSION):
            return
        # Only this says what the further axes of a coordinate variable are.
        if name == "_Netcdf4Coordinates" and not (is_dimension and owner.ndim > 1):
            return
        values = owner.attrs[name]
        if isinstance(values, np.ndarray) and values.shape == (1,):  # NetCDF has no scalar ones
            values = values.reshape(())
        self.add_values(attribute(path, name), values, owner.attrs.get_id(name).dtype)


class _Matlab(_Hdf5):
    """Gives the variables that mat.py would, with their axes in MATLAB's order."""

    _PLAIN_CLASSES = (
        *("double", "single", "logical", "char", "cell", "struct", "canonical empty"),
        *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
    )
    _BOOKKEEPING = ("H5PATH", "MATLAB_fields", "MATLAB_int_decode", "MATLAB_empty")

    def members(self, group: h5py.Group) -> list[str]:
        """What cells hold is kept in `#refs#`, under arbitrary names, and is read with them."""
        return sorted(name for name in group if name != "#refs#")

    def add_dataset(self, path: str, dataset: h5py.Dataset) -> None:
        array, kind = np.asarray(dataset[()]).T, _class_of(dataset)
        if dataset.attrs.get("MATLAB_empty"):  # its values are its lengths
            self.contents.add_container(path, f"{shape_of(array.ravel().tolist())}, empty {kind}")
        elif h5py.check_ref_dtype(dataset.dtype) is h5py.Reference:
            self.contents.add_container(path, f"{shape_of(array.shape)}, of cells")
            for index in np.ndindex(array.shape):
                self.add(indexed(path, index), self.file[array[index]])
        elif array.dtype.names == ("real", "imag") and array["real"].dtype.kind == "f":
            for part in array.dtype.names:
                self.contents.add(member(path, part), array[part], f"complex{8 * array.itemsize}")
        elif kind == "char":
            rows = array.astype("<u2").reshape(-1, array.shape[-1])
            texts = [row.tobytes().decode("utf-16-le", "surrogatepass") for row in rows]
            self.contents.add(path, np.array(texts, object).reshape(array.shape[:-1]))
        else:
            self.contents.add(path, array, "bool" if kind == "logical" else "")

    def add_attribute(self, path: str, owner: Any, name: str) -> None:
        is_plain = name == "MATLAB_class" and _class_of(owner) in self._PLAIN_CLASSES
        if not is_plain and name not in self._BOOKKEEPING:
            super().add_attribute(path, owner, name)


def _lengths_of(dataset: h5py.Dataset) -> tuple[int, ...]:
    """Even to ask for its shape could open another file, so that is ruled out first."""
    if dataset.is_virtual or dataset.external:
        raise UnreadableError(f"the values of {dataset.name} are kept in other files")
    return dataset.shape or ()


def _class_of(item: Any) -> str:
    name = item.attrs.get("MATLAB_class", "")
    return name.decode() if isinstance(name, bytes) else str(name)
