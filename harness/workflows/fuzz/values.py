"""Draws the values of one declared column: ordinary ones, and those that break ports."""

import math
import random
import re
import string
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_DOWN, Context, Decimal

from harness.model.spec import ColumnSpec
from harness.workflows.fuzz.patterns import Matching

_WIDE = Context(prec=800)
_UNBOUNDED = 1e6
_LARGEST = 1e9


def positional(value: float) -> str:
    """With no exponent, which some languages cannot read."""
    text = repr(value + 0.0)
    return (f"{Decimal(text):f}" if "e" in text else text).removesuffix(".0")


def drawer(spec: ColumnSpec, stored: Sequence[str], rng: random.Random) -> Callable[[], str]:
    if words := spec.words or (["true", "false"] if spec.type == "boolean" else None):
        return lambda: rng.choice(words)
    if spec.pattern:
        return Matching(spec.pattern, stored, rng).draw
    return _Numbers(spec, stored, rng).draw if spec.is_numeric else _Texts(stored, rng).draw


class _Numbers:
    def __init__(self, spec: ColumnSpec, stored: Sequence[str], rng: random.Random) -> None:
        self._rng, self._random = rng, rng.random
        self._decimals = 0 if spec.type == "integer" else spec.decimals
        self._stored = [value for value in map(float, stored) if math.isfinite(value)]
        reach = max(
            [_UNBOUNDED, *(2 * abs(float(limit)) for limit in (spec.min, spec.max) if limit)]
        )
        self._low = max(-1e300, float(spec.min)) if spec.min else -max(reach, _LARGEST)
        self._high = min(1e300, float(spec.max)) if spec.max else max(reach, _LARGEST)
        if self._decimals is not None:
            scale = 10 ** min(self._decimals, 15)
            self._low, self._high = (
                math.ceil(self._low * scale) / scale,
                math.floor(self._high * scale) / scale,
            )
        # With no bound of its own, most values stay near the stored ones.
        usual = 2 * max(map(abs, self._stored), default=500)
        self._from = self._low if spec.min else min(-usual, self._high - usual)
        self._to = self._high if spec.max else max(usual, self._low + usual)
        self._edges = [self._low, self._high, 0.0, 0.0, 1.0, -1.0, (self._from + self._to) / 2]
        self._edges += [
            math.nextafter(self._low, math.inf) if self._low else 1e-12,
            math.nextafter(self._high, -math.inf) if self._high else -1e-12,
        ]
        self._styles = (
            [self._uniform] * 7
            + [self._short] * 4
            + [self._tie] * 3
            + [self._any_size] * 2
            + [self._edge] * 2
            + [self._neighbour] * 2
        )

    def draw(self) -> str:
        value = self._styles[int(self._random() * len(self._styles))]()
        if self._decimals is not None:
            value = round(value, self._decimals)
        if not self._low <= value <= self._high:
            value = (
                self._uniform()
                if self._decimals is None
                else round(self._uniform(), self._decimals)
            )
        return positional(min(self._high, max(self._low, value)))

    def _uniform(self) -> float:
        return self._from + (self._to - self._from) * self._random()

    def _short(self) -> float:
        return round(self._uniform(), int(self._random() * 5) - 1)

    def _tie(self) -> float:
        places = int(self._random() * min(5, self._decimals or 5))
        size = self._uniform() if self._random() < 0.7 else self._any_size()
        return float(f"{size:.{places}f}{'' if places else '.'}5")

    def _any_size(self) -> float:
        size = 10 ** (self._random() * 21 - 12)
        return -size if self._low < 0 and self._random() < 0.5 else size

    def _edge(self) -> float:
        if self._random() < 0.3:  # a power of two, or next to one
            return math.copysign(
                2.0 ** int(self._random() * 33) + int(self._random() * 3) - 1, self._uniform()
            )
        return self._rng.choice(self._edges)

    def _neighbour(self) -> float:
        value = self._rng.choice(self._stored) if self._stored else self._short()
        step = 10.0 ** -int(
            self._random() * (1 + (10 if self._decimals is None else min(self._decimals, 10)))
        )
        return float(f"{value + self._rng.choice((-step, 0, step)):.15g}")


class _Texts:
    def __init__(self, stored: Sequence[str], rng: random.Random) -> None:
        self._rng, self._stored = rng, [text for text in stored if text]
        self._letters = sorted(set("".join(self._stored))) or [
            *string.ascii_letters,
            *string.digits,
        ]

    def draw(self) -> str:
        rng = self._rng
        if not self._stored or rng.random() < 0.3:
            longest = max(map(len, self._stored[:50]), default=10) + 2
            text = "".join(rng.choices(self._letters, k=rng.randint(1, longest)))
        else:
            text = rng.choice(self._stored)
            at = rng.randrange(len(text))
            text = (
                text[:at]
                + rng.choice(["", *rng.choices(self._letters, k=3)])
                + text[at + rng.randint(0, 1) :]
            )
        return text.strip() or self._letters[-1]


def simpler(text: str, spec: ColumnSpec) -> list[str]:
    """Values that the column allows, each simpler than this one."""
    if spec.words or spec.type == "boolean":
        found = set(spec.words or ["true"])
    elif not spec.is_numeric:
        cuts = {
            text[:at] + text[at + width :]
            for width in (1, len(text) // 2)
            for at in range(min(len(text), 200))
        }
        found = {cut for cut in cuts if cut and cut == cut.strip()}
        if spec.pattern:
            found = {each for each in cuts | _plainer(text) if re.fullmatch(spec.pattern, each)}
    else:
        found = {
            f"{value.normalize(_WIDE):zf}"
            for value in _simpler_numbers(Decimal(text), spec)
            if _allows(spec, value)
        }
    return simplest_first(each for each in found if complexity([each]) < complexity([text]))


def simplest_first(cells: Iterable[str]) -> list[str]:
    return sorted(set(cells), key=lambda each: (complexity([each]), each))


def _plainer(text: str) -> set[str]:
    """A pattern may fix the length, or want it even, so that no single character can go."""
    found = {text[:at] + text[at + 2 :] for at in range(min(len(text), 200))}
    for plain in "0Aa":
        found.add(plain * len(text))
        found |= {text[:at] + plain + text[at + 1 :] for at in range(min(len(text), 64))}
    return found


def _simpler_numbers(value: Decimal, spec: ColumnSpec) -> set[Decimal]:
    if not value.is_finite():
        return set()
    found = {Decimal(limit) for limit in (0, 1, 2, -1, "0.5", spec.min or 0, spec.max or 0)} | {
        abs(value)
    }
    exponent = int(value.as_tuple().exponent)
    for place in range(max(exponent, value.adjusted() - 20), value.adjusted() + 1):
        unit = Decimal(1).scaleb(place)
        found |= {value.quantize(unit, context=_WIDE), value.quantize(unit, ROUND_DOWN, _WIDE)}
        # Without its leading digits; and a step nearer 0, which finds where a fault begins.
        found |= {_WIDE.remainder(value, unit), _WIDE.subtract(value, unit.copy_sign(value))}
        found.add(_WIDE.divide(value, 2).quantize(unit, context=_WIDE))
    return found


def _allows(spec: ColumnSpec, value: Decimal) -> bool:
    whole = spec.type != "integer" or value == value.to_integral_value()
    return (
        whole
        and not (spec.min and value < Decimal(spec.min))
        and not (spec.max and value > Decimal(spec.max))
    )


def complexity(cells: Sequence[str]) -> tuple[int, list[str]]:
    """Shorter is simpler, and then smaller."""
    return sum(map(len, cells)), [cell.lstrip("-") for cell in cells]
