"""A port as the source: what it does is what the others must."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from harness.compare.comparison import compare
from harness.compare.describing import differences
from harness.formats.outcomes import read_outcome
from harness.model import Answer, Case, Job, Outcome, Problem, Stage, Target
from harness.support.build_log import first_errors
from harness.support.errors import DataError, EngineError, SuiteError
from harness.support.text import decode, tail

_NO_BLAME = "No other port is to blame. Fix the reference"


@dataclass(frozen=True)
class PortSource:
    problem: Problem
    target: Target
    run_twice: Callable[[Sequence[Job]], Iterator[tuple[Outcome, Outcome]]]

    def answers(self, cases: Sequence[Case]) -> list[Case | DataError]:
        # What a case stores does not narrow what is read, so that `expect` sees what it lacks.
        jobs = [Job(self.target, self.problem, replace(case, answer=None)) for case in cases]
        outcomes = self.run_twice(jobs)
        return [
            job.case.expecting(self._answer(job, *pair))
            for job, pair in zip(jobs, outcomes, strict=True)
        ]

    @property
    def _who(self) -> str:
        return f"the reference, {self.target.name},"

    def _answer(self, job: Job, first: Outcome, second: Outcome) -> Answer:
        answer = self._read(job, first)
        if not first.same_as(second) or first.stderr != second.stderr:
            again = compare(answer, self._read(job, second), job.case.rules)
            if not again.agrees:
                where = differences(again, 1)[0].where
                raise SuiteError(
                    f"{self._who} disagrees with itself from run to run, "
                    f"on {where} of {job.case.name}",
                    f"{_NO_BLAME}: look for a clock or a random seed. To leave such output out, "
                    "give it a `mask` under `compare`, or declare the `outputs` that count.",
                )
        return replace(
            answer, reference=self.target.name, log=tail(decode(first.stderr[-2000:]), 1)
        )

    def _read(self, job: Job, outcome: Outcome) -> Answer:
        """Raises an error unless the outcome is an answer. A refusal is one."""
        if outcome.stage is Stage.TOOLCHAIN:
            raise EngineError(
                f"{self._who} cannot run here: {outcome.detail}", "Use --runtime docker."
            )
        if not (outcome.succeeded or outcome.refused):
            step = "" if outcome.stage is Stage.RUN else f"has a {outcome.stage} that "
            shortened = tail if outcome.stage is Stage.RUN else first_errors
            said = shortened(decode(outcome.stderr), 8)
            message = f"{self._who} {step}{outcome.how_it_ended} on {job.case.name}\n{said}"
            raise SuiteError(message.strip(), f"{_NO_BLAME}.")
        answer = read_outcome(job, outcome, None)
        if answer.faults:
            message = f"{self._who} gives no answer on {job.case.name}: {answer.faults[0]}"
            raise SuiteError(message, f"{_NO_BLAME}.")
        return answer
