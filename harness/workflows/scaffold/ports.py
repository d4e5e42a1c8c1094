"""conform new: the skeleton of a port."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from harness.model import Suite, Target
from harness.model.cases_spec import SuiteSpec
from harness.suite.document import Document
from harness.suite.editing import edited
from harness.suite.loader import PORTS, SUITE_FILE
from harness.suite.toolchains import stock_languages
from harness.support.errors import UsageError
from harness.support.files import File, display_path
from harness.workflows.scaffold.files import template, write_new


def new_port(suite: Suite, name: str, problems: list[str], existing: Target | None) -> list[Path]:
    """A port that exists gains copies of its first program, which its commands already suit."""
    folder, files = suite.root / PORTS / name, list[File]()
    for problem in problems:
        if (folder / problem).exists():
            hint = "Choose another name, or add another problem to it with --problem."
            raise UsageError(f"{display_path(folder / problem)} already exists", hint)
        skeleton = {file.path: file for file in template("port", PORT=name, PROBLEM=problem)}
        program, settings = [skeleton["main.sh"]], [skeleton["Dockerfile"], skeleton["port.yaml"]]
        if existing:
            program, settings = list(next(iter(existing.programs.values())).files), []
        elif name in stock_languages():
            program = [File(main_file(name), b"")]
            keys = {"toolchain": name, "program": program[0].path}
            text = "# yaml-language-server: $schema=../../schemas/port.json\n" + as_yaml(keys)
            settings = [File("port.yaml", text.encode())]
        files += [replace(f, path=f"{problem}/{f.path}") for f in (*program, skeleton["notes.md"])]
    return write_new(folder, [*settings, *files])


def add_port(suite: Suite, name: str) -> list[Path]:
    """In conform.yaml, with an empty adapter."""
    if name in suite.port_names:
        raise UsageError(f"there is a port '{name}' already", "Choose another name.")
    source = f"conformance/{main_file(name) if name in stock_languages() else name + '.sh'}"
    # An adapter of rows reads standard input, and is told the problem where there are several.
    problems = suite.problems.values()
    blanks = ["{problem}"] if len(problems) > 1 else []
    blanks += ["{args}"] if any(c.input.args for p in problems for c in p.cases.values()) else []
    blanks += [] if any(problem.inputs for problem in problems) else ["{data}"]
    keys: dict[str, object] = {"sources": [source], "run": " ".join(["sh", source, *blanks])}
    if name in stock_languages():
        keys = {"toolchain": name, "program": source}
        if "{problem}" in blanks:
            keys["args"] = blanks
    document = Document.read(suite.root / SUITE_FILE)
    text = edited(document, {("ports", name): keys}, SuiteSpec)
    return write_new(suite.root, [File(source, b"")], {document.path: text.encode()})


def main_file(language: str) -> str:
    return f"{'Main' if language == 'java' else 'main'}{stock_languages()[language].suffixes[0]}"


def as_yaml(keys: Mapping[str, Sequence[str]], indent: str = "") -> str:
    """Writes a line for each key, whose value is a text or a list of words."""
    lines = []
    for key, value in keys.items():
        text = _scalar(value) if isinstance(value, str) else f"[{', '.join(map(_scalar, value))}]"
        lines.append(f"{indent}{key}: {text}\n")
    return "".join(lines)


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"\w[\w ./&-]*", text) else json.dumps(text)
