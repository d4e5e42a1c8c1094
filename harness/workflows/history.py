"""What each job did before: an outcome to reuse, or proof that the program is flaky."""

from dataclasses import asdict, replace

from harness.judge.verdict import judge
from harness.model import Ending, Job, Outcome, Result, Stage, Status
from harness.runtime.runner import Runner

KEPT_FOR_EACH_STATUS = 4
Judged = tuple[Result, Outcome]


class History:
    """Keeps outcomes, never verdicts, so that an edit to an expected value runs nothing."""

    def __init__(self, runner: Runner) -> None:
        self._cache, self._runner = runner.cache, runner
        # A cache that cannot take a failure would go on vouching for an earlier pass.
        self._reuse = runner.options.reuse and runner.cache.is_writable()

    def recall(self, job: Job) -> Judged | None:
        past = self._past(job) if self._reuse else []
        if len({result.status for result, _ in past}) != 1:
            return None
        result, outcome = past[0]
        # Only a program that chose its own exit is likely to do the same again.
        if outcome.ending is not Ending.EXITED or outcome.code >= 128:
            return None
        return replace(result, cached=True), outcome

    def record(self, job: Job, outcome: Outcome) -> Judged:
        latest = judge(job, outcome), outcome
        if outcome.stage is not Stage.RUN or (key := self._runner.key(job)) is None:
            return latest
        by_status: dict[Status, list[Judged]] = {latest[0].status: [latest]}
        for result, earlier in self._past(job):
            if _gist(earlier) != _gist(outcome):
                by_status.setdefault(result.status, []).append((result, earlier))
        kept = (o for group in by_status.values() for _, o in group[:KEPT_FOR_EACH_STATUS])
        self._cache.put_json(key, [asdict(outcome) for outcome in kept])
        return latest if len(by_status) == 1 else _flaky([group[0] for group in by_status.values()])

    def _past(self, job: Job) -> list[Judged]:
        """The latest first."""
        key = self._runner.key(job)
        outcomes = [
            Outcome(**fields | {"ending": Ending(fields["ending"]), "stage": Stage.RUN})
            for fields in (key and self._cache.get_json(key)) or ()
        ]
        return [(judge(job, outcome), outcome) for outcome in outcomes]


def _gist(outcome: Outcome) -> tuple[Ending, int, str]:
    return outcome.ending, outcome.code, outcome.stdout


def _flaky(verdicts: list[Judged]) -> Judged:
    """Shows the latest failure."""
    result, outcome = next(judged for judged in verdicts if judged[0].status.failed)
    statuses = " and ".join(sorted(other.status for other, _ in verdicts))
    mend = "look for a random seed, a clock, a race or unset memory; an edit starts afresh"
    if outcome.ending in (Ending.TIMED_OUT, Ending.OUT_OF_MEMORY):
        mend = "if the machine was only busy, raise `timeout` or `memory`, which starts afresh"
    message = f"flaky, as the same program and data have given {statuses}: {result.message}"
    return replace(result, flaky=True, message=message, explanations=(mend,)), outcome
