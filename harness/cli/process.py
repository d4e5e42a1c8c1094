"""Makes this process behave under signals, closed pipes and narrow locales."""

import codecs
import errno
import io
import signal
import sys
from types import FrameType
from typing import Any, TextIO

from harness.support.errors import ConformError

_ENDING_SIGNALS = [  # Windows has only the first two
    each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
]
_RAISE_AGAIN_AFTER = 0.5
_IN_ASCII = str.maketrans("✓✗→│┌·…━─±×", "+x>|,.~=-~x")


class Interrupted(BaseException):
    """Unwinds the run, so that every `finally` cleans up. Dying of the signal would skip them."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


def complain(error: ConformError) -> None:
    print(f"error: {error.with_hint}", file=sys.stderr)


def unwind_on_signals() -> None:
    """A finalizer or a native library may swallow the exception, so it is raised until caught."""

    def interrupt(number: int, _: FrameType | None) -> None:
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, lambda _, frame: interrupt(number, frame))
            signal.setitimer(signal.ITIMER_REAL, _RAISE_AGAIN_AFTER)
        if not _is_unwinding():  # the clean-up is short, and must finish
            raise Interrupted(number)

    for number in _ENDING_SIGNALS:
        under_nohup = number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, interrupt)


def stop_unwinding() -> None:
    """Once the interruption is caught, all that is left is to exit."""
    for number in _ENDING_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_IGN)


def _is_unwinding() -> bool:
    error = sys.exception()
    while error and not isinstance(error, Interrupted):
        error = error.__context__
    return error is not None


def harden_output() -> None:
    codecs.register_error("conform", _in_ascii)
    sys.stdout, sys.stderr = _reopened(sys.stdout), _reopened(sys.stderr)


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_IN_ASCII)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def _reopened(stream: TextIO | None) -> TextIO:
    if stream is None:
        return io.StringIO()
    buffer = io.BufferedWriter(_Unfailing(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, "conform", line_buffering=True)


class _Unfailing(io.FileIO):
    """A reader that has left, such as `head` or a closed terminal, does not change the verdict."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EIO):
                raise
            return len(data)
