"""A port as an oracle: what it prints is what the others must."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from harness.model import (
    Case,
    Expectation,
    Items,
    Job,
    Outcome,
    Problem,
    Stage,
    Target,
    Transcript,
    UnreadableError,
)
from harness.model.lines import compare_lines, label, read_lines
from harness.model.numbers import read_number
from harness.oracle.interface import Answer, expectations, passes
from harness.support.errors import DataError, EngineError, SuiteError
from harness.support.text import clip, tail

_NO_BLAME = "No other port is to blame. Mend the reference"


@dataclass(frozen=True)
class PortOracle:
    problem: Problem
    target: Target
    run_twice: Callable[[Sequence[Job]], Iterator[tuple[Outcome, Outcome]]]

    def answers(self, cases: Sequence[Case]) -> list[Case | DataError]:
        outcomes = self.run_twice([Job(self.target, self.problem, case) for case in cases])
        return [self._answer(case, *pair) for case, pair in zip(cases, outcomes, strict=True)]

    def _answer(self, case: Case, first: Outcome, second: Outcome) -> Case | DataError:
        who = f"the reference, {self.target.name},"
        if first.stage is Stage.TOOLCHAIN:
            raise EngineError(f"{who} cannot run here: {first.detail}", "Use --runtime docker.")
        for outcome in (first, second):
            if not outcome.succeeded:
                step = "" if outcome.stage is Stage.RUN else f"has a {outcome.stage} that "
                message = (
                    f"{who} {step}{outcome.how_it_ended} on "
                    f"{case.name}\n{tail(outcome.stderr, 8)}".strip()
                )
                if first.refused and second.refused:
                    return DataError(
                        message, f"{_NO_BLAME} or the input, or give the case `fails: true`."
                    )
                raise SuiteError(message, f"{_NO_BLAME}.")
        try:
            answered = answered_by(self.problem, self.target, case, first)
            where = (
                _disagreement(self.problem, self.target, answered, second)
                if first != replace(second, seconds=first.seconds)
                else None
            )
        except UnreadableError as error:
            raise SuiteError(f"{who} {error}", f"{_NO_BLAME}.") from None
        if where:
            hint = (
                f"{_NO_BLAME}: look for a clock or a random seed, "
                "or declare the `outputs` that count."
            )
            raise SuiteError(f"{who} disagrees with itself from run to run, on {where}", hint)
        return answered


def answered_by(problem: Problem, target: Target, case: Case, outcome: Outcome) -> Case:
    """The case, expecting what the target printed. Raises UnreadableError if that is no answer."""
    if case.rows:
        return _rows_answered(problem, target, case, outcome)
    if not outcome.stdout.strip():
        raise UnreadableError(f"printed nothing on {case.name}")
    if (answer := _metrics(problem, case, outcome.stdout)) is None:
        path = case.transcript.path if case.transcript else None
        return replace(case, expected=(), transcript=Transcript(outcome.stdout, path))
    return replace(case, expected=expectations(problem, case, answer))


@lru_cache(maxsize=32)
def _stored_metrics(problem: Problem) -> tuple[dict[str, Expectation], set[str]]:
    """All of them, and the names that every case has: only those are asked of any input."""
    each_case = [
        {each.name: each for each in c.expected} for c in problem.cases.values() if c.expected
    ]
    every = {name: each for own in each_case for name, each in own.items()}
    return every, set(every).intersection(*each_case)


def _metrics(problem: Problem, case: Case, text: str) -> Answer | None:
    """None for output that is more than `name value` lines, in a problem that names no metric."""
    printed: dict[str, list[str]] = {}
    for line in text.split("\n"):
        if words := line.strip(" \t\r").split(maxsplit=1):
            printed.setdefault(words[0], []).append("".join(words[1:]))
    known, shared = _stored_metrics(problem)
    answer: dict[str, str | list[str]] = {}
    for name, texts in printed.items():
        output, words = problem.output(name), texts[0].split()
        is_list = isinstance(known.get(name), Items) or (output.type != "text" and len(words) > 1)
        try:
            value = list(map(output.read, words)) if is_list else output.read(texts[0])
        except UnreadableError as error:
            if name in known or name in problem.outputs:
                raise UnreadableError(
                    f"printed '{name} {clip(texts[0], 40)}', which {error}"
                ) from None
            continue
        if len(texts) == 1 and read_number(name) is None:
            answer[name] = value
    needed = {*problem.outputs, *(() if case.stored else shared)}
    if case.transcript or not (known or problem.outputs or len(answer) == len(printed)):
        return None
    if missing := sorted(needed - answer.keys()) or ([] if answer else ["any metric"]):
        raise UnreadableError(f"did not print {missing[0]} exactly once on {case.name}")
    return {
        name: value
        for name, value in answer.items()
        if name in known or name in problem.outputs or not problem.outputs
    }


def _rows_answered(problem: Problem, target: Target, case: Case, outcome: Outcome) -> Case:
    from harness.model import rows  # polars is slow to import

    frame, answers = rows.rows_of(case), rows.read_answers(outcome, problem, target.spec.separator)
    faults = {index: fault.how_it_ended for index, fault in outcome.row_faults.items()}
    for index in answers[rows.UNREADABLE].is_not_null().arg_true()[:1]:
        faults[index] = (
            f"printed {answers[rows.PRINTED][index]!r}, and {answers[rows.UNREADABLE][index]},"
        )
    if faults or outcome.rows_not_run:
        index = min(faults, default=0)
        raise UnreadableError(
            f"{faults.get(index, 'gave up')} on "
            f"{rows.place(problem, case, frame.row(index, named=True))}"
        )
    return rows.with_rows(case, rows.with_answers(problem, frame, answers))


def _disagreement(problem: Problem, target: Target, answered: Case, again: Outcome) -> str | None:
    other = answered_by(problem, target, answered, again)
    if answered.rows:
        from harness.model import rows

        first = rows.rows_of(answered)
        agree, _ = rows.compare(list(problem.outputs.values()), first, rows.rows_of(other))
        return next(
            (
                rows.place(problem, answered, first.row(i, named=True))
                for i in (~agree).arg_true()[:1]
            ),
            None,
        )
    if answered.transcript:
        one, two = read_lines(answered.transcript.text), read_lines(again.stdout)
        changed = (
            line
            for key, line in (two | one).items()
            if not compare_lines(one.get(key), two.get(key), problem.output).agrees
        )
        return next((f"{label(line, one)} of {answered.name}" for line in changed), None)
    answer = {each.name: each.expected for each in other.expected}
    return next(
        (
            f"{each.name} of {answered.name}"
            for each in answered.expected
            if not passes(answer, [each])
        ),
        None,
    )
