"""The cache: entries named by what they were made from, each carrying its own checksum."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

import harness
from harness.support.files import cache_folder, digest, replacing, write_whole

MAX_BYTES = 1_000_000_000
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_BLOCK = 4096
_ONLY_SHOWN = ("cli", "report")  # this code shapes nothing that is cached


@cache
def harness_identity() -> str:
    """The version, and the code that shapes what is cached in case it changed within a version."""
    package = Path(harness.__file__).parent
    code = [
        path
        for path in package.rglob("*")
        if path.suffix in (".py", ".sh") and path.relative_to(package).parts[0] not in _ONLY_SHOWN
    ]
    return digest(harness.__version__, *(path.read_bytes() for path in sorted(code)))


class Blob:
    """Bytes in an open file. They outlive its name, and several threads may read them at once."""

    def __init__(self, file: IO[bytes], start: int = 0) -> None:
        file.flush()
        self._file, self._start = file, start
        self.size = max(0, os.fstat(file.fileno()).st_size - start)

    @classmethod
    def of(cls, content: bytes) -> "Blob":
        file = tempfile.TemporaryFile()  # noqa: SIM115 - the Blob owns it
        file.write(content)
        return cls(file)

    def __iter__(self) -> Iterator[bytes]:
        for offset in range(0, self.size, 2**18):
            yield os.pread(self._file.fileno(), 2**18, self._start + offset)

    def __del__(self) -> None:
        self._file.close()


class Cache:
    def __init__(self) -> None:
        self._grown = False
        self.folder = cache_folder()

    def get(self, key: str) -> Blob | None:
        """A missing, damaged or misplaced entry is a miss."""
        path = self.folder / "entries" / key
        try:
            file = path.open("rb")
            blob = Blob(file, start=_CHECKSUM_BYTES)
            if file.read(_CHECKSUM_BYTES) != _checksum(key, blob):
                return None
            os.utime(path)
        except OSError:
            return None
        return blob

    def put(self, key: str, content: Blob | list[bytes]) -> None:
        """A full or read-only cache costs time, not the run."""
        self._grown = True
        with suppress(OSError), replacing(self.folder / "entries" / key) as stream:
            stream.write(_checksum(key, content))
            stream.writelines(content)

    def is_writable(self) -> bool:
        return os.access(self.folder / "entries", os.W_OK)

    def get_json(self, key: str) -> Any:
        blob = self.get(key)
        return json.loads(b"".join(blob)) if blob else None

    def put_json(self, key: str, value: object) -> None:
        self.put(key, [json.dumps(value).encode()])

    def keep_log(self, name: str, text: str) -> str | None:
        self._grown = True
        path = self.folder / "logs" / f"{name[:50]}-{digest(text)[:8]}.log"
        try:
            write_whole(path, text)
        except OSError:
            return None
        return str(path)

    def trim(self) -> None:
        """Drops what was used longest ago until the cache fits."""
        if self._grown:
            self._shrink_to(MAX_BYTES)

    def clear(self) -> int:
        """Returns the bytes freed. The empty lock files stay, as a live run may hold one."""
        return self._shrink_to(0)

    def _shrink_to(self, most: int) -> int:
        files = []
        for name in ("entries", "logs"):
            with suppress(OSError):
                for entry in os.scandir(self.folder / name):
                    with suppress(OSError):  # another run may be trimming too
                        status = entry.stat()
                        files.append((status.st_mtime, status.st_size, entry.path))
        total = freed = 0
        for _, size, path in sorted(files, reverse=True):
            total += size + _BLOCK
            if total > most:
                with suppress(OSError):
                    Path(path).unlink()
                    freed += size
        return freed


def _checksum(key: str, content: Blob | list[bytes]) -> bytes:
    checksum = hashlib.sha256(key.encode())
    for chunk in content:
        checksum.update(chunk)
    return checksum.digest()
