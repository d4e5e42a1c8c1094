"""The inputs that `--data` and `--args` ask for: one for each pair of them."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path

from harness.model import Input
from harness.support.errors import UsageError
from harness.support.files import display_path

_LONGEST_NAME = 80


@dataclass(frozen=True)
class OwnInput:
    data: Path | None
    args: tuple[str, ...] | None


def own_inputs(
    data: Sequence[Path], args: Sequence[str], short_name: Callable[[Path], str]
) -> dict[str, OwnInput]:
    """Returns them by the names of their cases. What is asked for twice is there once."""
    paths: list[Path | None] = list(dict.fromkeys(path.absolute() for path in data))
    calls: list[tuple[str, ...] | None] = list(dict.fromkeys(map(_words, args)))
    if not paths and any("{data}" in word for words in calls for word in words or ()):
        raise UsageError("--args holds {data}, but there is no data", "Add --data FILE.")
    uses = Counter(short_name(path) for path in paths if path)
    found: dict[str, OwnInput] = {}
    for path in paths or [None]:
        label = "args" if calls else "no-data"
        if path:
            is_clear = short_name(path) and uses[short_name(path)] == 1
            label = short_name(path) if is_clear else display_path(path)
        for words in calls or [None]:
            shown = words if words and (len(calls) > 1 or not path) else ()
            name = " ".join([label, *shown]).replace("{data}", "data")
            found[distinct_name(name, found)] = OwnInput(path, words)
    return found


def distinct_name(text: str, taken: Container[str]) -> str:
    """Makes a name of the text, and numbers it if it is taken."""
    name = re.sub(r"[^\w.+-]", "_", text).lstrip("_.+-")[:_LONGEST_NAME] or "data"
    numbered = (f"{name}-{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def read_own(own: OwnInput, read: Callable[[Path], Input]) -> Input:
    given = read(own.data) if own.data else Input.of(Path("no-data"), "case", b"")
    return replace(given, args=own.args or ())


def _words(text: str) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(text))
    except ValueError as error:
        message = f"--args cannot be split into words: {str(error).lower()}"
        raise UsageError(message, "Quote them as you would in a shell.") from None
