"""The fingerprint of a suite. Stored results hold it, so what it hashes may never change."""

import json
from dataclasses import astuple
from functools import lru_cache
from pathlib import Path

from harness.model.columns import Column
from harness.model.fields import Field, Tolerance
from harness.model.rules import STDOUT, Rules
from harness.model.suite import Case, Problem, Suite
from harness.model.vectors import Selection
from harness.support.files import digest, digest_file
from harness.support.text import decode


@lru_cache(maxsize=1)
def fingerprint(suite: Suite) -> str:
    """Identifies the cases and what is expected of them, whichever ports ran."""
    problems = suite.problems.values()
    parts = [_case(problem, case) for problem in problems for case in problem.cases.values()]
    for problem in problems:
        if not all(case.metrics or case.fails for case in problem.cases.values()):
            parts.append(_beyond_metrics(suite, problem))
    return digest(*parts)[:16]


def _case(problem: Problem, case: Case) -> str:
    given, names = case.input, (problem.name, case.name)
    if case.tolerance:
        names = (problem.name, f"{case.name} {_tolerance(case.tolerance)}")
    if case.tests:
        return digest(*names, *(_case(problem, test) for test in case.tests))
    if case.batches:
        layout = (
            f"({list(problem.inputs)}, {_outputs(problem)}, {problem.refusal!r}, {case.columns})"
        )
        if case.selection != Selection():
            layout += json.dumps(astuple(case.selection))
        if case.glob:  # The names of its files are in the keys of `known_failures`.
            layout += json.dumps([case.glob.name_of(path) for path in case.vector_files])
        return digest(*names, *map(digest_file, case.vector_files), layout.encode())
    metrics = _tuple([_metric(column) for column in case.metrics])
    streams = dict(case.expected.streams or {}) if case.expected else {}
    output = streams.pop(STDOUT, None)
    if case.fails or output is not None or given.args or given.files:
        text = output and decode(output).replace("\r\n", "\n").replace("\r", "\n")
        parts: list[str | bytes] = [given.digest, f"({metrics}, {case.fails}, {text!r})".encode()]
    else:
        parts = [given.read(), metrics.encode()]
    if case.status is not None or streams or case.rules.streams:
        files = [(name, content and digest(content)) for name, content in sorted(streams.items())]
        parts.append(digest(case.status, files, _rules(case.rules)))
    return digest(*names, *parts)


def _beyond_metrics(suite: Suite, problem: Problem) -> str:
    """Stands for what decides a case that does not store each number with its tolerance."""
    if isinstance(problem.reference, Path):
        reference = digest_file(problem.reference)
    else:
        port = suite.ports.get(problem.reference or "")
        reference = port.fingerprint if port else ""
    return digest(_tolerance(problem.tolerance).encode(), _outputs(problem).encode(), reference)


def _rules(rules: Rules) -> list[object]:
    return [
        (
            name,
            rule
            and (
                rule.format,
                rule.tolerance,
                sorted(rule.allow),
                rule.masks,
                rule.fields,
                rule.key,
                rule.layout,
            ),
        )
        for name, rule in rules.streams.items()
    ]


def _tolerance(tolerance: Tolerance) -> str:
    return f"Tolerance(relative={tolerance.relative!r}, absolute={tolerance.absolute!r})"


def _outputs(problem: Problem) -> str:
    outputs = (
        f"Output(name={each.name!r}, type={_type(each)!r}, "
        f"tolerance={_tolerance(each.tolerance)}, modulo={each.modulo!r})"
        for each in problem.outputs.values()
    )
    return f"[{', '.join(outputs)}]"


def _type(output: Field) -> str | None:
    return f"list of {output.spec.innermost}" if output.type == "list" else output.type


def _metric(column: Column) -> str:
    values = [_value(column.field, value) for value in column.values]
    return f"Items(name={column.name!r}, items={_tuple(values)})" if column.is_list else values[0]


def _value(field: Field, value: str) -> str:
    named = f"name={field.name!r}, expected={value!r}"
    if not field.is_numeric:
        return f"{'Text' if field.type == 'text' else 'Truth'}({named})"
    number = f"Metric({named}, tolerance={_tolerance(field.tolerance)})"
    return f"{number} {field.type} {field.modulo}" if field.type else number


def _tuple(items: list[str]) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
