"""Loads a reference.py and calls it, so that its faults read as faults of the suite."""

import hashlib
import os
import sys
import threading
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from harness.support.errors import SuiteError
from harness.support.files import digest, display_path

GUIDE = "`python -m pydoc harness.reference` shows what a reference defines."


_OUTSIDE_EFFECTS = (
    "subprocess.",
    "os.system",
    "os.exec",
    "os.posix_spawn",
    "os.fork",
    "socket.",
    "ctypes.dlopen",
    "sqlite3.connect",
)
_STANDARD_LIBRARY = str(Path(os.__file__).parent)
_running = threading.local()


@cache
def _watch_what_is_read() -> None:
    """So that a reference's answers are reused only while all that it read is unchanged."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if (script := getattr(_running, "script", None)) is None:
            return
        if event in ("open", "os.listdir", "os.scandir") and not isinstance(arguments[0], int):
            path = os.path.abspath(os.fsdecode(arguments[0] or "."))  # noqa: PTH100
            if not path.startswith(_STANDARD_LIBRARY) or "-packages" in path:
                script.files_read.add(path)
        elif event.startswith(_OUTSIDE_EFFECTS):
            script.is_self_contained = False

    sys.addaudithook(hook)


class Script:
    def __init__(self, path: Path) -> None:
        self.path, source = path, path.read_bytes()
        self.digest = hashlib.sha256(source).hexdigest()
        self.files_read: set[str] = set()
        self.is_self_contained = True
        """It has started no program, and used no network or native library of its own."""
        # Compiled afresh: Python's own cache goes by time stamps, and would litter the suite.
        self.module = types.ModuleType(f"conform_reference_{digest(path)[:8]}")
        self.module.__file__ = str(path)
        sys.modules[self.module.__name__] = self.module
        self._neighbours: dict[str, types.ModuleType] = {}
        with self.calling():
            exec(compile(source, path, "exec"), self.module.__dict__)

    def defines(self, name: str) -> bool:
        return callable(getattr(self.module, name, None))

    def require(self, name: str) -> None:
        if not self.defines(name):
            raise SuiteError(f"{display_path(self.path)} defines no `{name}`", GUIDE)

    @contextmanager
    def calling(self) -> Iterator[None]:
        _watch_what_is_read()
        _running.script = self
        try:
            with _importing_from(self.path.parent, self._neighbours):
                yield
        except (Exception, SystemExit) as error:
            raise SuiteError(self.describe(error), GUIDE) from None
        finally:
            _running.script = None
            # Python may have taken these from its own cache, without opening their sources.
            sources = (getattr(module, "__file__", None) for module in self._neighbours.values())
            self.files_read.update(filter(None, sources))

    def describe(self, error: BaseException) -> str:
        place = display_path(self.path)
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename).parent == self.path.parent:
                place = f"{display_path(Path(frame.filename))}:{frame.lineno}"
        return f"{place}: {type(error).__name__}: {error}"


@contextmanager
def _importing_from(folder: Path, modules: dict[str, types.ModuleType]) -> Iterator[None]:
    """Modules beside a reference are its own: another problem's may have the same names."""
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.modules.update(modules)
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - before:
            module = sys.modules[name]
            places = [getattr(module, "__file__", None), *vars(module).get("__path__", ())]
            if any(place and _is_beside(Path(place), folder, name) for place in places):
                modules[name] = sys.modules.pop(name)


def _is_beside(place: Path, folder: Path, module: str) -> bool:
    """Not merely below the folder, as a virtual environment may be."""
    inside = place.relative_to(folder).parts if place.is_relative_to(folder) else ()
    return bool(inside) and inside[0].partition(".")[0] == module.partition(".")[0]
