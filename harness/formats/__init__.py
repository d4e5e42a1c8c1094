"""Formats read a stream into columns of values. This is the registry of those that a rule may name.

Metrics and rows are formats too, but the suite chooses them by declaring its answers.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from harness.formats import binary, json, records, table, text
from harness.model import Column, Rule


@dataclass(frozen=True)
class Format:
    read: Callable[[bytes, Rule], list[Column]]
    """Raises UnreadableError if the content is not of this format."""
    unit: str
    """What a verdict calls one of its values."""
    suffixes: tuple[str, ...] = ()
    """The files for which it is the default."""
    has_fields: bool = True
    """Its columns have names of the user's, which a rule may list under `fields`."""


FORMATS = {
    "text": Format(text.read, "line", has_fields=False),
    "bytes": Format(binary.read, "block", has_fields=False),
    "json": Format(json.read, "value", (".json", ".jsonl")),
    "table": Format(table.read, "cell", (".csv", ".tsv")),
    "records": Format(records.read, "field"),
}


def format_of_file(name: str) -> str | None:
    suffix = PurePosixPath(name).suffix.lower()
    return next((key for key, each in FORMATS.items() if suffix in each.suffixes), None)


def default_format(name: str, contents: Iterable[bytes]) -> str:
    """Chooses by a stream's name, or failing that by what the programs put in it."""
    return format_of_file(name) or ("bytes" if any(b"\0" in each for each in contents) else "text")
