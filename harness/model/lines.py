"""Output that nobody declared: its lines are paired, and compared word by word."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from harness.model.expectations import Expectation, Output, Text, UnreadableError
from harness.model.inputs import Input
from harness.model.numbers import read_number
from harness.model.printed import Printed
from harness.model.results import MAX_DIGITS

# Punctuation is a word of its own, so that the number in `x=1.5,` is compared as one.
_WORD = re.compile(r"""[,;=:|()\[\]{}"'$€£%]|[^\s,;=:|()\[\]{}"'$€£%]+""")
_DIGIT = re.compile("[0-9]")
_ANY_NUMBER = re.compile(r"[0-9]|\b(nan|inf|infinity)\b", re.IGNORECASE)
_NAME = re.compile(r"""[^\s,;=:|()\[\]{}"'$€£%]+""")
# All but the last group of a number such as 1,100.25, which may as well be two numbers.
_THOUSANDS = re.compile(r"(?<![\d,.])\d{1,3}(?:,\d{3})*(?=,\d{3}(?:\.\d+)?(?![\d,]))")
ORDER = "the order of lines"

Key = tuple[str, int]
"""A line's first word, or "" if that is a number; and how many such lines came before."""
Outputs = Callable[[str], Output]


@dataclass(frozen=True)
class Line:
    key: Key
    number: int
    text: str

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.text)


def read_lines(text: str, ignore: re.Pattern[str] | None = None) -> dict[Key, Line]:
    lines, seen = {}, Counter[str]()
    for number, whole in enumerate(text.split("\n"), 1):
        if (line := whole.strip(" \t\r")) and not (ignore and ignore.search(line)):
            name = first[0] if (first := _NAME.search(line)) else line
            name = "" if not name[0].isalpha() and read_number(name) else name
            lines[name, seen[name]] = Line((name, seen[name]), number, line)
            seen[name] += 1
    return lines


def add_order(printed: Sequence[dict[Key, Line]], outputs: Outputs) -> None:
    """A line with no number, such as a heading or a sorted word, says something by its place.

    Where the programs first put such lines in another order, each gets a line that says so.
    """
    wordy = [
        [key for key, line in lines.items() if not _ANY_NUMBER.search(line.text)]
        for lines in printed
    ]
    shared = {key for key in set(wordy[0]).intersection(*wordy) if not outputs(key[0]).type}
    for keys in zip(*([key for key in own if key in shared] for own in wordy), strict=True):
        if len(set(keys)) > 1:
            for lines, key in zip(printed, keys, strict=True):
                lines[ORDER, 0] = Line((ORDER, 0), lines[key].number, f"next: {lines[key].text}")
            return


def label(line: Line, among: dict[Key, Line]) -> str:
    name, before = line.key
    if not name:
        return f"line {line.number}"
    return f"{name}[{before + 1}]" if before or (name, 1) in among else name


@dataclass(frozen=True, slots=True)
class Agreement:
    agrees: bool
    digits: float | None = None


def compare_lines(expected: Line | None, actual: Line | None, outputs: Outputs) -> Agreement:
    if expected is None or actual is None:
        return Agreement(expected is actual)
    if expected.text == actual.text:
        return Agreement(True, MAX_DIGITS if _DIGIT.search(expected.text) else None)
    output, agrees, digits = outputs(expected.key[0]), True, list[float | None]()
    is_plain = output.is_numeric and not output.modulo
    relative, absolute = float(output.tolerance.relative), float(output.tolerance.absolute)
    for wanted, given in _pairs(expected, actual, output):
        if wanted == given:
            continue
        if is_plain and (close := _clearly_close(wanted, given, relative, absolute)):
            digits.append(close)
            continue
        expectation, value = _read_pair(output, wanted, given)
        agrees &= expectation.matches(value)
        digits.append(expectation.digits(value))
    return Agreement(agrees, min((each for each in digits if each is not None), default=None))


def differing_lines(one: dict[Key, Line], two: dict[Key, Line], outputs: Outputs) -> Iterator[Line]:
    """As the first has them, where it has them."""
    for key, line in (two | one).items():
        if not compare_lines(one.get(key), two.get(key), outputs).agrees:
            yield line


def _clearly_close(wanted: str, given: str, relative: float, absolute: float) -> float | None:
    """The digits of agreement, where doubles leave no doubt. This is the common case, and quick."""
    try:
        expected, gap = abs(float(wanted)), abs(float(wanted) - float(given))
    except ValueError:
        return None
    are_fractions = "." in wanted and "." in given and "_" not in wanted + given
    is_inside = gap + expected * 1e-15 < max(relative * expected, absolute)
    if are_fractions and is_inside and 0 < gap < expected < math.inf:
        return min(MAX_DIGITS, -math.log10(gap / expected))
    return None


def printed_line(
    given: Input, expected: Line | None, actual: Line | None, outputs: Outputs
) -> Printed:
    line = expected or actual
    assert line
    name = line.key[0] or "a line"
    if expected is None or actual is None:
        wanted, value = (each.text if each else "(no such line)" for each in (expected, actual))
        return Printed(given, (Text(name, wanted),), {name: value}, line=line.key)
    output = outputs(line.key[0])
    is_grouped = _THOUSANDS.findall(expected.text) != _THOUSANDS.findall(actual.text)
    if is_grouped and not compare_lines(expected, actual, outputs).agrees:  # so it fits no cause
        return Printed(given, (Text(name, expected.text),), {name: actual.text}, line=line.key)
    pairs = [_read_pair(output, *pair) for pair in _pairs(expected, actual, output)]
    # A word that is the same and no number tells nothing, but may name the number after it.
    names: list[str] = []
    before, every, pairs = "", pairs, []
    for each, value in every:
        if type(each) is Text and each.expected == value:
            before = value if value[0:1].isalpha() else before
        else:
            is_free = before and before not in names and (before == name or len(every) > 2)
            names.append(before if is_free else f"number {len(names) + 1} of {name}")
            pairs.append((each, value))
            before = ""
    names = [name] if len(pairs) == 1 else names
    expectations = tuple(
        replace(each, name=name) for name, (each, _) in zip(names, pairs, strict=True)
    )
    values = {name: value for name, (_, value) in zip(names, pairs, strict=True)}
    return Printed(given, expectations, values, line=line.key)


def _pairs(expected: Line, actual: Line, output: Output) -> list[tuple[str, str]]:
    if not output.is_numeric:
        return [(_rest(expected), _rest(actual))]
    if len(expected.words) != len(actual.words):
        return [(expected.text, actual.text)]
    return list(zip(expected.words, actual.words, strict=True))


def _rest(line: Line) -> str:
    return line.text.removeprefix(line.key[0]).lstrip(" \t")


def _read_pair(output: Output, wanted: str, given: str) -> tuple[Expectation, str]:
    try:
        expected, actual = output.read(wanted), output.read(given)
    except UnreadableError:
        return Text(output.name, wanted), given
    if output.type is None:  # 2 is a count only if the other side does not say 2.00001
        whole = wanted.lstrip("+-").isdigit() and given.lstrip("+-").isdigit()
        output = replace(output, type="integer" if whole else "number")
    return output.one(expected), actual
