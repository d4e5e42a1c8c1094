"""Brings the stored values in line with the reference."""

from dataclasses import dataclass
from decimal import Decimal

from harness.model import Case, Number, Problem
from harness.model.numbers import within
from harness.model.spec import ProblemSpec
from harness.oracle.reference import reference_of
from harness.suite.document import Document, Keys
from harness.suite.editing import edited
from harness.suite.problems import naming_file


@dataclass(frozen=True)
class Difference:
    case: Case
    metric: str
    stored: str | None
    computed: str | None


def differences(problem: Problem) -> list[Difference]:
    """A published case need only conform, and may leave metrics out."""
    found = []
    for case in problem.cases.values():
        with naming_file(case.input.path):
            computed = {m.name: m for m in reference_of(problem).expected(case.input, case)}
        for stored in case.expected:
            fresh = computed.pop(stored.name, None)
            if fresh is None or not _agrees(stored, fresh, case.published):
                value = fresh.expected if fresh else None
                found.append(Difference(case, stored.name, stored.expected, value))
        if not case.published:
            found += [Difference(case, name, None, m.expected) for name, m in computed.items()]
    return found


def _agrees(stored: Number, fresh: Number, published: bool) -> bool:
    if published:
        return stored.matches(fresh.expected)
    # Another machine's maths library may round the last digit the other way.
    value, allowed = Decimal(stored.expected), stored.allowed
    digit = Decimal(1).scaleb(min(-6, int(value.as_tuple().exponent)))
    slack = min(allowed * 9 / 10, max(digit, abs(value) / 10**12, allowed / 1000))
    return stored.exact == fresh.exact and within(fresh.expected, stored.expected, slack)


def rewritten(problem: Problem, changes: list[Difference]) -> str:
    """The text of the problem's file with the changes made."""
    document = Document.read(problem.file)
    # Removals come last, so that the comments below a removed key have another to go to.
    ordered = sorted(changes, key=lambda change: change.computed is None)
    edits: dict[Keys, str | None] = {
        ("cases", c.case.name, "metrics", c.metric): c.computed for c in ordered
    }
    return edited(document, edits, ProblemSpec)
