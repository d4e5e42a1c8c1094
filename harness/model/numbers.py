"""Numbers as languages print them, compared as decimal text so that the boundary is exact."""

import math
import re
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal

# Sums and products in this context are never rounded.
EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)
MAX_CHARACTERS = 1100

_SPELLING = str.maketrans("¯−dD", "--ee")
_FINITE = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?0*[0-9]{1,4})?")
# Fortran drops the E to make room for a third digit in the exponent.
_FORTRAN = re.compile(r"([+-]?[0-9]*\.[0-9]+|[+-]?[0-9]+\.)([+-][0-9]{3})")
_NOT_FINITE = re.compile(r"([+-]?)(?:(nan(?:\(\w*\))?)|inf|infinity|∞)(?:\.0)?", re.IGNORECASE)
JSON_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
TRUTH_VALUES = {
    **dict.fromkeys(("true", "t", ".true.", ".t.", "#t", "#true", "1", "yes", "y"), "true"),
    **dict.fromkeys(
        ("false", "f", ".false.", ".f.", "#f", "#false", "0", "no", "n", "nil"), "false"
    ),
}
_CAUSES = (
    (r"", "the value is missing"),
    (r".*\r.*", "its lines end in CR alone; end them with LF"),
    (r".*\x1b.*", "it holds a terminal colour code"),
    (r".*\0.*", "it holds a NUL character"),
    (r".*\\n.*", "it holds a backslash and an n in place of a line end"),
    (r"(np|numpy)\.\w+\(.*\)", "that is NumPy's repr; print float(value)"),
    (r"[a-z][\w.:]*[({].*[)}]|(just|some) .*", "the number is in a wrapper; print what it holds"),
    (r"\[1\] .*", "R's print() adds the [1]; use cat()"),
    (r"[\[({].*[\])}]", "it is in brackets; print the number, not a list that holds it"),
    (r"[\"'].*|.*[\"']", "print it without quotes"),
    (r"[-+]?0x[\da-f.]+(p[-+]?\d+)?", "it is hexadecimal; print it like 0.75, with %g and not %a"),
    (r"[-+]?[\d.]+(e[-+]?\d+)?([flmnu]+|_?[fiu]\d+)", "print it without the suffix of its type"),
    (r"[-+]?\d*\.\d+(e[-+]?\d+)?[,;]", "print nothing after the number"),
    (
        r"[-+]?[\d.]*,[\d,.]*(e[-+]?\d+)?",
        "a comma comes from a locale; print a point and no groups",
    ),
    (r"[-+]?[*#%?]+[\d.*#]*", "the field overflowed; print into a wider one"),
    (r"[-+\d.]+_[\d._]+", "print digits without separators"),
    (r"[\d.]+ ?([-+]|CR|DB)", "the sign belongs in front"),
    (r"[-+] +[\d.]+", "there is a space after the sign"),
    (r"[=:].*", "print the name and the value with only a space between"),
    (r"[-+]?\d+/\d+", "print a decimal, not a fraction"),
    (r"[-+]?[\d.]+ ?%", "print a plain number, not a percentage"),
    (r"\S+[ \t].*", "there is more than one word after the name"),
)


def read_number(text: str) -> str | None:
    """The number in ordinary spelling, with its digits as printed; None if it is not one."""
    if len(text) > MAX_CHARACTERS:
        return None
    text = text.translate(_SPELLING)
    if fortran := _FORTRAN.fullmatch(text):
        text = f"{fortran[1]}e{fortran[2]}"
    if _FINITE.fullmatch(text):
        value = Decimal(text)
        return str(value) if "e" in text.lower() else f"{value:f}"
    if match := _NOT_FINITE.fullmatch(text):
        return "NaN" if match[2] else f"{match[1].strip('+')}Infinity"
    return None


def read_truth(text: str) -> str | None:
    """`true` or `false`, however a language prints it."""
    return TRUTH_VALUES.get(text.lower())


def likely_cause(text: str) -> str:
    causes = (why for form, why in _CAUSES if re.fullmatch(form, text[:100], re.IGNORECASE))
    return next(causes, "print it like 0.75 or 7.5e-1")


def within(actual: str, expected: str, allowed: Decimal) -> bool:
    value = Decimal(actual)
    return value.is_finite() and EXACT.subtract(value, Decimal(expected)).copy_abs() <= allowed


def spells(text: str, double: float) -> bool:
    """Whether a program could print that double so: it reads back, and no digit is made up."""
    if float(text) != double or not math.isfinite(double):
        return False
    printed = Decimal(text).normalize(EXACT)
    last_digit = Decimal(1).scaleb(printed.as_tuple().exponent, EXACT)  # type: ignore[arg-type]
    return EXACT.subtract(printed, Decimal(double)).copy_abs() < last_digit
