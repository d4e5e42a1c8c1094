"""conform run --watch"""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import watchfiles

from harness.cli.process import complain
from harness.report.terminal import Terminal
from harness.suite.loader import load_suite
from harness.suite.usage import Usage, watched_folders
from harness.support.errors import ConformError


def watch_forever(
    terminal: Terminal,
    once: Callable[[], object],
    root: Path,
    data: Path | None,
    ignored: list[Path | None],
) -> NoReturn:
    """A save that breaks the suite is reported, and the watch goes on."""
    paths = [*watched_folders(root), data]
    saves = watchfiles.watch(
        *(path for path in paths if path and path.exists()),
        watch_filter=watchfiles.DefaultFilter(ignore_paths=[p.resolve() for p in ignored if p]),
        rust_timeout=100,
        yield_on_timeout=True,
    )
    next(saves)  # the watch is on before the first run, so no save is missed
    saved = threading.Event()

    def listen() -> None:
        for changes in filter(None, saves):
            if _matter(root, data, [Path(path) for _, path in changes]):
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


def _matter(root: Path, data: Path | None, paths: list[Path]) -> bool:
    if data and any(path.is_relative_to(data.resolve()) for path in paths):
        return True
    try:
        suite = load_suite(root)
    except ConformError:
        return True
    usage = Usage(suite)
    return bool(suite.broken) or any(usage.ports(path) != set() for path in paths)
