"""Draws and simplifies any cell. Lists and JSON are built from the plain values of values.py."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from harness.formats.json import Number, compact, parse
from harness.model.spec import ColumnSpec
from harness.workflows.fuzz.values import complexity, drawer, simpler, simplest_first

_USUAL_ITEMS = 8
_DEPTH = 3
_MOST_TRIALS = 300
_KEYS = ("a", "b", "c", "", "0", "é")
_TEXTS = ("", "a", "b", "0", "null", " ", "a b", "é", "\U0001f600", '"', "\\", "/", "\t", "\n")
_NUMBER = ColumnSpec.model_construct(type="number")
_TEXT = ColumnSpec.model_construct(type="text")


def cell_drawer(spec: ColumnSpec, stored: Sequence[str], rng: random.Random) -> Callable[[], str]:
    if not spec.is_nested:
        return drawer(spec, stored, rng)
    draw = _value_drawer(spec, list(map(parse, stored)), rng)
    return lambda: compact(draw())


def _value_drawer(spec: ColumnSpec, stored: Sequence[Any], rng: random.Random) -> Callable[[], Any]:
    if spec.type == "list":
        return _Lists(spec, stored, rng).draw
    if spec.type == "json":
        return _Documents(stored, rng).draw
    draw = drawer(spec, list(map(_as_cell, stored)), rng)
    return lambda: _as_value(spec, draw())


def _as_cell(value: Any) -> str:
    return value if isinstance(value, str) else compact(value)


def _as_value(spec: ColumnSpec, cell: str) -> Any:
    if spec.type == "boolean":
        return cell == "true"
    return cell if spec.type == "text" else Number(cell)


class _Lists:
    def __init__(self, spec: ColumnSpec, stored: Sequence[list[Any]], rng: random.Random) -> None:
        self._rng = rng
        self._item = _value_drawer(spec.item, [item for items in stored for item in items], rng)
        self._least = spec.min_items or 0
        usual = self._least + _USUAL_ITEMS
        longest = max(usual, *map(len, stored), 0)
        self._most = longest if spec.max_items is None else min(spec.max_items, 8 * longest)
        self._usual = min(usual, self._most)

    def draw(self) -> list[Any]:
        rng = self._rng
        length = rng.randint(self._least, self._usual)
        if rng.random() < 0.1:
            length = rng.choice((self._least, self._most, rng.randint(self._least, self._most)))
        items = [self._item() for _ in range(length)]
        if items and rng.random() < 0.3:  # equal items, which chance would seldom give
            items[rng.randrange(length)] = rng.choice(items)
        return items


class _Documents:
    """Most are a stored one with one change, since they show what shape the programs take."""

    def __init__(self, stored: Sequence[Any], rng: random.Random) -> None:
        self._rng, self._stored = rng, stored
        self._seen: dict[str | None, list[Any]] = {}
        """The stored values by their key. Whole documents and the items of lists have none."""
        for document in stored:
            self._note(None, document)
        self._keys = [*_KEYS, *(key for key in self._seen if key is not None)]
        numbers = [each for own in self._seen.values() for each in own if isinstance(each, Number)]
        self._number = drawer(_NUMBER, numbers, rng)

    def _note(self, key: str | None, value: Any) -> None:
        inside = _children(value)
        if not inside:  # so that no change makes a document much deeper than the stored ones
            self._seen.setdefault(key, []).append(value)
        for place, child in inside.items():
            self._note(place if isinstance(place, str) else None, child)

    def draw(self) -> Any:
        if self._stored and self._rng.random() < 0.7:
            return self._changed(None, self._rng.choice(self._stored))
        return self._fresh(None, _DEPTH)

    def _changed(self, key: str | None, value: Any) -> Any:
        rng, luck = self._rng, self._rng.random()
        if not (inside := _children(value)) or luck < 0.05:
            return self._fresh(key, 1)
        place = rng.choice(list(inside))
        if luck < 0.2:
            return _without(value, place)
        if luck < 0.35 and isinstance(value, list):
            return [*value, rng.choice(value)]
        if luck < 0.35:
            new = rng.choice(self._keys)
            return value | {new: self._fresh(new, 1)}
        child = self._changed(place if isinstance(place, str) else None, inside[place])
        return _with(value, place, child)

    def _fresh(self, key: str | None, depth: int) -> Any:
        rng, luck = self._rng, self._rng.random()
        if key in self._seen and rng.random() < (0.2 if key is None else 0.6):
            return rng.choice(self._seen[key])
        if depth and luck < 0.3:
            keys = rng.choices(self._keys, k=rng.randint(0, 4))
            return {each: self._fresh(each, depth - 1) for each in keys}
        if depth and luck < 0.5:
            return [self._fresh(None, depth - 1) for _ in range(rng.randint(0, 4))]
        small = Number(rng.randint(-1, 3))
        plain = (None, rng.random() < 0.5, small, Number(self._number()), rng.choice(_TEXTS))
        return rng.choice(plain)


def _children(value: Any) -> dict[Any, Any]:
    """Returns what a value holds, by key or by index."""
    if isinstance(value, list):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else {}


def _with(value: Any, place: Any, child: Any) -> Any:
    changed = value.copy()
    changed[place] = child
    return changed


def _without(value: Any, place: Any) -> Any:
    changed = value.copy()
    del changed[place]
    return changed


def simpler_cells(cell: str, spec: ColumnSpec) -> list[str]:
    """Returns cells that the column allows, each simpler than this one."""
    if not spec.is_nested:
        return simpler(cell, spec)
    trials = map(compact, islice(_simpler_values(parse(cell), spec), _MOST_TRIALS))
    return simplest_first(each for each in trials if complexity([each]) < complexity([cell]))


def _simpler_values(value: Any, spec: ColumnSpec) -> Iterator[Any]:
    """Yields the large steps first, since only so many are tried."""
    if not spec.is_nested:
        yield from (_as_value(spec, each) for each in simpler(_as_cell(value), spec)[:12])
        return
    inside, least = _children(value), spec.min_items or 0
    if spec.type == "json":
        yield from (Number(0), "", [], {}, None)
        if isinstance(value, str):
            yield from _simpler_values(value, _NUMBER if isinstance(value, Number) else _TEXT)
    if isinstance(value, list) and len(value) > least:
        half = max(least, len(value) // 2)
        yield from (value[:least], value[:half], value[len(value) - half :])
    if spec.type == "json":
        yield from inside.values()
    if len(inside) > least:
        yield from (_without(value, place) for place in inside)
    for place, child in inside.items():
        yield from (_with(value, place, each) for each in _simpler_values(child, spec.item))
    if isinstance(value, dict):
        for key in inside:
            yield {key[:1] if each == key else each: child for each, child in inside.items()}
