"""Each port with its results. Either may be missing from the other's source."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

from harness.model import Case, PortInfo, Result, Results, Status, Suite, Target
from harness.model.results import port_digits
from harness.report.site.limits import MAX_PANELS, chosen
from harness.support.text import printable


@dataclass(frozen=True)
class PortSummary:
    name: str
    title: str
    version: str
    port: Target | None
    """None if only the results know of it."""
    results: list[Result]
    failing: bool
    unchecked: int
    """How many of the suite's cases it takes and has no result for."""

    @cached_property
    def digits(self) -> float | None:
        return port_digits([result for result in self.results if 0 <= (result.digits or 0) < 99])

    @cached_property
    def _by_problem(self) -> dict[str, list[Result]]:
        groups: dict[str, list[Result]] = {}
        for result in self.results:
            groups.setdefault(result.problem, []).append(result)
        return groups

    def on(self, problem: str) -> list[Result]:
        return self._by_problem.get(problem, [])

    def panels(self, linked: Set[tuple[str, str, str]]) -> list[Result]:
        """What its page has room for: all that another page links to, and then failures first."""

        def rank(result: Result) -> tuple[bool, bool, bool]:
            return result.key not in linked, not result.status.failed, result.status is Status.PASS

        needed = sum(result.key in linked for result in self.results)
        return chosen(self.results, max(MAX_PANELS, needed), rank)


def summaries(suite: Suite, results: Results) -> dict[str, PortSummary]:
    """Every port, by title, with its cases in the suite's own order."""
    listed = [(problem.name, case) for problem in suite.problems.values() for case in problem.cases]
    rank = {key: index for index, key in enumerate(listed)}
    by_port, failing, found = results.by_port(), set(results.failing_ports()), []
    titles = _titles(suite)
    for name in {*suite.port_names, *by_port}:
        port, info = suite.ports.get(name), results.ports.get(name, PortInfo(name))
        own = {result.key: result for result in by_port.get(name, ())}
        ordered = sorted(
            own.values(),
            key=lambda r: (r.problem, rank.get((r.problem, r.case), len(rank)), r.case),
        )
        unchecked = sum(job.key not in own for job in suite.stored_jobs(port)) if port else 0
        title = titles.get(name, info.name)
        found.append(
            PortSummary(name, title, info.version, port, ordered, name in failing, unchecked)
        )
    return {s.name: s for s in sorted(found, key=lambda s: (s.title.casefold(), s.name))}


def _titles(suite: Suite) -> dict[str, str]:
    """Two ports in one language would look alike, so they and their variants go by name."""
    uses = Counter(port.title for port in suite.ports.values())
    alike = {name for name, port in suite.ports.items() if uses[port.title] > 1}
    return {
        name: name if name in alike or name.partition("@")[0] in alike else port.title
        for name, port in suite.ports.items()
    }


def stored_case(suite: Suite, result: Result) -> Case | None:
    """The suite's case behind a result. A file given with --data may only share its name."""
    problem = suite.problems.get(result.problem)
    if not problem or not (case := problem.cases.get(result.case)):
        return None
    if result.vectors:
        return case if result.vectors.file == printable(case.input.path.name) else None
    if not case.metrics:
        return case
    expected = {(metric.name, metric.printed) for metric in case.metrics}
    return case if all((m.name, m.expected) in expected for m in result.metrics) else None
