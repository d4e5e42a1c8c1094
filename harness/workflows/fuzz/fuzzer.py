"""Draws inputs, has the oracle answer them, and judges the ports, round after round."""

import math
import shlex
import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.judge.verdict import Verdict
from harness.model import Case, Job, Problem, Result, Results, Status, Target
from harness.model.results import signature
from harness.oracle.interface import Oracle
from harness.plan.jobs import Plan
from harness.support.errors import DataError, SuiteError
from harness.support.files import display_path
from harness.support.text import count, printable
from harness.workflows.answers import must_answer, oracle_for
from harness.workflows.check import Checker
from harness.workflows.fuzz.drawing import BLOCK, Drawer
from harness.workflows.fuzz.keeping import keep, save, stores_answers
from harness.workflows.fuzz.shrinking import Shrinker
from harness.workflows.majority import Majority, voters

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
        oracle = (
            oracle_for(self.checker.suite, problem, runner)
            if problem.reference
            else Majority(problem, voters(targets), runner)
        )
        drawer, verdicts, done = Drawer(problem, self.seed), dict[Job, Verdict](), 0
        usual, most, first = (ROWS, MAX_ROWS, BLOCK) if problem.inputs else (FILES, MAX_FILES, 2)
        wanted = self.number or (most if self.budget else usual)
        deadline = time.monotonic() + self.budget / problems if self.budget else math.inf
        size = first if self.budget else wanted
        while size := min(size, wanted - done):
            began = time.monotonic()
            runner.progress.activity("reference", f"drawing and solving {problem.name}")
            cases = self._draw(drawer, oracle, done, size)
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
        explained = self.checker.explain(verdicts, {problem: oracle})
        return self._shrink(
            oracle, {job: replace(result, repeat="") for job, result in explained.items()}
        )

    def _draw(self, drawer: Drawer, oracle: Oracle, done: int, number: int) -> list[Case]:
        """A file that the oracle cannot answer is drawn again."""
        if drawer.problem.inputs:
            case = drawer.rows(f"fuzz-{done + 1}" if done else "fuzz", done, number)
            if not (
                batches := [batch for batch in must_answer(oracle, case.parts) if batch.input.rows]
            ):
                raise SuiteError(
                    f"{drawer.problem.name} is unstable on every row drawn", "Check the twins."
                )
            return [replace(case, batches=lambda: batches)]
        cases: dict[int, Case] = {}
        pending, refused = list(range(done + 1, done + number + 1)), 0
        for attempt in range(MAX_TRIES):
            answers = dict(
                zip(
                    pending,
                    oracle.answers([drawer.file(index, attempt) for index in pending]),
                    strict=True,
                )
            )
            cases |= {
                index: answer for index, answer in answers.items() if isinstance(answer, Case)
            }
            errors = [answer for answer in answers.values() if isinstance(answer, DataError)]
            refused += len(errors)
            if not (pending := [index for index in pending if index not in cases]) or (
                not cases and refused >= MAX_TRIES
            ):
                break
        if pending:
            message = f"{drawer.problem.name}: {MAX_TRIES} generated inputs in a row were unusable"
            raise SuiteError(message, f"The last because {errors[-1].message}.")
        if refused and not isinstance(drawer.problem.reference, Path):
            self.checker.runner.progress.notice(
                f"{count(refused, 'input')} had no answer, and were drawn again."
            )
        return [cases[index] for index in sorted(cases)]

    def _shrink(self, oracle: Oracle, results: dict[Job, Result]) -> list[Result]:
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
                Shrinker(self.checker, oracle, time.monotonic() + seconds),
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
                    small, diagnosis=result.diagnosis, explanations=result.explanations
                )
            repeat = self.checker.repeat_command(
                trial, path, "run" if problem.reference or case.rows else "diff"
            )
            saved[job] = replace(
                result,
                message=printable(f"{result.message} ({note})"),
                repeat="" if case.input.args else repeat,
            )
        return saved
