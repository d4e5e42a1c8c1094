"""The evidence for a diagnosis, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from harness.model.expectations import Expectation
from harness.model.inputs import Input


@dataclass(frozen=True)
class Printed:
    """The values that a port gave for a case, a row or a line, beside those expected."""

    input: Input
    expected: tuple[Expectation, ...]
    values: Mapping[str, str]
    cells: Mapping[str, str] = field(default_factory=dict)
    """For a row: its inputs."""
    line: tuple[str, int] | None = None
    """For a line of a longer output: its first word, and how many such came before."""

    @cached_property
    def wrong(self) -> list[Expectation]:
        return [each for each in self.expected if not each.matches(self.values[each.name])]


@dataclass(frozen=True)
class Finding:
    id: str | None
    sentence: str
