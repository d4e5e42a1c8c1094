"""What each job did before: an outcome to reuse, or proof that the program is flaky."""

import io
from dataclasses import replace

from harness.judge.verdict import Verdict, judge
from harness.model import Job, Outcome, Stage, Status
from harness.runtime.runner import Runner

KEPT_FOR_EACH_STATUS = 4
Judged = tuple[Verdict, Outcome]


class History:
    """Keeps outcomes, never verdicts, so that an edit to an expected value runs nothing."""

    def __init__(self, runner: Runner) -> None:
        self._cache, self._runner = runner.cache, runner
        # A cache that cannot take a failure would go on vouching for an earlier pass.
        self._reuse = runner.options.reuse and runner.cache.is_writable()

    def recall(self, job: Job) -> Judged | None:
        past = [(judge(job, outcome), outcome) for outcome in self.kept(job)]
        if len({verdict.result.status for verdict, _ in past}) != 1 or not past[0][1].is_repeatable:
            return None
        verdict, outcome = past[0]
        return verdict._replace(result=replace(verdict.result, cached=True)), outcome

    def record(self, job: Job, outcome: Outcome) -> Judged:
        latest = judge(job, outcome), outcome
        if outcome.stage is not Stage.RUN or outcome.rows_not_run:
            return latest
        by_status: dict[Status, list[Judged]] = {latest[0].result.status: [latest]}
        for earlier in self._past(job):
            if not earlier.same_as(outcome):
                verdict = judge(job, earlier)
                by_status.setdefault(verdict.result.status, []).append((verdict, earlier))
        self.keep(job, [o for group in by_status.values() for _, o in group[:KEPT_FOR_EACH_STATUS]])
        return latest if len(by_status) == 1 else _flaky([group[0] for group in by_status.values()])

    def keep(self, job: Job, outcomes: list[Outcome], purpose: str = "") -> None:
        if key := self._runner.key(job):
            self._cache.put(key + purpose, [part for each in outcomes for part in each.dump()])

    def kept(self, job: Job, purpose: str = "") -> list[Outcome]:
        return self._past(job, purpose) if self._reuse else []

    def _past(self, job: Job, purpose: str = "") -> list[Outcome]:
        key = self._runner.key(job)
        stored = key and self._cache.get(key + purpose)
        if not stored:
            return []
        stream, outcomes = io.BytesIO(b"".join(stored)), []
        while stream.tell() < stored.size:
            outcomes.append(Outcome.load(stream))
        return outcomes


def _flaky(verdicts: list[Judged]) -> Judged:
    """Shows the latest failure."""
    failure, outcome = next(judged for judged in verdicts if judged[0].result.status.failed)
    result = failure.result
    statuses = " and ".join(sorted(other.result.status for other, _ in verdicts))
    fix = "look for a random seed, a clock, a race or unset memory; an edit starts afresh"
    if result.status in (Status.TIMEOUT, Status.OUT_OF_MEMORY):
        fix = "if the machine was only busy, raise `timeout` or `memory`, which starts afresh"
    message = f"flaky, as the same program and data have given {statuses}: {result.message}"
    flaky = replace(result, flaky=True, message=message, explanations=(fix,))
    return failure._replace(result=flaky, evidence=()), outcome
