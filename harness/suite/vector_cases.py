"""Loads the cases in which each row of a file is a test."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from harness.model import Case, Input, Problem
from harness.model.cases_spec import CaseSpec
from harness.suite.document import Document, Keys
from harness.suite.rules import Locate
from harness.support.files import naming_file
from harness.support.text import suggest


def load_vectors(
    document: Document, keys: Keys, problem: Problem, spec: CaseSpec, locate: Locate
) -> Case:
    path = locate((*keys, "vectors"), spec.vectors or "")
    _check_columns(document, keys, problem, spec, path)
    case = vector_case(problem, str(keys[-1]), path, tuple(spec.columns or ()))
    return replace(case, about=spec.about or "", published=spec.published)


def vector_case(
    problem: Problem, name: str, path: Path, columns: tuple[str, ...] = (), stored: bool = True
) -> Case:
    """The file is not read until its rows are needed."""

    @cache
    def batches() -> Sequence[Case]:
        from harness.suite.vectors.batches import read_vectors  # polars is slow to import

        with naming_file(path):
            return read_vectors(problem, case)

    given = Input(path, f"case{path.suffix}", path.stat().st_size, path.read_bytes)
    case = Case(name, given, problem.rules, stored=stored, batches=batches, columns=columns)
    return case


def _check_columns(
    document: Document, keys: Keys, problem: Problem, spec: CaseSpec, path: Path
) -> None:
    inputs, outputs = problem.inputs, problem.outputs
    if not inputs or path.is_dir():
        hint = "Name a table, and declare its columns like `inputs: {x: number}`."
        raise document.error(keys, "vectors need a file, and the problem's 'inputs'", hint)
    if both := inputs.keys() & outputs.keys():
        raise document.error(keys, f"'{min(both)}' is both an input and an output", "Rename one.")
    keys = (*keys, "columns")
    named = [name for name in spec.columns or () if name != "_"]
    for name in named:
        if name not in inputs and name not in outputs:
            hint = f"{suggest(name, [*inputs, *outputs])} Write _ for a spare column."
            raise document.error(keys, f"the column '{name}' is no input or output", hint)
        if named.count(name) > 1:
            raise document.error(keys, f"the column '{name}' is repeated", "Write _ for one.")
    if spec.columns and (missing := [name for name in inputs if name not in named]):
        raise document.error(keys, f"the input '{missing[0]}' has no column", "Add it.")
