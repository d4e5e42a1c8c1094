"""conform run --watch"""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import watchfiles

from harness.cli.process import complain
from harness.report.terminal import Terminal
from harness.suite.loader import load_suite
from harness.suite.usage import Usage, watched_folders
from harness.support.errors import ConformError
from harness.support.ignored import RULES_FILE, LeftOut


def watch_forever(
    terminal: Terminal,
    once: Callable[[], object],
    root: Path,
    data: Sequence[Path],
    ignored: list[Path | None],
) -> NoReturn:
    """A save that breaks the suite is reported, and the watch goes on."""
    paths = [*watched_folders(root), *data, *(f / RULES_FILE for f in (root, *root.parents))]
    saves = watchfiles.watch(
        *(path for path in paths if path.exists()),
        watch_filter=watchfiles.DefaultFilter(
            # Vectors may lie in node_modules, and other folders that it passes over by default.
            ignore_dirs=[".git", "__pycache__"],
            ignore_paths=[p.resolve() for p in ignored if p],
        ),
        rust_timeout=100,
        yield_on_timeout=True,
    )
    next(saves)  # the watch is on before the first run, so no save is missed
    saved, changes = threading.Event(), Changes(root, data)

    def listen() -> None:
        for batch in filter(None, saves):
            if changes.matter([Path(path) for _, path in batch]):
                saved.set()

    # On the main thread, watchfiles would turn every signal into a KeyboardInterrupt.
    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            once()
        except ConformError as error:
            complain(error)
        terminal.line(("Watching for changes. Ctrl-C stops.", "dim"))
        saved.wait()
        saved.clear()
        terminal.line()
        terminal.console.clear()


class Changes:
    """Tells the changes that call for another run from those that do not."""

    def __init__(self, root: Path, data: Sequence[Path]) -> None:
        self._root, self._data = root, data
        self._usage = self._load()

    def matter(self, paths: list[Path]) -> bool:
        """What was moved away is known only to the suite as it was before."""
        before, self._usage = self._usage, self._load()
        if any(path.is_relative_to(data.resolve()) for data in self._data for path in paths):
            return True
        if before is None or self._usage is None:
            return True
        if any(before.needs(path) and not path.exists() for path in paths):
            return True
        left_out = LeftOut(self._root)
        return any(_is_used(path, self._usage, left_out) for path in paths)

    def _load(self) -> Usage | None:
        """Returns None while any of the suite is broken."""
        try:
            suite = load_suite(self._root)
        except ConformError:
            return None
        return None if suite.broken else Usage(suite)


def _is_used(path: Path, usage: Usage, left_out: LeftOut) -> bool:
    ignored = next((step for step in (path, *path.parents) if step in left_out), None)
    if ignored and not (usage.needs(ignored) or usage.is_read_by_a_script(path)):
        return False
    return usage.ports(path) != set()
