"""Explains one port's wrong numbers on one problem. With no match, it claims nothing."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from harness.model import Case, Number, Problem
from harness.model.numbers import within
from harness.oracle.reference import Reference, reference_of
from harness.reference import Mistake
from harness.support.errors import ConformError
from harness.support.text import listing

# A mistake must account for nine tenths of the error, and fit about as well as the best one.
_UNEXPLAINED = 0.1
_AS_GOOD = 0.02
_NOISE = Decimal("1e-11")


@dataclass(frozen=True)
class Printed:
    """The numbers that a port printed for a case."""

    case: Case
    values: dict[str, str]

    @cached_property
    def wrong(self) -> list[Number]:
        return [m for m in self.case.expected if not m.matches(self.values[m.name])]


@dataclass(frozen=True)
class Finding:
    id: str | None
    sentence: str


def diagnose(problem: Problem, runs: Sequence[Printed]) -> list[Finding]:
    # Most mistakes are ruled out by the first failing case, so the cheapest one goes first.
    runs = sorted(runs, key=lambda run: (not run.wrong, run.case.input.size))
    if not runs or not runs[0].wrong:
        return []
    if _constant(runs):
        sentence = "the output is the same for every input; compute it from the file in {data}"
        return [Finding("constant-output", sentence)]
    if noise := _rounding_noise(runs):
        return noise
    if not problem.reference:
        return _printing_faults(runs)
    try:
        oracle = reference_of(problem)
        if _sides_with_the_port(oracle, runs):
            sentence = "the reference agrees with this port; check the value in expected.yaml"
            return [Finding(None, sentence)]
        found = [Finding(m.id, f"this matches {m.does}; {m.mend}") for m in _matches(oracle, runs)]
    except ConformError as error:
        return [
            *_printing_faults(runs),
            Finding(None, f"the reference could not be asked: {error.message}"),
        ]
    return found or _printing_faults(runs)


def _constant(runs: Sequence[Printed]) -> bool:
    """The data differs and asks for other numbers, but the output is the same."""
    shared = set.intersection(*(set(run.values) for run in runs))
    printed = {tuple(run.values[name] for name in shared) for run in runs}
    if len(printed) > 1 or any(m.name not in shared for run in runs for m in run.wrong):
        return False
    first = {metric.name: metric for metric in runs[0].case.expected}
    return any(
        run.case.input.digest != runs[0].case.input.digest and not first[m.name].matches(m.expected)
        for run in runs
        for m in run.case.expected
        if m.name in shared
    )


def _rounding_noise(runs: Sequence[Printed]) -> list[Finding]:
    """Errors in a double's last digits, on values that the suite holds to be exact."""
    zeros, whole = [], []
    for run in runs:
        for metric in run.wrong:
            printed, expected = run.values[metric.name], Decimal(metric.expected)
            near = within(printed, metric.expected, _NOISE * max(abs(expected), Decimal(1)))
            if metric.allowed or not near or not float(printed) % 1:
                return []
            if metric.exact:
                whole.append(f"{metric.name}: {metric.expected}.0")
            if not expected:
                zeros.append(metric.name)
    sentences = []
    if whole:
        mend = f"to allow for rounding, write `{whole[0]}`"
        sentences.append(f"a whole number in expected.yaml must match exactly; {mend}")
    if zeros:
        mend = f"set `absolute` in the tolerance of {listing(dict.fromkeys(zeros), 4)}"
        sentences.append(f"a relative tolerance allows no error around 0; {mend}, such as 1e-12")
    return [Finding(None, sentence) for sentence in sentences]


def _sides_with_the_port(oracle: Reference, runs: Sequence[Printed]) -> bool:
    """On every wrong metric, the reference agrees with the port and not with the stored value."""
    for run in runs:
        answer = oracle.solve(run.case.input) if run.wrong and run.case.stored else {}
        for metric in run.wrong:
            if metric.name not in answer or metric.matches(own := repr(answer[metric.name])):
                return False
            if not replace(metric, expected=own).matches(run.values[metric.name]):
                return False
    return True


def _matches(oracle: Reference, runs: Sequence[Printed]) -> list[Mistake]:
    error = max(_distance(r, {m.name: Decimal(m.expected) for m in r.case.expected}) for r in runs)
    near = min(1, error * _UNEXPLAINED)
    fits = []
    for mistake in oracle.mistakes if error > 1 / 2 else ():
        worst = 0.0
        for run in runs:
            worst = max(worst, _distance(run, oracle.mistaken(mistake, run.case.input)))
            if worst > near:
                break
        else:
            fits.append((worst, mistake))
    best = min((worst for worst, _ in fits), default=0)
    return [mistake for worst, mistake in fits if worst <= best + _AS_GOOD]


def _distance(run: Printed, answer: Mapping[str, float | Decimal] | None) -> float:
    """The largest gap between the two, in tolerances, beyond what printing rounds away."""
    worst = 0.0
    for metric in run.case.expected:
        printed, other = Decimal(run.values[metric.name]), (answer or {}).get(metric.name, math.nan)
        if not (printed.is_finite() and Decimal(other).is_finite()):
            return math.inf
        blur = 0 if metric.exact else _last_digit(printed) / 2
        if (gap := abs(printed - Decimal(other)) - blur) > 0:
            allowed = metric.allowed
            worst = max(worst, float(gap / allowed) if allowed else math.inf)
    return worst


def _last_digit(value: Decimal) -> Decimal:
    return Decimal(1).scaleb(min(0, int(value.as_tuple().exponent)))


def _printing_faults(runs: Sequence[Printed]) -> list[Finding]:
    """Faults of printing, which need no catalogue. They count only if they explain everything."""
    wrong = list(dict.fromkeys(metric.name for run in runs for metric in run.wrong))
    findings, flipped, short = [], [], []
    while wrong:
        name = wrong.pop(0)
        pairs = _pairs(runs, name, name)
        if all(_cut_short(text, metric) for text, metric in pairs):
            short.append(name)
        elif all(metric.matches(str(Decimal(text).copy_negate())) for text, metric in pairs):
            flipped.append(name)
        elif other := next((other for other in wrong if _swapped(runs, name, other)), None):
            wrong.remove(other)
            sentence = f"{name} and {other} are swapped; print each under the other's name"
            findings.append(Finding("swapped-metrics", sentence))
        else:
            return []
    if flipped:
        findings.append(Finding("flipped-sign", f"the sign of {listing(flipped)} is flipped"))
    if short:
        sentence = f"{listing(short, 4)} would be right with more decimals; print more of them"
        findings.append(Finding("too-few-decimals", sentence))
    return findings


def _pairs(runs: Sequence[Printed], printed: str, expected: str) -> list[tuple[str, Number]]:
    return [
        (run.values.get(printed, "NaN"), metric)
        for run in runs
        for metric in run.case.expected
        if metric.name == expected
    ]


def _swapped(runs: Sequence[Printed], one: str, other: str) -> bool:
    return all(m.matches(text) for text, m in _pairs(runs, one, other) + _pairs(runs, other, one))


def _cut_short(text: str, metric: Number) -> bool:
    printed, expected = Decimal(text), Decimal(metric.expected)
    if metric.matches(text):
        return True
    if not printed.is_finite() or not _last_digit(expected) < _last_digit(printed) < 1:
        return False
    gap, digit = abs(printed - expected), _last_digit(printed)
    return gap <= digit / 2 or (gap < digit and abs(printed) < abs(expected))
