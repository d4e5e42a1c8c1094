"""Compares what a problem stores with what its reference gives, and plans to bring it in line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from harness.compare.comparison import Comparison, compare
from harness.compare.describing import differences
from harness.model import ANY_REFUSAL, Answer, Case, Column, Problem, Tolerance
from harness.sources.interface import Source
from harness.support.errors import SuiteError
from harness.support.text import count, listing
from harness.workflows.answers import missing_columns, must_answer
from harness.workflows.recording import Recording

SHOWN_DIFFERENCES = 30


@dataclass
class Update:
    """How a problem's stored answers differ from the reference's, and what would fix that."""

    recording: Recording
    differences: list[str] = field(default_factory=list)
    """The first of them."""
    different: int = 0
    additions: list[str] = field(default_factory=list)
    protected: int = 0
    """How many of the differences are in values that are never rewritten."""
    values: int = 0
    """How many would be written."""


def plan_update(problem: Problem, source: Source) -> Update:
    update = Update(Recording(problem))
    cases = [case for case in problem.singles if _can_be_asked(problem, case)]
    answered = iter(must_answer(source, [part for case in cases for part in case.parts]))
    fresh = {case: [next(answered) for _ in case.parts] for case in cases}
    _refuse_silence(problem, [part for parts in fresh.values() for part in parts])
    for case, parts in fresh.items():
        stale, different = list[str](), 0
        for part, computed in zip(case.parts, parts, strict=True):
            found = _compare(part, _answer(problem, part, computed))
            update.differences += _sentences(
                part, found, SHOWN_DIFFERENCES - len(update.differences)
            )
            stale += found.differing_fields
            different += found.different
        update.different += different
        # A cell of vectors is never rewritten, as such tables mostly come from outside.
        has_no_place = case.file_name and not (case.output or case.files)
        is_protected = case.published or case.batches or case.fails or has_no_place
        update.protected += different if is_protected else 0
        if not (case.published or (case.fails and different) or has_no_place):
            _record(update, case, parts, stale)
    return update


def _can_be_asked(problem: Problem, case: Case) -> bool:
    """A reference.py has no exit status, and need not take what a port must refuse."""
    is_only_a_refusal = case.fails or (case.status and not case.metrics)
    return isinstance(problem.reference, str) or not is_only_a_refusal


def _answer(problem: Problem, case: Case, computed: Case) -> Answer:
    answer = computed.expected
    assert answer
    if answer.status is ANY_REFUSAL and not (case.fails or case.status):
        message = f"the reference, {problem.reference}, refuses {computed.name}: {answer.log}"
        raise SuiteError(message, "Fix it or the input, or give the case `fails: true`.")
    return answer


def _refuse_silence(problem: Problem, computed: Sequence[Case]) -> None:
    def is_silent(case: Case) -> bool:
        answer = _answer(problem, case, case)
        is_stated = answer.is_refusal or case.status is not None
        return not (is_stated or answer.columns or compare(answer, answer, case.rules).has_content)

    if computed and all(map(is_silent, computed)):
        message = f"the reference, {problem.reference}, leaves no output to compare on any case"
        raise SuiteError(message, "Fix it, or ignore less of what it prints and writes.")


def _compare(part: Case, computed: Answer) -> Comparison:
    """A stored metric has to be the reference's own, where any other value need only conform."""
    if not (stored := part.expected):
        return Comparison()
    if part.metrics and not part.published:
        columns = (_held_closely(each, computed.column(each.name)) for each in stored.columns)
        stored = replace(stored, columns=tuple(columns))
    return compare(stored, computed, part.rules)


def _held_closely(stored: Column, computed: Column | None) -> Column:
    """Allows only what writing the number down, on any machine, could have changed."""
    own, values = stored.field, [Decimal(each) for each in stored.values if stored.field.is_numeric]
    if computed is None or not any(value.is_finite() for value in values):
        return stored
    if list(map(own.is_exact, stored.values)) != list(
        map(computed.field.is_exact, computed.values)
    ):
        return replace(stored, field=replace(own, type="text"))  # a count has become a fraction
    exponent = max(int(value.as_tuple().exponent) for value in values if value.is_finite())
    last_digit = Decimal(1).scaleb(min(-6, exponent))
    least_allowed = min(map(own.allowed, stored.values))
    relative, absolute = own.tolerance.relative, own.tolerance.absolute
    close = Tolerance(
        min(relative, max(Decimal("1e-12"), relative / 1000)),
        max(min(last_digit, least_allowed), absolute / 1000),
    )
    return replace(stored, field=replace(own, tolerance=close))


def _sentences(part: Case, found: Comparison, most: int) -> Iterator[str]:
    if part.rows and not found.agrees:
        from harness.compare.rows import with_row_places  # polars is slow to import

        found = with_row_places(found, part)
    for each in differences(found, max(0, most)):
        stored = f"published as {each.expected}" if part.published else each.expected or "nothing"
        computed = each.actual or "nothing"
        yield f"{part.name}: {each.where} is {stored}, and the reference gives {computed}"


def _record(update: Update, case: Case, parts: Sequence[Case], stale: Sequence[str]) -> None:
    """Plans to write what differs, and what the case does not store yet."""
    recording, problem = update.recording, update.recording.problem
    if case.batches:
        if missing := missing_columns(problem, case):
            rows = sum(part.input.rows for part in parts)
            update.additions.append(f"{case.name}: {count(rows, 'row')} lack {listing(missing)}")
            recording.add_columns(case, missing, parts)
            update.values += rows * len(missing)
        return
    answer, known = _answer(problem, case, parts[0]), [metric.name for metric in case.metrics]
    missing = [column.name for column in answer.columns if column.name not in known]
    update.additions += [f"{case.name}: {name} is missing" for name in missing]
    is_unrecorded = answer.streams is not None and case.answer is None
    if is_unrecorded:
        update.additions.append(f"{case.name}: its output is not recorded")
    if case.fails and case.status is None and answer.status is not ANY_REFUSAL:
        update.additions.append(f"{case.name}: its exit status is not recorded")
        is_unrecorded = True
    if stale or missing or is_unrecorded:
        recording.add(case, answer, [*(name for name in known if name in stale), *missing])
        update.values += len(stale) + len(missing) + is_unrecorded
