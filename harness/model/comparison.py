"""What `conform diff` finds, and the JSON file that holds it."""

from dataclasses import dataclass, field

from pydantic_core import to_json

from harness.model.results import Result
from harness.support.errors import Exit

MAX_DIFFERENCES = 1000


@dataclass(frozen=True)
class Difference:
    where: str
    groups: list[list[str]]
    """The ports by their answers, the largest group first."""
    answers: list[str]
    """One for each group."""
    case: str = ""
    inputs: dict[str, str] = field(default_factory=dict)
    before: list[str] = field(default_factory=list)
    """The lines that led up to it."""


@dataclass
class Pattern:
    """All the differences on which the ports part in one way."""

    first: Difference
    count: int = 0


@dataclass
class Comparison:
    compared: int = 0
    """Rows of vectors, and paired lines."""
    different: int = 0
    diagnosis: dict[str, list[str]] = field(default_factory=dict)
    differences: list[Difference] = field(default_factory=list)
    """The first of them, in order of appearance."""
    patterns: list[Pattern] = field(default_factory=list)
    explanations: dict[str, list[str]] = field(default_factory=dict)
    digits: dict[str, float | None] = field(default_factory=dict)
    """For each port, the least to which it agrees with the largest group."""
    rows: int = 0
    """Of those compared."""
    values: int = 0
    failures: list[Result] = field(default_factory=list)
    """Programs that did not build, failed or printed nothing."""
    unsteady: dict[str, list[str]] = field(default_factory=dict)
    """For a port, the lines that change between two of its own runs."""
    ignore: str = ""
    """A pattern for the first such line, if there is one that leaves no steady line out."""
    gaps: list[str] = field(default_factory=list)
    """What was asked for and not compared."""
    left_out: list[str] = field(default_factory=list)
    status: Exit = Exit.CONFORMS

    def to_json(self) -> bytes:
        return to_json(self, indent=1) + b"\n"
