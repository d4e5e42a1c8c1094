"""Brings the stored values in line with the reference."""

import os
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from harness.model import Case, Expectation, Items, Number, Problem, Suite
from harness.model.lines import add_order, differing_lines, label, read_lines
from harness.model.spec import ProblemSpec, SuiteSpec
from harness.oracle.interface import Oracle
from harness.suite.document import Document, Keys
from harness.suite.editing import edited
from harness.support.errors import UsageError
from harness.support.files import display_path, write_whole
from harness.support.text import count
from harness.workflows.answers import must_answer

LEAST_DIGITS = 6


@dataclass
class Update:
    """How a problem's stored values differ from the reference's, and what would mend that."""

    problem: Problem
    differences: list[str] = field(default_factory=list)
    additions: list[str] = field(default_factory=list)
    protected: int = 0
    """How many of the differences are in values that are never rewritten."""
    values: int = 0
    edits: dict[Keys, Any] = field(default_factory=dict)
    transcripts: dict[Path, str] = field(default_factory=dict)
    tables: list[tuple[Case, list[Case]]] = field(default_factory=list)

    def write(self) -> None:
        text = rewritten(self.problem, self.edits) if self.edits else None
        for path, transcript in self.transcripts.items():
            write_whole(path, transcript)
        for case, answers in self.tables:
            _add_outputs(self.problem, case, answers)
        if text:
            write_whole(self.problem.file, text)


def _add_outputs(problem: Problem, case: Case, answers: list[Case]) -> None:
    from harness.model.rows import LINE, REFUSED, column, lacking, rows_of
    from harness.suite.tables.recording import add_outputs

    names = lacking(problem, rows_of(case.parts[0]))
    frames = (rows_of(answer).select(LINE, REFUSED, *map(column, names)) for answer in answers)
    rows = (row for frame in frames for row in frame.iter_rows())
    cells = ((line, None if refused else values) for line, refused, *values in rows)
    add_outputs(problem, case, names, cells)


def rewritten(problem: Problem, edits: dict[Keys, Any]) -> str:
    """The text of the problem's file, with these changes under its `cases`."""
    # Removals come last, so that the comments below a removed key have another to go to.
    ordered = sorted(edits.items(), key=lambda edit: edit[1] is None)
    placed = {(*problem.keys, "cases", *keys): value for keys, value in ordered}
    return edited(Document.read(problem.file), placed, SuiteSpec if problem.keys else ProblemSpec)


def plan_update(problem: Problem, oracle: Oracle) -> Update:
    update, digits = Update(problem), digits_stored(problem)
    plain = [case for case in problem.cases.values() if not (case.fails or case.batches)]
    for case, answer in zip(plain, must_answer(oracle, plain), strict=True):
        before = len(update.differences)
        if answer.transcript:
            _update_transcript(update, case, answer.transcript.text)
        else:
            _update_metrics(update, case, answer, digits)
        update.protected += len(update.differences) - before if case.published else 0
    for case in problem.cases.values():
        if case.batches:
            _update_table(update, case, must_answer(oracle, case.parts))
    return update


def _update_metrics(update: Update, case: Case, answer: Case, digits: int) -> None:
    """A published case need only conform, and may leave metrics out."""
    computed = {each.name: each for each in answer.expected}
    changes: dict[str, Any] = {}
    for stored in case.expected:
        fresh = computed.pop(stored.name, None)
        if fresh is None or not _agrees(stored, fresh, case.published):
            changes[stored.name] = value = fresh and spelling(fresh, digits)
            was = f"published as {stored.expected}" if case.published else stored.expected
            gives = "no such metric" if value is None else value
            update.differences.append(
                f"{case.name}: {stored.name} is {was}, and the reference gives {gives}"
            )
    if not case.published:
        for name, fresh in computed.items():
            changes[name] = spelling(fresh, digits)
            update.additions.append(
                f"{case.name}: {name} is missing, and the reference gives {changes[name]}"
            )
        update.edits |= {(case.name, "metrics", name): value for name, value in changes.items()}
        update.edits |= {(case.name, "output"): None} if case.transcript else {}
        update.values += len(changes)


def _agrees(stored: Expectation, fresh: Expectation, published: bool) -> bool:
    if (
        isinstance(stored, Items)
        and isinstance(fresh, Items)
        and len(stored.items) == len(fresh.items)
    ):
        return all(
            _agrees(*pair, published) for pair in zip(stored.items, fresh.items, strict=True)
        )
    if type(stored) is not type(fresh) or not stored.matches(fresh.expected):
        return False
    if published or not (isinstance(stored, Number) and isinstance(fresh, Number)):
        return True
    if not (allowed := stored.allowed):
        return stored.exact == fresh.exact
    # Another machine's maths library may round the last digit the other way.
    value = Decimal(stored.expected)
    digit = Decimal(1).scaleb(min(-6, int(value.as_tuple().exponent)))
    slack = min(allowed, max(digit, abs(value) / 10**12, allowed / 1000))
    return not fresh.exact and stored.error(fresh.expected) <= slack


