"""Asks whether the smallest change to the inputs moves the right answer as far as a port is off."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import cycle

from harness.causes.numbers import Columns, all_wrong, digits_in
from harness.compare.comparison import compare
from harness.compare.evidence import every_pair
from harness.model import Case, Finding, Input, Job, Pair
from harness.model.row_lines import each_row
from harness.sources.interface import Source
from harness.support.errors import DataError

MAX_INPUTS = 8
MAX_BYTES = 100_000
MAX_VALUES = 20_000
# In units of a double's last place. Neighbours move opposite ways, so that differences move too.
_NUDGES = (1, 5)
_AS_FAR = Decimal(1) / 30
_FRACTION = re.compile(r"(?<![\w.])[0-9]*\.[0-9]+(?:[eE][-+]?[0-9]{1,3})?(?![\w.])")

Place = tuple[Input, str, str, int]


def sensitive_input(job: Job, columns: Columns, source: Source) -> list[Finding]:
    """It has to move both ways: a jump on one side is a boundary, which a port can get right."""
    pairs = all_wrong(columns)
    inputs = list(dict.fromkeys(pair.input for pair in pairs))
    files = [given for given in inputs if not given.rows]
    if len(files) > MAX_INPUTS or any(each.size > MAX_BYTES or each.files for each in files):
        return []
    if not digits_in(pair.wanted for pair in pairs) or not all(pair.error for pair in pairs):
        return []
    if any(_nudged(given, 1).digest == given.digest for given in inputs):
        return []
    reaches = []
    for sign in (1, -1):
        answers = [_nudged_numbers(job, inputs, sign * units, source) for units in _NUDGES]
        reaches.append([max(_reach(pair, numbers) for numbers in answers) for pair in pairs])
        if min(reaches[-1]) < _AS_FAR**2:
            return []
    if any(max(both_ways) < _AS_FAR for both_ways in zip(*reaches, strict=True)):
        return []
    sentence = (
        f"a change in the inputs' sixteenth digit moves the reference's {pairs[0].field.name} "
        "about as far, so rounding alone could make right programs differ here; "
        "match the order of operations, or use steadier inputs"
    )
    return [Finding("sensitive-input", sentence)]


def _place(pair: Pair) -> Place:
    return pair.input, pair.field.name, "" if pair.input.rows else pair.where, pair.position


def _reach(pair: Pair, numbers: dict[Place, Decimal]) -> Decimal:
    """Returns how far the expected number has moved, as a share of the port's error."""
    return abs(numbers.get(_place(pair), pair.wanted) - pair.wanted) / pair.error


def _nudged(given: Input, units: int) -> Input:
    signs = cycle((1, -1))

    def nudge(match: re.Match[str]) -> str:
        value = float(match[0])
        if value.is_integer() or not math.isfinite(value):
            return match[0]
        return f"{Decimal(repr(value + next(signs) * units * math.ulp(value))):f}"

    content = _FRACTION.sub(nudge, given.read().decode("latin-1")).encode("latin-1")
    args = tuple(_FRACTION.sub(nudge, argument) for argument in given.args)
    return replace(Input.of(given.path, given.name, content, given.rows), args=args)


def _nudged_numbers(
    job: Job, inputs: Sequence[Input], units: int, source: Source
) -> dict[Place, Decimal]:
    """Returns the source's numbers for the nudged inputs, each in its place for the original."""

    def case(given: Input) -> Case:
        return Case("nudged", _nudged(given, units), job.case.rules, status=job.case.status)

    files, rows = ([each for each in inputs if bool(each.rows) is kind] for kind in (False, True))
    asked = [(case(given), [given]) for given in files]
    if rows:
        from harness.model.rows import batch_of  # polars is slow to import

        cells = [next(each_row(_nudged(given, units))) for given in rows]
        asked.append((batch_of(job.problem, case(rows[0]), cells), rows))
    answered = source.answers([each for each, _ in asked])
    return {
        _place(pair): pair.wanted
        for answer, (_, originals) in zip(answered, asked, strict=True)
        for pair in _values(answer, originals)
        if pair.field.is_numeric and pair.wanted.is_finite()
    }


def _values(case: Case | DataError, originals: Sequence[Input]) -> list[Pair]:
    """Pairs an answer with itself, which gives each value the place that it has as evidence."""
    if isinstance(case, DataError) or not (answer := case.expected):
        return []
    comparison = compare(answer, answer, case.rules)
    if not case.rows and comparison.compared.total() > MAX_VALUES:
        return []
    return every_pair(comparison, lambda index: (originals[index if case.rows else 0], {}))
