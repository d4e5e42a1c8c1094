"""The ports themselves as the source: what most of them answer, or in a tie the first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from harness.compare.comparison import compare
from harness.formats.outcomes import read_outcome
from harness.model import Answer, Case, Job, Outcome, Problem, Stage, Target
from harness.support.errors import DataError, EngineError

Outcomes = Mapping[Job, Outcome]
"""Of several ports on one input, in the order in which a tie is decided."""


def voters(targets: Sequence[Target]) -> list[Target]:
    """A port and its variants share their mistakes, so among other ports they have one vote."""
    families: dict[str, Target] = {}
    for target in targets:
        families.setdefault(target.name.partition("@")[0], target)
    return list(families.values() if len(families) > 1 else targets)


@dataclass(frozen=True)
class Majority:
    problem: Problem
    targets: Sequence[Target]
    run: Callable[[Sequence[Job]], Iterator[Outcomes]]

    def answers(self, cases: Sequence[Case]) -> list[Case | DataError]:
        jobs = [Job(target, self.problem, case) for case in cases for target in self.targets]
        found: list[Case | DataError] = []
        for outcomes in self.run(jobs):
            if sum(outcome.stage is not Stage.TOOLCHAIN for outcome in outcomes.values()) < 2:
                message = "it takes two ports that can run here to compare"
                raise EngineError(message, "Use --runtime docker.")
            found.append(expecting_the_majority(outcomes))
        return found


def expecting_the_majority(outcomes: Outcomes) -> Case:
    """Returns the case of these outcomes, expecting nothing if none of them is an answer.

    If the problem's reference is among the ports, its answer holds wherever it has one.
    """
    case = next(iter(outcomes)).case
    voting = voters([job.target for job in outcomes])
    answers = {
        job: read_outcome(job, outcome, None)
        for job, outcome in outcomes.items()
        if (outcome.succeeded or outcome.refused) and (job.target in voting or _is_reference(job))
    }
    if answers and case.rows:
        return case.expecting(_by_row(answers))
    answers = {job: answer for job, answer in answers.items() if not answer.faults}
    return case.expecting(_whole(answers, outcomes)) if answers else replace(case, answer=None)


def _is_reference(job: Job) -> bool:
    return job.target.name == job.problem.reference


def _whole(answers: Mapping[Job, Answer], outcomes: Outcomes) -> Answer:
    def is_unexpected_refusal(job: Job) -> bool:
        return (
            answers[job].is_refusal
            and not job.case.fails
            and job.case.status != answers[job].status
        )

    # In a tie, a program that fails is likelier to be at fault than one that does not.
    candidates = sorted(
        answers, key=lambda job: (not _is_reference(job), is_unexpected_refusal(job))
    )
    if len(candidates) <= 2 or _is_reference(candidates[0]):
        return answers[candidates[0]]
    votes = {}
    for job in candidates:
        others = (read_outcome(other, outcomes[other], answers[job]) for other in answers)
        votes[job] = sum(
            compare(answers[job], other, job.case.rules, align=False).agrees for other in others
        )
        if 2 * votes[job] > len(answers):
            break
    return answers[max(votes, key=votes.__getitem__)]


def _by_row(answers: Mapping[Job, Answer]) -> Answer:
    """Each row is a test of its own, and so has a majority of its own."""
    from harness.compare.rows import rows_that_agree  # polars is slow to import
    from harness.model.columns import as_series
    from harness.model.rows import answered_rows

    votes = {
        job: answered_rows(answer).cast(int) * (len(answers) + 1 if _is_reference(job) else 1)
        for job, answer in answers.items()
    }
    for one, other in combinations(answers, 2) if len(answers) > 2 else ():
        agree = rows_that_agree(compare(answers[one], answers[other], one.case.rules)).cast(int)
        votes[one] += agree
        votes[other] += agree
    first, *others = answers
    most, chosen = votes[first], [as_series(column.values) for column in answers[first].columns]
    for job in others:
        if (wins := votes[job] > most).any():
            most = votes[job].zip_with(wins, most)
            columns = zip(answers[job].columns, chosen, strict=True)
            chosen = [as_series(own.values).zip_with(wins, rest) for own, rest in columns]
    pairs = zip(answers[first].columns, chosen, strict=True)
    return Answer(columns=tuple(replace(column, values=values) for column, values in pairs))
