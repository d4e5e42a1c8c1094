"""conform run --watch"""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import watchfiles

from harness.cli.process import complain
from harness.report.terminal import Terminal
from harness.support.errors import ConformError


def watch_forever(
    terminal: Terminal,
    once: Callable[[], object],
    paths: list[Path | None],
    ignored: list[Path | None],
) -> NoReturn:
    """A save that breaks the suite is reported, and the watch goes on."""
    saves = watchfiles.watch(
        *(path for path in paths if path and path.exists()),
        watch_filter=watchfiles.DefaultFilter(ignore_paths=[p.resolve() for p in ignored if p]),
        rust_timeout=100,
        yield_on_timeout=True,
    )
    next(saves)  # the watch is on before the first run, so no save is missed
    saved = threading.Event()

    def listen() -> None:
        for _ in filter(None, saves):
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
