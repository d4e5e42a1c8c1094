"""Compares what two programs put in one stream: it reads both, and pairs their columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from harness.compare.pairing import Pairing, pair_columns
from harness.compare.tables import Table, pair_tables
from harness.compare.values import is_strict
from harness.formats import FORMATS, default_format
from harness.model import Column, Difference, Leniency, Rule, UnreadableError
from harness.model.columns import are_equal
from harness.support.errors import MissingLibraryError
from harness.support.text import count, cut_around, decode, listing

_SHOWN_UNREADABLE = 60
_EQUAL_COLUMNS_KEPT = 500


@dataclass
class StreamComparison:
    unit: str
    pairings: list[Pairing] = field(default_factory=list)
    unpaired: list[Difference] = field(default_factory=list)
    """What differs as a whole, by its place in the stream, or "" for all of it."""
    equal: int = 0
    """Values that were only counted, being the very same."""
    ignored: int = 0
    """Values of the fields that the rule ignores."""
    reordered: int = 0
    """Columns that are out of place, which the rule allows."""


def compare_stream(
    stream: str, expected: bytes, actual: bytes, rule: Rule, options: Leniency, align: bool
) -> StreamComparison:
    name = rule.format or default_format(stream, (expected, actual))
    try:
        wanted = _read(name, expected, rule)
    except MissingLibraryError:
        if actual != expected:
            raise
        return StreamComparison("file", equal=1)
    given = wanted if actual == expected else _read(name, actual, rule)
    if isinstance(wanted, str) or isinstance(given, str):
        if actual == expected:
            return StreamComparison("file", equal=1)
        return StreamComparison("file", unpaired=[_unreadable(expected, actual, wanted, given)])
    found, pairs = StreamComparison(FORMATS[name].unit), []
    for left, right in _by_name(wanted, given):
        either = left or right
        assert either
        if FORMATS[name].has_fields and rule.ignores_field(either.name):
            found.ignored += max(len(each.values) for each in (left, right) if each)
        elif left and right and (left.shape == right.shape or left.row_name):
            pairs.append((left, right))
        elif either.keys is not None:  # each of its values is missing at a path of its own
            empty = replace(either, values=[], keys=[])
            pairs.append((left or empty, right or empty))
        else:
            found.unpaired.append(Difference(either.name, _extent(left), _extent(right)))
    if in_rows := [pair for pair in pairs if pair[0].row_name]:
        _add_table(found, in_rows, wanted, given, rule, options, align)
    for left, right in (pair for pair in pairs if not pair[0].row_name):
        # A few columns that are right are evidence for a cause, and the rest need only be counted.
        if len(found.pairings) >= _EQUAL_COLUMNS_KEPT and not rule.masks and _are_same(left, right):
            found.equal += len(left.values)
        else:
            pairing = pair_columns(options.applied_to(left.field), rule, left, right, align)
            found.pairings.append(_with_element_types(found, pairing))
    return found


def _with_element_types(found: StreamComparison, pairing: Pairing) -> Pairing:
    """Where only the type of the numbers differs, that is reported or forgiven as a spelling."""
    left, right = pairing.expected.column, pairing.actual.column
    if left.element_type == right.element_type or len(pairing.matches.wrong):
        return pairing
    if "spelling" not in pairing.allow and is_strict(pairing.field):
        where = f"the type of {left.name}"
        found.unpaired.append(Difference(where, left.element_type, right.element_type))
        return pairing
    leniency = "spelling" if "spelling" in pairing.allow else "tolerance"
    return replace(pairing, left_out={**pairing.left_out, leniency: 1})


def _read(format_name: str, content: bytes, rule: Rule) -> Sequence[Column] | str:
    """Returns the columns, or else why there are none."""
    try:
        return FORMATS[format_name].read(content, rule)
    except UnreadableError as error:
        return f"not {format_name}: {error}"


def _unreadable(
    expected: bytes, actual: bytes, wanted: Sequence[Column] | str, given: Sequence[Column] | str
) -> Difference:
    """Text is shown around the place where it differs, and other bytes by their number."""
    if b"\0" in expected or b"\0" in actual:
        texts = count(len(expected), "byte"), count(len(actual), "byte")
    else:
        one, other = cut_around(decode(expected), decode(actual), _SHOWN_UNREADABLE)
        texts = repr(one), repr(other)
    one, other = (
        f"{text}, {read}" if isinstance(read, str) else text
        for text, read in zip(texts, (wanted, given), strict=True)
    )
    return Difference("", one, other)


def _by_name(
    expected: Sequence[Column], actual: Sequence[Column]
) -> list[tuple[Column | None, Column | None]]:
    wanted, given = ({each.name: each for each in columns} for columns in (expected, actual))
    return [(wanted.get(name), given.get(name)) for name in wanted | given]


def _extent(column: Column | None) -> str | None:
    if column is None:
        return None
    if column.row_name:
        return f"a column of {count(len(column.values), column.row_name)}"
    return column.shape or count(len(column.values), "value")


def _are_same(one: Column, other: Column) -> bool:
    if one.element_type != other.element_type:
        return False
    has_same_keys = one.keys is None or (other.keys is not None and are_equal(one.keys, other.keys))
    return one is other or (has_same_keys and are_equal(one.values, other.values))


def _add_table(
    found: StreamComparison,
    pairs: Sequence[tuple[Column, Column]],
    expected: Sequence[Column],
    actual: Sequence[Column],
    rule: Rule,
    options: Leniency,
    align: bool,
) -> None:
    wanted, given = pairs[0]
    if wanted.shape != given.shape:
        found.unpaired.append(Difference("", wanted.shape, given.shape))
    names = [left.name for left, _ in pairs]
    shared = set(names)
    order = [column.name for column in actual if column.name in shared]
    if order != names and "order" not in rule.allow:
        found.unpaired.append(Difference("the order of columns", listing(names), listing(order)))
    elif order != names:
        found.reordered = sum(map(str.__ne__, names, order))
    keys = [{each.name: each for each in side if each.row_name} for side in (expected, actual)]
    has_key = all(name in own for own in keys for name in rule.key)
    left, right = (
        Table(columns, [own[name] for name in rule.key] if has_key else [], rule)
        for columns, own in zip(zip(*pairs, strict=True), keys, strict=True)
    )
    found.pairings += pair_tables(left, right, lambda each: options.applied_to(each.field), align)
