"""How `known_failures` names rows: what follows `problem/case:` in a key.

That is one name, whatever it holds, or else a list of numbers and ranges. A number is a row's name,
or the line of a row that has none. In a case with a glob, the row's file and a colon come first.
"""

import re

NUMBER = r"(?:0|[1-9][0-9]{0,17})"
NUMBERS = r"[0-9]{1,18}(?:-[0-9]{1,18})?(?: ?, ?[0-9]{1,18}(?:-[0-9]{1,18})?)*"
SPANS_IN_A_KEY = 40
"""YAML takes no key of over 1,024 characters."""

_PLAIN = re.compile(r"\w(?:[\w/.,:@+=()-]| (?=\w))*(?<!:)")


def spans_in(text: str) -> list[range] | None:
    """Returns the ranges of a list of numbers, or None for a name."""
    if not re.fullmatch(NUMBERS, tidy := " ".join(text.split())):
        return None
    ends = (part.split("-") for part in tidy.split(","))
    return [range(int(each[0]), int(each[-1]) + 1) for each in ends]


def in_short_lists(numbers: str) -> list[str]:
    spans = numbers.split(",")
    starts = range(0, len(spans), SPANS_IN_A_KEY)
    return [",".join(spans[at : at + SPANS_IN_A_KEY]) for at in starts]


def as_yaml_key(key: str) -> str:
    """Returns a key as it must be pasted, with nothing in it that a terminal or CI log obeys."""
    if _PLAIN.fullmatch(key) and ": " not in key:
        return key
    escaped = key.replace("\\", "\\\\").replace('"', '\\"').replace("##[", "##\\x5b")
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped) + '"'
