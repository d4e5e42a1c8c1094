"""Compares two answers: their statuses, their declared values, and each of their streams."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from harness.compare.pairing import Pairing, pair_columns
from harness.compare.values import least
from harness.formats import FORMATS, default_format
from harness.model import (
    ANY_REFUSAL,
    STDERR,
    STDOUT,
    Answer,
    Column,
    Difference,
    Rule,
    Rules,
    UnreadableError,
)
from harness.model.columns import are_equal
from harness.support.text import cut_around, decode, size

STATUS = "exit status"
DECLARED = "/declared"
"""In place of a stream's name, for the values that a suite declares."""
_NO_RULE = Rule()
_SHOWN_UNREADABLE = 60
_EQUAL_COLUMNS_KEPT = 500


@dataclass
class Comparison:
    pairings: dict[str, list[Pairing]] = field(default_factory=dict)
    """By stream, one for each column."""
    unpaired: dict[str, Difference] = field(default_factory=dict)
    """What differs as a whole: the STATUS, or a stream that is missing or unreadable."""
    compared: Counter[str] = field(default_factory=Counter)
    """By unit, such as `line`."""
    forgiven: Counter[str] = field(default_factory=Counter)
    """Each leniency that was in force, and how often it was used."""
    has_content: bool = False
    """Something was compared beyond a status and blanks."""

    @property
    def every_pairing(self) -> Iterator[Pairing]:
        return (pairing for own in self.pairings.values() for pairing in own)

    @property
    def different(self) -> int:
        return len(self.unpaired) + sum(len(each.matches.wrong) for each in self.every_pairing)

    @property
    def agrees(self) -> bool:
        return not self.different

    @property
    def digits(self) -> float | None:
        return least([each.matches.least_digits for each in self.every_pairing])

    @property
    def differing_fields(self) -> list[str]:
        paired = (each.field.name for each in self.every_pairing if len(each.matches.wrong))
        return [*paired, *(difference.where for difference in self.unpaired.values())]

    @property
    def differing_streams(self) -> list[str]:
        paired = (s for s, own in self.pairings.items() if any(len(p.matches.wrong) for p in own))
        return [*(name for name in self.unpaired if name != STATUS), *paired]


def compare(expected: Answer, actual: Answer, rules: Rules, align: bool = True) -> Comparison:
    """Without `align` it is quicker and gives the same verdict, but may count more differences."""
    found = Comparison()
    is_any_refusal = expected.status is ANY_REFUSAL and actual.is_refusal
    if expected.status != actual.status and not is_any_refusal:
        found.unpaired[STATUS] = Difference(STATUS, _status(expected), _status(actual))
    if expected.columns:
        _compare_declared(found, expected, actual, rules)
    if expected.streams is not None:
        _compare_streams(found, expected, actual, rules, align)
    return found


def stream_name(stream: str) -> str:
    """A file may have any name, but is shown on one line."""
    return stream.removeprefix("/").replace("\n", r"\n")


def _status(answer: Answer) -> str:
    return "1 to 125" if answer.status is ANY_REFUSAL else str(answer.status)


def _compare_declared(found: Comparison, expected: Answer, actual: Answer, rules: Rules) -> None:
    """A value that is not expected is log."""
    printed = {column.name: column for column in actual.columns}
    ignoring = Rule(ignored_lines=rules.options.ignored_lines)
    found.forgiven.update(dict.fromkeys(ignoring.in_force, 0))
    for column in expected.columns:
        is_metric = isinstance(column.values, list)
        if (
            is_metric
            and ignoring.ignored_lines
            and ignoring.ignores_line(f"{column.name} {column.printed}")
        ):
            found.forgiven["ignore"] += 1
        elif column.name in printed:
            own = rules.options.applied_to(column.field)
            _add(
                found,
                DECLARED,
                "value",
                pair_columns(own, _NO_RULE, column, printed[column.name], False),
            )
            found.has_content = True
        else:
            found.unpaired[f"/{column.name}"] = Difference(column.name, column.printed, None)
            found.compared["value"] += 1


