"""Finds the files that a run wrote, changed or removed, in any sandbox."""

import hashlib
import stat
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from harness.model import Ending, Input, Outcome
from harness.runtime.interface import CannotCollectError, Entry, Files
from harness.support.files import File, matches_glob
from harness.support.text import shown_value

MAX_FILES = 1000
MAX_BYTES = 512 * 2**20
_LONG_AGO = "2001"
"""Files of data are dated before this year, so a later one was written by the program."""


@dataclass(frozen=True)
class Baseline:
    """The files as a run finds them, by their paths from `tmp`."""

    entries: Mapping[str, Entry]
    checksums: Mapping[str, str]

    @classmethod
    def of_program(cls, files: Files, given: Input) -> "Baseline":
        """It leaves the input out, so that it serves for every input of that name."""
        entries = {
            path: entry
            for path, entry in files.entries().items()
            if path.partition("/")[0] != given.name
        }
        return cls(entries, files.checksums(_with_content(entries)))

    def with_input(self, given: Input, laid_out: Sequence[File]) -> "Baseline":
        """A single input has no time at its own path, since it is not unpacked there."""
        if given.files is None:
            contents = {given.name: given.read()}
        else:
            inside = (file for file in given.files if not file.is_folder)
            contents = {f"{given.name}/{file.path}": file.content for file in inside}
        contents |= {f"work/{file.path}": file.content for file in laid_out if not file.is_folder}
        entries, checksums = dict(self.entries), dict(self.checksums)
        for path, content in contents.items():
            written = None if path == given.name else _LONG_AGO
            entries.setdefault(path, Entry(stat.S_IFREG, len(content), written))
            checksums[path] = hashlib.sha256(content).hexdigest()
        return Baseline(entries, checksums)


def collect(
    outcome: Outcome, files: Files, before: Baseline, ignore: Sequence[str], litter: Sequence[str]
) -> Outcome:
    """Adds the files to the outcome. If any of them cannot be had, it ends as a failure."""
    try:
        now = files.entries()
        counted, ignored = dict[str, Entry | None](), list[str]()
        for path in sorted(_changed(files, before, now), key=_name):
            if _matches_any(path, litter):
                continue
            if _matches_any(path, ignore):
                ignored.append(_name(path))
            else:
                counted[path] = now.get(path)
            if len(counted) > MAX_FILES:
                break
        if fault := _past_a_limit(counted):
            return replace(outcome, ending=Ending.TOO_MUCH_OUTPUT, detail=fault)
        contents = files.read({path: entry for path, entry in counted.items() if entry})
    except CannotCollectError as error:
        detail = f"left files that cannot be collected: {error}"
        return replace(outcome, ending=Ending.TOO_MUCH_OUTPUT, detail=detail)
    by_name = {_name(path): contents[path] if entry else None for path, entry in counted.items()}
    return replace(outcome, files=by_name, ignored=tuple(ignored))


def _changed(files: Files, before: Baseline, now: Mapping[str, Entry]) -> list[str]:
    """Only what kept its kind and size is read, so a huge new file costs nothing."""
    alike = {
        path: entry for path, entry in now.items() if _is_alike(before.entries.get(path), entry)
    }
    checksums = files.checksums(_with_content(alike))
    return [
        path
        for path in {*before.entries, *now}
        if path not in alike or checksums.get(path) != before.checksums.get(path)
    ]


def _is_alike(old: Entry | None, new: Entry) -> bool:
    """A file that is written again is output, even if the bytes are the same."""
    if old is None or (old.kind, old.size) != (new.kind, new.size):
        return False
    if old.written == _LONG_AGO and new.written:
        return new.written < _LONG_AGO
    return old.kind != stat.S_IFREG or old.written in (None, new.written)


def _with_content(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """A link's content is the path that it holds. Opening a pipe would wait for ever."""
    kinds = (stat.S_IFREG, stat.S_IFLNK)
    return {path: entry for path, entry in entries.items() if entry.kind in kinds}


def _name(path: str) -> str:
    """What the user calls a path from `tmp`."""
    if path.startswith("case"):
        return "{data}" + path.removeprefix("case")
    if path == "work":  # the program put something else in place of its folder
        return "."
    name = path.removeprefix("work/")
    return f"./{name}" if name.startswith("{data}") else name  # or it would pass for the input


def _matches_any(path: str, globs: Sequence[str]) -> bool:
    return any(matches_glob(_name(path), glob) for glob in globs)


def _past_a_limit(changes: Mapping[str, Entry | None]) -> str | None:
    """Completes "the program …"."""

    def shown(path: str) -> str:
        return shown_value(_name(path), 200)

    written = {path: entry for path, entry in changes.items() if entry}
    for path, entry in written.items():
        if entry.kind != stat.S_IFREG:
            kind = "link" if entry.kind == stat.S_IFLNK else "special file"
            return f"left the {kind} {shown(path)}, and only regular files can be compared"
    if len(changes) > MAX_FILES:
        last = shown(list(changes)[MAX_FILES])
        return f"wrote or removed more than {MAX_FILES:,} files, such as {last}"
    if sum(entry.size for entry in written.values()) > MAX_BYTES:
        largest = shown(max(written, key=lambda path: written[path].size))
        return f"wrote more than {MAX_BYTES >> 20} MiB of files, of which {largest} is the largest"
    return None
