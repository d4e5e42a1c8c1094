"""Judges a whole matrix of jobs."""

from collections.abc import Mapping, Sequence

from harness.model import Results, Status, Suite
from harness.plan.jobs import choose_ports
from harness.support.text import count, listing

PORT_JOB = "port"


def objections(
    suite: Suite, planned: Sequence[str], jobs: Mapping[str, str], results: Results
) -> list[str]:
    """Why the gate must stay shut. GitHub counts a skipped check as passed; this does not."""
    reasons = [
        f"the job '{job}' ended as {ending}"
        for job, ending in jobs.items()
        if ending != "success" and not (job == PORT_JOB and ending == "skipped" and not planned)
    ]
    reasons += [f"{port} cannot be loaded: {error.message}" for port, error in suite.broken.items()]
    checked = {result.key for result in results.results if result.status is not Status.NOT_RUN}
    for port in (port for port in planned if port not in suite.broken):
        if missing := sum(
            job.key not in checked for job in suite.stored_jobs(*choose_ports(suite, [port]))
        ):
            reasons.append(f"{port} left no results for {count(missing, 'case')}")
    for port, group in results.by_port().items():
        if failed := sum(result.status.failed for result in group):
            reasons.append(f"{port} failed {count(failed, 'case')}")
    traced = {name for name, info in results.ports.items() if info.sources}
    if unknown := [port for port in results.by_port() if port not in traced]:
        reasons.append(f"the results of {listing(unknown)} do not say which sources they are of")
    return reasons + results.objections()
