"""Saves a failing input: for a replay, or in the suite as a case."""

import os
import re
from dataclasses import replace
from pathlib import Path

from harness.formats import json_rows
from harness.model import Case, Problem
from harness.model.spec import ColumnSpec
from harness.model.vectors import SAVED_UNDER
from harness.suite.document import Document
from harness.support.errors import UsageError
from harness.support.files import display_path, write_whole
from harness.workflows.answers import lacks_answers
from harness.workflows.recording import Recording

_UNFIT_FOR_A_TABLE = re.compile("[\n\r\ufffd]")
"""A table that holds one of these may be refused as damaged."""


def save(root: Path, problem: Problem, case: Case) -> Path:
    path = root / SAVED_UNDER / f"{problem.name}-{case.input.digest[:8]}{_suffix(problem, case)}"
    write_whole(path, _content(problem, case, with_answer=not problem.reference))
    write_whole(path.parent.with_name(".gitignore"), "*\n")
    return path


def keep(problem: Problem, case: Case, about: str, with_answer: bool) -> str:
    """Returns the name of the new case. Its files go beside those of the others."""
    if (name := f"fuzz-{case.input.digest[:8]}") in problem.cases:
        return name
    others = (other.input.path for other in problem.cases.values() if not other.glob)
    folder = next((path.parent for path in others if path.is_absolute()), problem.data_folder)
    path, recording = folder / f"{name}{_suffix(problem, case)}", Recording(problem)
    globs = (other.glob for other in problem.cases.values() if other.glob)
    if glob := next((each for each in globs if each.covers(path)), None):
        message = f"{display_path(path)} cannot be kept, as '{glob.pattern}' would match it"
        raise UsageError(message, "Start that glob in a folder of its own, or leave out --keep.")
    recording.edits[name, "about"] = about
    if case.rows and _needs_json(problem, case):
        if with_answer and case.expected and not _outputs(case):
            recording.edits[name, "refused"] = json_rows.ERROR
    elif case.rows:
        from harness.suite.tables.recording import refuse_formula  # polars is slow to import

        for cell in _row(problem, case, with_answer).values():
            refuse_formula(path, cell, ",")
    if content := _content(problem, case, with_answer):
        if path.exists() and path.read_bytes() != content:
            raise UsageError(f"{display_path(path)} is in the way", "Move it away.")
        recording.files[path] = content
        key = "vectors" if case.rows else "data"
        recording.edits[name, key] = os.path.relpath(path, problem.data_folder)
    if case.input.args or not content:
        recording.edits[name, "args"] = list(case.input.args)
    if model := case.drawn_from:
        keys = (*problem.keys, "cases", model.whole_name, "compare")
        written = Document.read(problem.file).section(*keys)
        recording.edits |= {(name, "compare"): written.value} if written.value else {}
    if with_answer and not case.rows and (answer := case.expected):
        new = replace(case, name=name, input=replace(case.input, path=path), status=None)
        recording.add(new, answer)
    recording.write()
    return name


def stores_answers(problem: Problem) -> bool:
    """Whether `conform run` can check it, which a case with no answer would put an end to."""
    cases = problem.cases.values()
    return bool(cases) and not any(lacks_answers(problem, case) for case in cases)


def _suffix(problem: Problem, case: Case) -> str:
    if not case.rows:
        return Path(case.input.name).suffix
    return ".jsonl" if _needs_json(problem, case) else ".csv"


def _needs_json(problem: Problem, case: Case) -> bool:
    return any(map(_UNFIT_FOR_A_TABLE.search, _row(problem, case, with_answer=True).values()))


def _content(problem: Problem, case: Case, with_answer: bool) -> bytes:
    """A row is saved as a table or as JSON Lines, which holds its answer too."""
    if not case.rows:
        return case.input.read()
    if _needs_json(problem, case):
        return _json_line(problem, case, with_answer).encode()
    from harness.suite.tables.recording import quoted  # polars is slow to import

    cells = _row(problem, case, with_answer)
    lines = (",".join(quoted(cell, ",") for cell in line) for line in (cells, cells.values()))
    return "".join(f"{line}\n" for line in lines).encode()


def _json_line(problem: Problem, case: Case, with_answer: bool) -> str:
    specs, cells = dict(problem.inputs), _row(problem, case, with_answer=False)
    if with_answer and (outputs := _outputs(case)):
        specs |= {name: problem.outputs[name].spec for name in outputs}
        cells |= outputs
    elif with_answer and case.expected:
        specs[json_rows.ERROR], cells[json_rows.ERROR] = ColumnSpec(), "refused"
    return json_rows.as_line(specs, list(cells.values()))


def _outputs(case: Case) -> dict[str, str]:
    from harness.model.rows import outputs_of  # polars is slow to import

    return outputs_of(answer, 0) if (answer := case.expected) else {}


def _row(problem: Problem, case: Case, with_answer: bool) -> dict[str, str]:
    from harness.model.rows import rows_of  # polars is slow to import

    cells = rows_of(case).inputs(0)
    if with_answer and case.expected:
        refusal = dict.fromkeys(problem.outputs, "") | {
            next(iter(problem.outputs)): problem.refusal
        }
        cells |= _outputs(case) or refusal
    return cells
