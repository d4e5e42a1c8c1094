"""Loads a reference.py and calls it, so that its faults read as faults of the suite."""

import sys
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.reference import Unsuitable
from harness.support.errors import DataError, SuiteError
from harness.support.files import digest, display_path

GUIDE = "`python -m pydoc harness.reference` shows what a reference defines."


class Script:
    def __init__(self, path: Path, readme: Path) -> None:
        self.path, self._readme = path, readme
        # Compiled afresh: Python's own cache goes by time stamps, and would litter the suite.
        self.module = types.ModuleType(f"conform_reference_{digest(path)[:8]}")
        self.module.__file__ = str(path)
        sys.modules[self.module.__name__] = self.module
        self._neighbours: dict[str, types.ModuleType] = {}
        with self.calling():
            exec(compile(path.read_bytes(), path, "exec"), self.module.__dict__)

    def defines(self, name: str) -> bool:
        return callable(getattr(self.module, name, None))

    def require(self, name: str) -> None:
        if not self.defines(name):
            raise SuiteError(f"{display_path(self.path)} defines no `{name}`", GUIDE)

    @contextmanager
    def calling(self) -> Iterator[None]:
        try:
            with _importing_from(self.path.parent, self._neighbours):
                yield
        except Unsuitable as error:
            raise DataError(
                str(error),
                f"See {display_path(self._readme if self._readme.exists() else self.path)}.",
            ) from None
        except (Exception, SystemExit) as error:
            raise SuiteError(self.describe(error), GUIDE) from None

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
