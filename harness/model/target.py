"""What is run: a toolchain, sources and commands."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness.model.spec import PortSpec
from harness.support.files import File, digest, digest_files


@dataclass(frozen=True)
class Recipe:
    """A Dockerfile, and after it the files that it may copy."""

    path: Path
    files: tuple[File, ...]

    def steps(self) -> Iterator[tuple[int, str]]:
        """Each instruction on one line, with the number of the line it starts on."""
        start, words = 0, list[str]()
        lines = self.files[0].content.decode("utf-8-sig", "replace").split("\n")
        for number, line in enumerate(map(str.strip, lines), 1):
            if line and not line.startswith("#"):
                start = start if words else number
                words += line.removesuffix("\\").split()
                if not line.endswith("\\"):
                    yield start, " ".join(words)
                    words = []


@dataclass(frozen=True, eq=False)
class Program:
    folder: Path
    """Where the paths of its files start."""
    files: tuple[File, ...]
    notes: str = ""

    @cached_property
    def digest(self) -> str:
        return digest_files(self.files)


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    file: Path
    """Where its settings are written."""
    spec: PortSpec
    toolchain: Recipe | str
    """How to build the image, or the name of an existing one."""
    programs: Mapping[str, Program]
    """By problem."""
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
        programs = {name: program.digest for name, program in self.programs.items()}
        return digest(self.spec.model_dump(exclude_defaults=True), image, programs)[:16]
