"""Loads the layout of records, and checks the names that a rule gives to their fields."""

from collections.abc import Iterable
from pathlib import Path

from harness.formats.records.slots import record_of
from harness.model import Rule
from harness.model.rules import FieldRule, Layout
from harness.support.errors import DataError
from harness.support.files import display_path
from harness.support.text import listing, size, suggest

MAX_COPYBOOK_BYTES = 1_000_000


def read_layout(path: Path, written: str, encoding: str | None) -> Layout:
    """Raises DataError, which names the line of the copybook if the fault is there."""
    name = display_path(path)
    if not path.is_file():
        raise DataError(f"there is no file {name}", "Name the copybook of the file's record.")
    if path.stat().st_size > MAX_COPYBOOK_BYTES:
        hint = "Name the copybook of one record."
        raise DataError(f"{name} is over {size(MAX_COPYBOOK_BYTES)}", hint)
    layout = Layout(path, path.read_text("utf-8-sig", "replace"), encoding, written)
    try:
        record_of(layout)
    except DataError as error:
        place = f"{name}:{error.line}: " if error.line else ""
        raise DataError(place + error.message, error.hint) from None
    return layout


def check_key(layout: Layout, key: Iterable[str]) -> None:
    names = {slot.name for slot in record_of(layout).slots}
    for name in key:
        if name not in names:
            raise _no_field(layout, name)


def check_field(layout: Layout, name: str) -> None:
    """A name under `fields` may cover many, such as all the items of a table."""
    rule = Rule(fields={name: FieldRule()})
    if not any(rule.field_rule(slot.name) for slot in record_of(layout).slots):
        raise _no_field(layout, name)


def _no_field(layout: Layout, name: str) -> DataError:
    slots = record_of(layout).slots
    hint = suggest(name, (slot.name for slot in slots))
    if inside := [slot.name for slot in slots if name in slot.groups]:
        hint = f"That is a group. Name its fields: {listing(inside)}."
    return DataError(f"{layout.written} has no field '{name}'", hint)
