"""What `conform diff` finds, and the JSON file that holds it."""

from dataclasses import dataclass, field

from pydantic_core import to_json

from harness.model.results import Result, Results
from harness.support.errors import Exit
from harness.support.text import clip


@dataclass(frozen=True)
class Split:
    """How the ports divide at one place: their differences there, put side by side."""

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
    """All the places at which the ports divide in one way."""

    first: Split
    count: int = 0


@dataclass
class Agreement:
    compared: int = 0
    """The sum of `units`."""
    different: int = 0
    diagnosis: dict[str, list[str]] = field(default_factory=dict)
    differences: list[Split] = field(default_factory=list)
    """The first of them, in order of appearance."""
    patterns: list[Pattern] = field(default_factory=list)
    explanations: dict[str, list[str]] = field(default_factory=dict)
    advice: dict[str, list[str]] = field(default_factory=dict)
    """For a port, the options with which it was seen to agree."""
    digits: dict[str, float | None] = field(default_factory=dict)
    """For each port, the least to which it agrees with the largest group."""
    units: dict[str, int] = field(default_factory=dict)
    """How many lines, rows, values, blocks of bytes or whole files were compared."""
    forgiven: dict[str, int] = field(default_factory=dict)
    """Each leniency that was in force, and how often it was used."""
    refused: int = 0
    """Inputs that every program refused."""
    failures: list[Result] = field(default_factory=list)
    """Programs that did not build, or gave no answer."""
    unsteady: dict[str, list[str]] = field(default_factory=dict)
    """For a port, what changes between two of its own runs."""
    gaps: list[str] = field(default_factory=list)
    """What was asked for and not compared."""
    left_out: list[str] = field(default_factory=list)
    status: Exit = Exit.CONFORMS

    def to_json(self, results: Results) -> bytes:
        """The keys of the results follow its own, so that `conform report` reads the file."""
        own = vars(self)
        rest = {key: value for key, value in vars(results).items() if key not in own}
        return to_json(own | rest, indent=1) + b"\n"


def unsteady_sentence(port: str, changes: list[str]) -> str:
    return clip(f"the output of {port} changes between two of its own runs, at {changes[0]}", 200)
