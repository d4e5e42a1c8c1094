"""Records answers in a suite: as metrics, as files, or as columns of a table."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from harness.model import STDOUT, Answer, Case, Column, Field, Problem, Suite
from harness.model.cases_spec import ProblemSpec, SuiteSpec
from harness.suite.document import Document, Keys
from harness.suite.editing import edited
from harness.suite.recorded import as_files, recorded_files
from harness.support.errors import UsageError
from harness.support.files import display_path, refuse_read_only, write_whole

LEAST_DIGITS = 6


@dataclass
class Recording:
    """Changes to a problem's files, of which none is made until `write`."""

    problem: Problem
    edits: dict[Keys, Any] = field(default_factory=dict)
    """By their keys under `cases`. None removes a key."""
    files: dict[Path, bytes | None] = field(default_factory=dict)
    """None removes a file."""
    owned: dict[Path, Case] = field(default_factory=dict)
    """Each file or folder of answers that is written, and whose it is."""
    tables: list[tuple[Case, Sequence[str], Sequence[Case]]] = field(default_factory=list)

    def add(self, case: Case, answer: Answer, names: Collection[str] | None = None) -> None:
        """Makes the case expect the answer. Of its metrics, only those named are written."""
        if answer.columns:
            self._add_metrics(case, answer, names)
        elif answer.streams is not None:
            self._add_streams(case, answer)
        if answer.status is not None and answer.status != (case.status or 0):
            self.edits[case.name, "status"] = str(answer.status) if answer.status else None
        # The tests of a glob share one entry in the suite, so only their files can be written.
        if case.file_name and (key := next((k[1] for k in self.edits if k[0] == case.name), None)):
            message = f"{case.name} cannot be recorded, as it needs a `{key}` of its own"
            hint = "Set that key for the whole glob, or move this file into another case."
            raise UsageError(message, hint)

    def add_columns(self, case: Case, names: Sequence[str], batches: Sequence[Case]) -> None:
        self.tables.append((case, names, batches))
        if case.columns:
            self.edits[case.name, "columns"] = [*case.columns, *names]

    def rehearse(self) -> str | None:
        """Raises any refusal that writing would meet. Returns the problem's new text, if any."""
        for path in self._changed_files():
            refuse_read_only(path)
        for case, names, batches in self.tables:
            from harness.suite.tables.recording import refuse_unfit  # polars is slow to import

            refuse_read_only(case.input.path)
            refuse_unfit(self.problem, case, names, _cells(batches, names))
        if not self.edits:
            return None
        refuse_read_only(self.problem.file)
        return self._rewritten()

    def write(self) -> None:
        text, changed = self.rehearse(), self._changed_files()
        written = {path: content for path, content in changed.items() if content is not None}
        removed = [path for path in changed if path not in written]
        # Old answers outlast a write that fails, unless a new one needs their place.
        in_the_way = _in_the_way(removed, written)
        for path in in_the_way:
            _remove(path, self.owned)
        for path, content in written.items():
            write_whole(path, content)
        for case, names, batches in self.tables:
            from harness.suite.tables.recording import add_outputs  # polars is slow to import

            add_outputs(self.problem, case, names, _cells(batches, names))
        if text:
            write_whole(self.problem.file, text)
        for path in set(removed) - in_the_way:
            _remove(path, self.owned)

    def _changed_files(self) -> dict[Path, bytes | None]:
        return {
            path: content
            for path, content in self.files.items()
            if not (path.is_file() and path.read_bytes() == content)
        }

    def refuse_shared_files(self, suite: Suite) -> None:
        """What is written for one case must not change what any other case, or a port, reads."""
        every = [(p, case) for p in suite.problems.values() for case in p.cases.values()]
        readers = _readers(suite) if self.owned else {}
        for path, owner in self.owned.items():
            if readers.get(path.resolve(), set()) - {owner}:
                message = f"{display_path(path)} cannot be rewritten, as it serves twice"
                raise UsageError(message, "Give each `output` and `files` a place of its own.")
        for case, _, _ in self.tables:
            for problem, other in every:
                if other is case or not any(map(case.input.path.samefile, other.vector_files)):
                    continue
                if case.columns or other.columns or problem.outputs.keys() & self.problem.outputs:
                    file = display_path(case.input.path)
                    message = (
                        f"{file} cannot take answers, as {problem.name}/{other.name} reads it too"
                    )
                    raise UsageError(message, "Give each case its own copy of the file.")

    def _add_metrics(self, case: Case, answer: Answer, names: Collection[str] | None) -> None:
        # A port has chosen its digits itself. To round them would move the edge of the tolerance.
        digits = None if answer.reference else digits_stored(self.problem)
        columns = {each.name: each for each in answer.columns}
        for name in columns if names is None else names:
            value = spelling(columns[name], digits) if name in columns else None
            self.edits[case.name, "metrics", name] = value
        for key, path in (("output", case.output), ("files", case.files)):
            if path:
                self.edits[case.name, key] = None

    def _add_streams(self, case: Case, answer: Answer) -> None:
        assert answer.streams
        output = self._place(case, "output", case.output, _output_suffix(case))
        self.files[output] = answer.streams[STDOUT]
        files = as_files(answer.streams)
        if not (files or case.files):
            return
        folder = self._place(case, "files", case.files, ".files")
        self.files |= dict.fromkeys(recorded_files(folder))
        self.files |= {folder / name: content for name, content in files.items()}
        if not files:
            self.files[folder / ".gitkeep"] = b""  # or else git would lose the folder

    def _place(self, case: Case, key: str, named: Path | None, suffix: str) -> Path:
        """What the case names no place for goes beside its data."""
        problem, path = self.problem, named
        if path is None:
            folder = (
                case.input.path.parent if case.input.path.is_absolute() else problem.data_folder
            )
            if (path := folder / f"{problem.name}-{case.name}{suffix}").exists():
                hint = f"Name it as the case's `{key}`, or move it away."
                raise UsageError(f"{display_path(path)} is in the way", hint)
            self.edits[case.name, key] = os.path.relpath(path, problem.data_folder)
        self.owned[path] = case
        return path

    def _rewritten(self) -> str:
        cases = (*self.problem.keys, "cases")
        placed = {(*cases, *keys): value for keys, value in self.edits.items()}
        model = SuiteSpec if self.problem.keys else ProblemSpec
        return edited(Document.read(self.problem.file), placed, model)


