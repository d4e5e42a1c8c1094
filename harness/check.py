"""The whole run, as the command line and the pytest plugin both call it."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from harness.files import digest, shown
from harness.history import History
from harness.judge.hints import hints
from harness.oracle.diagnosis import Printed, diagnose
from harness.outcome import Outcome, Stage
from harness.plan.jobs import Job, Plan
from harness.results import PortInfo, Result, Results, Status, in_order
from harness.runtime.choice import open_runtime
from harness.runtime.interface import Options, Progress, Runtime
from harness.runtime.scheduler import Scheduler
from harness.runtime.store import Store
from harness.suite.models import Suite
from harness.text import printable


@contextmanager
def open_checker(
    suite: Suite, runtime: str, options: Options, progress: Progress
) -> Iterator["Checker"]:
    store = Store()
    with closing(open_runtime(runtime, options, store, progress)) as opened:
        yield Checker(suite, opened, store, progress, may_skip=runtime == "host")
    store.trim()


@dataclass(frozen=True)
class Checker:
    suite: Suite
    runtime: Runtime
    store: Store
    progress: Progress
    may_skip: bool
    """Whether a port that was not named may go unchecked for want of its toolchain."""

    def check(self, plan: Plan) -> Results:
        return self.gather(plan, self.explain(self.judge(plan.jobs)))

    def judge(self, jobs: Sequence[Job]) -> dict[Job, Result]:
        """Stored outcomes are judged afresh; the other jobs run."""
        self.progress.planned(len(jobs))
        self.runtime.prepare(list(dict.fromkeys(job.port for job in jobs)))
        timings_key = digest("timings", self.suite.root, self.runtime.name)
        timings = {tuple(key): s for key, s in self.store.get_json(timings_key) or ()}
        history, results, fresh = History(self.store, self.runtime), {}, []

        def finish(job: Job, result: Result, outcome: Outcome) -> None:
            results[job] = self._with_leads(job, result, outcome)
            self.progress.finished(results[job])

        for job in jobs:
            if recalled := history.recall(job):
                finish(job, *recalled)
            else:
                fresh.append(job)
        for job, outcome in Scheduler(self.runtime, fresh, timings).outcomes():
            finish(job, *history.record(job, outcome))
        if timed := {job.key: results[job].seconds for job in fresh if job.case.stored}:
            self.store.put_json(timings_key, list((timings | timed).items()))
        return results

    def explain(self, results: dict[Job, Result]) -> list[Result]:
        """Adds a diagnosis to each mismatch, from all of that port's cases of the problem."""
        groups: dict[tuple[str, str], dict[Job, Result]] = {}
        for job, result in results.items():
            groups.setdefault(job.key[:2], {})[job] = result
        return list(chain.from_iterable(map(self._explain, groups.values())))

    def gather(self, plan: Plan, results: Iterable[Result]) -> Results:
        ordered = in_order(results)
        ports = [self.suite.ports[name] for name in dict.fromkeys(r.port for r in ordered)]
        versions = {port: printable(self.runtime.version(port)) for port in ports}
        return Results(
            suite=self.suite.fingerprint,
            runtime=self.runtime.name,
            shards=(plan.shard,) if plan.shard else (),
            required=tuple(p.name for p in ports if p.name in plan.named or not self.may_skip),
            broken={printable(name): error.told for name, error in plan.broken.items()},
            left_out=plan.left_out,
            ports={p.name: PortInfo(p.title, versions[p], p.fingerprint) for p in ports},
            results=ordered,
        )

    def repeat_command(self, job: Job) -> str:
        words = ["conform", "run", job.port.name, "--problem", job.problem.name]
        words += ["--case", job.case.name] if job.case.stored else ["--data", shown(job.case.path)]
        if self.suite.root != Path.cwd():
            words += ["--suite", shown(self.suite.root)]
        if self.runtime.name != "docker":
            words += ["--runtime", self.runtime.name]
        if self.runtime.options.timeout:
            words += ["--timeout", f"{self.runtime.options.timeout:g}"]
        return printable(shlex.join(words))

    def _with_leads(self, job: Job, result: Result, outcome: Outcome) -> Result:
        if not result.status.failed:
            return result
        log = f"--- standard output\n{outcome.stdout}\n--- standard error\n{outcome.stderr}\n"
        subject = job.key if outcome.stage is Stage.RUN else job.key[:2]
        path = self.store.keep_log("-".join(subject), printable(log))
        causes = hints(job, outcome, sandboxed=self.runtime.name != "host")
        return replace(
            result,
            explanations=(*map(printable, causes), *result.explanations),
            log_file=path and printable(path),
            repeat=self.repeat_command(job),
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
        self.progress.activity(first.port.name, "looking for the cause")
        findings = diagnose(first.problem, runs)
        self.progress.activity(first.port.name, None)
        ids = tuple(dict.fromkeys(finding.id for finding in findings if finding.id))
        sentences = tuple(printable(finding.sentence) for finding in findings)
        return [
            replace(result, diagnosis=ids, explanations=(*result.explanations, *sentences))
            if result.status is Status.MISMATCH and not all(m.ok for m in result.metrics)
            else result
            for result in group.values()
        ]
