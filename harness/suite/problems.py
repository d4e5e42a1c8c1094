"""Loads expected/<problem>/ with its data."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cache
from pathlib import Path

from harness.model import Case, Input, Number, Problem, Tolerance
from harness.model.spec import ProblemSpec, TableSpec, ToleranceSpec
from harness.suite.document import Document
from harness.suite.table import plain_table
from harness.support.errors import DataError, SuiteError
from harness.support.files import display_path
from harness.support.text import size, suggest

MAX_DATA_BYTES = 64_000_000


def load_problem(folder: Path, data_folder: Path, need_metrics: bool) -> Problem:
    if not (folder / "expected.yaml").is_file():
        hint = "Every folder under expected/ is a problem, and needs a file of exactly that name."
        raise SuiteError(f"{display_path(folder)} has no expected.yaml", hint)
    document = Document.read(folder / "expected.yaml")
    spec = document.validate(ProblemSpec)
    tolerance = _problem_tolerance(spec.tolerance)
    inputs = cache(lambda path: read_input(path, spec.table))  # cases may share a file
    cases = {}
    for name, case in spec.cases.items():
        if not case.metrics and (need_metrics or case.published):
            hint = "List them under `metrics:`, or let `conform expect` write them."
            raise document.error(("cases", name), f"the case '{name}' has no metrics", hint)
        path, keys = data_folder / case.data, ("cases", name, "data")
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(data_folder.parent)):
            hint = f"Move the file into {display_path(data_folder)}."
            raise document.error(keys, f"'{case.data}' is outside data/", hint)
        if not os.path.isfile(path):  # noqa: PTH113 - Path raises on a name that is too long
            hint = suggest(case.data, sorted(file.name for file in data_folder.glob("*")))
            raise document.error(keys, f"there is no file {display_path(path)}", hint)
        expected = tuple(
            Number(metric, given.value, _own_tolerance(given.tolerance) or tolerance)
            for metric, given in (case.metrics or {}).items()
        )
        cases[name] = Case(name, inputs(path), expected, case.about or "", case.published)
    _refuse_lost_minus(document, cases.values())
    readme, script = folder / "README.md", folder / "reference.py"
    reference = script if script.is_file() else None
    return Problem(folder.name, document.path, readme, reference, tolerance, spec.table, cases)


def read_input(path: Path, table: TableSpec | None) -> Input:
    """A data file as ports receive it: in the plain form, where the problem declares a table."""
    with path.open("rb") as file:
        content = file.read(2**16)  # asking for the limit at once is slow
        if len(content) == 2**16:
            content += file.read(MAX_DATA_BYTES)
    with naming_file(path):
        if len(content) > MAX_DATA_BYTES:
            raise DataError(f"it is over {size(MAX_DATA_BYTES)}", "Use a smaller file.")
        if table:
            return Input.of(path, "case.csv", plain_table(content, table))
    return Input.of(path, f"case{path.suffix}", content)


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Names the file in any complaint about its data."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{display_path(path)}: {error.message}", error.hint) from None


def _problem_tolerance(given: ToleranceSpec) -> Tolerance:
    relative = Tolerance().relative if given.relative is None else given.relative
    return Tolerance(relative, given.absolute or Decimal(0))


def _own_tolerance(given: ToleranceSpec | None) -> Tolerance | None:
    """It replaces the problem's whole: a part that it leaves out allows nothing."""
    if given is None or (given.relative is None and given.absolute is None):
        return None
    return Tolerance(given.relative or Decimal(0), given.absolute or Decimal(0))


def _refuse_lost_minus(document: Document, cases: Iterable[Case]) -> None:
    """`absolute: 1e6` is a slip where it dwarfs every value that it applies to."""
    largest: dict[Decimal, Decimal] = {}
    for metric in (metric for case in cases for metric in case.expected if not metric.exact):
        absolute, value = metric.tolerance.absolute, abs(Decimal(metric.expected))
        largest[absolute] = max(value, largest.get(absolute, value))
    for absolute, value in largest.items():
        if int(absolute.as_tuple().exponent) > 0 and absolute > value:
            message = f"an absolute tolerance of {absolute:f} is more than any value that it is for"
            raise document.error(("tolerance", "absolute"), message, "Is a minus lost, as in 1e-6?")
