"""Runs ports on the same inputs, and holds each to what most of them answer."""

import re
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from harness.compare.comparison import compare
from harness.compare.describing import MAX_DIFFERENCES, differences
from harness.compare.unsteady import mask_for
from harness.formats.outcomes import read_outcome
from harness.judge.advice import unsteady_findings
from harness.judge.hints import hints
from harness.judge.splits import splits
from harness.judge.verdict import Failure, Verdict, judge, whole_verdict
from harness.model import (
    Case,
    Finding,
    Job,
    Outcome,
    Pair,
    Problem,
    Result,
    Results,
    Stage,
    Status,
    Suite,
    Target,
)
from harness.model.agreement import Agreement, Pattern, unsteady_sentence
from harness.model.results import FROM_THE_MAJORITY, least_digits, summed, why_unanswered
from harness.plan.jobs import Plan, left_out_of_inputs
from harness.runtime.runner import Runner
from harness.sources.majority import Outcomes, expecting_the_majority
from harness.sources.port import PortSource
from harness.support.errors import UsageError
from harness.support.text import listing, printable
from harness.workflows.answers import run_together, run_twice
from harness.workflows.explaining import explained, form_or_causes
from harness.workflows.provenance import Provenance

_CLOCK = re.compile(r"\d:\d\d:\d\d|\b\d{10}\b")
_SHOWN_CHANGES = 20


class Differ:
    def __init__(self, suite: Suite, runner: Runner) -> None:
        self._runner = runner
        self._provenance = Provenance(suite, runner, is_diff=True)
        self._found = Agreement()
        self._absent: dict[Target, str] = {}
        """The ports that this machine cannot run, and why."""
        self._run_again: set[Target] = set()
        self._mask: str | None = None
        self._verdicts: dict[Job, Verdict] = {}

    def compare(self, plan: Plan) -> tuple[Agreement, Results]:
        jobs = self._jobs_to_compare(plan)
        self._runner.warm_up(jobs)
        self._verdicts = self._judge(jobs)
        results = explained(self._verdicts, self._findings, as_options=True)
        self._sum_up(list(results.values()))
        self._provenance.add_cases(results)
        not_run = [
            Result(*job.key, Status.NOT_RUN, message=printable(self._absent[job.target]))
            for job in jobs
            if job.target in self._absent
        ]
        self._note_gaps(plan, list(results.values()))
        whole = self._provenance.results(
            plan, [*_with_sources(results), *not_run], self._found.left_out
        )
        self._found.status = whole.exit()
        if not (self._found.gaps or any(result.status.failed for result in whole.results)):
            self._found.gaps = whole.unproven()
        return self._found, self._with_unsteady(whole)

    def _with_unsteady(self, whole: Results) -> Results:
        """Output that changes by itself is a cause of the differences."""
        causes = tuple(
            unsteady_sentence(port, changes) for port, changes in self._found.unsteady.items()
        )
        results = (
            replace(each, explanations=causes + each.explanations) if each.status.failed else each
            for each in whole.results
        )
        return replace(whole, results=tuple(results))

    def _jobs_to_compare(self, plan: Plan) -> list[Job]:
        takers: dict[Case, list[Job]] = {}
        for job in sorted(plan.jobs, key=lambda job: job.target.name != job.problem.reference):
            takers.setdefault(job.case, []).append(job)
        self._found.left_out = list(plan.left_out)
        if alone := [jobs[0].title for jobs in takers.values() if len(jobs) == 1]:
            self._found.left_out.append(f"{listing(alone)}, which only one port takes")
        jobs = [job for own in takers.values() if len(own) > 1 for job in own]
        if not jobs or set(plan.named) - {job.target.name for job in jobs}:
            raise UsageError(
                "it takes two ports on the same case to compare",
                "`conform list` shows what each port takes.",
            )
        return jobs

    def _judge(self, jobs: Sequence[Job]) -> dict[Job, Verdict]:
        whole_jobs = {replace(job, case=part): job for job in jobs for part in job.case.parts}
        parts: dict[Job, list[Verdict]] = {}
        for outcomes in run_together(self._runner, list(whole_jobs)):
            for job, verdict in self._judge_one_input(outcomes).items():
                parts.setdefault(whole_jobs[job], []).append(verdict)
        return {
            _unexcused(job): whole_verdict(_unexcused(job), own, MAX_DIFFERENCES)
            for job, own in parts.items()
        }

    def _judge_one_input(self, outcomes: Outcomes) -> dict[Job, Verdict]:
        ran_at, present = time.monotonic(), {}
        for job, outcome in outcomes.items():
            if outcome.stage is Stage.TOOLCHAIN:
                self._absent[job.target] = outcome.detail
            else:
                present[job] = outcome
        if len(present) < 2:
            return {}
        case, verdicts = expecting_the_majority(present), {}
        for job, outcome in present.items():
            verdict = judge(_unexcused(replace(job, case=case)), outcome, MAX_DIFFERENCES)
            causes = map(printable, hints(job, outcome, self._runner.runtime.sandboxed))
            if verdict.result.status.failed:
                verdict = verdict._replace(
                    result=replace(verdict.result, explanations=tuple(causes))
                )
            verdicts[job] = verdict
        self._look_for_unsteady_output(present, verdicts, ran_at)
        return verdicts

    def _look_for_unsteady_output(
        self, outcomes: Outcomes, verdicts: dict[Job, Verdict], ran_at: float
    ) -> None:
        """A port that differs, and one that does not, each run once more."""
        results = {job: verdict.result for job, verdict in verdicts.items()}
        odd = [job for job, result in results.items() if result.status is Status.MISMATCH]
        usual = [job for job, result in results.items() if result.status is Status.PASS]
        jobs = [job for job in [*usual[:1], *odd] if job.target not in self._run_again]
        if not (odd and jobs):
            return
        self._run_again.update(job.target for job in jobs)
        if any(
            _CLOCK.search(each.actual or "") for job in odd for each in results[job].differences
        ):
            time.sleep(max(0, ran_at + 1.05 - time.monotonic()))  # so that a clock has moved
        for job, again in self._runner.outcomes(jobs):
            self._note_changes(job, outcomes[job], again, is_usual=job in usual)

    def _note_changes(self, job: Job, first: Outcome, second: Outcome, is_usual: bool) -> None:
        if first.same_as(second) and first.stderr == second.stderr:
            return
        answer = read_outcome(job, first, None)
        if answer.faults or not (second.succeeded or second.refused):
            return
        own_runs = compare(answer, read_outcome(job, second, answer), job.case.rules)
        if changes := differences(own_runs, _SHOWN_CHANGES):
            shown = [f"{each.where}: {each.expected or each.actual}" for each in changes]
            self._found.unsteady[job.target.name] = shown
            if is_usual:  # what only the odd one changes is no time stamp, but its mistake
                self._mask = self._mask or mask_for(own_runs)

    def _findings(
        self, job: Job, evidence: Sequence[Pair], failures: Sequence[Failure]
    ) -> list[Finding]:
        if self._found.unsteady:
            return unsteady_findings(failures, self._mask) if self._mask else []
        return form_or_causes(job, evidence, failures, self._leader(job.problem), is_stored=False)

    def _leader(self, problem: Problem) -> PortSource:
        """Returns the port that differs least, to be asked about other inputs."""
        wrong = Counter[Target]()
        for job, verdict in self._verdicts.items():
            if job.problem is problem:
                wrong[job.target] += verdict.result.status.failed + verdict.result.different
        return PortSource(
            problem, min(wrong, key=wrong.__getitem__), partial(run_twice, self._runner)
        )

    def _sum_up(self, results: Sequence[Result]) -> None:
        found, by_case = self._found, dict[tuple[str, str], list[Result]]()
        for result in results:
            by_case.setdefault((result.problem, result.case), []).append(result)
            self._add_port(result)
        patterns: dict[str, Pattern] = {}
        for group in by_case.values():
            places = list(splits(group))
            for place in places:
                patterns.setdefault(str(place.groups), Pattern(place)).count += 1
            if unlisted := max(result.different - len(result.differences) for result in group):
                most_wrong = max(group, key=lambda result: result.different).port
                last = next(p for p in reversed(places) if any(most_wrong in g for g in p.groups))
                patterns[str(last.groups)].count += unlisted
            found.differences += places[: MAX_DIFFERENCES - len(found.differences)]
            found.different += len(places) + unlisted
            found.refused += min(result.refused for result in group)
        most_wrong_of_each = (
            max(group, key=lambda r: (bool(r.compared), r.different)) for group in by_case.values()
        )
        found.units = summed(result.compared for result in most_wrong_of_each)
        found.compared = sum(found.units.values())
        found.patterns = list(patterns.values())
        found.forgiven = _forgiven(list(by_case.values()))

    def _add_port(self, result: Result) -> None:
        found, port = self._found, result.port
        found.digits[port] = least_digits([found.digits.get(port), result.digits])
        if result.status.failed and result.status is not Status.MISMATCH and not result.tests:
            found.failures.append(result)
            return
        for told, own in (
            (found.diagnosis, result.diagnosis),
            (found.explanations, result.explanations),
        ):
            if own:
                told[port] = list(dict.fromkeys([*told.get(port, ()), *own]))
        if result.advice:
            found.advice[port] = list(result.advice)

    def _note_gaps(self, plan: Plan, results: Sequence[Result]) -> None:
        found = self._found
        found.left_out += left_out_of_inputs(self._verdicts)
        found.gaps = [
            f"{port} was not compared: {error.with_hint}" for port, error in plan.broken.items()
        ]
        for port, why in self._absent.items():
            if self._runner.may_skip(port) and port.name not in plan.named:
                found.left_out.append(f"{port.name}, as {why}")
            else:
                found.gaps.append(f"{port.name} cannot run here: {why}")
        if not (results or found.gaps):
            found.gaps.append("nothing was left to compare")
        if not any(result.status.failed for result in results):
            found.gaps += _unanswered(results)


