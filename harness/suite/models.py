"""A loaded suite."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from harness.errors import SuiteError
from harness.files import File, digest, digest_files
from harness.suite.spec import PortSpec, TableSpec


@dataclass(frozen=True, slots=True)
class Tolerance:
    relative: Decimal = Decimal("1e-4")
    absolute: Decimal = Decimal(0)


@dataclass(frozen=True, slots=True)
class Metric:
    name: str
    expected: str
    tolerance: Tolerance

    @property
    def exact(self) -> bool:
        return self.expected.lstrip("+-").isdigit()


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    path: Path
    content: bytes
    """What a port receives: the plain form, where the problem declares a table."""
    metrics: tuple[Metric, ...]
    about: str = ""
    published: bool = False
    stored: bool = True
    """False for generated and user data."""


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    folder: Path
    tolerance: Tolerance
    table: TableSpec | None
    cases: Mapping[str, Case]


@dataclass(frozen=True)
class Recipe:
    """A Dockerfile and the files it may copy."""

    owner: str
    files: tuple[File, ...]

    @property
    def dockerfile(self) -> str:
        return self.files[0].content.decode("utf-8-sig", "replace")


@dataclass(frozen=True, eq=False)
class Port:
    name: str
    folder: Path
    spec: PortSpec
    toolchain: Recipe | str
    """How to build the image, or the name of an existing one."""
    programs: Mapping[str, tuple[File, ...]]
    """The sources, by problem."""
    excuses_all: bool = False
    """Its known failures cover every case that it takes, and so excuse nothing."""

    @property
    def title(self) -> str:
        return self.spec.name or self.name

    @cached_property
    def fingerprint(self) -> str:
        """Identifies its settings and files, on any machine."""
        toolchain = self.toolchain
        image = toolchain if isinstance(toolchain, str) else digest_files(toolchain.files)
        programs = {name: digest_files(files) for name, files in self.programs.items()}
        return digest(self.spec.model_dump(exclude_defaults=True), image, programs)[:16]

    def takes(self, problem: Problem, case: Case) -> bool:
        if problem.name not in self.programs:
            return False
        only = self.spec.cases
        return only is None or (case.stored and f"{problem.name}/{case.name}" in only)


@dataclass(frozen=True, eq=False)
class Suite:
    root: Path
    problems: Mapping[str, Problem]
    ports: Mapping[str, Port]
    broken: Mapping[str, SuiteError]
    """The ports that could not be loaded."""

    @property
    def port_names(self) -> list[str]:
        return sorted([*self.ports, *self.broken])

    @cached_property
    def fingerprint(self) -> str:
        """Identifies the cases and what is expected of them, whichever ports ran."""
        return digest(
            *(
                digest(problem.name, case.name, case.content, case.metrics)
                for problem in self.problems.values()
                for case in problem.cases.values()
            )
        )[:16]
