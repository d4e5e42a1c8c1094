"""Explains one port's wrong answers on one problem. With no match, it claims nothing."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from harness.judge.causes import causes
from harness.judge.printing import constant_output, last_digit
from harness.model import Expectation, Finding, Items, Number, Printed, Problem
from harness.model.numbers import read_number
from harness.oracle.interface import Answer, Oracle, as_printed, passes
from harness.oracle.reference import Reference, reference_of
from harness.oracle.solvers import SOLVE, name_of
from harness.reference import Mistake
from harness.support.errors import ConformError
from harness.workflows.sensitivity import sensitivity

# A mistake must account for nine tenths of the error, and fit about as well as the best one.
_UNEXPLAINED = 0.1
_AS_GOOD = 0.02


def diagnose(
    problem: Problem, runs: Sequence[Printed], oracle: Oracle | None, stored: bool = True
) -> list[Finding]:
    """Unless the expected values are `stored` or the reference's, reference.py has no say."""
    if not any(run.wrong for run in runs):
        return []
    if constant := constant_output(runs):
        return constant
    general = causes(runs)
    try:
        if (
            stored
            and isinstance(problem.reference, Path)
            and (known := _from_the_catalogue(reference_of(problem), runs))
        ):
            return known + [each for each in general if each.id == "single-precision"]
        if oracle and not any(each.id for each in general):
            return sensitivity(problem, runs, oracle.answers) + general
    except ConformError as error:
        return [*general, Finding(None, f"the reference could not be asked: {error.message}")]
    return general


def _from_the_catalogue(reference: Reference, runs: Sequence[Printed]) -> list[Finding]:
    # Most mistakes are ruled out by the first failing case, so the cheapest one goes first.
    runs = sorted(runs, key=lambda run: (not run.wrong, run.input.size))
    if any(run.line for run in runs):
        return []
    if all(_sides_with_the_port(reference, run) for run in runs if run.wrong):
        where = runs[0].input.path.name if runs[0].cells else reference.problem.file.name
        return [Finding(None, f"the reference agrees with this port; check the value in {where}")]
    return [Finding(m.id, f"this matches {m.does}; {m.mend}") for m in _matches(reference, runs)]


def _sides_with_the_port(reference: Reference, run: Printed) -> bool:
    """On every wrong value, the reference agrees with the port and not with the stored one."""
    if not run.expected or (answer := reference.reply(SOLVE, run.input).answer) is None:
        return False
    for each in run.wrong:
        if each.name not in answer or passes(answer, [each]):
            return False
        if (
            not reference.problem.output(each.name)
            .expect(answer[each.name])
            .matches(run.values[each.name])
        ):
            return False
        if isinstance(each, Number) and not replace(
            each, expected=as_printed(answer[each.name])
        ).matches(run.values[each.name]):
            return False
    return True


def _matches(reference: Reference, runs: Sequence[Printed]) -> list[Mistake]:
    error = max(_distance(run, {each.name: each.expected for each in run.expected}) for run in runs)
    near = min(1, error * _UNEXPLAINED)
    fits = []
    reference.replies(
        [name_of(mistake) for mistake in reference.mistakes if error > 1 / 2], [runs[0].input]
    )
    for mistake in reference.mistakes if error > 1 / 2 else ():
        worst = 0.0
        for run in (run for run in runs if run.expected):
            worst = max(worst, _distance(run, reference.reply(name_of(mistake), run.input).answer))
            if worst > near:
                break
        else:
            fits.append((worst, mistake))
    best = min((worst for worst, _ in fits), default=0)
    return [mistake for worst, mistake in fits if worst <= best + _AS_GOOD]


def _distance(run: Printed, answer: Answer | None) -> float:
    """The largest gap between the two, in tolerances, beyond what printing rounds away."""
    if answer is None or any(each.name not in answer for each in run.expected):
        return math.inf
    return max(
        (_gap(each, run.values[each.name], as_printed(answer[each.name])) for each in run.expected),
        default=0,
    )


def _gap(expected: Expectation, printed: str, other: str) -> float:
    if isinstance(expected, Items):
        columns = expected.items, printed.split(), other.split()
        if len(set(map(len, columns))) == 1:
            return max(map(_gap, *columns), default=0)
    if (
        not isinstance(expected, Number)
        or read_number(other) is None
        or not Decimal(printed).is_finite()
    ):
        return 0 if printed == other else math.inf
    blur = 0 if expected.exact else last_digit(Decimal(printed)) / 2
    if (gap := replace(expected, expected=other).error(printed) - blur) <= 0:
        return 0
    return float(gap / expected.allowed) if expected.allowed else math.inf
