"""conform init OLD NEW: the conform.yaml that says what a call of `diff` says."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import yaml

from harness.model import Case, Leniency, Suite
from harness.model.rules import Layout
from harness.suite.loader import SUITE_FILE, load_suite
from harness.suite.loose_programs import LOOSE_TIMEOUT, split_name
from harness.suite.own_inputs import distinct_name
from harness.support.errors import ConformError, UsageError
from harness.support.files import File, display_path, matches_glob
from harness.support.text import nearest
from harness.workflows.scaffold.files import write_new

Keys = dict[str, Any]
_PROBLEM = "main"


def write_suite(
    loose: Suite,
    programs: Sequence[str],
    packages: Sequence[str],
    leniency: Leniency,
    timeout: float | None,
) -> Path:
    """The first program is the reference. A file that would not load is not left behind."""
    (problem,) = loose.problems.values()
    # By default a program's argument is the path of its data, so `--args ''` has to be spelt out.
    is_plain = all(case.input.args or not case.input.has_data for case in problem.cases.values())
    settings = {
        "args": None if is_plain else ["{args}"],
        "timeout": timeout or LOOSE_TIMEOUT,
        "dependencies": packages and {"apt": list(packages)},
    }
    ports = {
        name: {"program": _program(each), **deepcopy(_filled(settings))}
        for name, each in _named(programs).items()
    }
    tolerance = {"relative": leniency.relative, "absolute": leniency.absolute}
    keys = {
        "reference": next(iter(ports)),
        "tolerance": {part: f"{value:g}" for part, value in tolerance.items() if value is not None},
        "compare": _rules(leniency),
        "cases": {name: _case(case, is_plain) for name, case in problem.cases.items()},
    }
    document = {"problems": {_PROBLEM: _filled(keys)}, "ports": ports}
    (path,) = write_new(loose.root, [File(SUITE_FILE, _as_text(document).encode())])
    try:
        for error in load_suite(loose.root).broken.values():
            raise error
    except ConformError as error:
        path.unlink()
        message = f"this call makes no valid suite, so nothing was written: {error.message}"
        raise UsageError(message, error.hint) from None
    return path


def _named(programs: Sequence[str]) -> dict[str, str]:
    """A port is named after its file or folder, with all of the path if that is not enough."""
    paths = {program: split_name(program)[1].absolute() for program in programs}
    stems = Counter(path.stem for path in paths.values())
    named: dict[str, str] = {}
    for program, path in paths.items():
        name = path.stem if path.stem and stems[path.stem] == 1 else _from_here(path)
        # A reference whose name ends in .py would be taken for a script.
        named[distinct_name(name.replace(".", "-"), named)] = program
    return named


def _case(case: Case, is_plain: bool) -> Keys:
    given = case.input
    keys: Keys = {"data": _from_here(given.path)} if given.has_data else {}
    is_default = is_plain and given.args == ("{data}",)
    if not keys or (given.args and not is_default):
        keys["args"] = list(given.args)
    return keys if case.status is None else keys | {"status": case.status}


def _rules(leniency: Leniency) -> Keys:
    """An option holds for every stream, so each rule has all of them."""

    def rule(layout: Layout | None) -> Keys:
        return _filled(
            {
                "format": None if layout else leniency.format,
                "layout": layout and _from_here(layout.path),
                "encoding": layout and layout.encoding,
                "allow": list(leniency.allow),
                "mask": list(leniency.masks),
                "key": list(leniency.key),
            }
        )

    layouts = leniency.layouts
    of_stdout = next((layout for glob, layout in layouts if matches_glob("stdout", glob)), None)
    rules: Keys = {"stdout": rule(of_stdout)}
    for glob, layout in [*layouts, ("*", None)]:
        if not any(matches_glob(glob, ignored) for ignored in leniency.ignored_files):
            rules.setdefault(_of_files(glob), rule(layout))
    return _filled(rules | {_of_files(glob): "ignore" for glob in leniency.ignored_files})


def _of_files(glob: str) -> str:
    """A rule's name is taken for a stream's if it looks like one."""
    return f"**/{glob}" if glob.isalpha() and nearest(glob, ("stdout", "stderr"), 0.8) else glob


def _program(name: str) -> str:
    language, path = split_name(name)
    return f"{language}:{_from_here(path)}" if language else _from_here(path)


def _from_here(path: Path) -> str:
    if not path.resolve().is_relative_to(Path.cwd()):
        hint = "Nothing was written. Run this in a folder that holds the programs and their data."
        raise UsageError(f"{display_path(path)} is outside this folder", hint)
    return Path(os.path.relpath(path.parent.resolve() / path.name)).as_posix()


def _filled(keys: Keys) -> Keys:
    return {key: value for key, value in keys.items() if value}


def _as_text(document: Keys) -> str:
    class Dumper(yaml.SafeDumper):
        def represent_text(self, text: str) -> yaml.Node:
            style = "|" if "\n" in text else None
            return self.represent_scalar(self.DEFAULT_SCALAR_TAG, text, style)

    Dumper.add_representer(str, Dumper.represent_text)
    return yaml.dump(
        document,
        Dumper=Dumper,
        default_flow_style=None,
        sort_keys=False,
        allow_unicode=True,
        width=sys.maxsize,
    )
