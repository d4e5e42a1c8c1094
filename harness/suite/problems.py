"""Loads expected/<problem>/ with its data."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.errors import DataError, SuiteError
from harness.files import shown
from harness.suite.document import Document
from harness.suite.models import Case, Metric, Problem, Tolerance
from harness.suite.spec import ProblemSpec, TableSpec, ToleranceSpec
from harness.suite.table import plain_table
from harness.text import size, suggest

MOST_DATA_BYTES = 64_000_000


def load_problem(folder: Path, need_metrics: bool) -> Problem:
    if not (folder / "expected.yaml").is_file():
        hint = "Every folder under expected/ is a problem, and needs a file of exactly that name."
        raise SuiteError(f"{shown(folder)} has no expected.yaml", hint)
    document = Document.read(folder / "expected.yaml")
    spec = document.validate(ProblemSpec)
    tolerance = _override(Tolerance(), spec.tolerance)
    data_folder = folder.parent.parent / "data" / folder.name
    cases = {}
    for name, case in spec.cases.items():
        if not case.metrics and (need_metrics or case.published):
            hint = "List them under `metrics:`, or let `conform expect` write them."
            raise document.error(("cases", name), f"the case '{name}' has no metrics", hint)
        path, keys = data_folder / case.data, ("cases", name, "data")
        if not path.resolve().is_relative_to(data_folder.parent.resolve()):
            hint = f"Move the file into {shown(data_folder)}."
            raise document.error(keys, f"'{case.data}' is outside data/", hint)
        if not path.is_file():
            hint = suggest(case.data, sorted(file.name for file in data_folder.glob("*")))
            raise document.error(keys, f"there is no file {shown(path)}", hint)
        metrics = tuple(
            Metric(metric, given.value, _override(tolerance, given.tolerance))
            for metric, given in (case.metrics or {}).items()
        )
        content = read_data(path, spec.table)
        cases[name] = Case(name, path, content, metrics, case.about or "", case.published)
    return Problem(folder.name, folder, tolerance, spec.table, cases)


def read_data(path: Path, table: TableSpec | None) -> bytes:
    """A data file as ports receive it."""
    with path.open("rb") as file:
        content = file.read(2**16)
        content += file.read(MOST_DATA_BYTES) if len(content) == 2**16 else b""
    if len(content) > MOST_DATA_BYTES:
        raise DataError(f"{shown(path)} is over {size(MOST_DATA_BYTES)}", "Use a smaller file.")
    with blaming(path):
        return plain_table(content, table) if table else content


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Names the file in any complaint about its data."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{shown(path)}: {error.message}", error.hint) from None


def _override(base: Tolerance, given: ToleranceSpec | None) -> Tolerance:
    if given is None:
        return base
    return Tolerance(
        base.relative if given.relative is None else given.relative,
        base.absolute if given.absolute is None else given.absolute,
    )
