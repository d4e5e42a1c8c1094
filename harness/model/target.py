"""What is run: a toolchain, sources and commands."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from harness.model.spec import PortSpec
from harness.support.files import File, digest, digest_files

# Quotes and arithmetic are matched only to be passed over.
_HEREDOC = re.compile(r"""'[^']*'|"[^"]*"|\$\(\(.*?\)\)|\s\d*<<-? ?(["']?)([\w.-]+)\1""")


def heredoc_ends(step: str) -> list[str]:
    """The words that end the heredocs which a Dockerfile's instruction opens."""
    if not re.match(r"(?i)(ONBUILD )?(RUN|COPY|ADD) ", step):
        return []
    return [match[2] for match in _HEREDOC.finditer(step) if match[2]]


@dataclass(frozen=True)
class Recipe:
    """A Dockerfile, and after it the files that it may copy."""

    path: Path
    files: tuple[File, ...]
    parent: "Recipe | str | None" = None
    """What `BASE` stands for, if it is not the base image."""

    @cached_property
    def digest(self) -> str:
        parent = self.parent.digest if isinstance(self.parent, Recipe) else self.parent
        return digest(digest_files(self.files), parent)

    def steps(self) -> Iterator[tuple[int, str]]:
        """Each instruction on one line, less any heredoc's body, with the line it starts on."""
        start, words = 0, list[str]()
        lines = self.files[0].content.decode("utf-8-sig", "replace").split("\n")
        ends: list[str] = []
        for number, line in enumerate(map(str.strip, lines), 1):
            if ends:
                ends = ends[1:] if line == ends[0] else ends
            elif line and not line.startswith("#"):
                start = start if words else number
                words += line.removesuffix("\\").split()
                if not line.endswith("\\"):
                    yield start, (step := " ".join(words))
                    words, ends = [], heredoc_ends(step)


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
    paths: frozenset[Path] = frozenset()
    """Its files, and the folders and globs that they were found by, with and without links."""
    dependency_files: tuple[File, ...] = ()
    known_rows: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By `problem/case`: the keys of the rows that must still fail, and why."""
    excuses_all: bool = False
    """Its known failures cover every case with an answer, and so excuse nothing."""
    litter: Callable[[], tuple[str, ...]] = tuple
    """Reads the globs of the files that its toolchain drops by itself."""
    is_misnamed: bool = False
    """`spec.name` is that of its stock toolchain, in whose language it is not written."""

    @property
    def title(self) -> str:
        port, _, variant = self.name.partition("@")
        language = port if self.is_misnamed else self.spec.name or port
        return f"{language} ({variant})" if variant else language

    @cached_property
    def fingerprint(self) -> str:
        """Identifies its settings and files, on any machine."""
        toolchain = self.toolchain
        image = toolchain if isinstance(toolchain, str) else toolchain.digest
        programs = {name: program.digest for name, program in self.programs.items()}
        return digest(self.spec.model_dump(exclude_defaults=True), image, programs)[:16]
