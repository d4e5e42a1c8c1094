"""What an answer must be. Each kind reads what a program printed, matches it and reports itself."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal

from harness.model.numbers import EXACT, likely_cause, read_number, read_truth, spells
from harness.model.results import MAX_DIGITS, MetricResult
from harness.model.spec import ValueType

ABOUT_ZERO = 1000
"""Up to this many times its absolute tolerance."""
_ROUGH = Context(prec=8, Emax=EXACT.Emax, Emin=EXACT.Emin)


class UnreadableError(Exception):
    """What was printed is not of the expected kind. The message completes "'x 1,5' …"."""


@dataclass(frozen=True, slots=True)
class Tolerance:
    relative: Decimal = Decimal("1e-4")
    absolute: Decimal = Decimal(0)


@dataclass(frozen=True, slots=True)
class Number:
    name: str
    expected: str
    tolerance: Tolerance
    modulo: Decimal | None = None
    type: ValueType | None = None
    """As declared. Without it, a value written as a whole number is a count."""

    def __repr__(self) -> str:
        """Fingerprints in stored results are made of this text, so it may never change."""
        text = f"Metric(name={self.name!r}, expected={self.expected!r}, tolerance={self.tolerance})"
        return f"{text} {self.type} {self.modulo}" if self.type else text

    @property
    def exact(self) -> bool:
        return self.type == "integer" if self.type else self.expected.lstrip("+-").isdigit()

    @property
    def allowed(self) -> Decimal:
        expected = Decimal(self.expected)
        if self.exact or not expected.is_finite():
            return Decimal(0)
        relative = EXACT.multiply(self.tolerance.relative, expected.copy_abs())
        return max(relative, self.tolerance.absolute)

    def read(self, printed: str) -> str:
        if (number := read_number(printed.strip(" "))) is None:
            raise UnreadableError(f"holds no number: {likely_cause(printed)}")
        return number

    def error(self, actual: str) -> Decimal:
        value, expected = Decimal(actual), Decimal(self.expected)
        if not (value.is_finite() and expected.is_finite()):
            return Decimal(0 if str(value) == str(expected) else "inf")
        gap = EXACT.subtract(value, expected)
        return (EXACT.remainder_near(gap, self.modulo) if self.modulo else gap).copy_abs()

    def matches(self, actual: str) -> bool:
        if self.error(actual) <= self.allowed:
            return True
        double = float(self.expected)
        return not self.exact and spells(actual, double) and spells(self.expected, double)

    def is_rounding_of(self, actual: str) -> bool:
        place = Decimal(self.expected).as_tuple().exponent
        return isinstance(place, int) and self.error(actual) <= Decimal((0, (5,), place - 1))

    def digits(self, actual: str) -> float | None:
        """To how many significant digits they agree. What conforms as about 0 has none to count."""
        error, expected = self.error(actual), Decimal(self.expected)
        if not error:
            return MAX_DIGITS
        if not error.is_finite():
            return 0
        if expected.copy_abs() <= ABOUT_ZERO * self.tolerance.absolute and self.matches(actual):
            return None
        if not expected:
            return 0
        share = float(_ROUGH.divide(error, expected.copy_abs()))
        return -math.log10(min(1, max(share, 10**-MAX_DIGITS))) + 0.0

    def result(self, actual: str | None) -> MetricResult:
        ok = actual is not None and self.matches(actual)
        modulo = f"{self.modulo:f}" if self.modulo else None
        allowed = f"{self.allowed.normalize():f}"
        return MetricResult(self.name, self.expected, actual, ok, allowed, modulo=modulo)


@dataclass(frozen=True, slots=True)
class Text:
    name: str
    expected: str

    def read(self, printed: str) -> str:
        return printed

    def matches(self, actual: str) -> bool:
        return actual == self.expected

    def digits(self, actual: str) -> None:
        return None

    def result(self, actual: str | None) -> MetricResult:
        return MetricResult(self.name, self.expected, actual, actual == self.expected, kind="text")


@dataclass(frozen=True, slots=True)
class Truth(Text):
    def read(self, printed: str) -> str:
        if (value := read_truth(printed.strip(" "))) is None:
            raise UnreadableError("holds no truth value: print true or false")
        return value


@dataclass(frozen=True, slots=True)
class Items:
    """A list, printed on one line."""

    name: str
    items: tuple[Number | Text, ...]

    @property
    def expected(self) -> str:
        return " ".join(item.expected for item in self.items)

    def read(self, printed: str) -> str:
        words = printed.split()
        return " ".join(map(self.items[0].read, words) if self.items else words)

    def matches(self, actual: str) -> bool:
        return len(actual.split()) == len(self.items) and not self._wrong(actual)

    def digits(self, actual: str) -> float | None:
        each = (item.digits(word) for item, word in zip(self.items, actual.split(), strict=False))
        return min((digits for digits in each if digits is not None), default=None)

    def result(self, actual: str | None) -> MetricResult:
        ok, note = actual is not None and self.matches(actual), ""
        if actual is not None and not ok:
            note = f"{len(actual.split()):,} values, not {len(self.items):,}"
            if len(actual.split()) == len(self.items):
                index, *others = self._wrong(actual)
                printed, expected = actual.split()[index], self.items[index].expected
                note = f"value {index + 1} is {printed}, expected {expected}"
                note += f"; {len(others):,} more differ" if others else ""
        return MetricResult(self.name, self.expected, actual, ok, kind="list", note=note)

    def _wrong(self, actual: str) -> list[int]:
        pairs = enumerate(zip(self.items, actual.split(), strict=True))
        return [index for index, (item, word) in pairs if not item.matches(word)]


Expectation = Number | Text | Items


@dataclass(frozen=True, slots=True)
class Output:
    """How the values of one name are compared."""

    name: str
    type: ValueType | None
    tolerance: Tolerance
    modulo: Decimal | None = None

    @property
    def is_numeric(self) -> bool:
        return self.type not in ("text", "boolean")

    def read(self, printed: str) -> str:
        return self.one("0").read(printed)

    def expect(self, value: str | Sequence[str]) -> Expectation:
        """The value is in ordinary spelling, as `read` gives it."""
        if isinstance(value, str):
            return self.one(value)
        return Items(self.name, tuple(map(self.one, value)))

    def one(self, value: str) -> Number | Text:
        match self.type:
            case "text":
                return Text(self.name, value)
            case "boolean":
                return Truth(self.name, value)
        return Number(self.name, value, self.tolerance, self.modulo, self.type)
