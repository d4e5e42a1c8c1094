"""GitHub Actions: annotations on a port's source, and the gate that judges a whole matrix."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from harness.plan.jobs import select, stored_cases
from harness.report import failures
from harness.results import Result, Results, Status
from harness.suite.models import Port, Recipe, Suite
from harness.text import count, printable

MOST_ANNOTATIONS = 10  # GitHub drops the rest of a step's
PORT_JOB = "port"


def annotations(suite: Suite, results: Results) -> Iterator[str]:
    workspace = Path(os.getenv("GITHUB_WORKSPACE", ".")).resolve()
    for result, others in failures.distinct_failures(results.results)[:MOST_ANNOTATIONS]:
        path, line = _culprit(suite.ports[result.port], result)
        title = failures.headline(result)
        place = {"file": os.path.relpath(path, workspace), "line": str(line), "title": title}
        properties = ",".join(f"{key}={_escape(value, ':,')}" for key, value in place.items())
        lines = failures.details(result) + [failures.also(others)] * bool(others)
        yield f"::error {properties}::" + _escape("\n".join(lines))


def _escape(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda match: f"%{ord(match[0]):02X}", printable(text))


def _culprit(port: Port, result: Result) -> tuple[Path, int]:
    """The line that the log names, or else the one that prints the first wrong metric."""
    folder = port.folder / result.problem
    sources = [file for file in port.programs[result.problem] if not file.is_folder]
    if result.message.startswith("the image") and isinstance(port.toolchain, Recipe):
        return port.folder.with_name(port.toolchain.owner) / "Dockerfile", 1
    if not sources or "known_failures" in result.message:
        return port.folder / "port.yaml", 1
    for file in sources:
        if named := re.search(rf'\b{re.escape(file.path)}(?:[:(]|", line )(\d{{1,6}})', result.log):
            return folder / file.path, int(named[1])
    main = max(sources, key=lambda f: (Path(f.path).stem.lower() == "main", len(f.content)))
    wrong = next((metric.name.encode() for metric in result.metrics if not metric.ok), b"\0")
    lines = [n for n, line in enumerate(main.content.split(b"\n"), 1) if wrong in line]
    return folder / main.path, lines[-1] if lines and result.status is Status.MISMATCH else 1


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
    cases = stored_cases(list(suite.problems.values()), ())
    for port in (port for port in planned if port not in suite.broken):
        if missing := sum(job.key not in checked for job in select(suite, [port], cases).jobs):
            reasons.append(f"{port} left no results for {count(missing, 'case')}")
    for port, group in results.by_port().items():
        if failed := sum(result.status.failed for result in group):
            reasons.append(f"{port} failed {count(failed, 'case')}")
    return reasons + failures.objections(results)
