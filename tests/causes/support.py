"""Judges outputs that are given as text, and asks for their cause, with no program run."""

from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

from harness.causes.diagnosis import diagnose
from harness.judge.verdict import judge
from harness.model import (
    STDOUT,
    Answer,
    Case,
    Column,
    Field,
    Input,
    Job,
    Outcome,
    Problem,
    Rule,
    Rules,
    Target,
    Tolerance,
)
from harness.model.rows import answered, batch_of
from harness.model.spec import ColumnSpec, PortSpec

PORT = Target("port", Path(), PortSpec(run="true"), "image", {})
DECLARED = Rules(is_declared=True)
INPUT = Input.of(Path("in"), "in", b"")
TIGHT = Tolerance(Decimal("1e-9"))


def problem_of(inputs=(), outputs=(), rules=DECLARED):
    specs = {name: ColumnSpec(type="number") for name in inputs}
    fields = {field.name: field for field in outputs}
    folders = Path(), (), Path(), Path()
    return Problem("p", *folders, None, Tolerance(), rules, None, specs, fields, "error", {})


def judged(job, outcome, source=None, is_stored=True):
    verdict = judge(job, outcome)
    assert verdict.result.status.failed
    findings = diagnose(job, verdict.evidence, source, is_stored)
    return SimpleNamespace(
        findings=findings,
        ids=[finding.id for finding in findings if finding.id],
        said=" ".join(finding.sentence for finding in findings),
        remedies=[finding.remedy for finding in findings if finding.remedy],
    )


def of_stream(expected, actual, format=None, stream=STDOUT, **keys):
    rules = Rules(streams={stream: Rule(format)})
    case = Case("c", INPUT, rules).expecting(Answer(streams={stream: expected.encode()}))
    content = actual.encode()
    outcome = Outcome(stdout=content) if stream == STDOUT else Outcome(files={stream: content})
    return judged(Job(PORT, problem_of(rules=rules), case), outcome, **keys)


def of_metrics(expected, actual, type=None):
    """Each maps a name to a value, or to a list of them."""

    def words(value):
        return list(map(str, value if isinstance(value, list) else [value]))

    columns = tuple(
        Column(Field(name, type, TIGHT), words(value), is_list=isinstance(value, list))
        for name, value in expected.items()
    )
    case = Case("c", INPUT, DECLARED).expecting(Answer(columns=columns))
    printed = "".join(f"{name} {' '.join(words(value))}\n" for name, value in actual.items())
    return judged(Job(PORT, problem_of(), case), Outcome(stdout=printed.encode()))


def of_rows(inputs, expected, actual, type="number", source=None):
    """`inputs` maps a name to its column. There is one output, `y`."""
    problem = problem_of(inputs, [Field("y", type, TIGHT)])
    cells = [list(map(str, row)) for row in zip(*inputs.values(), strict=True)]
    batch = batch_of(problem, Case("c", INPUT, DECLARED), cells)
    case = answered(problem, batch, [{"y": str(value)} for value in expected])
    printed = "".join(f"{value}\n" for value in actual)
    return judged(Job(PORT, problem, case), Outcome(stdout=printed.encode()), source)


def as_lines(values):
    return "".join(f"value {value}\n" for value in values)


def as_json(values):
    return '{"items": [' + ", ".join(f'{{"value": {value}}}' for value in values) + "]}"


def _type_of(values):
    return "boolean" if values[0] in ("true", "false") else "number"


def _named(values):
    return {f"m{index}": value for index, value in enumerate(values)}


FORMS = {
    "text": lambda e, a: of_stream(as_lines(e), as_lines(a)),
    "json": lambda e, a: of_stream(as_json(e), as_json(a), "json"),
    "file": lambda e, a: of_stream(as_json(e), as_json(a), stream="out.json"),
    "list": lambda e, a: of_metrics({"y": list(e)}, {"y": list(a)}, _type_of(e)),
    "rows": lambda e, a: of_rows({"x": range(-len(e), 0)}, e, a, _type_of(e)),
}
"""Each takes the expected and the actual values of one field."""


def of_separate_metrics(expected, actual):
    return of_metrics(_named(expected), _named(actual), _type_of(expected))
