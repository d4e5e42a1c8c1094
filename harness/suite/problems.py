"""Loads a problem with its data."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, partial
from pathlib import Path

from harness.model import (
    ANY_REFUSAL,
    STDOUT,
    Answer,
    Case,
    Column,
    Field,
    Input,
    Problem,
    Tolerance,
)
from harness.model.cases_spec import CaseSpec, ProblemSpec
from harness.model.numbers import read_number, read_truth
from harness.model.spec import MetricSpec, TableSpec
from harness.model.spec_values import InvalidValueError, checked_number
from harness.suite.document import Document, Keys
from harness.suite.file_globs import FileGlob, GlobFinder, recordings
from harness.suite.recorded import read_recorded
from harness.suite.rules import case_rules, own_tolerance, problem_rules
from harness.suite.tables.plain import PlainTable, read_plain, read_plain_cached
from harness.suite.tree import Tree, children
from harness.suite.vector_cases import load_vectors
from harness.support.errors import DataError
from harness.support.files import display_path, naming_file
from harness.support.ignored import LeftOut
from harness.support.text import nearest, size, suggest

MAX_DATA_BYTES = 64_000_000


@dataclass(frozen=True)
class ProblemEntry:
    name: str
    document: Document
    folder: Path
    """Where its README.md and reference.py would be."""
    data_folder: Path
    home: Path
    """What its data must stay inside."""


def load_problem(entry: ProblemEntry, need_metrics: bool, ignored: LeftOut) -> Problem:
    document = entry.document
    spec = document.validate(ProblemSpec)
    if not spec.cases and not spec.inputs:
        fault = "cases is empty" if "cases" in spec.model_fields_set else "'cases' is missing"
        raise document.error(("cases",), fault, "List at least one case under `cases:`.")
    if not spec.outputs and spec.inputs:
        hint = "List what a program prints for a row, such as `outputs: {y: number}`."
        raise document.error(("inputs",), "'inputs' needs 'outputs'", hint)
    tolerance = Tolerance().with_parts(spec.tolerance.relative, spec.tolerance.absolute)
    reference = _reference(entry, spec)
    outputs = {
        name: Field(
            name,
            given.type,
            own_tolerance(given.tolerance) or tolerance,
            given.modulo,
            given if given.is_nested or given.pattern else None,
        )
        for name, given in spec.outputs.items()
    }
    cases: dict[str, Case] = {}
    problem = Problem(
        name=entry.name,
        file=document.path,
        keys=tuple(map(str, document.prefix)),
        data_folder=entry.data_folder,
        readme=entry.folder / "README.md",
        reference=reference,
        tolerance=tolerance,
        rules=problem_rules(
            document, spec, isinstance(reference, Path), partial(_named_path, entry)
        ),
        table=spec.table,
        inputs=spec.inputs,
        outputs=outputs,
        refusal=spec.refusal,
        cases=cases,
    )
    own_files = [document.path, reference] if isinstance(reference, Path) else [document.path]
    finder = GlobFinder(document, entry.data_folder, entry.home, ignored)
    globs = finder.globs(spec.cases, own_files)
    specs = [*spec.cases.values(), *(each for g in globs.values() for each in g.specs.values())]
    # A recording may lie in a folder of data, but no program may see it there.
    hidden = ignored | recordings(entry.data_folder, specs)
    loader = _CaseLoader(entry, problem, hidden, need_metrics)
    for name, case in spec.cases.items():
        found = globs.get(name)
        loaded = loader.load_glob(name, case, found) if found else loader.load(name, case)
        cases[name] = loaded
        if not (loaded.singles[0].answer or loaded.batches) and (
            case.published or (need_metrics and not spec.reference)
        ):
            hint = "List them under `metrics:`, or name a `reference` and run `conform expect`."
            if loaded.tests:
                hint = 'Add `output: "{stem}.out"` or `fails: true`, or name a `reference`.'
            if spec.inputs and case.data:
                hint = "If each row of that file is a test, write `vectors:` in place of `data:`."
            raise document.error(("cases", name), f"the case '{name}' has no metrics", hint)
    _refuse_lost_minus(document, cases.values())
    if need_metrics:
        _refuse_misspelt_output(document, problem)
    return problem


def _reference(entry: ProblemEntry, spec: ProblemSpec) -> Path | str | None:
    if spec.reference is None:
        return script if (script := entry.folder / "reference.py").is_file() else None
    if not spec.reference.endswith(".py"):
        return spec.reference
    if not (script := entry.document.path.parent / spec.reference).is_file():
        hint = "Name a port, or a Python file by its path from this one."
        raise entry.document.error(("reference",), f"there is no file {spec.reference}", hint)
    return script


def _named_path(
    entry: ProblemEntry, keys: Keys, name: str, must_exist: bool = True, remedy: str = ""
) -> Path:
    path, home = entry.data_folder / name, entry.home
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(home)):
        hint = f"Move the file into {display_path(entry.data_folder)}."
        raise entry.document.error(keys, f"'{name}' is outside {home.name}/", hint)
    # Path's own methods raise on a name that is too long.
    if must_exist and not (os.path.isfile(path) or os.path.isdir(path)):  # noqa: PTH112, PTH113
        beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []  # noqa: PTH112, PTH208
        hint = suggest(path.name, sorted(beside)) + remedy
        raise entry.document.error(keys, f"there is no file {display_path(path)}", hint)
    return Path(os.path.normpath(path))


class _CaseLoader:
    def __init__(
        self, entry: ProblemEntry, problem: Problem, ignored: LeftOut, need_answers: bool
    ) -> None:
        self._need_answers = need_answers
        self._entry, self._problem, self._error = entry, problem, entry.document.error
        # Cases may share a file.
        # Only the suite's own tables are stored, since a file given with --data may be private.
        self._read = cache(
            partial(read_input, table=problem.table, ignored=ignored, plain=read_plain_cached)
        )
        self._read_untouched = cache(partial(read_input, table=None, ignored=ignored))

    def load_glob(self, name: str, spec: CaseSpec, found: FileGlob) -> Case:
        if spec.vectors:
            document, keys = self._entry.document, ("cases", name)
            return load_vectors(document, keys, self._problem, spec, self._path, found)
        tests = tuple(
            replace(self.load(name, own), name=f"{name}:{file}", file_name=file)
            for file, own in found.specs.items()
        )
        given = Input.of(found.glob.base, "case", b"")
        return replace(
            tests[0],
            name=name,
            input=replace(given, args=tuple(spec.args), ignored=found.ignored),
            answer=None,
            output=None,
            files=None,
            glob=found.glob,
            tests=tests,
            file_name="",
        )

    def load(self, name: str, spec: CaseSpec) -> Case:
        keys, problem = ("cases", name), self._problem
        if spec.vectors:
            return load_vectors(self._entry.document, keys, problem, spec, self._path)
        given = Input.of(Path(name), "case", b"")
        if spec.data:
            path = self._path((*keys, "data"), spec.data)
            given = self._read_untouched(path) if spec.fails else self._read(path)
        if spec.args:
            given = replace(given, args=tuple(spec.args))
        case = Case(
            name,
            given,
            case_rules(self._entry.document, keys, spec, problem.rules, self._path),
            about=spec.about or "",
            published=spec.published,
            fails=spec.fails,
            status=spec.status,
            tolerance=own_tolerance(spec.tolerance),
            output=self._recording((*keys, "output"), spec.output, is_folder=False),
            files=self._recording((*keys, "files"), spec.files, is_folder=True),
        )
        answer = self._stored_answer(keys, spec, case)
        return case.expecting(replace(answer, is_stored=True)) if answer else case

    def _stored_answer(self, keys: Keys, spec: CaseSpec, case: Case) -> Answer | None:
        status = spec.status or 0
        if spec.fails:
            return Answer(spec.status or ANY_REFUSAL)
        if spec.metrics:
            columns = (
                self._metric((*keys, "metrics", name), self._problem.output(name), metric)
                for name, metric in spec.metrics.items()
            )
            return Answer(status, tuple(columns))
        if recorded := [path for path in (case.output, case.files) if path]:
            is_recorded = all(path.exists() for path in recorded)
            return Answer(status, streams=read_recorded(case)) if is_recorded else None
        if case.rules.is_declared:
            return Answer(status) if status else None
        is_all_there_is = spec.status is not None and not self._problem.reference
        return Answer(status, streams={STDOUT: b""}) if is_all_there_is else None

    def _recording(self, keys: Keys, name: str | None, is_folder: bool) -> Path | None:
        """It may be named before `conform expect` has written it."""
        if name is None:
            return None
        path = self._path(keys, name, must_exist=self._need_answers)
        if path.exists() and path.is_dir() != is_folder:
            kinds = ("file", "folder") if is_folder else ("folder", "file")
            raise self._error(keys, f"'{name}' is a {kinds[0]}", f"Name a {kinds[1]}.")
        if self._problem.file.resolve().is_relative_to(path.resolve()):
            message = f"'{name}' holds the suite itself"
            raise self._error(keys, message, "Name a place for this case's answers alone.")
        return path

    def _path(self, keys: Keys, name: str, must_exist: bool = True) -> Path:
        is_recordable = keys[-1] in ("output", "files") and self._problem.reference
        remedy = " `conform expect` records it." if is_recordable else ""
        return _named_path(self._entry, keys, name, must_exist, remedy)

    def _metric(self, keys: Keys, output: Field, spec: MetricSpec) -> Column:
        texts = [spec.value] if isinstance(spec.value, str) else spec.value
        try:
            values = [_checked_value(output, text, isinstance(spec.value, list)) for text in texts]
        except InvalidValueError as error:
            raise self._error(keys, f"{output.name}: {error}", error.hint) from None
        if own := own_tolerance(spec.tolerance):
            output = replace(output, tolerance=own)
            for value in values:
                if not output.is_numeric or output.is_exact(value):
                    hint = f"Write {value}.0 to give it a tolerance, or declare it a `number`."
                    raise self._error(keys, f"{output.name}: {value} must match exactly", hint)
        return Column(output, values, is_list=isinstance(spec.value, list))


def _checked_value(output: Field, text: str, in_list: bool) -> str:
    if output.type == "text":
        if "\n" in text or text != text.strip(" \t\r") or (in_list and len(text.split()) != 1):
            message = f"{text!r} cannot be printed after a name and read back"
            raise InvalidValueError(message, "Remove its line break or spaces, or use vectors.")
        return text
    if output.type == "boolean":
        if (truth := read_truth(text)) is None:
            raise InvalidValueError(f"'{text}' is not true or false", "Write one of those.")
        return truth
    if re.fullmatch(r"[-+]?\.?(nan|inf|infinity)", text, re.IGNORECASE):
        return str(read_number(text.replace(".", "")))
    try:
        checked_number(text)
    except InvalidValueError as error:
        declare = f"For text or true and false, declare it: `outputs: {{{output.name}: text}}`."
        raise InvalidValueError(str(error), f"{error.hint} {declare}") from None
    if output.type == "integer" and Decimal(text) != Decimal(text).to_integral_value():
        raise InvalidValueError(f"'{text}' is not a whole number", "Declare it a `number`.")
    return text


def read_input(
    path: Path,
    table: TableSpec | None,
    ignored: LeftOut | None = None,
    plain: Callable[[bytes, TableSpec], PlainTable] = read_plain,
) -> Input:
    """Data as ports receive it: in the plain form, where the problem declares a table."""
    if path.is_dir():
        return _read_folder(path, LeftOut(Path.cwd()) if ignored is None else ignored)
    with path.open("rb") as file:
        content = file.read(2**16)  # asking for the limit at once is slow
        if len(content) == 2**16:
            content += file.read(MAX_DATA_BYTES)
    with naming_file(path):
        if len(content) > MAX_DATA_BYTES:
            raise DataError(f"it is over {size(MAX_DATA_BYTES)}", "Use a smaller file.")
        if table:
            rows, skipped = plain(content, table)
            return replace(Input.of(path, "case.csv", rows), skipped_lines=skipped)
    return Input.of(path, f"case{path.suffix}", content)


def _read_folder(path: Path, left_out: LeftOut) -> Input:
    home = path.resolve()
    tree = Tree(path, home, left_out).add(path)
    folders = (each for each in {each.resolve() for each in tree.paths} if each.is_dir())
    missing = (child for folder in folders for child in children(folder) if child in left_out)
    names = sorted(each.relative_to(home).as_posix() for each in missing if left_out.ignores(each))
    return replace(Input.of_folder(path, tree.files), ignored=tuple(names))


def _refuse_misspelt_output(document: Document, problem: Problem) -> None:
    """The metric that was meant would be held to the usual tolerance, and not to its own."""
    undeclared = {m.name for c in problem.cases.values() for m in c.metrics} - set(problem.outputs)
    for name in problem.unexpected_outputs:
        if meant := nearest(name, undeclared, cutoff=0.8):
            message = f"no case expects the output '{name}'"
            raise document.error(("outputs", name), message, f"Did you mean '{meant}'?")


def _refuse_lost_minus(document: Document, cases: Iterable[Case]) -> None:
    """`absolute: 1e6` is a slip where it dwarfs every value that it applies to."""
    largest: dict[Decimal, Decimal] = {}
    for metric in (m for case in cases for m in case.metrics if not m.is_list):
        if metric.field.is_numeric and metric.field.allowed(metric.printed):
            absolute, value = metric.field.tolerance.absolute, abs(Decimal(metric.printed))
            largest[absolute] = max(value, largest.get(absolute, value))
    for absolute, value in largest.items():
        if int(absolute.as_tuple().exponent) > 0 and absolute > value:
            message = f"an absolute tolerance of {absolute:f} is more than any value that it is for"
            raise document.error(("tolerance", "absolute"), message, "Is a minus lost, as in 1e-6?")
