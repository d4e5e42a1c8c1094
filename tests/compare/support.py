"""Compares what two programs printed, with no program run."""

from decimal import Decimal

from harness.compare.comparison import compare
from harness.compare.describing import differences
from harness.model import STDOUT, Answer, Leniency, Rules


def compared(expected, actual, rule=None, **options):
    for part in ("relative", "absolute"):
        if part in options:
            options[part] = Decimal(options[part])
    contents = (each.encode() if isinstance(each, str) else each for each in (expected, actual))
    answers = (Answer(streams={STDOUT: content}) for content in contents)
    rules = Rules(streams={STDOUT: rule} if rule else {}, options=Leniency(**options))
    return compare(*answers, rules)


def found(expected, actual, rule=None, **options):
    """Returns the place and both sides of each difference."""
    every = differences(compared(expected, actual, rule, **options))
    return [(each.where, each.expected, each.actual) for each in every]
