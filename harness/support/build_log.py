"""Picks the lines of a failed build's log that say why it failed."""

import re

from harness.support.text import clip, tail

_LINES_BEFORE = 4  # gfortran names the place and quotes the source before it says "Error"
_LAST_LINES = 2
_WIDTH = 400
_ERROR = re.compile(
    r'^[^"|]*\b(error|fatal)( \w+|\[\w+\])?:'  # but not in a line of source that is quoted
    r"|^\S+:\d+:\d+: (?!warning|note)\w"  # Go gives only the place
    r"|undefined reference",
    re.IGNORECASE,
)


def first_errors(log: str, most: int) -> str:
    """Returns at most that many lines: the first errors, which cause the rest, and the log's end.

    Warnings and progress before them are left out. A log that names no error gives its end alone.
    """
    lines = [clip(line, _WIDTH) for line in log.rstrip().split("\n")]
    first = next((index for index, line in enumerate(lines) if _ERROR.search(line)), None)
    if first is None:
        return tail(log, most)
    if most == 1:
        return lines[first]
    shown = lines[max(0, first - _LINES_BEFORE) :]
    if len(shown) <= most:
        return tail(log, most)
    return "\n".join([*shown[: most - _LAST_LINES - 1], "…", *shown[-_LAST_LINES:]])
