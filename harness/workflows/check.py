"""The whole run, as the command line and the pytest plugin both call it."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from harness.judge.commands import slips
from harness.judge.hints import hints
from harness.judge.verdict import Verdict
from harness.model import (
    Case,
    Finding,
    Job,
    Outcome,
    PortInfo,
    Printed,
    Problem,
    Progress,
    Result,
    Results,
    Stage,
    Status,
    Suite,
    Target,
    in_order,
)
from harness.oracle.interface import Oracle
from harness.plan.jobs import Plan
from harness.runtime.interface import Options
from harness.runtime.runner import Runner
from harness.support.errors import ConformError
from harness.support.files import digest, display_path
from harness.support.text import decode, printable
from harness.workflows.answers import check_known_rows, completed, oracle_for
from harness.workflows.diagnosis import diagnose
from harness.workflows.history import History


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
        return {job: _whole(job, [verdicts[part] for part in own]) for job, own in parts.items()}

    def explain(
        self, verdicts: Mapping[Job, Verdict], oracles: Mapping[Problem, Oracle] | None = None
    ) -> dict[Job, Result]:
        """Adds a diagnosis to each mismatch, from all of that port's cases of the problem."""
        groups: dict[tuple[Target, Problem], list[Printed]] = {}
        for job, (_, evidence) in verdicts.items():
            if not job.known_failure:
                groups.setdefault((job.target, job.problem), []).extend(evidence)
        results = {job: verdict.result for job, verdict in verdicts.items()}
        findings: dict[tuple[Target, Problem], list[Finding]] = {}
        for job, (result, evidence) in verdicts.items():
            if result.status is Status.MISMATCH and any(each.wrong for each in evidence):
                if (group := (job.target, job.problem)) not in findings:
                    findings[group] = self._diagnose(
                        job, groups[group], (oracles or {}).get(job.problem)
                    )
                results[job] = replace(
                    result,
                    diagnosis=tuple(dict.fromkeys(each.id for each in findings[group] if each.id)),
                    explanations=(
                        *result.explanations,
                        *(printable(each.sentence) for each in findings[group]),
                    ),
                )
        return results

    def gather(self, plan: Plan, results: Iterable[Result]) -> Results:
        ordered = in_order(results)
        ports = [self.suite.ports[name] for name in dict.fromkeys(r.port for r in ordered)]
        versions = {port: printable(self.runner.version(port)) for port in ports}
        return Results(
            suite=self.suite.fingerprint,
            runtime=self.runner.runtime.name,
            shards=(plan.shard,) if plan.shard else (),
            required=tuple(
                p.name for p in ports if p.name in plan.named or not self.runner.may_skip(p)
            ),
            broken={printable(name): error.with_hint for name, error in plan.broken.items()},
            left_out=plan.left_out,
            ports={p.name: PortInfo(p.title, versions[p], p.fingerprint) for p in ports},
            results=ordered,
        )

    def repeat_command(self, job: Job, data: Path, command: str = "run") -> str:
        port = [job.target.name] if command == "run" else []
        words = ["conform", command, *port, "--problem", job.problem.name]
        words += ["--case", job.case.name] if job.case.stored else ["--data", display_path(data)]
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
        subject = job.key if outcome.stage is Stage.RUN else (result.port, result.problem)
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

    def _diagnose(self, job: Job, evidence: list[Printed], oracle: Oracle | None) -> list[Finding]:
        self.runner.progress.activity(job.target.name, "looking for the cause")
        if not oracle and job.problem.reference:
            with suppress(ConformError):  # stored values were enough for the verdict
                oracle = oracle_for(self.suite, job.problem, self.runner)
        findings = diagnose(job.problem, evidence, oracle)
        self.runner.progress.activity(job.target.name, None)
        return findings

    def _parts(self, jobs: Sequence[Job]) -> dict[Job, list[Job]]:
        cases: dict[Problem, dict[Case, None]] = {}
        for job in jobs:
            cases.setdefault(job.problem, {})[job.case] = None
            if job.known_rows:
                check_known_rows(job, job.case.parts)
        parts: dict[Case, list[Case]] = {}
        for problem, own in cases.items():
            parts |= completed(self.suite, problem, list(own), self.runner)
        return {job: [replace(job, case=part) for part in parts[job.case]] for job in jobs}

    def _judge_parts(self, jobs: Sequence[Job]) -> dict[Job, Verdict]:
        """Stored outcomes are judged afresh; the other jobs run."""
        runner = self.runner
        runner.progress.planned(len(jobs))
        runner.prepare(job.target for job in jobs)
        timings_key = digest("timings", self.suite.root, runner.runtime.name)
        timings = {tuple(key): s for key, s in runner.cache.get_json(timings_key) or ()}
        history, verdicts, fresh = History(runner), {}, []
        explained: set[tuple[str, str, str]] = set()

        def finish(job: Job, verdict: Verdict, outcome: Outcome) -> None:
            result, evidence = verdict
            if result.status.failed:
                result = self._with_help(job, result, outcome)
            if result.vectors and job.key in explained:  # so that memory does not grow with a table
                evidence = [each for each in evidence if each.wrong][:: len(evidence) // 50 + 1]
            elif result.status.failed:
                explained.add(job.key)
            verdicts[job] = Verdict(result, evidence)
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


def _whole(job: Job, parts: list[Verdict]) -> Verdict:
    if len(parts) == 1:
        return parts[0]
    from harness.judge.vectors import combined  # polars is slow to import

    result = combined(job, [part.result for part in parts])
    return Verdict(result, [each for part in parts for each in part.evidence])
