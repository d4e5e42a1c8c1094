"""The whole run, as the command line and the pytest plugin both call it."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness.compare.evidence import thinned
from harness.judge.commands import slips
from harness.judge.hints import hints
from harness.judge.verdict import Failure, Verdict, whole_verdict
from harness.model import (
    Case,
    Finding,
    Job,
    Outcome,
    Pair,
    Problem,
    Progress,
    Result,
    Results,
    Stage,
    Status,
    Suite,
)
from harness.plan.jobs import Plan, left_out_of_inputs
from harness.runtime.interface import Options
from harness.runtime.runner import Runner
from harness.sources.interface import Source
from harness.support.errors import ConformError
from harness.support.files import digest, display_path
from harness.support.text import decode, printable
from harness.workflows.answers import completed, source_for
from harness.workflows.explaining import explained, form_or_causes
from harness.workflows.history import History
from harness.workflows.provenance import Provenance


@contextmanager
def open_checker(
    suite: Suite, runtime: str, options: Options, progress: Progress
) -> Iterator["Checker"]:
    with closing(Runner(runtime, options, progress)) as runner:
        yield Checker(suite, runner)


@dataclass(frozen=True)
class Checker:
    suite: Suite
    runner: Runner

    def check(self, plan: Plan) -> Results:
        return self.gather(plan, self.explain(self.judge(plan.jobs)).values())

    def judge(self, jobs: Sequence[Job]) -> dict[Job, Verdict]:
        if not self.runner.options.reuse:  # or else there may be nothing to run
            self.runner.warm_up(jobs)
        parts = self._parts(jobs)
        verdicts = self._judge_parts([part for own in parts.values() for part in own])
        return {
            job: whole_verdict(job, [verdicts[part] for part in own]) for job, own in parts.items()
        }

    def explain(
        self, verdicts: Mapping[Job, Verdict], source: Source | None = None
    ) -> dict[Job, Result]:
        """`source` gave the answers to all of these jobs. By default the reference is asked."""

        def find(job: Job, evidence: Sequence[Pair], failures: Sequence[Failure]) -> list[Finding]:
            self.runner.progress.activity(job.target.name, "looking for the cause")
            asked = source or self._reference(job.problem)
            findings = form_or_causes(job, evidence, failures, asked, is_stored=True)
            self.runner.progress.activity(job.target.name, None)
            return findings

        self._provenance.add_cases(verdicts, are_drawn=source is not None)
        return explained(verdicts, find, as_options=source is not None)

    def gather(self, plan: Plan, results: Iterable[Result]) -> Results:
        results = list(results)
        keys = {result.key for result in results}
        judged = (job for job in plan.jobs if job.key in keys)
        return self._provenance.results(
            plan, results, (*plan.left_out, *left_out_of_inputs(judged))
        )

    @cached_property
    def _provenance(self) -> Provenance:
        return Provenance(self.suite, self.runner)

    def repeat_command(self, job: Job, data: Path, command: str = "run") -> str:
        port = [job.target.name] if command == "run" else []
        words = ["conform", command, *port, "--problem", job.problem.name]
        case = job.case
        words += ["--case", case.whole_name] if case.stored else ["--data", display_path(data)]
        words += case.rules.options.as_options()
        if self.suite.root != Path.cwd():
            words += ["--suite", display_path(self.suite.root)]
        if not self.runner.runtime.sandboxed:
            words += ["--runtime", "host"]
        if timeout := self.runner.options.timeout:
            words += ["--timeout", f"{timeout:g}"]
        return printable(shlex.join(words))

    def _with_help(self, job: Job, result: Result, outcome: Outcome) -> Result:
        if job.case.rows:
            outcome = next(
                iter(outcome.row_faults.values()), replace(outcome, stdout=b"(the rows)")
            )
        stdout, stderr = decode(outcome.stdout), decode(outcome.stderr)
        log = f"--- standard output\n{stdout}\n--- standard error\n{stderr}\n"
        subject = [result.port, result.problem]
        subject += [job.case.whole_name] if outcome.stage is Stage.RUN else []
        path = self.runner.cache.keep_log("-".join(subject), printable(log))
        sandboxed = self.runner.runtime.sandboxed
        causes = hints(job, outcome, sandboxed)
        if result.status is not Status.MISMATCH:
            causes += slips(job, outcome, sandboxed)
        return replace(
            result,
            explanations=(*map(printable, causes), *result.explanations),
            log_file=path and printable(path),
            repeat=self.repeat_command(job, job.case.input.path),
        )

    def _reference(self, problem: Problem) -> Source | None:
        with suppress(ConformError):  # stored values were enough for the verdict
            return source_for(self.suite, problem, self.runner)
        return None

    def _parts(self, jobs: Sequence[Job]) -> dict[Job, list[Job]]:
        cases: dict[Problem, dict[Case, None]] = {}
        for job in jobs:
            cases.setdefault(job.problem, {})[job.case] = None
            if job.known_rows:
                from harness.workflows.known_rows import check_known_rows  # polars is slow

                check_known_rows(job)
        parts: dict[Case, list[Case]] = {}
        for problem, own in cases.items():
            parts |= completed(self.suite, problem, list(own), self.runner)
        for case in [case for case, own_parts in parts.items() if own_parts[0].rows]:
            from harness.model.row_names import with_keys  # polars is slow to import

            parts[case] = with_keys(case, parts[case])
        return {job: [replace(job, case=part) for part in parts[job.case]] for job in jobs}

    def _judge_parts(self, jobs: Sequence[Job]) -> dict[Job, Verdict]:
        """Stored outcomes are judged afresh; the other jobs run."""
        runner = self.runner
        runner.progress.planned(len(jobs))
        runner.prepare(job.target for job in jobs)
        timings_key = digest("timings", self.suite.root, runner.runtime.name)
        timings = {tuple(key): s for key, s in runner.cache.get_json(timings_key) or ()}
        history, verdicts, fresh = History(runner), {}, []
        has_evidence: set[tuple[str, str, str]] = set()

        def finish(job: Job, verdict: Verdict, outcome: Outcome) -> None:
            result, evidence = verdict.result, verdict.evidence
            if result.status.failed:
                result = self._with_help(job, result, outcome)
            if (
                result.vectors and job.key in has_evidence
            ):  # so that memory does not grow with a table
                evidence = thinned(evidence)
            elif result.status.failed:
                has_evidence.add(job.key)
            verdicts[job] = verdict._replace(result=result, evidence=evidence)
            runner.progress.finished(result)

        for job in jobs:
            if recalled := history.recall(job):
                finish(job, *recalled)
            else:
                fresh.append(job)
        for job, outcome in runner.outcomes(fresh, timings):
            finish(job, *history.record(job, outcome))
        # The batches of a table share a key, and the longest stands for them: the last is a stub.
        seconds = ((job.key, verdicts[job].result.seconds) for job in fresh if job.case.stored)
        if timed := dict(sorted(seconds)):
            runner.cache.put_json(timings_key, list((timings | timed).items()))
        return verdicts
