"""The words that every report uses for how much was compared, and what was forgiven."""

from collections.abc import Mapping

from harness.support.text import count

_UNITS = {"block": "16-byte block"}
_LENIENCIES = {
    "tolerance": "within the tolerance",
    "noise": "the noise of doubles",
    "mask": "masked",
    "ignore": "ignored lines",
    "ignore-file": "ignored files",
    "key": "rows in another order, paired by key",
    "fields": "ignored fields",
}


def extent(units: Mapping[str, int]) -> str:
    """Returns words such as `24 lines and 3 values`."""
    parts = [count(number, _UNITS.get(unit, unit)) for unit, number in units.items() if number]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def forgiven_sentence(forgiven: Mapping[str, int], is_green: bool = True) -> str:
    """Says how often each leniency was used. A green verdict lists the unused ones too."""
    listed = {name: uses for name, uses in forgiven.items() if uses or is_green}
    parts = [f"{_LENIENCIES.get(name, name)} ({uses:,})" for name, uses in listed.items()]
    return f"Forgiven: {', '.join(parts)}." if parts else ""
