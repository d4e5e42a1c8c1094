"""Files as values: hashing, packing, and writing them whole."""

import hashlib
import io
import os
import re
import shutil
import stat
import tarfile
import tempfile
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import IO

import platformdirs

from harness.support.errors import DataError, UsageError

SITE_MARKER = ".conform-site"
YEAR_2000 = 946684800  # make and zip distrust the year 1970
SPOOL_BYTES = 2**20


@dataclass(frozen=True, slots=True)
class File:
    path: str
    """An empty folder's ends with a slash."""
    content: bytes
    executable: bool = False
    modified: int = YEAR_2000

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/")


def digest(*parts: object) -> str:
    """A SHA-256 over bytes, or over the repr of plain values."""
    total = hashlib.sha256()
    for part in parts:
        encoded = part if isinstance(part, bytes) else repr(part).encode()
        total.update(b"%d:" % len(encoded))
        total.update(encoded)
    return total.hexdigest()


def digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_files(files: Iterable[File]) -> str:
    return digest(*(part for file in files for part in (file.path, file.executable, file.content)))


def pack(files: Iterable[File], under: str = "") -> bytes:
    """A tar archive with no owners or real times in it."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for file in files:
            entry = tarfile.TarInfo(under + file.path)
            entry.type = tarfile.DIRTYPE if file.is_folder else tarfile.REGTYPE
            entry.size = len(file.content)
            entry.mode = 0o755 if file.executable or file.is_folder else 0o644
            entry.mtime = file.modified
            archive.addfile(entry, io.BytesIO(file.content))
    return buffer.getvalue()


def matches_glob(path: str, glob: str) -> bool:
    """Whether the glob matches the file or a folder above it, as a line of .gitignore would."""
    names = path.split("/")
    if glob.endswith("/"):  # it is for folders alone
        names, glob = names[:-1], glob.rstrip("/")
    if "/" not in glob:
        glob = f"**/{glob}"
    if glob.endswith("/**"):  # what is inside a folder, and not a file of the folder's name
        glob += "/*"
    patterns = glob.removeprefix("./").removeprefix("/").replace("[^", "[!").split("/")
    depths = {0}  # how many names the patterns so far can have matched
    for pattern in patterns:
        if pattern == "**":
            depths = set(range(min(depths), len(names) + 1))
        else:
            depths = {n + 1 for n in depths if n < len(names) and fnmatchcase(names[n], pattern)}
        if not depths:
            return False
    return True


def spool(content: bytes) -> Callable[[], bytes]:
    """Keeps large content on disk, for as long as the function that reads it back lives."""
    if len(content) < SPOOL_BYTES:
        return lambda: content
    path = Path(spool_folder().name, uuid.uuid4().hex)
    path.write_bytes(content)

    def read() -> bytes:
        return path.read_bytes()

    weakref.finalize(read, path.unlink, missing_ok=True)
    return read


@cache
def spool_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="conform-", ignore_cleanup_errors=True)


def remove_spooled() -> None:
    if spool_folder.cache_info().currsize:
        spool_folder().cleanup()


def is_stream(path: Path) -> bool:
    """A pipe, a device, or a file that the shell opened for us: none may be replaced."""
    special = path.exists() and not (path.is_file() or path.is_dir())
    return special or _descriptor(path) is not None


def _descriptor(path: Path) -> int | None:
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,6})", str(path))
    for descriptor in [int(numbered[1])] if numbered else [1, 2]:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


class ReadOnlyError(UsageError, OSError):
    """It is an OSError too, for those who can do without the file, such as the cache."""


def refuse_read_only(path: Path) -> None:
    """Root may write anything, so the file's own mode is asked as well."""
    path = path.resolve()
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise ReadOnlyError(f"{display_path(path)} is read-only", "Make it writable first.")
    folder = next(parent for parent in path.parents if parent.exists())
    if not os.access(folder, os.W_OK):
        message = f"the folder of {display_path(path)} is read-only"
        raise ReadOnlyError(message, "Make it writable first.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Writes a file whole or not at all, and keeps its owner, mode and links."""
    if is_stream(path):
        descriptor = _descriptor(path)
        target = path if descriptor is None else os.dup(descriptor)
        with suppress(BrokenPipeError), open(target, "wb") as stream:  # noqa: PTH123
            yield stream
        return
    path = path.resolve()
    refuse_read_only(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as stream:
            can_take_its_place = not path.exists() or _made_alike(path, draft)
            yield stream
        if can_take_its_place:
            os.replace(draft, path)
        else:
            _overwrite(path, draft)
    finally:
        draft.unlink(missing_ok=True)


def _made_alike(path: Path, draft: Path) -> bool:
    """Gives the draft the file's owner, mode and access lists. It cannot be given hard links."""
    old, new = path.stat(), draft.stat()
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        try:
            os.chown(draft, old.st_uid, old.st_gid)
        except OSError:
            draft.chmod(0o600)
            return False
    shutil.copystat(path, draft)
    os.utime(draft)
    return old.st_nlink == 1


def _overwrite(path: Path, draft: Path) -> None:
    """Writes in place. A copy of the old content stays beside it until the file is whole again."""
    backup = draft.with_suffix(".old")
    try:
        backup.touch(0o600)
        shutil.copyfile(path, backup)
    except BaseException:
        backup.unlink(missing_ok=True)
        raise
    try:
        _copy_into(path, draft)
    except BaseException:
        _copy_into(path, backup)
        backup.unlink()
        raise
    backup.unlink()


def _copy_into(path: Path, source: Path) -> None:
    """The file is cut last, so that on a full disk its old content still has room."""
    with source.open("rb") as content, path.open("r+b") as file:
        shutil.copyfileobj(content, file)
        file.truncate()
        os.fsync(file.fileno())


def write_whole(path: Path, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


def display_path(path: Path) -> str:
    """The path as the user would type it from the current folder."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def cache_folder() -> Path:
    return platformdirs.user_cache_path("conform")


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Names the file in any complaint about its data."""
    try:
        yield
    except DataError as error:
        place = f"{display_path(path)}:{error.line}" if error.line else display_path(path)
        raise DataError(f"{place}: {error.message}", error.hint) from None
