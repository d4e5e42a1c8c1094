"""A problem's programs, ready to read."""

from collections.abc import Iterable
from dataclasses import dataclass

from markupsafe import Markup

from harness.model import Suite, Target
from harness.report.site.highlight import best_dialect, highlighted, lexer_for
from harness.report.site.names import as_text
from harness.report.site.ports import PortSummary
from harness.report.site.prose import prose
from harness.support.files import File

MAX_SHOWN_BYTES = 200_000


@dataclass(frozen=True)
class Source:
    path: str
    size: int
    length: int
    """Lines that are not blank."""
    lines: list[Markup]
    """Empty for a file that is not text or is too long to read."""


@dataclass(frozen=True)
class Program:
    summary: PortSummary
    family: str
    """The port whose tab shows it: its own, unless it is a variant."""
    notes: Markup
    sources: list[Source]


def programs(suite: Suite, summaries: Iterable[PortSummary], problem: str) -> list[Program]:
    return [
        Program(
            summary,
            _family(suite, port, problem),
            prose(port.programs[problem].notes, demote=2),
            [_source(file, port) for file in port.programs[problem].files if not file.is_folder],
        )
        for summary in summaries
        if (port := summary.port) and problem in port.programs
    ]


def _family(suite: Suite, port: Target, problem: str) -> str:
    base = port.spec.toolchain
    if (
        base
        and port.name.startswith(f"{base}-")
        and base in suite.ports
        and problem in suite.ports[base].programs
    ):
        return base
    return port.name


def _source(file: File, port: Target) -> Source:
    text, size = as_text(file.content) or "", len(file.content)
    length = sum(bool(line.strip()) for line in text.split("\n"))
    if not text or size > MAX_SHOWN_BYTES:
        return Source(file.path, size, length, [])
    lexer = lexer_for(file.path, [port.name, port.title, port.spec.toolchain or ""])
    return Source(file.path, size, length, highlighted(text, best_dialect(lexer, text)))
