"""Causes that lie in how the right numbers were printed, or not computed at all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from harness.model import Finding, Items, Number, Printed
from harness.model.numbers import read_number
from harness.support.text import listing


@dataclass(frozen=True)
class Pair:
    """A number that was printed, and the one expected."""

    number: Number
    actual: str
    run: Printed

    @cached_property
    def wrong(self) -> bool:
        return bool(self.run.wrong) and not self.number.matches(self.actual)

    @cached_property
    def e(self) -> float:
        return float(self.number.expected)

    @cached_property
    def a(self) -> float:
        return float(self.actual)


Columns = dict[str, list[Pair]]
"""By name, for each name that has a wrong number; the earliest to go wrong first."""


def wrong_columns(runs: Sequence[Printed]) -> Columns | None:
    """None if something other than a finite number is wrong, which no cause here explains."""
    columns: Columns = {}
    for run in runs:
        for expected in run.expected:
            value = run.values[expected.name]
            items, words = (
                (expected.items, value.split())
                if isinstance(expected, Items)
                else ([expected], [value])
            )
            if len(items) != len(words):
                return None
            for item, word in zip(items, words, strict=True):
                if isinstance(item, Number) and _is_ordinary(word) and _is_ordinary(item.expected):
                    columns.setdefault(item.name, []).append(Pair(item, word, run))
                elif not item.matches(word):
                    return None
    firsts = {
        name: next((i for i, p in enumerate(pairs) if p.wrong), None)
        for name, pairs in columns.items()
    }
    wrong = sorted(
        (name for name, first in firsts.items() if first is not None),
        key=lambda name: firsts[name] or 0,
    )
    return {name: columns[name] for name in wrong}


def _is_ordinary(number: str) -> bool:
    """Well inside what a double can hold, and so can a ratio of two."""
    value = Decimal(number)
    return value.is_finite() and (not value or abs(value.adjusted()) < 150)


def constant_output(runs: Sequence[Printed]) -> list[Finding]:
    """The data differs and asks for other answers, but the output is the same."""
    runs = [run for run in runs if run.expected]
    shared = set.intersection(*(set(run.values) for run in runs))
    printed = {tuple(run.values[name] for name in shared) for run in runs}
    if len(printed) > 1 or any(each.name not in shared for run in runs for each in run.wrong):
        return []
    first = {each.name: each for each in runs[0].expected}
    others = (run for run in runs if run.input.digest != runs[0].input.digest)
    if all(
        first[e.name].matches(e.expected)
        for run in others
        for e in run.expected
        if e.name in shared
    ):
        return []
    return [
        Finding(
            "constant-output", "the output is the same for every input; compute it from the input"
        )
    ]


def printing_faults(columns: Columns) -> list[Finding]:
    """They count only if together they explain everything."""
    findings, flipped, short, swapped = [], [], [], set[str]()
    for name, pairs in columns.items():
        if name in swapped:
            continue
        if _prints_too_few(pairs):
            short.append(name)
        elif all(p.number.matches(str(Decimal(p.actual).copy_negate())) for p in pairs):
            flipped.append(name)
        elif other := _swapped_with(name, columns):
            swapped.add(other)
            findings.append(
                Finding(
                    "swapped-metrics",
                    f"{name} and {other} are swapped; print each in the other's place",
                )
            )
        else:
            return []
    if flipped:
        findings.append(Finding("flipped-sign", f"the sign of {listing(flipped)} is flipped"))
    if short:
        sentence = f"{listing(short, 4)} would be right with more decimals; print more of them"
        findings.append(Finding("too-few-decimals", sentence))
    return findings[:8]


def _swapped_with(name: str, columns: Columns) -> str | None:
    first = next(pair for pair in columns[name] if pair.wrong)
    for other in first.run.wrong[:1000]:
        fits = isinstance(other, Number) and other.name != name and other.matches(first.actual)
        if fits and _takes(columns[name], other.name) and _takes(columns[other.name], name):
            return other.name
    return None


def _takes(pairs: list[Pair], name: str) -> bool:
    values = (pair.run.values.get(name, "") for pair in pairs)
    return all(
        read_number(value) and pair.number.matches(value)
        for pair, value in zip(pairs, values, strict=True)
    )


def last_digit(value: Decimal) -> Decimal:
    return Decimal(1).scaleb(min(0, int(value.as_tuple().exponent)))


def place_kept(texts: Sequence[str]) -> Callable[[float], float]:
    """The unit of the last digit, at each size. `2` among `0.125`s has lost only its zeros."""
    values = [Decimal(text) for text in texts]
    finest = float(min(map(last_digit, values)))
    digits = max(len(value.as_tuple().digits) for value in values)
    return lambda size: (
        max(finest, 10.0 ** (Decimal(size).adjusted() - digits + 1)) if size else finest
    )


def _prints_too_few(pairs: list[Pair]) -> bool:
    """Each wrong number is the right one, cut as short as the port prints any."""
    kept = place_kept([pair.actual for pair in pairs])
    for pair in (pair for pair in pairs if pair.wrong):
        printed, expected = Decimal(pair.actual), Decimal(pair.number.expected)
        digit, gap = last_digit(printed), abs(printed - expected)
        if not last_digit(expected) < digit < 1 or gap > Decimal(kept(pair.a)):
            return False
        if not (gap <= digit / 2 or (gap < digit and abs(printed) < abs(expected))):
            return False
    return True
