"""Pairs what two nested values hold, by path. The order of an object's keys is free."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from harness.formats.json import compact, member_path, parse
from harness.model import UnreadableError

_MISSING = object()


class Leaf(NamedTuple):
    """What stands at one path, as JSON text. It is None on a side that has nothing there."""

    path: str
    expected: str | None
    actual: str | None


def leaves(name: str, expected: str, actual: str) -> Iterator[Leaf]:
    """Goes down as long as both sides are objects, or both are lists."""
    try:
        return _paired(name, parse(expected), parse(actual))
    except UnreadableError:  # one of the rows is refused
        return iter([Leaf(name, expected, actual)])


def _paired(path: str, expected: Any, actual: Any) -> Iterator[Leaf]:
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected | actual:
            wanted, given = expected.get(key, _MISSING), actual.get(key, _MISSING)
            yield from _paired(member_path(path, key), wanted, given)
    elif isinstance(expected, list) and isinstance(actual, list):
        for index, (wanted, given) in enumerate(zip_longest(expected, actual, fillvalue=_MISSING)):
            yield from _paired(f"{path}[{index}]", wanted, given)
    else:
        wanted, given = (None if each is _MISSING else compact(each) for each in (expected, actual))
        yield Leaf(path, wanted, given)
