"""A port as an oracle: what it prints is what the others must."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from harness.model import (
    Case,
    Expectation,
    Items,
    Job,
    Number,
    Outcome,
    Problem,
    Stage,
    Target,
    Transcript,
    UnreadableError,
)
from harness.model.lines import add_order, differing_lines, label, read_lines
from harness.model.numbers import read_number
from harness.oracle.interface import Answer, expectations, passes, with_point
from harness.support.errors import DataError, EngineError, SuiteError
from harness.support.text import clip, decode, tail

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
                    f"{case.name}\n{tail(decode(outcome.stderr), 8)}".strip()
                )
                if first.refused and second.refused:
                    return DataError(
                        message, f"{_NO_BLAME} or the input, or give the case `fails: true`."
                    )
                raise SuiteError(message, f"{_NO_BLAME}.")
        try:
            answered = self.answered(case, first)
            where = (
                _disagreement(self.problem, answered, self.answered(answered, second))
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

    def answered(self, case: Case, outcome: Outcome) -> Case:
        """The case, expecting what was printed. Raises UnreadableError if that is no answer."""
        problem, text = self.problem, decode(outcome.stdout)
        if case.rows:
            return _rows_answered(problem, self.target, case, outcome)
        if not text.strip():
            raise UnreadableError(f"printed nothing on {case.name}")
        answer, has_more = _metrics(problem, text)
        if case.transcript or (has_more and not (case.expected or self._has_a_log)):
            path = case.transcript.path if case.transcript else None
            return replace(case, expected=(), transcript=Transcript(text, path))
        return replace(case, expected=expectations(problem, case, _complete(problem, case, answer)))

    @cached_property
    def _has_a_log(self) -> bool:
        """Whether the suite says that lines other than metrics do not count.

        It does by declaring outputs, or by storing only metrics for a case that has such lines.
        """
        if self.problem.outputs:
            return True
        stored = (case for case in self.problem.cases.values() if case.expected)
        outcomes = self.run_twice([Job(self.target, self.problem, case) for case in stored])
        return any(_metrics(self.problem, decode(outcome.stdout))[1] for outcome, _ in outcomes)


@lru_cache(maxsize=32)
def _stored_metrics(problem: Problem) -> tuple[dict[str, Expectation], set[str]]:
    """All of them, and the names that every case has: only those are asked of any input."""
    each_case = [
        {each.name: each for each in c.expected} for c in problem.cases.values() if c.expected
    ]
    every = {name: each for own in each_case for name, each in own.items()}
    return every, set(every).intersection(*each_case)


def _metrics(problem: Problem, text: str) -> tuple[Answer, bool]:
    """The `name value` lines, and whether there are others."""
    printed: dict[str, list[str]] = {}
    for line in text.split("\n"):
        if words := line.strip(" \t\r").split(maxsplit=1):
            printed.setdefault(words[0], []).append("".join(words[1:]))
    known, _ = _stored_metrics(problem)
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
        if isinstance(stored := known.get(name), Number) and not stored.exact:
            value = with_point(value) if isinstance(value, str) else value  # %g prints 2.0 as 2
        if len(texts) == 1 and read_number(name) is None:
            answer[name] = value
    return answer, len(answer) < len(printed)


def _complete(problem: Problem, case: Case, answer: Answer) -> Answer:
    """The metrics that count. Raises UnreadableError if one is missing."""
    known, shared = _stored_metrics(problem)
    needed = {*problem.outputs, *(() if case.stored else shared)}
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


def _disagreement(problem: Problem, answered: Case, other: Case) -> str | None:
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
    if answered.transcript and other.transcript:
        one, two = read_lines(answered.transcript.text), read_lines(other.transcript.text)
        add_order([one, two], problem.output)
        changed = differing_lines(one, two, problem.output)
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
