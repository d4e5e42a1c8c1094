"""A suite as pytest's tests. A port's first test runs all of its chosen cases, in one container."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from harness.model import Job, Progress, Result, Status, Target
from harness.plan.jobs import Plan, select, stored_cases
from harness.report import failures
from harness.runtime.interface import Options
from harness.suite.loader import PORTS, SUITE_FILE, load_suite
from harness.support.errors import ConformError
from harness.workflows.check import Checker, open_checker


class Conformance(Progress):
    def __init__(self, config: pytest.Config) -> None:
        given = config.getoption("conform_suite")
        try:
            self.suite = load_suite(Path(given) if given else None)
            self.plan = select(self.suite, (), stored_cases(list(self.suite.problems.values()), ()))
        except ConformError as error:
            raise pytest.UsageError(error.with_hint) from None
        self._config = config
        self._results: dict[tuple[str, str, str], Result] = {}
        self._notices = [f"Left out: {sentence}." for sentence in self.plan.left_out]
        self._checker: Checker | None = None
        self._cleanup = ExitStack()
        config.add_cleanup(self._cleanup.close)
        self._take_arguments()
        for number in (signal.SIGTERM, signal.SIGHUP):  # so that programs are stopped too
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)

    def _take_arguments(self) -> None:
        """Keeps pytest itself out of the ports, whose Python files are not to be trusted."""
        config, ports = self._config, self.suite.root / PORTS
        typed = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else []
        config.args, jobs, named, whole = [], set(), set(), not typed
        for argument in typed:
            given, _, test = argument.partition("::")
            path = Path(given).resolve()
            if not test and path in (self.suite.root, ports, self.suite.root / SUITE_FILE):
                whole = True
            elif path.is_relative_to(ports) or path == self.suite.root / SUITE_FILE:
                found = [
                    job
                    for job in self.plan.jobs
                    if job.target.file.is_relative_to(path) and _is_named(job, test)
                ]
                names = {job.target.name for job in found} | self.plan.broken.keys() & {
                    *path.parts,
                    *test.split("::"),
                }
                if not names:
                    raise pytest.UsageError(f"not found: {argument}")
                jobs.update(found)
                named |= names
            else:
                config.args.append(argument)
        if named and not whole:
            broken = {name: why for name, why in self.plan.broken.items() if name in named}
            self.plan = Plan([job for job in self.plan.jobs if job in jobs], broken=broken)
        self.plan = replace(self.plan, named=named)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[Any]) -> None:
        for port in self.suite.ports.values():
            if jobs := [job for job in self.plan.jobs if job.target is port]:
                node = PortFile.from_parent(
                    session,
                    path=port.file,
                    nodeid="::".join(
                        [port.file.relative_to(self.suite.root).as_posix(), *_inside_file(port)]
                    ),
                )
                node.plugin, node.jobs = self, jobs
                items.extend(session.genitems(node))
        for name, error in self.plan.broken.items():
            item = BrokenPortItem.from_parent(session, name=name, nodeid=name)
            item.message = error.with_hint
            items.append(item)

    def result(self, job: Job, session: pytest.Session) -> Result:
        if job.key not in self._results:
            tests = (item for item in session.items if isinstance(item, CaseItem))
            jobs = [test.job for test in tests if test.job.target is job.target]
            try:
                self._results |= {
                    result.key: result for result in self._open().check(Plan(jobs)).results
                }
            except ConformError as error:
                pytest.exit(error.with_hint, returncode=error.exit)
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
        if self._checker and (self.plan.broken or not session.exitstatus):
            results = self._checker.gather(self.plan, self._results.values())
            self._notices += [
                f"Left out: {each}." for each in results.left_out[len(self.plan.left_out) :]
            ]
            self._notices += results.objections()
            session.exitstatus = results.exit()


def _inside_file(port: Target) -> list[str]:
    """A port's tests stand under its name where its file holds other ports too."""
    return [port.name] if port.file.name == SUITE_FILE or "@" in port.name else []


def _is_named(job: Job, test: str) -> bool:
    wanted = test.split("::") if test else []
    return [*_inside_file(job.target), job.title][: len(wanted)] == wanted


class PortFile(pytest.File):
    plugin: Conformance
    jobs: list[Job]

    def collect(self) -> Iterator["CaseItem"]:
        for job in self.jobs:
            item = CaseItem.from_parent(self, name=job.title)
            item.plugin, item.job = self.plugin, job
            item.extra_keyword_matches.add(job.target.name)
            yield item


class BrokenPortItem(pytest.Item):
    """So that pytest's own reports show a port that could not be loaded."""

    message: str

    def runtest(self) -> None:
        pytest.fail(self.message, pytrace=False)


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
            lines = [
                failures.headline(failure := failures.Failure(result)),
                *(text for text, _ in failures.details(failure)),
            ]
            pytest.fail("\n  ".join(lines), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.job.target.name} {self.name}"
