"""What an answer must be. Each kind reads what a program printed, and matches it."""

from dataclasses import dataclass
from decimal import Decimal

from harness.model.numbers import EXACT, likely_cause, read_number, spells, within
from harness.model.results import MetricResult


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

    def __repr__(self) -> str:
        """Fingerprints in stored results are made of this text, so it may never change."""
        return f"Metric(name={self.name!r}, expected={self.expected!r}, tolerance={self.tolerance})"

    @property
    def exact(self) -> bool:
        return self.expected.lstrip("+-").isdigit()

    @property
    def allowed(self) -> Decimal:
        if self.exact:
            return Decimal(0)
        relative = EXACT.multiply(self.tolerance.relative, Decimal(self.expected).copy_abs())
        return max(relative, self.tolerance.absolute)

    def read(self, printed: str) -> str:
        if (number := read_number(printed)) is None:
            raise UnreadableError(f"holds no number: {likely_cause(printed)}")
        return number

    def matches(self, actual: str) -> bool:
        if within(actual, self.expected, self.allowed):
            return True
        double = float(self.expected)
        return not self.exact and spells(actual, double) and spells(self.expected, double)

    def result(self, actual: str | None) -> MetricResult:
        ok = actual is not None and self.matches(actual)
        return MetricResult(self.name, self.expected, actual, ok, f"{self.allowed.normalize():f}")


Expectation = Number
