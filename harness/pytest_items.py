"""A suite as pytest's tests. A port's first test runs all of its chosen cases, in one container."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from harness.check import Checker, open_checker
from harness.errors import ConformError, Exit
from harness.plan.jobs import Job, select, stored_cases
from harness.report import failures
from harness.results import Result, Status
from harness.runtime.interface import Options, Progress
from harness.suite.loader import load_suite


class Conformance(Progress):
    def __init__(self, config: pytest.Config) -> None:
        given = config.getoption("conform_suite")
        try:
            self.suite = load_suite(Path(given) if given else None)
            self.jobs = select(self.suite, (), stored_cases(list(self.suite.problems.values()), ()))
        except ConformError as error:
            raise pytest.UsageError(error.told) from None
        self._config = config
        self._results: dict[tuple[str, str, str], Result] = {}
        self._notices: list[str] = []
        self._checker: Checker | None = None
        self._cleanup = ExitStack()
        config.add_cleanup(self._cleanup.close)
        # pytest itself is kept out of the ports, whose Python files are not to be trusted.
        typed = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else []
        self._wanted = [argument for argument in typed if self._names_ports(argument)]
        config.args = [argument for argument in typed if argument not in self._wanted]

    def _names_ports(self, argument: str) -> bool:
        path = Path(argument.partition("::")[0]).resolve()
        return path == self.suite.root or path.is_relative_to(self.suite.root / "implementations")

    def _is_wanted(self, job: Job) -> bool:
        return not self._wanted or any(
            (job.port.folder / "port.yaml").is_relative_to(Path(path).resolve())
            and name in ("", _test_name(job))
            for path, _, name in (argument.partition("::") for argument in self._wanted)
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[Any]) -> None:
        for port in self.suite.ports.values():
            if jobs := [job for job in self.jobs if job.port is port and self._is_wanted(job)]:
                node = PortFile.from_parent(
                    session,
                    path=port.folder / "port.yaml",
                    nodeid=f"implementations/{port.name}/port.yaml",
                )
                node.plugin, node.jobs = self, jobs
                items.extend(session.genitems(node))

    def result(self, job: Job, session: pytest.Session) -> Result:
        if job.key not in self._results:
            tests = (item for item in session.items if isinstance(item, CaseItem))
            jobs = [test.job for test in tests if test.job.port is job.port]
            try:
                self._results |= {result.key: result for result in self._open().check(jobs).results}
            except ConformError as error:
                pytest.exit(error.told, returncode=error.exit)
        return self._results[job.key]

    def _open(self) -> Checker:
        if self._checker is None:
            runtime = self._config.getoption("conform_runtime")
            opening = open_checker(self.suite, runtime, Options(), self)
            self._checker = self._cleanup.enter_context(opening)
        return self._checker

    def notice(self, text: str) -> None:
        self._notices.append(text)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for text in self._notices:
            terminalreporter.write_line(text)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if {result.status for result in self._results.values()} == {Status.NOT_RUN}:
            session.exitstatus = session.exitstatus or Exit.COULD_NOT_RUN


def _test_name(job: Job) -> str:
    return f"{job.problem.name}/{job.case.name}"


class PortFile(pytest.File):
    plugin: Conformance
    jobs: list[Job]

    def collect(self) -> Iterator["CaseItem"]:
        for job in self.jobs:
            item = CaseItem.from_parent(self, name=_test_name(job))
            item.plugin, item.job = self.plugin, job
            item.extra_keyword_matches.add(job.port.name)
            yield item


class CaseItem(pytest.Item):
    plugin: Conformance
    job: Job

    def runtest(self) -> None:
        result = self.plugin.result(self.job, self.session)
        if result.status is Status.NOT_RUN:
            pytest.skip(result.message)
        if result.status is Status.KNOWN_FAILURE:
            pytest.xfail(result.message)
        if result.status.failed:
            lines = [failures.headline(result), *failures.details(result)]
            pytest.fail("\n  ".join(lines), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.job.port.name} {self.name}"
