"""Turns the JSON that `conform diff` wrote in release 0.2.0 into results.

That file names no sources or rules, and counts differences over all cases together. So each
program gets one result, with every difference that the file lists for it.
"""

from dataclasses import dataclass

from pydantic import TypeAdapter

from harness.model import Difference, PortInfo, Result, Results, Status, in_order
from harness.model.agreement import Pattern, Split, unsteady_sentence
from harness.model.results import FROM_THE_MAJORITY, how_many_differ
from harness.support.errors import Exit

PROBLEM, CASE = "diff", "all"


@dataclass(frozen=True)
class _Released:
    compared: int
    rows: int
    differences: list[Split]
    patterns: list[Pattern]
    diagnosis: dict[str, list[str]]
    explanations: dict[str, list[str]]
    digits: dict[str, float | None]
    failures: list[Result]
    unsteady: dict[str, list[str]]
    gaps: list[str]
    left_out: list[str]
    status: Exit


def is_released_diff(document: object) -> bool:
    return isinstance(document, dict) and "patterns" in document and "format" not in document


def migrated_diff(document: object) -> Results:
    """Raises ValidationError if the document is damaged."""
    old = TypeAdapter(_Released).validate_python(document)
    results = [*old.failures, *(_result(old, port) for port in old.digits)]
    # A gap named no port, so it is given a result of its own that keeps the verdict.
    status = Status.MISMATCH if old.status is Exit.DOES_NOT_CONFORM else Status.NOT_RUN
    if old.gaps:
        results.append(Result("others", PROBLEM, CASE, status, message="; ".join(old.gaps)))
    return Results(
        is_diff=True,
        required=("others",) if old.gaps else (),
        broken={"others": "; ".join(old.gaps)} if old.status is Exit.WRONG_CALL else {},
        left_out=tuple(old.left_out),
        ports={result.port: PortInfo(result.port) for result in results},
        results=in_order(results),
    )


def _result(old: _Released, port: str) -> Result:
    def is_odd(split: Split) -> bool:
        return any(port in group for group in split.groups[1:])

    compared = {"line": old.compared - old.rows, "row": old.rows}
    different = sum(pattern.count for pattern in old.patterns if is_odd(pattern.first))
    unsteady = [unsteady_sentence(port, old.unsteady[port])] if port in old.unsteady else []
    return Result(
        port,
        PROBLEM,
        CASE,
        Status.MISMATCH if different else Status.PASS,
        message=how_many_differ(different, compared) if different else "",
        diagnosis=tuple(old.diagnosis.get(port, ())),
        explanations=(*unsteady, *old.explanations.get(port, ())),
        digits=old.digits[port],
        compared=compared,
        different=different,
        differences=tuple(_difference(each, port) for each in old.differences if is_odd(each)),
        expected_from=FROM_THE_MAJORITY,
    )


def _difference(split: Split, port: str) -> Difference:
    answers = zip(split.groups, split.answers, strict=False)
    actual = next((answer for group, answer in answers if port in group), None)
    case = "" if split.case.startswith(f"{PROBLEM}/") else f" of {split.case}"
    expected = next(iter(split.answers), None)
    return Difference(
        split.where + case, expected, actual, tuple(split.before), inputs=split.inputs
    )
