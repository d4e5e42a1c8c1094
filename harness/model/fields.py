"""A field says how the values under one name are read, and holds the one rule of tolerance."""

import dataclasses
import math
import re
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Literal

from harness.model.numbers import EXACT, likely_cause, read_number, read_truth, spells
from harness.model.spec import NESTED, ColumnSpec, ValueType

MAX_DIGITS = 17
ABOUT_ZERO = 1000
"""A value up to this many times its absolute tolerance counts as about 0."""
WHOLE = r"^[-+]?[0-9]+\.?$"
SHORT = r"^[-+]?[0-9]*(\.[0-9]{0,4})?$"
"""How money, dates and ids are written: at most four decimals, and no exponent."""

_ROUGH = Context(prec=8, Emax=EXACT.Emax, Emin=EXACT.Emin)
_is_whole, _is_short = re.compile(WHOLE).match, re.compile(SHORT).match

FieldType = ValueType | Literal["literal", "words", "bytes"] | None
"""A suite declares a ValueType. The others are for what it does not declare.

None     a metric: a number, which is a count if the expected value is written as a whole number
literal  a value of JSON: by value if it is a number, and otherwise exactly
words    a line of text: character by character, except for the numbers in it
bytes    exactly
"""


class UnreadableError(Exception):
    """What a program printed is not of the expected kind. The message says why."""


@dataclass(frozen=True, slots=True)
class Tolerance:
    relative: Decimal = Decimal("1e-4")
    absolute: Decimal = Decimal(0)
    is_noise: bool = False
    """Nobody wrote `relative`: it stands for the noise of doubles, which short numbers lack."""

    def with_parts(self, relative: Decimal | None, absolute: Decimal | None) -> "Tolerance":
        """Returns this tolerance with the parts that are given in place of its own."""
        return Tolerance(
            self.relative if relative is None else relative,
            self.absolute if absolute is None else absolute,
            self.is_noise and relative is None,
        )


NOISE = Tolerance(Decimal("1e-12"), is_noise=True)
NO_NOISE = Tolerance(Decimal(0), is_noise=True)
"""Takes its place for numbers that are stored exactly, and not printed from doubles."""


@dataclass(frozen=True, slots=True)
class Field:
    """Its methods take numbers as decimal text, so that the edge of a tolerance is exact."""

    name: str
    type: FieldType
    tolerance: Tolerance
    modulo: Decimal | None = None
    declared: ColumnSpec | None = dataclasses.field(default=None, hash=False)
    """For an output that is nested or has a pattern, of which the type does not say enough."""

    @property
    def is_numeric(self) -> bool:
        return self.type not in ("text", "boolean", "bytes", *NESTED)

    @property
    def is_nested(self) -> bool:
        return self.type in NESTED

    @property
    def spec(self) -> ColumnSpec:
        """What an output's cells in a file of vectors are checked against."""
        return self.declared or ColumnSpec.model_validate({"type": self.type})

    @property
    def inner(self) -> "Field":
        """The field of the values inside a nested one."""
        kind = self.spec.innermost
        return Field(self.name, "literal" if kind == "json" else kind, self.tolerance, self.modulo)

    def read(self, printed: str) -> str:
        """Returns a declared value in ordinary spelling, or raises UnreadableError."""
        if self.type == "text":
            return printed
        if self.type == "boolean":
            if (truth := read_truth(printed.strip(" "))) is None:
                raise UnreadableError("holds no truth value: print true or false")
            return truth
        if (number := read_number(printed.strip(" "))) is None:
            raise UnreadableError(f"holds no number: {likely_cause(printed)}")
        return number

    def is_exact(self, expected: str, actual: str = "0") -> bool:
        """Whether these are whole numbers, to which no tolerance applies."""
        if self.type is None:
            return expected.lstrip("+-").isdigit()
        if self.type in ("literal", "words"):
            return bool(_is_whole(expected) and _is_whole(actual))
        return self.type == "integer"

    def allowed(self, expected: str, actual: str = "0") -> Decimal:
        """Returns the largest error that is forgiven."""
        value, tolerance = Decimal(expected), self.tolerance
        if self.is_exact(expected, actual) or not value.is_finite():
            return Decimal(0)
        relative = EXACT.multiply(tolerance.relative, value.copy_abs())
        if tolerance.is_noise and _is_short(expected) and _is_short(actual):
            relative = Decimal(0)
        elif tolerance.is_noise and (_is_whole(expected) or _is_whole(actual)):
            relative = min(relative, Decimal("0.5"))  # a long id must not pass for its neighbour
        return max(relative, tolerance.absolute)

    def error(self, expected: str, actual: str) -> Decimal:
        wanted, given = Decimal(expected), Decimal(actual)
        if not (wanted.is_finite() and given.is_finite()):
            are_alike = wanted == given or (wanted.is_nan() and given.is_nan())
            return Decimal(0 if are_alike else "inf")
        gap = EXACT.subtract(given, wanted)
        return (EXACT.remainder_near(gap, self.modulo) if self.modulo else gap).copy_abs()

    def is_within(self, expected: str, actual: str) -> bool:
        """Whether two numbers agree. Two spellings of one double always do."""
        if self.error(expected, actual) <= self.allowed(expected, actual):
            return True
        if self.is_exact(expected, actual) or self.tolerance.is_noise:
            return False
        double = float(expected)
        return spells(actual, double) and spells(expected, double)

    def digits(self, expected: str, actual: str) -> float | None:
        """Returns to how many significant digits two numbers agree, or None if both are about 0."""
        error, size = self.error(expected, actual), Decimal(expected).copy_abs()
        if not error:
            return MAX_DIGITS
        if not error.is_finite():
            return 0
        if size <= ABOUT_ZERO * self.tolerance.absolute and self.is_within(expected, actual):
            return None
        if not size:
            return 0
        share = float(_ROUGH.divide(error, size))
        return abs(math.log10(min(1, max(share, 10**-MAX_DIGITS))))
