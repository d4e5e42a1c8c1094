"""Asks whether the smallest change to the inputs moves the right answer as far as a port is off."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import cycle

from harness.judge.printing import Pair, wrong_columns
from harness.model import Case, Finding, Input, Items, Printed, Problem
from harness.model.lines import printed_line, read_lines
from harness.support.errors import DataError

MAX_INPUTS = 8
MAX_BYTES = 100_000
# In units of a double's last place. Neighbours move opposite ways, so that differences move too.
_NUDGES = (1, -1, 5, -5)
_AS_FAR = 1 / 30
_FRACTION = re.compile(r"(?<![\w.])[0-9]*\.[0-9]+(?:[eE][-+]?[0-9]{1,3})?(?![\w.])")

Ask = Callable[[Sequence[Case]], list[Case | DataError]]


def sensitivity(problem: Problem, runs: Sequence[Printed], ask: Ask) -> list[Finding]:
    """It has to move both ways: a jump on one side is a boundary, which a port can get right."""
    pairs = [pair for own in (wrong_columns(runs) or {}).values() for pair in own if pair.wrong]
    inputs = list(dict.fromkeys(pair.run.input for pair in pairs))
    files = [given for given in inputs if not given.rows]
    if not pairs or len(files) > MAX_INPUTS or any(f.size > MAX_BYTES or f.files for f in files):
        return []
    if any(_nudged(given, 1).digest == given.digest for given in inputs):
        return []
    moved = {
        nudge: dict(
            zip(
                inputs,
                _answers(problem, [_nudged(given, nudge) for given in inputs], ask),
                strict=True,
            )
        )
        for nudge in _NUDGES
    }
    for pair in pairs:
        shifts = {
            nudge: _shift(problem, pair, answers[pair.run.input])
            for nudge, answers in moved.items()
        }
        both_ways = min(max(shifts[1], shifts[5]), max(shifts[-1], shifts[-5]))
        gap = abs(pair.a - pair.e)
        if not (max(shifts.values()) >= _AS_FAR * gap and both_ways >= _AS_FAR**2 * gap):
            return []
    what = (
        "a change in the inputs' sixteenth digit moves the "
        f"reference's {pairs[0].number.name} about as far"
    )
    mend = (
        "so rounding alone could part right programs here; "
        "match the order of operations, or use steadier inputs"
    )
    return [Finding("sensitive-input", f"{what}, {mend}")]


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


Answer = dict[str, str] | Case | None
"""A row's values, or a case with the oracle's expectations."""


def _answers(problem: Problem, inputs: list[Input], ask: Ask) -> Iterator[Answer]:
    rows = [given for given in inputs if given.rows]
    cases = [Case("nudged", given, ()) for given in inputs if not given.rows]
    found: dict[Input, Answer] = {}
    for case, answer in zip(cases, ask(cases) if cases else [], strict=True):
        found[case.input] = answer if isinstance(answer, Case) else None
    if rows:
        from harness.model.rows import batch_of, rows_of, shown_answer  # polars is slow to import

        cells = [given.read().decode().removesuffix("\n").split("\t") for given in rows]
        (batch,) = ask([batch_of(problem, Case("nudged", rows[0], ()), cells)])
        answers = rows_of(batch).iter_rows(named=True) if isinstance(batch, Case) else ()
        found |= {
            given: shown_answer(problem, row) for given, row in zip(rows, answers, strict=False)
        }
    return map(found.get, inputs)


def _shift(problem: Problem, pair: Pair, answer: Answer) -> float:
    """How far the pair's expected number has moved."""
    name, run = pair.number.name, pair.run
    if isinstance(answer, Case) and run.line:
        text = (
            answer.transcript.text
            if answer.transcript
            else "".join(f"{e.name} {e.expected}\n" for e in answer.expected)
        )
        line = read_lines(text).get(run.line)
        values = dict(printed_line(run.input, line, line, problem.output).values) if line else {}
    elif isinstance(answer, Case):
        values = {each.name: each.expected for each in answer.expected}
    else:
        values = answer or {}
    whole = next(each for each in run.expected if each.name == name)
    at = (
        [id(item) for item in whole.items].index(id(pair.number)) if isinstance(whole, Items) else 0
    )
    try:
        return abs(float(values[name].split()[at]) - pair.e)
    except (LookupError, ValueError):
        return 0
