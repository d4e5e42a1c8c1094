"""Files as values: hashing, packing, and writing them whole."""

import hashlib
import io
import os
import tarfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import platformdirs


@dataclass(frozen=True, slots=True)
class File:
    path: str
    content: bytes
    executable: bool = False


def digest(*parts: object) -> str:
    """A SHA-256 over bytes, or over the repr of plain values."""
    total = hashlib.sha256()
    for part in parts:
        encoded = part if isinstance(part, bytes) else repr(part).encode()
        total.update(b"%d:" % len(encoded))
        total.update(encoded)
    return total.hexdigest()


def digest_files(files: Iterable[File]) -> str:
    return digest(*(part for file in files for part in (file.path, file.executable, file.content)))


def pack(files: Iterable[File], under: str = "") -> bytes:
    """A tar archive with no owners or times in it, so equal files give equal bytes."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for file in files:
            entry = tarfile.TarInfo(under + file.path)
            entry.size = len(file.content)
            entry.mode = 0o755 if file.executable else 0o644
            entry.mtime = 946684800  # 2000: make and zip distrust the year 1970
            archive.addfile(entry, io.BytesIO(file.content))
    return buffer.getvalue()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file whole or not at all."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        with path.open("wb") as stream:  # a pipe or /dev/stdout must not be replaced
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as stream:
            yield stream
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def shown(path: Path) -> str:
    """The path as the user would type it from the current folder."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def cache_folder() -> Path:
    return platformdirs.user_cache_path("conform")
