"""Reads what a program left in its container. Files come as plain bytes, never as an archive."""

import os
import re
import stat
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import IO

from harness.model import Outcome, Stage
from harness.runtime.docker.container import quote
from harness.runtime.interface import CannotCollectError, Command, Entry
from harness.support.text import decode, printable, tail

_SECONDS = 120
_MAX_LISTING = 64 * 2**20
_PATHS_AT_ONCE = 100  # even the longest then fit on one command line
# GNU sha256sum starts a line with a backslash if it escapes something in the file's name.
_CHECKSUM = re.compile(r"^\\?([0-9a-f]{64}) ", re.MULTILINE)

Send = Callable[[Command, Iterable[bytes], IO[bytes] | None], Outcome]
"""Runs a step of the driver, with its payload and a file for its output."""


class DockerFiles:
    def __init__(self, send: Send) -> None:
        self._send = send

    def entries(self) -> dict[str, Entry]:
        found = {}
        for record in self._step("list_entries").split(b"//\n")[:-1]:
            mode, size, day, time, _zone, path = record.split(b" ", 5)
            kind = stat.S_IFMT(int(mode, 16))
            found[os.fsdecode(path)] = Entry(kind, int(size), decode(day + time))
        return found

    def checksums(self, entries: Mapping[str, Entry]) -> dict[str, str]:
        links = [path for path, entry in entries.items() if entry.kind == stat.S_IFLNK]
        files = [path for path, entry in entries.items() if entry.kind != stat.S_IFLNK]
        printed = self._script(_calls("sha256sum", files) + _calls("sum_links", links))
        checksums = _CHECKSUM.findall(decode(printed))
        if len(checksums) != len(entries):
            raise CannotCollectError("sha256sum did not print one sum for each file")
        return dict(zip(files + links, checksums, strict=True))

    def read(self, entries: Mapping[str, Entry]) -> dict[str, bytes]:
        """No process is left to change a file, so their sizes tell where each one ends."""
        if not entries:
            return {}
        with tempfile.TemporaryFile() as joined:
            self._script(_calls("cat", list(entries)), joined)
            if joined.tell() != sum(entry.size for entry in entries.values()):
                raise CannotCollectError("they changed while they were read")
            joined.seek(0)
            return {path: joined.read(entry.size) for path, entry in entries.items()}

    def _script(self, calls: Sequence[str], sink: IO[bytes] | None = None) -> bytes:
        if not calls:
            return b""
        script = os.fsencode("\n".join(f"{call} || exit" for call in ["cd /tmp", *calls]))
        return self._step(f"(run_script {len(script)})", [script], sink)

    def _step(
        self, line: str, payload: Iterable[bytes] = (), sink: IO[bytes] | None = None
    ) -> bytes:
        command = Command(line, Stage.IMAGE, _SECONDS, output_limit=_MAX_LISTING)
        done = self._send(command, payload, sink)
        if not done.succeeded:
            said = printable(tail(decode(done.stderr), 1))
            raise CannotCollectError(said or f"reading them {done.how_it_ended}")
        return done.stdout


def _calls(tool: str, paths: Sequence[str]) -> list[str]:
    """Every path starts with `work` or `case`, so none is taken for an option."""
    groups = (paths[at : at + _PATHS_AT_ONCE] for at in range(0, len(paths), _PATHS_AT_ONCE))
    return [" ".join([tool, *map(quote, group)]) for group in groups]
