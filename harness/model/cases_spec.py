"""What a suite may say of a case, and of the problems that hold the cases."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from harness.model.spec import (
    Column,
    Metric,
    Output,
    PortSpec,
    Rule,
    Spec,
    TableSpec,
    ToleranceSpec,
)
from harness.model.spec_values import AnyText, InvalidValueError, Name, Text, Word


def _as_conditions(given: object) -> object:
    if isinstance(given, str):
        return {given: None}
    if isinstance(given, dict) and (empty := [k for k, v in given.items() if v in (None, [])]):
        hint = f"List its values, or name the field alone, as in `refused: {empty[0]}`."
        raise InvalidValueError(f"'{empty[0]}' has no value", hint)
    if isinstance(given, dict):
        return {name: [each] if isinstance(each, str) else each for name, each in given.items()}
    return given


_Scalar = str | float | bool
Conditions = Annotated[
    dict[Text, list[AnyText] | None],
    BeforeValidator(
        _as_conditions, json_schema_input_type=str | dict[str, _Scalar | list[_Scalar]]
    ),
]
_FOR_VECTORS = ("columns", "rows", "from_", "id", "where", "unless", "refused")


class CaseSpec(Spec):
    data: Text | None = None
    """The input: a file or a folder; or a glob, of which each file is a test."""
    args: list[AnyText] = []
    """What {args} stands for."""
    vectors: Text | None = None
    """A table, or a file of JSON, JSON Lines or YAML, in which each row is a test; or a glob."""
    rows: Text | None = None
    """The path to the rows, such as groups.*.tests. Each inherits the keys above it."""
    from_: Annotated[dict[Text, Text], Field(alias="from")] = {}
    """The path in a row of each input or output that has another name there."""
    id: Text | None = None
    """The field that names a row in reports and in `known_failures`."""
    where: Conditions = {}
    """Only rows that meet all of these count."""
    unless: Conditions = {}
    """Rows that meet any of these are left out."""
    refused: Conditions = {}
    """Rows that meet any of these must be refused."""
    columns: Annotated[list[Text], Field(min_length=1)] | None = None
    """The columns of a table of vectors that has no header, with _ for a spare one."""
    about: Text | None = None
    """What the case is there to catch."""
    published: bool = False
    """The metrics come from outside, so `conform expect` never rewrites them."""
    fails: bool = False
    """The program must refuse this input, with a failing status of its own choice."""
    metrics: dict[Word, Metric] | None = None
    """The expected value of each metric."""
    output: Text | None = None
    """In place of metrics: a file with all that must be printed.

    For a glob it lies beside each input, and {stem} and {name} stand for the input's own.
    """
    files: Text | None = None
    """In place of metrics: a folder with every file that must be written."""
    status: Annotated[int, Field(ge=0, le=125)] | None = None
    """The exit status that the program must end with; by default 0."""
    tolerance: ToleranceSpec | None = None
    """Replaces the tolerance of the problem and of its outputs, whole, for this case."""
    compare: dict[Text, Rule] = {}
    """Rules for this case alone, each in place of the problem's rule of that name."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        given = [key for key in ("fails", "metrics", "output", "files") if getattr(self, key)]
        others = [*(key for key in ("data", "args", "compare") if getattr(self, key)), *given]
        if self.status is not None:
            others.append("status")
        if self.vectors and others:
            raise InvalidValueError(f"a case of vectors has no '{others[0]}'", "Remove it.")
        for key in _FOR_VECTORS:
            if getattr(self, key) and not self.vectors:
                raise InvalidValueError(f"'{key.rstrip('_')}' needs 'vectors'", "Name the table.")
        if len(given) > 1 and given != ["output", "files"]:
            raise InvalidValueError(f"both '{given[0]}' and '{given[1]}' are set", "Keep one.")
        if self.tolerance and self.fails:
            raise InvalidValueError("a case that fails has no 'tolerance'", "Remove it.")
        if self.tolerance and any(metric.tolerance for metric in (self.metrics or {}).values()):
            message = "both the case and one of its metrics have a 'tolerance'"
            raise InvalidValueError(message, "Give it to the case, or to each metric.")
        if self.fails and self.status == 0:
            raise InvalidValueError("a case that fails cannot have the status 0", "Keep one.")
        if not (self.data or self.vectors or "args" in self.model_fields_set):
            raise InvalidValueError("it has no input", "Add `data:`, `args:` or `vectors:`.")
        return self


class ProblemSpec(Spec):
    """expected/<problem>/expected.yaml, or an entry under `problems` in conform.yaml"""

    cases: dict[Name, CaseSpec] = {}
    tolerance: ToleranceSpec = ToleranceSpec.model_construct()
    table: TableSpec | None = None
    """With this, data files are read as people save them and ports get one plain form."""
    inputs: dict[Name, Column] = {}
    """The cells of a row of vectors, in the order in which programs get them."""
    outputs: dict[Word, Output] = {}
    """The type of each metric; for vectors, in the order in which programs print them."""
    refusal: AnyText = "error"
    """In the first output's cell, this word means that the row must be refused."""
    reference: Text | None = None
    """The port, or the Python file, that gives the right answers."""
    compare: dict[Text, Rule] = {}
    """Where no answers are declared: a rule for stdout, for stderr, or for files by a glob."""

    @model_validator(mode="after")
    def _metrics_are_plain(self) -> Self:
        has_metrics = any(not (case.vectors or case.fails) for case in self.cases.values())
        for name, output in self.outputs.items():
            if (output.is_nested or output.pattern) and (has_metrics or not self.inputs):
                what = "is nested" if output.is_nested else "has a pattern"
                raise InvalidValueError(
                    f"the output '{name}' {what}, which is for vectors and not for metrics",
                    "Declare `inputs` and give every case `vectors`, or compare a whole `output`.",
                )
        return self


class SuiteSpec(Spec):
    """conform.yaml"""

    problems: dict[Name, ProblemSpec] = {}
    ports: dict[Name, PortSpec] = {}
