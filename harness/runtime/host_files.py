"""Reads what a program left in its folder on this machine."""

import hashlib
import os
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from harness.runtime.interface import CannotCollectError, Entry
from harness.support.text import shown_value


class HostFiles:
    def __init__(self, tmp: Path) -> None:
        self._tmp = tmp

    def entries(self) -> dict[str, Entry]:
        with _naming("$TMPDIR"):
            if not stat.S_ISDIR(self._tmp.lstat().st_mode):
                raise CannotCollectError("$TMPDIR is no longer a folder")
            names = [path.name for path in self._tmp.iterdir()]
        waiting = [name for name in names if name == "work" or name.startswith("case")]
        found = {}
        while waiting:
            path = waiting.pop()
            with _naming(path):
                status = _made_readable(self._tmp / path)
                if stat.S_ISDIR(status.st_mode):
                    waiting += [f"{path}/{child.name}" for child in (self._tmp / path).iterdir()]
                else:
                    kind = stat.S_IFMT(status.st_mode)
                    written = f"{time.gmtime(status.st_mtime).tm_year} {status.st_mtime_ns}"
                    found[path] = Entry(kind, status.st_size, written)
        return found

    def checksums(self, entries: Mapping[str, Entry]) -> dict[str, str]:
        found = {}
        for path, entry in entries.items():
            with _naming(path):
                if entry.kind == stat.S_IFLNK:
                    checksum = hashlib.sha256(bytes((self._tmp / path).readlink()))
                else:
                    with self._open(path) as file:
                        checksum = hashlib.file_digest(file, "sha256")
            found[path] = checksum.hexdigest()
        return found

    def read(self, entries: Mapping[str, Entry]) -> dict[str, bytes]:
        found = {}
        for path, entry in entries.items():
            with _naming(path), self._open(path) as file:
                found[path] = file.read(entry.size + 1)
            if len(found[path]) != entry.size:
                raise CannotCollectError(f"{shown_value(path)} changed while it was read")
        return found

    def _open(self, path: str) -> BufferedReader:
        """A process that outlived the run may have put a link or a pipe there meanwhile."""
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        return os.fdopen(os.open(self._tmp / path, flags), "rb")


def _made_readable(path: Path) -> os.stat_result:
    status = path.lstat()
    rights = {stat.S_IFDIR: stat.S_IRUSR | stat.S_IXUSR, stat.S_IFREG: stat.S_IRUSR}
    needed = rights.get(stat.S_IFMT(status.st_mode), 0)
    if status.st_mode & needed != needed:
        path.chmod(status.st_mode | needed)
    return status


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotCollectError(f"{shown_value(path)}: {error.strerror}") from None
