"""Draws inputs, has the source answer them, and judges the ports, round after round."""

import math
import shlex
import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from harness.judge.verdict import Verdict
from harness.model import Case, Job, Leniency, Problem, Result, Results, Status, Target
from harness.model.results import signature
from harness.plan.jobs import Plan
from harness.sources.interface import Source
from harness.sources.majority import Majority, voters
from harness.support.errors import DataError, SuiteError
from harness.support.files import display_path
from harness.support.text import count, printable
from harness.workflows.answers import must_answer, run_together, source_for
from harness.workflows.check import Checker
from harness.workflows.fuzz.drawing import BLOCK, Drawer
from harness.workflows.fuzz.keeping import keep, save, stores_answers
from harness.workflows.fuzz.shrinking import Shrinker, is_refused_by_the_reference

ROWS, FILES = 100_000, 20
MAX_ROWS, MAX_FILES = 10_000_000, 10_000
MAX_TRIES = 100
SHRINKING_SECONDS = 30


@dataclass
class Fuzzer:
    checker: Checker
    seed: int
    number: int | None
    """For each problem. With a budget and no number, as many as there is time for."""
    budget: float | None
    keeps: bool
    drawn: dict[str, int] = field(default_factory=dict)
    _kept: dict[Path, str] = field(default_factory=dict)
    """By where it is saved, since ports that fail in different ways may shrink to one input."""

    def run(self, plan: Plan) -> Results:
        """The plan has one job for each port and problem, whatever its case."""
        self.checker.runner.warm_up(plan.jobs)
        takers: dict[Problem, list[Target]] = {}
        for job in plan.jobs:
            takers.setdefault(job.problem, []).append(job.target)
        results = [
            result
            for problem, targets in takers.items()
            for result in self._fuzz(problem, targets, len(takers))
        ]
        return replace(self.checker.gather(plan, results), seed=self.seed)

    def _fuzz(self, problem: Problem, targets: list[Target], problems: int) -> list[Result]:
        runner = self.checker.runner
        source = (
            source_for(self.checker.suite, problem, runner)
            if problem.reference
            else Majority(problem, targets, partial(run_together, runner, remember=True))
        )
        drawer, verdicts, done = Drawer(problem, self.seed), dict[Job, Verdict](), 0
        usual, most, first = (ROWS, MAX_ROWS, BLOCK) if problem.inputs else (FILES, MAX_FILES, 2)
        wanted = self.number or (most if self.budget else usual)
        deadline = time.monotonic() + self.budget / problems if self.budget else math.inf
        size = first if self.budget else wanted
        while size := min(size, wanted - done):
            began = time.monotonic()
            runner.progress.activity("reference", f"drawing and solving {problem.name}")
            cases = self._draw(drawer, source, done, size)
            runner.progress.activity("reference", None)
            verdicts |= self.checker.judge(
                [Job(target, problem, case) for target in targets for case in cases]
            )
            done += size
            if any(verdict.result.status.failed for verdict in verdicts.values()):
                break
            # The next round is as large as there is time for, in whole blocks.
            affordable = size * (deadline - time.monotonic()) / (time.monotonic() - began)
            size = int(max(0, min(4 * size, affordable))) // first * first
        self.drawn[problem.name] = done
        explained = self.checker.explain(verdicts, source)
        return self._shrink(
            source, {job: replace(result, repeat="") for job, result in explained.items()}
        )

    def _draw(self, drawer: Drawer, source: Source, done: int, number: int) -> list[Case]:
        if drawer.problem.inputs:
            case = drawer.rows(f"fuzz-{done + 1}" if done else "fuzz", done, number)
            if not (
                batches := [batch for batch in must_answer(source, case.parts) if batch.input.rows]
            ):
                raise SuiteError(
                    f"{drawer.problem.name} is unstable on every row drawn", "Check the twins."
                )
            return [replace(case, batches=lambda: batches)]
        return self._draw_files(drawer, source, range(done + 1, done + number + 1))

    def _draw_files(self, drawer: Drawer, source: Source, indices: range) -> list[Case]:
        """A file that the reference refuses, or cannot answer, is drawn again."""
        cases: dict[int, Case] = {}
        pending, refused, last = list(indices), 0, list[Case | DataError]()
        for attempt in range(MAX_TRIES):
            last = source.answers([drawer.file(index, attempt) for index in pending])
            for index, case in zip(pending, last, strict=True):
                if isinstance(case, Case) and not is_refused_by_the_reference(case):
                    cases[index] = case
            pending = [index for index in pending if index not in cases]
            refused += len(pending)
            if not pending or (not cases and refused >= MAX_TRIES):
                break
        if pending and (errors := [each for each in last if isinstance(each, DataError)]):
            message = f"{drawer.problem.name}: {MAX_TRIES} generated inputs in a row were unusable"
            raise SuiteError(message, f"The last because {errors[-1].message}.")
        if refused and not isinstance(drawer.problem.reference, Path):
            notice = f"The reference refused {count(refused, 'input')}, which were drawn again."
            self.checker.runner.progress.notice(notice)
        # Where it refuses whatever is drawn, the ports are held to that, as `run` would hold them.
        refusals = [case for case in last if isinstance(case, Case) and case not in cases.values()]
        return [*(cases[index] for index in sorted(cases)), *refusals]

    def _shrink(self, source: Source, results: dict[Job, Result]) -> list[Result]:
        """Each port's smallest failure is shrunk, once for all the ports that share it."""
        smallest: dict[Target, Job] = {}
        for job in sorted(results, key=lambda job: (job.case.input.size, job.key)):
            if results[job].status.failed and results[job].status is not Status.BUILD_FAILED:
                smallest.setdefault(job.target, job)
        shared: dict[Hashable, list[Job]] = {}
        for job in smallest.values():
            shared.setdefault(signature(results[job]), []).append(job)
        for jobs in shared.values():
            seconds = min(SHRINKING_SECONDS, max(2, (self.budget or math.inf) / len(shared)))
            shrinker, first = (
                Shrinker(self.checker, source, time.monotonic() + seconds),
                results[jobs[0]],
            )
            self.checker.runner.progress.activity(first.port, "shrinking the failure")
            case = (
                shrinker.row(jobs[0], first.vectors.rows)
                if first.vectors
                else shrinker.file(jobs[0], first)
            )
            self.checker.runner.progress.activity(first.port, None)
            voting = voters(list(dict.fromkeys(job.target for job in results)))
            is_outvoted = 2 * len(smallest.keys() & voting) < len(voting)
            results |= self._saved(jobs, case, results, is_outvoted)
        return list(results.values())

    def _saved(
        self, jobs: Sequence[Job], case: Case, results: dict[Job, Result], is_outvoted: bool
    ) -> dict[Job, Result]:
        problem, trials = jobs[0].problem, [replace(job, case=case) for job in jobs]
        path = save(self.checker.suite.root, problem, case)
        note = f"saved as {display_path(path)}" if case.input.size else "with no data"
        if case.input.args:
            note += f", with the arguments {shlex.join(case.input.args)}"
        if problem.table and not case.rows:
            rows = case.input.read().count(b"\n") - 1
            note = f"shrunk to {count(rows, 'row')} and {note}"
        is_answered = bool(problem.reference) or is_outvoted
        if self.keeps and not is_answered and stores_answers(problem):
            note += "; not kept, as no majority gives it an answer"
        elif self.keeps:
            if path not in self._kept:
                found = f"Found by `conform fuzz --seed {self.seed}`"
                about = f"{found}, where {jobs[0].target.name} failed it."
                self._kept[path] = keep(problem, case, about, is_answered)
            note += f"; kept as the case {self._kept[path]}"
        saved, verdicts = {}, self.checker.judge(trials)
        for job, trial in zip(jobs, trials, strict=True):
            result, small = results[job], verdicts[trial].result
            if result.vectors and small.vectors and small.vectors.rows:
                result = replace(
                    result, vectors=replace(result.vectors, simplest=small.vectors.rows[0])
                )
            elif small.status.failed and not result.vectors:
                result = replace(
                    small,
                    diagnosis=result.diagnosis,
                    explanations=result.explanations,
                    advice=result.advice,
                )
            has_options = case.rules.options != Leniency()  # which `run` does not take
            is_checked_by_run = (problem.reference or case.rows) and not has_options
            repeat = self.checker.repeat_command(
                trial, path, "run" if is_checked_by_run else "diff"
            )
            saved[job] = replace(
                result,
                message=printable(f"{result.message} ({note})"),
                repeat="" if case.input.args else repeat,
            )
        return saved
