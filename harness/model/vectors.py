"""Where the rows of a case of vectors lie, and which of them count."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

DOCUMENT_KINDS = {
    ".json": "JSON",
    ".jsonl": "JSON Lines",
    ".ndjson": "JSON Lines",
    ".yaml": "YAML",
    ".yml": "YAML",
}

SAVED_UNDER = ".conform/fuzz"
"""Where `fuzz` saves what failed."""

Conditions = Mapping[str, tuple[str, ...]]
"""The values that each field may have. With none, any but null, false and empty text will do."""


def document_kind(path: Path) -> str | None:
    """Returns None for a table."""
    return DOCUMENT_KINDS.get(path.suffix.lower())


@dataclass(frozen=True)
class Selection:
    """A case's `rows`, `from`, `id`, `where`, `unless` and `refused`."""

    rows: str = ""
    renamed: Mapping[str, str] = field(default_factory=dict)
    id: str = ""
    where: Conditions = field(default_factory=dict)
    unless: Conditions = field(default_factory=dict)
    refused: Conditions = field(default_factory=dict)

    @property
    def conditions(self) -> dict[str, Conditions]:
        return {"where": self.where, "unless": self.unless, "refused": self.refused}

    @property
    def fields(self) -> list[str]:
        """Those that name or choose rows."""
        named = [self.id, *self.where, *self.unless, *self.refused]
        return [name for name in dict.fromkeys(named) if name]
