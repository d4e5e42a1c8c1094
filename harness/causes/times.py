"""Times that are off by whole hours, as from one time zone to another."""

import re
from collections.abc import Sequence
from datetime import date

from harness.causes.numbers import wrong
from harness.model import Finding, Pair
from harness.support.text import count

MAX_HOURS = 26
"""No two time zones are further apart."""
_EPOCH_SECONDS = (10**8, 10**10)  # from 1973 to 2286
_HOUR = re.compile(
    r"(?<![0-9:+-])((?:[0-9]{4}-[0-9]{2}-[0-9]{2}[T ])?[0-9]{2})(?=(?::[0-5][0-9]){2})"
)


def whole_hours(pairs: Sequence[Pair]) -> list[Finding]:
    failing, shifts = wrong(pairs), set[int]()
    for pair in failing:
        if not (own := _epoch_shifts(pair) or _clock_shifts(pair)):
            return []
        shifts |= own
    least, most = sorted((min(shifts), max(shifts)), key=abs)
    # Summer time adds an hour to some.
    if abs(most - least) > 1 or abs(most) > MAX_HOURS:
        return []
    if len({pair.whole[0] for pair in failing}) < (2 if least == most else 6):
        return []
    hours = ("" if least == most else f"{abs(least)} or ") + count(abs(most), "hour")
    what = f"every wrong time is {hours} {'late' if most > 0 else 'early'}"
    return [Finding("constant-offset", f"{what}; look for a time zone, or summer time")]


def _epoch_shifts(pair: Pair) -> set[int]:
    """Returns the hours between two counts of seconds or of milliseconds, if they are whole."""
    if not (pair.field.is_numeric and pair.wanted.is_finite() and pair.given.is_finite()):
        return set()
    first, last = _EPOCH_SECONDS
    for second in (1, 1000):
        if all(first * second <= time < last * second for time in (pair.wanted, pair.given)):
            hours, rest = divmod(pair.given - pair.wanted, 3600 * second)
            return {int(hours)} if hours and not rest else set()
    return set()


def _clock_shifts(pair: Pair) -> set[int]:
    """Returns the hours between times such as 12:05:00, if nothing else in the text differs."""
    expected, actual = (_HOUR.split(text or "") for text in pair.whole)
    if expected[::2] != actual[::2]:
        return set()
    try:
        return set(map(_hours_between, expected[1::2], actual[1::2])) - {0}
    except ValueError:
        return set()


def _hours_between(expected: str, actual: str) -> int:
    """Each is an hour, after a date or alone. Alone, 23 is an hour before 00."""
    hours = int(actual[-2:]) - int(expected[-2:])
    if len(expected) == len(actual) == 2:
        return (hours + 11) % 24 - 11
    days = date.fromisoformat(actual[:10]) - date.fromisoformat(expected[:10])
    return 24 * days.days + hours
