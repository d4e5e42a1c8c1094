"""Saves a failing input: for a replay, or in the suite as a case."""

import os
from pathlib import Path
from typing import Any

from harness.model import Case, Problem
from harness.support.files import write_whole
from harness.workflows.answers import lacks_answers
from harness.workflows.expect import digits_stored, rewritten, spelling

SAVED_UNDER = ".conform/fuzz"


def save(root: Path, problem: Problem, case: Case) -> Path:
    path = root / SAVED_UNDER / f"{problem.name}-{case.input.digest[:8]}{_suffix(case)}"
    write_whole(path, _content(problem, case, with_answer=not problem.reference))
    write_whole(path.parent.with_name(".gitignore"), "*\n")
    return path


def keep(problem: Problem, case: Case, about: str, with_answer: bool) -> str:
    """Returns the name of the new case. Its files go beside those of the others."""
    name = f"fuzz-{case.input.digest[:8]}"
    others = (
        other.input.path for other in problem.cases.values() if other.input.path.is_absolute()
    )
    folder = next((path.parent for path in others), problem.data_folder)
    files: dict[str, tuple[Path, bytes]] = {}
    entry: dict[str, Any] = {"about": about}
    if content := _content(problem, case, with_answer):
        files["vectors" if case.rows else "data"] = folder / f"{name}{_suffix(case)}", content
    if case.transcript and with_answer:
        files["output"] = folder / f"{name}.out", case.transcript.text.encode()
    entry |= {key: os.path.relpath(path, problem.data_folder) for key, (path, _) in files.items()}
    if case.input.args or not content:
        entry["args"] = list(case.input.args)
    if case.expected and with_answer:
        entry["metrics"] = {
            each.name: spelling(each, digits_stored(problem)) for each in case.expected
        }
    if name not in problem.cases:
        text = rewritten(problem, {(name,): entry})
        for path, content in files.values():
            write_whole(path, content)
        write_whole(problem.file, text)
    return name


def stores_answers(problem: Problem) -> bool:
    """Whether `conform run` can check it, which a case with no answer would put an end to."""
    cases = problem.cases.values()
    return bool(cases) and not any(lacks_answers(problem, case) for case in cases)


def _suffix(case: Case) -> str:
    return ".csv" if case.rows else Path(case.input.name).suffix


def _content(problem: Problem, case: Case, with_answer: bool) -> bytes:
    if not case.rows:
        return case.input.read()
    from harness.model.rows import rows_of, shown_answer  # polars is slow to import
    from harness.suite.tables.recording import quoted

    row = rows_of(case).row(0, named=True)
    cells = {name: row[name] for name in problem.inputs}
    if with_answer:
        refusal = dict.fromkeys(problem.outputs, "") | {
            next(iter(problem.outputs)): problem.refusal
        }
        cells |= shown_answer(problem, row) or refusal
    return "".join(
        ",".join(quoted(cell, ",") for cell in line) + "\n" for line in (cells, cells.values())
    ).encode()
