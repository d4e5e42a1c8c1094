"""The whole run, as the command line and the pytest plugin both call it."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from harness.judge.hints import hints
from harness.model import (
    Case,
    Input,
    Job,
    Outcome,
    PortInfo,
    Progress,
    Result,
    Results,
    Stage,
    Status,
    Suite,
    in_order,
)
from harness.oracle.reference import Reference
from harness.plan.jobs import Plan
from harness.runtime.interface import Options
from harness.runtime.runner import Runner
from harness.support.files import digest, display_path
from harness.support.text import printable
from harness.workflows.diagnosis import Printed, diagnose
from harness.workflows.history import History


@contextmanager
def open_checker(
    suite: Suite, runtime: str, options: Options, progress: Progress
) -> Iterator["Checker"]:
    with closing(Runner(runtime, options, progress)) as runner:
        yield Checker(suite, runner, may_skip=runtime == "host")


def unstored_case(oracle: Reference, name: str, given: Input) -> Case:
    return Case(name, given, oracle.expected(given), stored=False)


@dataclass(frozen=True)
class Checker:
    suite: Suite
    runner: Runner
    may_skip: bool
    """Whether a port that was not named may go unchecked for want of its toolchain."""

    def check(self, plan: Plan) -> Results:
        return self.gather(plan, self.explain(self.judge(plan.jobs)))

    def judge(self, jobs: Sequence[Job]) -> dict[Job, Result]:
        """Stored outcomes are judged afresh; the other jobs run."""
        runner = self.runner
        runner.progress.planned(len(jobs))
        runner.prepare(job.target for job in jobs)
        timings_key = digest("timings", self.suite.root, runner.runtime.name)
        timings = {tuple(key): s for key, s in runner.cache.get_json(timings_key) or ()}
        history, results, fresh = History(runner), {}, []

        def finish(job: Job, result: Result, outcome: Outcome) -> None:
            results[job] = self._with_help(job, result, outcome) if result.status.failed else result
            runner.progress.finished(results[job])

        for job in jobs:
            if recalled := history.recall(job):
                finish(job, *recalled)
            else:
                fresh.append(job)
        for job, outcome in runner.outcomes(fresh, timings):
            finish(job, *history.record(job, outcome))
        if timed := {job.key: results[job].seconds for job in fresh if job.case.stored}:
            runner.cache.put_json(timings_key, list((timings | timed).items()))
        return results

    def explain(self, results: dict[Job, Result]) -> list[Result]:
        """Adds a diagnosis to each mismatch, from all of that port's cases of the problem."""
        groups: dict[tuple[str, str], dict[Job, Result]] = {}
        for job, result in results.items():
            groups.setdefault((result.port, result.problem), {})[job] = result
        return list(chain.from_iterable(map(self._explain, groups.values())))

    def gather(self, plan: Plan, results: Iterable[Result]) -> Results:
        ordered = in_order(results)
        ports = [self.suite.ports[name] for name in dict.fromkeys(r.port for r in ordered)]
        versions = {port: printable(self.runner.version(port)) for port in ports}
        return Results(
            suite=self.suite.fingerprint,
            runtime=self.runner.runtime.name,
            shards=(plan.shard,) if plan.shard else (),
            required=tuple(p.name for p in ports if p.name in plan.named or not self.may_skip),
            broken={printable(name): error.with_hint for name, error in plan.broken.items()},
            left_out=plan.left_out,
            ports={p.name: PortInfo(p.title, versions[p], p.fingerprint) for p in ports},
            results=ordered,
        )

    def repeat_command(self, job: Job, data: Path) -> str:
        words = ["conform", "run", job.target.name, "--problem", job.problem.name]
        words += ["--case", job.case.name] if job.case.stored else ["--data", display_path(data)]
        if self.suite.root != Path.cwd():
            words += ["--suite", display_path(self.suite.root)]
        if not self.runner.runtime.sandboxed:
            words += ["--runtime", "host"]
        if timeout := self.runner.options.timeout:
            words += ["--timeout", f"{timeout:g}"]
        return printable(shlex.join(words))

    def _with_help(self, job: Job, result: Result, outcome: Outcome) -> Result:
        log = f"--- standard output\n{outcome.stdout}\n--- standard error\n{outcome.stderr}\n"
        subject = job.key if outcome.stage is Stage.RUN else (result.port, result.problem)
        path = self.runner.cache.keep_log("-".join(subject), printable(log))
        causes = hints(job, outcome, self.runner.runtime.sandboxed)
        return replace(
            result,
            explanations=(*map(printable, causes), *result.explanations),
            log_file=path and printable(path),
            repeat=self.repeat_command(job, job.case.input.path),
        )

    def _explain(self, group: dict[Job, Result]) -> Iterable[Result]:
        if all(result.status is not Status.MISMATCH for result in group.values()):
            return group.values()
        runs = [
            Printed(job.case, {metric.name: metric.actual or "NaN" for metric in result.metrics})
            for job, result in group.items()
            if result.status in (Status.PASS, Status.MISMATCH)
        ]
        first = next(iter(group))
        self.runner.progress.activity(first.target.name, "looking for the cause")
        findings = diagnose(first.problem, runs)
        self.runner.progress.activity(first.target.name, None)
        ids = tuple(dict.fromkeys(finding.id for finding in findings if finding.id))
        sentences = tuple(printable(finding.sentence) for finding in findings)
        return [
            replace(result, diagnosis=ids, explanations=(*result.explanations, *sentences))
            if result.status is Status.MISMATCH and not all(m.ok for m in result.metrics)
            else result
            for result in group.values()
        ]
