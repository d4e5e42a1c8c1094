"""The terminal: live progress, and lines of styled text. The only module that imports rich."""

import os
import textwrap
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from harness.model import Progress, Result
from harness.support.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

Piece = str | tuple[str, str]
"""Text, or text and its style."""


class Terminal:
    def __init__(self, stderr: bool = False) -> None:
        plain = bool(os.getenv("NO_COLOR"))
        self.console = Console(
            stderr=stderr, soft_wrap=True, color_system=None if plain else "auto"
        )

    @property
    def width(self) -> int:
        return self.console.width if self.console.is_terminal else 80

    def line(self, *pieces: Piece) -> None:
        """Nothing printed here is read as markup, or can steer a terminal or a CI log."""
        self.console.print(_text(*pieces))

    def sentence(self, text: str, style: str) -> None:
        """Indented, and on a screen wrapped between words. A log keeps one line, for grep."""
        screen = self.console.is_terminal
        lines = textwrap.wrap(text, max(30, self.width - 4), break_on_hyphens=False)
        self.line(("  " + ("\n    ".join(lines) if screen else text), style))

    def lines(self) -> Progress:
        return _Lines(self)

    @contextmanager
    def progress(self) -> Iterator[Progress]:
        if not self.console.is_interactive:
            yield Terminal(stderr=True).lines()
            return
        from rich.live import Live

        board = _Board(self)
        with Live(
            console=self.console, get_renderable=board.render, transient=True, refresh_per_second=6
        ):
            yield board


def _text(*pieces: Piece) -> Text:
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    text = Text.assemble(*((printable(words), style) for words, style in styled))
    text.rstrip()
    return text


class _Lines(Progress):
    """For logs: a line when something slow begins."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._rows: Counter[str] = Counter()
        self._last_told = time.monotonic()

    def notice(self, text: str) -> None:
        self._terminal.line(text)

    def finished(self, result: Result) -> None:
        self._rows[result.port] += result.vectors.total if result.vectors else 0
        if result.vectors and time.monotonic() > self._last_told + 5:
            self._last_told = time.monotonic()
            self._terminal.line(f"{result.port}: {self._rows[result.port]:,} rows checked")

    def activity(self, subject: str, doing: str | None) -> None:
        if doing:
            self._terminal.line(f"{subject}: {doing}")


class _Board(Progress):
    """For people: a bar, and what is happening now."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._lock = threading.Lock()
        self._counts: Counter[str] = Counter()
        self._doing: dict[str, tuple[str, float]] = {}
        self._latest = ""
        self._began = time.monotonic()

    def notice(self, text: str) -> None:
        self._terminal.line((text, "yellow"))

    def planned(self, jobs: int) -> None:
        self._counts["planned"] += jobs

    def activity(self, subject: str, doing: str | None) -> None:
        with self._lock:
            self._doing.pop(subject, None)
            if doing:
                self._doing[subject] = doing, time.monotonic()

    def finished(self, result: Result) -> None:
        self._counts.update(done=1, failed=result.status.failed)
        self._counts["rows"] += result.vectors.total if result.vectors else 0
        rows = f"{self._counts['rows']:,} rows  " if self._counts["rows"] else ""
        self._latest = f"{rows}{result.port} {result.problem}/{result.case}"

    def render(self) -> "RenderableType":
        now, counts = time.monotonic(), self._counts
        filled = 24 * counts["done"] // max(1, counts["planned"])
        lines = [
            _text(
                ("━" * filled, "red" if counts["failed"] else "green"),
                ("─" * (24 - filled), "dim"),
                f" {counts['done']}/{counts['planned']}",
                (f", {counts['failed']} failed" if counts["failed"] else "", "red"),
                (f"  {now - self._began:.0f} s  {self._latest}", "dim"),
            )
        ]
        with self._lock:
            for subject, (doing, since) in self._doing.items():
                lines.append(_text(f"  {subject}: {doing}", (f"  {now - since:.0f} s", "dim")))
        for line in lines:
            line.truncate(self._terminal.width, overflow="ellipsis")
        return Text("\n").join(lines)
