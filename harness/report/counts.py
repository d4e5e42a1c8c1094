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
    "fields": "ignored fields",
}


def extent(units: Mapping[str, int]) -> str:
    """Returns words such as `24 lines and 3 values`."""
    parts = [count(number, _UNITS.get(unit, unit)) for unit, number in units.items() if number]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def forgiven_sentence(forgiven: Mapping[str, int]) -> str:
    """Lists each leniency that was in force, with how often it was used."""
    parts = [f"{_LENIENCIES.get(name, name)} ({uses:,})" for name, uses in forgiven.items()]
    return f"Forgiven: {', '.join(parts)}." if parts else ""
