"""A suite as pytest's tests. A port's first test runs all of its chosen cases, in one container."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from harness.check import Checker, open_checker
from harness.errors import ConformError
from harness.plan.jobs import Job, Plan, select, stored_cases
from harness.report import failures
from harness.results import Result, Status
from harness.runtime.interface import Options, Progress
from harness.suite.loader import load_suite


class Conformance(Progress):
    def __init__(self, config: pytest.Config) -> None:
        given = config.getoption("conform_suite")
        try:
            self.suite = load_suite(Path(given) if given else None)
            self.plan = select(self.suite, (), stored_cases(list(self.suite.problems.values()), ()))
        except ConformError as error:
            raise pytest.UsageError(error.told) from None
        self._config = config
        self._results: dict[tuple[str, str, str], Result] = {}
        self._notices = [f"Left out: {sentence}." for sentence in self.plan.left_out]
        self._checker: Checker | None = None
        self._cleanup = ExitStack()
        config.add_cleanup(self._cleanup.close)
        # pytest itself is kept out of the ports, whose Python files are not to be trusted.
        typed = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else []
        self._wanted = [argument for argument in typed if self._names_ports(argument)]
        config.args = [argument for argument in typed if argument not in self._wanted]
        paths = [Path(argument.partition("::")[0]).resolve() for argument in self._wanted]
        folders = {
            name: self.suite.root / "implementations" / name for name in self.suite.port_names
        }
        self._named = [n for n, f in folders.items() if any(p.is_relative_to(f) for p in paths)]
        whole = not paths or any(
            path in (self.suite.root, self.suite.root / "implementations") for path in paths
        )
        broken = {n: e for n, e in self.plan.broken.items() if whole or n in self._named}
        self.plan = replace(self.plan, named=self._named, broken=broken)
        for argument, path in zip(self._wanted, paths, strict=True):
            if (
                path.is_relative_to(self.suite.root / "implementations")
                and not broken
                and not any(self._matches(job, argument) for job in self.plan.jobs)
            ):
                raise pytest.UsageError(f"not found: {argument}")
        for number in (signal.SIGTERM, signal.SIGHUP):  # so that programs are stopped too
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)

    def _names_ports(self, argument: str) -> bool:
        path = Path(argument.partition("::")[0]).resolve()
        return path == self.suite.root or path.is_relative_to(self.suite.root / "implementations")

    def _is_wanted(self, job: Job) -> bool:
        return not self._wanted or any(self._matches(job, argument) for argument in self._wanted)

    def _matches(self, job: Job, argument: str) -> bool:
        path, _, name = argument.partition("::")
        inside = (job.port.folder / "port.yaml").is_relative_to(Path(path).resolve())
        return inside and name in ("", _test_name(job))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[Any]) -> None:
        for port in self.suite.ports.values():
            if jobs := [job for job in self.plan.jobs if job.port is port and self._is_wanted(job)]:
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
                self._results |= {
                    result.key: result for result in self._open().check(Plan(jobs)).results
                }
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
        """Skips and xfails are green to pytest, but not always to `conform run`."""
        if self._checker and not session.exitstatus:
            results = self._checker.gather(self.plan, self._results.values())
            self._notices += failures.objections(results)
            session.exitstatus = results.exit()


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
