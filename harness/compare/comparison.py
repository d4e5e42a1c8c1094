"""Compares two answers: their statuses, their declared values, and each of their streams."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from harness.compare.pairing import Pairing, pair_columns
from harness.compare.streams import StreamComparison, compare_stream
from harness.compare.values import least
from harness.model import (
    ANY_REFUSAL,
    STDERR,
    STDOUT,
    Answer,
    Difference,
    Rule,
    Rules,
)
from harness.support.text import size

STATUS = "exit status"
DECLARED = "/declared"
"""In place of a stream's name, for the values that a suite declares."""
_NO_RULE = Rule()


@dataclass
class Comparison:
    pairings: dict[str, list[Pairing]] = field(default_factory=dict)
    """By stream, one for each column."""
    unpaired: dict[str, list[Difference]] = field(default_factory=dict)
    """By stream, or under STATUS: what differs as a whole, such as a missing file or column."""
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
    def every_unpaired(self) -> list[Difference]:
        return [difference for own in self.unpaired.values() for difference in own]

    @property
    def different(self) -> int:
        return len(self.every_unpaired) + sum(
            len(each.matches.wrong) for each in self.every_pairing
        )

    @property
    def agrees(self) -> bool:
        return not self.different

    @property
    def digits(self) -> float | None:
        return least([each.matches.least_digits for each in self.every_pairing])

    @property
    def differing_fields(self) -> list[str]:
        paired = (each.field.name for each in self.every_pairing if len(each.matches.wrong))
        return [*paired, *(difference.where for difference in self.every_unpaired)]

    @property
    def differing_streams(self) -> list[str]:
        paired = (s for s, own in self.pairings.items() if any(len(p.matches.wrong) for p in own))
        return [name for name in dict.fromkeys([*self.unpaired, *paired]) if name != STATUS]


def compare(expected: Answer, actual: Answer, rules: Rules, align: bool = True) -> Comparison:
    """Without `align` it is quicker and gives the same verdict, but may count more differences."""
    found = Comparison()
    is_any_refusal = expected.status is ANY_REFUSAL and actual.is_refusal
    if expected.status != actual.status and not is_any_refusal:
        found.unpaired[STATUS] = [Difference(STATUS, _status(expected), _status(actual))]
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
            found.unpaired[f"/{column.name}"] = [Difference(column.name, column.printed, None)]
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
        if stream in printed or None not in (one, other):
            own = compare_stream(stream, one or b"", other or b"", rule, rules.options, align)
            _add_stream(found, stream, own)
        else:
            fates = _fate(stream in wanted, one), _fate(stream in given, other)
            found.compared["file"] += 1
            found.has_content = True
            if fates[0] != fates[1]:
                found.unpaired[stream] = [Difference(stream_name(stream), *fates)]
    if ignored or rules.ignored_files:
        found.forgiven["ignore-file"] = len(ignored)


def _fate(is_touched: bool, content: bytes | None) -> str:
    if content is None:
        return "removed" if is_touched else "not written"
    return f"written ({size(len(content))})"


def _add_stream(found: Comparison, stream: str, own: StreamComparison) -> None:
    name = "" if stream == STDOUT else f"{stream_name(stream)}: "
    for each in own.unpaired:
        where = f"{name}{each.where}" if each.where else stream_name(stream)
        found.unpaired.setdefault(stream, []).append(replace(each, where=where))
    for pairing in own.pairings:
        _add(found, stream, own.unit, pairing)
    found.compared[own.unit] += own.equal + len(own.unpaired)
    found.forgiven.update(+Counter(fields=own.ignored, order=own.reordered))
    has_values = map(_has_values, own.pairings)
    found.has_content = found.has_content or bool(own.equal or own.unpaired) or any(has_values)


def _has_values(pairing: Pairing) -> bool:
    texts = map(pairing.expected.text, range(len(pairing)))
    return any(text and text.strip() for text in texts)


def _add(found: Comparison, stream: str, unit: str, pairing: Pairing) -> None:
    found.pairings.setdefault(stream, []).append(pairing)
    found.compared[unit] += len(pairing)
    for counts in (pairing.left_out, pairing.matches.forgiven):
        for name, uses in counts.items():
            found.forgiven[name] += uses
