"""Runs ports on the same inputs, and compares them with each other."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from harness.judge.grouping import Grouping, Groups, group_lines, outputs_of
from harness.judge.hints import hints
from harness.judge.verdict import judge
from harness.model import (
    Case,
    Comparison,
    Job,
    Outcome,
    Pattern,
    Printed,
    Problem,
    Result,
    Stage,
    Status,
    Target,
    Transcript,
)
from harness.model.comparison import MAX_DIFFERENCES
from harness.model.lines import differing_lines, read_lines
from harness.model.results import least_digits
from harness.oracle.port import PortOracle
from harness.plan.jobs import Plan
from harness.runtime.runner import Runner
from harness.support.errors import Exit, UsageError
from harness.support.text import decode, listing, printable
from harness.workflows.answers import run_twice
from harness.workflows.diagnosis import diagnose

_CLOCK = re.compile(r"\d:\d\d:\d\d|\b\d{10}\b")
_REORDERED = "the order of lines with other first words, in which the programs differ"
Outcomes = dict[Target, Outcome]


def outcomes_by_part(
    runner: Runner, jobs: Sequence[Job]
) -> Iterator[tuple[Problem, Case, Outcomes]]:
    """In the order of the jobs. Until its turn, what a program printed waits on disk."""
    parts = [replace(job, case=part) for job in jobs for part in job.case.parts]
    runner.progress.planned(len(parts))
    kept: dict[Job, Callable[[], Outcome]] = {}
    for job, outcome in runner.outcomes(parts):
        kept[job] = outcome.spooled()
        runner.progress.finished(Result(*job.key, Status.PASS))
    by_part: dict[Case, list[Job]] = {}
    for job in parts:
        by_part.setdefault(job.case, []).append(job)
    for part, own in by_part.items():
        yield own[0].problem, part, {job.target: kept.pop(job)() for job in own}


class Differ:
    def __init__(self, runner: Runner, ignore: re.Pattern[str] | None) -> None:
        self._runner, self._ignore = runner, ignore
        self._found = Comparison()
        self._patterns: dict[Groups, Pattern] = {}
        self._evidence: dict[tuple[Target, Problem], list[Printed]] = {}
        self._leaders: dict[Problem, Target] = {}
        self._checked_twice: set[Target] = set()
        self._absent: dict[Target, str] = {}
        self._ran_at = 0.0

    def compare(self, plan: Plan) -> Comparison:
        takers: dict[Case, list[Job]] = {}
        for job in sorted(plan.jobs, key=lambda job: job.target.name != job.problem.reference):
            takers.setdefault(job.case, []).append(job)
        found = self._found
        found.left_out = list(plan.left_out)
        if alone := [jobs[0].title for jobs in takers.values() if len(jobs) == 1]:
            found.left_out.append(f"{listing(alone)}, which only one port takes")
        jobs = [job for own in takers.values() if len(own) > 1 for job in own]
        if not jobs or set(plan.named) - {job.target.name for job in jobs}:
            raise UsageError(
                "it takes two ports on the same case to compare",
                "`conform list` shows what each port takes.",
            )
        self._runner.warm_up(jobs)
        for problem, part, outcomes in outcomes_by_part(self._runner, jobs):
            self._ran_at = self._ran_at or time.monotonic()
            self._compare_part(problem, part, outcomes)
        found.patterns = list(self._patterns.values())
        self._diagnose()
        self._conclude(plan)
        return found

    def _compare_part(self, problem: Problem, part: Case, outcomes: Outcomes) -> None:
        outcomes = {t: o for t, o in outcomes.items() if self._has_answer(Job(t, problem, part), o)}
        if len(outcomes) < 2:
            return
        if part.rows:
            from harness.judge.row_grouping import group_rows  # polars is slow to import

            grouping, _ = group_rows(problem, part, outcomes)
            self._found.rows += grouping.compared
        else:
            if part.fails:
                outcomes = {
                    t: Outcome(stdout=f"refused {'yes' if o.refused else 'no'}".encode())
                    for t, o in outcomes.items()
                }
            grouping = group_lines(
                problem,
                part,
                {t.name: o for t, o in outcomes.items()},
                None if part.fails else self._ignore,
            )
        self._add(problem, grouping, list(outcomes))
        if grouping.patterns and not part.fails:
            self._look_for_unsteady_output(problem, part, outcomes, grouping)

    def _has_answer(self, job: Job, outcome: Outcome) -> bool:
        if outcome.stage is Stage.TOOLCHAIN:
            self._absent[job.target] = outcome.detail
            return False
        if job.case.fails and (outcome.succeeded or outcome.refused):
            return True
        if outcome.succeeded and (job.case.rows or decode(outcome.stdout).strip()):
            return True
        # Judged against any line at all, it is told how it failed. Nothing is excused here.
        case = replace(job.case, expected=(), transcript=Transcript("anything"), stored=False)
        result = judge(replace(job, case=case), outcome).result
        causes = hints(job, outcome, self._runner.runtime.sandboxed)
        self._found.failures.append(replace(result, explanations=tuple(map(printable, causes))))
        return False

    def _add(self, problem: Problem, grouping: Grouping, targets: list[Target]) -> None:
        found = self._found
        found.compared += grouping.compared
        found.values += grouping.values
        if grouping.is_reordered and not grouping.patterns and _REORDERED not in found.left_out:
            found.left_out.append(_REORDERED)
        found.differences += grouping.differences[: MAX_DIFFERENCES - len(found.differences)]
        for groups, pattern in grouping.patterns.items():
            found.different += pattern.count
            self._patterns.setdefault(groups, Pattern(pattern.first)).count += pattern.count
        if grouping.patterns:
            self._leaders.setdefault(problem, min(targets, key=lambda t: grouping.outvoted(t.name)))
        for target in targets:
            name, evidence = target.name, self._evidence.setdefault((target, problem), [])
            found.digits[name] = least_digits([found.digits.get(name), grouping.digits[name]])
            own = grouping.evidence[name]
            evidence += own if len(evidence) < 5000 or not own or not own[0].cells else own[::50]

    def _look_for_unsteady_output(
        self, problem: Problem, part: Case, outcomes: Outcomes, grouping: Grouping
    ) -> None:
        """The ports at the first difference run again, once each."""
        first = grouping.differences[0]
        names = {group[0] for group in first.groups}
        targets = [
            t
            for t in outcomes
            if t.name in names and t not in self._checked_twice and not outcomes[t].row_faults
        ]
        self._checked_twice.update(targets)
        if targets and any(
            _CLOCK.search(answer) for each in grouping.differences for answer in each.answers
        ):
            time.sleep(max(0, self._ran_at + 1.05 - time.monotonic()))  # so that a clock has moved
        for job, again in self._runner.outcomes([Job(target, problem, part) for target in targets]):
            if changed := _changed(job, outcomes[job.target], again, self._ignore):
                self._found.unsteady[job.target.name] = changed[:20]
                if not (part.rows or self._found.ignore):
                    self._found.ignore = _pattern_for(changed, outcomes[job.target])

    def _diagnose(self) -> None:
        for (target, problem), evidence in self._evidence.items():
            if problem not in self._leaders or self._found.unsteady:
                continue
            leader = PortOracle(problem, self._leaders[problem], partial(run_twice, self._runner))
            for finding in diagnose(problem, evidence, leader, stored=False):
                self._found.explanations.setdefault(target.name, []).append(
                    printable(finding.sentence)
                )
                if finding.id and finding.id not in self._found.diagnosis.setdefault(
                    target.name, []
                ):
                    self._found.diagnosis[target.name].append(finding.id)

    def _conclude(self, plan: Plan) -> None:
        found = self._found
        found.gaps = [
            f"{port} was not compared: {error.with_hint}" for port, error in plan.broken.items()
        ]
        for port, why in self._absent.items():
            if self._runner.may_skip(port) and port.name not in plan.named:
                found.left_out.append(f"{port.name}, as {why}")
            else:
                found.gaps.append(f"{port.name} cannot run here: {why}")
        if not (found.compared or found.failures or found.gaps):
            found.gaps.append("nothing was left to compare")
        if plan.broken:
            found.status = Exit.WRONG_CALL
        elif found.different or found.failures or not (found.compared or self._absent):
            found.status = Exit.DOES_NOT_CONFORM
        elif found.gaps:
            found.status = Exit.COULD_NOT_RUN


def _changed(
    job: Job, first: Outcome, second: Outcome, ignore: re.Pattern[str] | None
) -> list[str]:
    if first.stdout == second.stdout or not second.succeeded:
        return []
    if job.case.rows:
        from harness.judge.row_grouping import group_rows

        twice = {job.target: first, replace(job.target, name="again"): second}
        return [each.where for each in group_rows(job.problem, job.case, twice)[0].differences]
    one, two = read_lines(decode(first.stdout), ignore), read_lines(decode(second.stdout), ignore)
    return [line.text for line in differing_lines(one, two, outputs_of(job.problem, job.case))]


def _pattern_for(changed: list[str], outcome: Outcome) -> str:
    """The fewest opening words of the first changed line with which no steady line starts."""
    steady = {line.text for line in read_lines(decode(outcome.stdout)).values()} - set(changed)
    opening = re.match(r"(?:[^\W\d]| )*", changed[0])
    for word in re.finditer(r"\w+", opening[0] if opening else ""):
        start = changed[0][: word.end()]
        if not any(line.startswith(start) for line in steady):
            return f"^{start}"
    return ""