def _readers(suite: Suite) -> dict[Path, set[Case | None]]:
    """Says which cases read each file, or from each folder. None stands for an input or a port."""
    cases = [case for problem in suite.problems.values() for case in problem.singles]
    uses: list[tuple[Path, Case | None]] = [(path, case) for case in cases for path in case.paths]
    uses += [(case.input.path, None) for case in cases]
    uses += [(path, None) for port in suite.ports.values() for path in port.paths]
    readers: dict[Path, set[Case | None]] = {}
    for path, reader in uses:
        for place in (path.resolve(), *path.resolve().parents) if path.is_absolute() else ():
            readers.setdefault(place, set()).add(reader)
    return readers


def _cells(batches: Sequence[Case], names: Sequence[str]) -> Iterator[tuple[int, list[str] | None]]:
    from harness.model.rows import cells_by_line  # polars is slow to import

    return (row for batch in batches for row in cells_by_line(batch, names))


def _in_the_way(removed: Collection[Path], written: Collection[Path]) -> set[Path]:
    """Those where a file or its folder must go, also on a disk that ignores case."""
    files = {Path(str(path).casefold()) for path in written}
    needed = files.union(*(path.parents for path in files))
    folded = {path: Path(str(path).casefold()) for path in removed}
    return {old for old, path in folded.items() if path in needed or files & set(path.parents)}


def _output_suffix(case: Case) -> str:
    """The suffix may set the format, so a case that was drawn from another gets the same."""
    model = case.drawn_from
    return model.output.suffix if model and model.output else ".out"


def _remove(path: Path, owned: Collection[Path]) -> None:
    """Removes a recorded file, and the folders inside the recording that this leaves empty."""
    path.unlink(missing_ok=True)
    for folder in path.parents:
        if folder in owned or any(folder.iterdir()):
            return
        folder.rmdir()


def digits_stored(problem: Problem) -> int:
    """New values get as many significant digits as most of those beside them have."""
    metrics = (metric for case in problem.cases.values() for metric in case.metrics)
    values = (
        Decimal(metric.printed)
        for metric in metrics
        if metric.field.is_numeric and not (metric.is_list or metric.field.is_exact(metric.printed))
    )
    counts = sorted(
        len(value.as_tuple().digits)
        for value in values
        if value.is_finite() and 0 < abs(value) < 10
    )
    usual = counts[len(counts) // 2] if counts else 0
    return min(usual, 15) if usual > 8 else LEAST_DIGITS


def spelling(metric: Column, digits: int | None) -> str | list[str]:
    values = [_spelt(metric.field, value, digits) for value in metric.values]
    return values if metric.is_list else values[0]


def _spelt(field: Field, value: str, digits: int | None) -> str:
    """Gives six decimals and that many digits, or more where rounding would use up tolerance."""
    if not field.is_numeric or field.is_exact(value):
        return value
    exact = Decimal(value)
    if not exact.is_finite():
        return {"NaN": "nan", "Infinity": "inf", "-Infinity": "-inf"}[str(exact)]
    if digits is None:
        return value
    if exact and not -9 <= exact.adjusted() < 16:
        return f"{exact:e}"
    fewest = max(6, digits - 1 - exact.adjusted()) if exact else 6
    spellings = (f"{exact:z.{decimals}f}" for decimals in range(fewest, 1100))
    return next(text for text in spellings if field.error(value, text) <= field.allowed(value) / 20)