def _update_transcript(update: Update, case: Case, text: str) -> None:
    problem, fresh = update.problem, read_lines(text)
    if case.transcript and case.transcript.path:
        path, stored = case.transcript.path, read_lines(case.transcript.text)
        add_order([stored, fresh], problem.output)
        changed = list(differing_lines(stored, fresh, problem.output))
        update.differences += [
            f"{case.name}: {label(line, stored)} differs from the reference's" for line in changed
        ]
    else:
        path, changed = transcript_path(problem, case), list(fresh.values())
        update.additions.append(f"{case.name}: its output is not recorded")
        update.edits[case.name, "output"] = os.path.relpath(path, problem.data_folder)
    if changed and not case.published:
        update.transcripts[path] = text
        update.values += len(changed)


def transcript_path(problem: Problem, case: Case) -> Path:
    """Beside the case's data."""
    folder = case.input.path.parent if case.input.path.is_absolute() else problem.data_folder
    if (path := folder / f"{problem.name}-{case.name}.out").exists():
        hint = "Name it as the case's `output`, or move it away."
        raise UsageError(f"{display_path(path)} is in the way", hint)
    return path


def _update_table(update: Update, case: Case, answers: list[Case]) -> None:
    """Columns are added. A cell is never rewritten: such tables mostly come from outside."""
    from harness.model import rows

    problem = update.problem
    missing = rows.lacking(problem, rows.rows_of(case.parts[0]))
    held = [output for name, output in problem.outputs.items() if name not in missing]
    for part, answer in zip(case.parts, answers, strict=True) if held else ():
        stored, computed = rows.rows_of(part), rows.rows_of(answer)
        wrong = (~rows.compare(held, stored, computed)[0]).arg_true()
        update.protected += len(wrong)
        for index in wrong[:30]:
            was, gives = (
                ", ".join(row[rows.column(o.name)] or "" for o in held)
                if not row[rows.REFUSED]
                else "a refusal"
                for row in (stored.row(index, named=True), computed.row(index, named=True))
            )
            update.differences.append(
                f"{rows.place(problem, part, stored.row(index, named=True))} has {was}, "
                f"and the reference gives {gives}"
            )
    if missing and not case.published:
        total = sum(part.input.rows for part in case.parts)
        update.additions.append(f"{case.name}: {count(total, 'row')} lack {', '.join(missing)}")
        update.tables.append((case, answers))
        update.values += total * len(missing)
        if case.columns:
            update.edits[case.name, "columns"] = [*case.columns, *missing]


def refuse_shared_files(suite: Suite, update: Update) -> None:
    """What is written for one case must not change what any other reads."""
    every = [
        (problem, case) for problem in suite.problems.values() for case in problem.cases.values()
    ]
    read = (path for _, case in every for path in case.paths)
    readers = Counter(map(Path.resolve, read)) if update.transcripts else Counter()
    for path in update.transcripts:
        if readers[path.resolve()] > 1:
            message = f"{display_path(path)} cannot be rewritten, as it serves twice"
            raise UsageError(message, "Give each `output` a file of its own.")
    for case, _ in update.tables:
        for problem, other in every:
            if other is case or not other.batches or not other.input.path.samefile(case.input.path):
                continue
            if case.columns or other.columns or problem.outputs.keys() & update.problem.outputs:
                file = display_path(case.input.path)
                message = f"{file} cannot take answers, as {problem.name}/{other.name} reads it too"
                raise UsageError(message, "Give each case its own copy of the file.")


def digits_stored(problem: Problem) -> int:
    """New values get as many significant digits as most of those beside them have."""
    numbers = (
        each
        for case in problem.cases.values()
        for each in case.expected
        if isinstance(each, Number)
    )
    values = (Decimal(each.expected) for each in numbers if not each.exact)
    counts = sorted(
        len(value.as_tuple().digits)
        for value in values
        if value.is_finite() and 0 < abs(value) < 10
    )
    usual = counts[len(counts) // 2] if counts else 0
    return min(usual, 15) if usual > 8 else LEAST_DIGITS


def spelling(expectation: Expectation, digits: int = LEAST_DIGITS) -> str | list[str]:
    """Six decimals and that many digits, or more where rounding would use up tolerance."""
    if isinstance(expectation, Items):
        return [str(spelling(item, digits)) for item in expectation.items]
    if not isinstance(expectation, Number) or expectation.exact:
        return expectation.expected
    exact = Decimal(expectation.expected)
    if not exact.is_finite():
        return {"NaN": "nan", "Infinity": "inf", "-Infinity": "-inf"}[str(exact)]
    if exact and not -9 <= exact.adjusted() < 16:
        return f"{exact:e}"
    fewest = max(6, digits - 1 - exact.adjusted()) if exact else 6
    spellings = (f"{exact:z.{decimals}f}" for decimals in range(fewest, 1100))
    return next(text for text in spellings if expectation.error(text) <= expectation.allowed / 20)
