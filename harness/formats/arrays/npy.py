"""NumPy's .npy, which is one array, and .npz, which is a zip file of them."""

import io
import zipfile
from typing import IO

import numpy as np

from harness.formats.arrays.contents import Contents
from harness.formats.arrays.variables import member
from harness.model import UnreadableError


def read(content: bytes, contents: Contents) -> None:
    if not content.startswith(b"PK"):
        _add_array(contents, "array", io.BytesIO(content))
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = archive.infolist()
        contents.check_room("all unpacked", sum(entry.file_size for entry in entries))
        for entry in entries:
            name = member("", entry.filename.removesuffix(".npy"))
            # The other methods are unpacked with no regard for the size that is declared.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise UnreadableError(f"{name} is not compressed as NumPy does it")
            with archive.open(entry) as stream:
                if entry.filename.endswith(".npy"):
                    _add_array(contents, name, stream)
                else:
                    contents.add(name, np.frombuffer(stream.read(entry.file_size), np.uint8))


def _add_array(contents: Contents, name: str, stream: IO[bytes]) -> None:
    try:
        array = np.lib.format.read_array(stream, allow_pickle=False)
    except ValueError as error:
        raise UnreadableError(f"{name} is cut off, damaged or a pickle ({error})") from None
    if stream.read(1):
        raise UnreadableError(f"more bytes follow the end of {name}")
    contents.add(name, array)
