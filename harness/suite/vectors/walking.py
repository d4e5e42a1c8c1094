"""Follows `rows` to the rows of a document, and a path to a field of a row."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.suite.vectors.values import Members, Root, Unclear, Value, by_key, children, described
from harness.support.errors import DataError
from harness.support.text import clip, printable

Scope = dict[str, Value]
Scopes = tuple[Scope, ...]


class Row(NamedTuple):
    line: int
    place: str
    """The keys and indexes that lead to it."""
    scopes: Scopes
    """Its own keys, and then those of each object above it."""

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(clip(key, 40) for scope in self.scopes for key in scope))

    def scope_of(self, path: str) -> Scope:
        """Returns the nearest in which that path starts."""
        first = path.partition(".")[0]
        return next((scope for scope in self.scopes if path in scope or first in scope), {})


def follow(scope: Scope, path: str) -> Value:
    """Raises KeyError if there is no such field. A key may itself have dots in it."""
    if path in scope:
        return scope[path]
    first, *rest = path.split(".")
    value = scope[first]
    for step in rest:
        value = value if isinstance(value, Unclear) else dict(children(value))[step]
    return value


def find_rows(root: Root, path: str) -> Iterator[Row]:
    """A list at the end of the path holds rows, and an object is one. So is what a last * finds."""
    return _walk(root, root.value, path.split(".") if path else [], (), (), root.line)


def as_row(value: Value, line: int, place: str = "", above: Scopes = ()) -> Row:
    if not isinstance(value, Members | list):
        hint = "A row is an object, or a list. Set `rows` to the path that leads to them."
        what = f"the row at {place}" if place else "the row"
        raise DataError(f"{what} is {described(value)}", hint, line)
    own = by_key(value) if isinstance(value, Members) else dict(children(value))
    return Row(line, place, (own, *above))


def _walk(
    root: Root, value: Value, steps: Sequence[str], place: Sequence[str], above: Scopes, line: int
) -> Iterator[Row]:
    line = root.lines.get(id(value), line)
    if not steps and not isinstance(value, list):
        yield as_row(value, line, ".".join(place), above)
        return
    step, *rest = steps or ["*"]
    inside = dict(children(value))
    if step not in inside and not (step == "*" and isinstance(value, Members | list)):
        message = f"`rows` finds no '{step}' in {'.'.join(place) or 'the file'}"
        hint = f"That is {described(value)}."
        if isinstance(value, list):
            hint += " Write * for each of them."
        raise DataError(message, hint, line)
    if isinstance(value, Members) and step != "*":
        above = ({key: each for key, each in inside.items() if key != step}, *above)
    elif isinstance(value, Members):
        # Beside the groups or rows of an object may stand single values, such as a version.
        single: Scope = {k: v for k, v in inside.items() if isinstance(v, str | bool)}
        inside = {key: each for key, each in inside.items() if key not in single}
        above = (single, *above)
    for key in inside if step == "*" else [step]:
        child, below = inside[key], [*place, printable(clip(key, 200))]
        if step == "*" and not rest:
            yield as_row(child, root.lines.get(id(child), line), ".".join(below), above)
        else:
            yield from _walk(root, child, rest, below, above, line)
