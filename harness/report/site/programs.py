"""A problem's programs, ready to read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup

from harness.model import Target
from harness.report.site.highlight import stored_highlighting
from harness.report.site.marks import Mark, mark_of
from harness.report.site.names import as_text
from harness.report.site.ports import PortSummary
from harness.report.site.prose import prose
from harness.support.files import File

MAX_PROGRAM_BYTES = 200_000
MAX_PAGE_BYTES = 2_000_000
MAX_FILES = 60


@dataclass(frozen=True)
class Source:
    path: str
    size: int
    length: int
    """Lines that are not blank."""
    code: Markup
    """Empty for a file that is not text, or for which there is no room."""


@dataclass(frozen=True)
class Program:
    summary: PortSummary
    family: str
    """The port whose tab shows it: its own, unless it is a variant."""
    mark: Mark
    notes: Markup
    sources: list[Source]
    unlisted: int
    """How many more files it has."""


def programs(summaries: Iterable[PortSummary], problem: str) -> list[Program]:
    taking = [(s, s.port) for s in summaries if s.port and problem in s.port.programs]
    families = _families({port.name: port for _, port in taking})
    found = []
    for summary, port in taking:
        program = port.programs[problem]
        files = [file for file in program.files if not file.is_folder]
        sources = _sources(files, port, min(MAX_PROGRAM_BYTES, MAX_PAGE_BYTES // len(taking)))
        mark, notes = mark_of(summary.on(problem)), prose(program.notes, demote=2)
        found.append(
            Program(summary, families[port.name], mark, notes, sources, len(files) - len(sources))
        )
    return found


def _families(ports: Mapping[str, Target]) -> dict[str, str]:
    """A family's tab is that of its first name, since the port itself may not take the problem."""
    heads: dict[str, str] = {}
    families: dict[str, str] = {}
    for name in sorted(ports):
        base = name.partition("@")[0]
        toolchain = ports.get(base, ports[name]).spec.toolchain
        if toolchain and toolchain in ports and base.startswith(f"{toolchain}-"):
            base = toolchain
        families[name] = heads.setdefault(base, families.get(base, name))
    return families


def _sources(files: Iterable[File], port: Target, room: int) -> list[Source]:
    """Those that its commands name come first: among a library's files, they are the way in."""
    commands = f"{port.spec.build or ''} {port.spec.run}"
    hints = (port.name.partition("@")[0], port.spec.name or "", port.spec.toolchain or "")
    sources = []
    for file in sorted(files, key=lambda file: file.path not in commands)[:MAX_FILES]:
        sources.append(_source(file, hints, len(file.content) <= room))
        room -= len(file.content) if sources[-1].code else 0
    return sources


@lru_cache(maxsize=4096)  # problems and variants often have the same files
def _source(file: File, hints: tuple[str, ...], fits: bool) -> Source:
    text = (as_text(file.content) or "") if fits else ""
    length = sum(bool(line.strip()) for line in text.split("\n"))
    code = stored_highlighting(text, file.path, hints) if text else Markup()
    return Source(file.path, len(file.content), length, code)
