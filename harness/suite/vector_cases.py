"""Loads the cases in which each row of a file is a test."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from harness.formats.json_rows import ERROR
from harness.model import Case, Input, Problem
from harness.model.cases_spec import CaseSpec
from harness.model.vectors import DOCUMENT_KINDS, SAVED_UNDER, Conditions, Selection, document_kind
from harness.suite.document import Document, Keys
from harness.suite.file_globs import FileGlob
from harness.suite.rules import Locate, own_tolerance
from harness.support.errors import UsageError
from harness.support.files import display_path
from harness.support.text import listing, suggest


def load_vectors(
    document: Document,
    keys: Keys,
    problem: Problem,
    spec: CaseSpec,
    locate: Locate,
    found: FileGlob | None = None,
) -> Case:
    names = [each.data for each in found.specs.values()] if found else [spec.vectors]
    paths = [locate((*keys, "vectors"), name or "") for name in names]
    selection = Selection(
        spec.rows or "",
        spec.from_,
        spec.id or "",
        *map(_conditions, (spec.where, spec.unless, spec.refused)),
    )
    _check_columns(document, keys, problem, spec, paths[0], selection.fields)
    _check_keys(document, keys, problem, spec, paths)
    case = Case(
        str(keys[-1]),
        replace(_unread(paths[0]), ignored=found.ignored if found else ()),
        problem.rules,
        about=spec.about or "",
        published=spec.published,
        columns=tuple(spec.columns or ()),
        selection=selection,
        glob=found.glob if found else None,
        tolerance=own_tolerance(spec.tolerance),
    )
    return _with_batches(problem, case)


def own_vectors(problem: Problem, name: str, path: Path) -> Case:
    """A user's JSON or YAML is read as the problem's own is, if all its cases read theirs alike."""
    case = Case(name, _unread(path), problem.rules, stored=False)
    if document_kind(path) and path.absolute().parent.match(SAVED_UNDER):
        # `fuzz` saved it by the declared names, and with its answer if no reference gives one.
        saved = Selection(refused={} if problem.reference else {ERROR: ()})
        return _with_batches(problem, replace(case, selection=saved))
    stored = (each for each in problem.cases.values() if each.batches)
    like = [each.selection for each in stored if document_kind(each.input.path)]
    if not (like and document_kind(path)):
        return _with_batches(problem, case)
    if any(selection != like[0] for selection in like):
        message = f"the cases of {problem.name} find their rows in different ways"
        hint = f"So nothing says how to read {display_path(path)}. Make it a case, or use a table."
        raise UsageError(message, hint)
    return _with_batches(problem, replace(case, selection=like[0]))


def _unread(path: Path) -> Input:
    return Input(path, f"case{path.suffix}", path.stat().st_size, path.read_bytes)


def _with_batches(problem: Problem, case: Case) -> Case:
    """The files are not read until their rows are needed."""

    @cache
    def batches() -> Sequence[Case]:
        from harness.suite.vectors.batches import read_vectors  # polars is slow to import

        return read_vectors(problem, case)

    return replace(case, batches=batches)


def _conditions(given: Mapping[str, list[str] | None]) -> Conditions:
    return {name: tuple(values or ()) for name, values in given.items()}


def _check_keys(
    document: Document, keys: Keys, problem: Problem, spec: CaseSpec, paths: Sequence[Path]
) -> None:
    for path in paths:
        if (kind := document_kind(path)) and spec.columns:
            message = f"'columns' is for tables, and {path.name} is {kind}"
            hint = "For rows that are lists, give each position, as in `from: {x: 0}`."
            raise document.error((*keys, "columns"), message, hint)
        if not kind and (spec.rows or spec.from_):
            key = "rows" if spec.rows else "from"
            message = f"'{key}' is for JSON and YAML, and {path.name} is read as a table"
            hint = f"Remove it, or give the file one of the suffixes {listing(DOCUMENT_KINDS)}."
            raise document.error((*keys, key), message, hint)
    for name in spec.from_:
        if name not in (known := [*problem.inputs, *problem.outputs]):
            message = f"'{name}' is no input or output"
            hint = f"{suggest(name, known)} Write the declared name first, and then its path."
            raise document.error((*keys, "from", name), message, hint)


def _check_columns(
    document: Document,
    keys: Keys,
    problem: Problem,
    spec: CaseSpec,
    path: Path,
    fields: Sequence[str],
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
        if name not in (*inputs, *outputs, *fields):
            hint = f"{suggest(name, [*inputs, *outputs])} Write _ for a spare column."
            raise document.error(keys, f"the column '{name}' is no input or output", hint)
        if named.count(name) > 1:
            raise document.error(keys, f"the column '{name}' is repeated", "Write _ for one.")
    if spec.columns and (missing := [name for name in inputs if name not in named]):
        raise document.error(keys, f"the input '{missing[0]}' has no column", "Add it.")
