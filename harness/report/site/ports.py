"""Each port with its results. Either may be missing from the other's source."""

from dataclasses import dataclass

from harness.model import Case, PortInfo, Result, Results, Suite, Target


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

    def on(self, problem: str) -> list[Result]:
        return [result for result in self.results if result.problem == problem]


def summaries(suite: Suite, results: Results) -> dict[str, PortSummary]:
    """Every port, by title, with its cases in the suite's own order."""
    listed = [(problem.name, case) for problem in suite.problems.values() for case in problem.cases]
    rank = {key: index for index, key in enumerate(listed)}
    by_port, failing, found = results.by_port(), results.failing_ports(), []
    for name in {*suite.port_names, *by_port}:
        port, info = suite.ports.get(name), results.ports.get(name, PortInfo(name))
        own = sorted(
            {result.key: result for result in by_port.get(name, ())}.values(),
            key=lambda r: (r.problem, rank.get((r.problem, r.case), len(rank)), r.case),
        )
        taken = {job.key for job in suite.stored_jobs(port)} if port else set()
        unchecked = len(taken - {result.key for result in own})
        title = port.title if port else info.name
        found.append(PortSummary(name, title, info.version, port, own, name in failing, unchecked))
    return {s.name: s for s in sorted(found, key=lambda s: (s.title.casefold(), s.name))}


def stored_case(suite: Suite, result: Result) -> Case | None:
    """The suite's case behind a result. A file given with --data may only share its name."""
    problem = suite.problems.get(result.problem)
    case = problem.cases.get(result.case) if problem else None
    expected = {(metric.name, metric.expected) for metric in case.expected} if case else set()
    return case if all((m.name, m.expected) in expected for m in result.metrics) else None