def _with_sources(results: Mapping[Job, Result]) -> list[Result]:
    """Says who gave each expected answer: the reference, the one of two that passes, or most."""
    by_case: dict[str, dict[Job, Result]] = {}
    for job, result in results.items():
        by_case.setdefault(job.title, {})[job] = result
    found = []
    for group in by_case.values():
        givers = (
            result.port
            for job, result in group.items()
            if result.status is Status.PASS
            and (len(group) == 2 or result.port == job.problem.reference)
        )
        giver = next(givers, FROM_THE_MAJORITY)
        found += [
            replace(result, expected_from=giver, is_reference=result.port == giver)
            for result in group.values()
        ]
    return found


def _unexcused(job: Job) -> Job:
    """`known_failures` speaks of stored values, which play no part here."""
    return replace(job, case=replace(job.case, stored=False))


def _forgiven(cases: Sequence[Sequence[Result]]) -> dict[str, int]:
    """What was left out of one input counts once, however many ports were compared on it."""
    of_each = (
        {
            name: max(r.forgiven.get(name, 0) for r in group)
            for each in group
            for name in each.forgiven
        }
        for group in cases
    )
    return summed(of_each)


def _unanswered(results: Sequence[Result]) -> list[str]:
    reasons = []
    for problem in dict.fromkeys(result.problem for result in results):
        if why := why_unanswered([result for result in results if result.problem == problem]):
            reasons.append(f"no input was answered: {why}")
    return reasons
