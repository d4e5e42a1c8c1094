"""GitHub Actions: annotations on a port's source."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from harness.model import Case, Recipe, Result, Results, RowResult, Status, Suite, Target
from harness.report import failures
from harness.support.text import printable

MAX_ANNOTATIONS = 10  # GitHub drops the rest of a step's


def annotations(suite: Suite, results: Results) -> Iterator[str]:
    """One for each failure first, and then further rows or files while there is room."""
    workspace = Path(os.getenv("GITHUB_WORKSPACE", ".")).resolve()
    firsts, further = [], []
    for failure in failures.distinct_failures(results.results):
        result, title = failure.result, failures.headline(failure)
        case = suite.problems[result.problem].cases.get(result.case)
        if case and (vectors := result.vectors) and vectors.rows:
            path, line = _file_of(case, vectors.rows[0]), vectors.rows[0].line
            further += [
                (_file_of(case, row), row.line, title, failures.describe_row(vectors, row))
                for row in vectors.rows[1:]
            ]
        elif case and (files := result.files):
            path, line = case.input.path / files.failures[0].name, 1
            further += [
                (case.input.path / file.name, 1, title, file.message) for file in files.failures[1:]
            ]
        else:
            path, line = _source_line(suite.ports[result.port], result)
        firsts.append((path, line, title, failures.as_text(failure)))
    for path, line, title, text in [*firsts, *further][:MAX_ANNOTATIONS]:
        place = {"file": os.path.relpath(path, workspace), "line": str(line), "title": title}
        properties = ",".join(f"{key}={_escape(value, ':,')}" for key, value in place.items())
        yield f"::error {properties}::{_escape(text)}"


def _file_of(case: Case, row: RowResult) -> Path:
    return case.glob.base / row.file if case.glob else case.input.path


def _escape(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda match: f"%{ord(match[0]):02X}", printable(text))


def _source_line(port: Target, result: Result) -> tuple[Path, int]:
    """The line that the log names, or else the one that prints the first wrong metric."""
    program = port.programs[result.problem]
    folder, sources = program.folder, [file for file in program.files if not file.is_folder]
    if result.at_fault == "image" and isinstance(port.toolchain, Recipe):
        return port.toolchain.path, 1
    if not sources or result.at_fault != "program":
        return port.file, 1
    for file in sources:
        if named := re.search(rf'\b{re.escape(file.path)}(?:[:(]|", line )(\d{{1,6}})', result.log):
            return folder / file.path, int(named[1])
    main = max(
        sources,
        key=lambda f: (
            Path(f.path).stem.lower() == "main",
            f.path in port.spec.run,
            len(f.content),
        ),
    )
    wrong = next((metric.name.encode() for metric in result.metrics if not metric.ok), b"\0")
    lines = [n for n, line in enumerate(main.content.split(b"\n"), 1) if wrong in line]
    return folder / main.path, lines[-1] if lines and result.status is Status.MISMATCH else 1
