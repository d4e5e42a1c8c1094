"""An oracle made of the ports themselves."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

from harness.judge.grouping import group_lines
from harness.model import (
    Case,
    Job,
    Problem,
    Stage,
    Target,
    Transcript,
    UnreadableError,
)
from harness.oracle.port import PortOracle
from harness.runtime.runner import Runner
from harness.support.errors import DataError, EngineError
from harness.workflows.answers import run_twice
from harness.workflows.diff import Outcomes, outcomes_by_part


def voters(targets: Sequence[Target]) -> list[Target]:
    """A port and its variants share their mistakes, so among other ports they have one vote."""
    families: dict[str, Target] = {}
    for target in targets:
        families.setdefault(target.name.partition("@")[0], target)
    return list(families.values() if len(families) > 1 else targets)


@dataclass(frozen=True)
class Majority:
    """The oracle where there is no reference: what most ports answer, or in a tie the first."""

    problem: Problem
    targets: Sequence[Target]
    runner: Runner

    @cached_property
    def _oracles(self) -> dict[Target, PortOracle]:
        run = partial(run_twice, self.runner)
        return {target: PortOracle(self.problem, target, run) for target in self.targets}

    def answers(self, cases: Sequence[Case]) -> list[Case | DataError]:
        jobs = [Job(target, self.problem, case) for case in cases for target in self.targets]
        found = {}
        for _, case, outcomes in outcomes_by_part(self.runner, jobs):
            for target, outcome in outcomes.items():
                self.runner.remember(Job(target, self.problem, case), outcome)
            found[case] = self._answer(case, outcomes)
        return [found[case] for case in cases]

    def _answer(self, case: Case, outcomes: Outcomes) -> Case | DataError:
        working = {target: outcome for target, outcome in outcomes.items() if outcome.succeeded}
        if sum(outcome.stage is not Stage.TOOLCHAIN for outcome in outcomes.values()) < 2:
            raise EngineError(
                "it takes two ports that can run here to compare", "Use --runtime docker."
            )
        if working and case.rows:
            from harness.judge.row_grouping import group_rows
            from harness.model.rows import with_rows

            return with_rows(case, group_rows(self.problem, case, working)[1])
        grouping = group_lines(self.problem, case, {t.name: o for t, o in working.items()})
        for target in sorted(working, key=lambda target: grouping.outvoted(target.name)):
            with suppress(UnreadableError):
                return self._oracles[target].answered(case, working[target])
        if all(outcome.refused for outcome in outcomes.values()):
            return DataError("every port refuses it", "Declare the `table` that inputs must fit.")
        if case.rows:
            from harness.model.rows import answered

            return answered(self.problem, case, [None] * case.input.rows)
        return replace(case, transcript=Transcript("any answer"))