def _compare_streams(
    found: Comparison, expected: Answer, actual: Answer, rules: Rules, align: bool
) -> None:
    wanted, given = expected.streams or {}, actual.streams or {}
    ignored = {*expected.ignored, *actual.ignored}
    printed = [STDOUT, STDERR] if rules.of(STDERR) else [STDOUT]
    for stream in [*printed, *sorted({*wanted, *given} - {STDOUT, STDERR})]:
        if (rule := rules.of(stream)) is None:
            ignored.add(stream)
            continue
        found.forgiven.update(dict.fromkeys(rule.in_force, 0))
        one, other = wanted.get(stream), given.get(stream)
        if stream in printed:
            _compare_contents(found, stream, one or b"", other or b"", rules, align)
        elif one is not None and other is not None:
            _compare_contents(found, stream, one, other, rules, align)
        else:
            fates = _fate(stream in wanted, one), _fate(stream in given, other)
            found.compared["file"] += 1
            found.has_content = True
            if fates[0] != fates[1]:
                found.unpaired[stream] = Difference(stream_name(stream), *fates)
    if ignored or rules.ignored_files:
        found.forgiven["ignore-file"] = len(ignored)


def _fate(is_touched: bool, content: bytes | None) -> str:
    if content is None:
        return "removed" if is_touched else "not written"
    return f"written ({size(len(content))})"


def _compare_contents(
    found: Comparison, stream: str, expected: bytes, actual: bytes, rules: Rules, align: bool
) -> None:
    rule = rules.of(stream)
    assert rule
    name = rule.format or default_format(stream, (expected, actual))
    wanted = _read(name, expected, rule)
    given = wanted if actual == expected else _read(name, actual, rule)
    if isinstance(wanted, str) or isinstance(given, str):
        found.compared["file"] += 1
        found.has_content = True
        if actual != expected:
            texts = cut_around(decode(expected), decode(actual), _SHOWN_UNREADABLE)
            one, other = (
                f"{text!r} is {each}" if isinstance(each, str) else f"{text!r}"
                for text, each in zip(texts, (wanted, given), strict=True)
            )
            found.unpaired[stream] = Difference(stream_name(stream), one, other)
        return
    for left, right in _columns_by_name(wanted, given):
        own_rule = rule.field_rule(left.name) if left.keys is not None else None
        if own_rule and own_rule.is_ignored:
            found.forgiven["fields"] += max(len(left.values), len(right.values))
            continue
        # A few columns that are right are evidence for a cause, and the rest need only be counted.
        has_enough = (
            len(found.pairings.get(stream, ())) >= _EQUAL_COLUMNS_KEPT and found.has_content
        )
        if has_enough and not rule.masks and _are_the_same(left, right):
            found.compared[FORMATS[name].unit] += len(left.values)
            continue
        pairing = pair_columns(rules.options.applied_to(left.field), rule, left, right, align)
        _add(found, stream, FORMATS[name].unit, pairing)
        if not found.has_content:
            found.has_content = any(value and value.strip() for value in pairing.expected.values)


def _are_the_same(one: Column, other: Column) -> bool:
    has_same_keys = one.keys is None or (other.keys is not None and are_equal(one.keys, other.keys))
    return one is other or (has_same_keys and are_equal(one.values, other.values))


def _read(format_name: str, content: bytes, rule: Rule) -> Sequence[Column] | str:
    """Returns the columns, or else why there are none."""
    try:
        return FORMATS[format_name].read(content, rule)
    except UnreadableError as error:
        return f"not {format_name}: {error}"


def _columns_by_name(
    expected: Sequence[Column], actual: Sequence[Column]
) -> Iterator[tuple[Column, Column]]:
    """A column that one side lacks is paired with an empty one."""
    unpaired = {column.name: column for column in actual}
    for column in expected:
        if column.name in unpaired:
            yield column, unpaired.pop(column.name)
        else:
            yield column, replace(column, values=[], keys=[])
    for column in unpaired.values():
        yield replace(column, values=[], keys=[]), column


def _add(found: Comparison, stream: str, unit: str, pairing: Pairing) -> None:
    found.pairings.setdefault(stream, []).append(pairing)
    found.compared[unit] += len(pairing)
    for counts in (pairing.left_out, pairing.matches.forgiven):
        for name, uses in counts.items():
            found.forgiven[name] += uses
