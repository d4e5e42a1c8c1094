"""conform init OLD NEW: the conform.yaml that says what a call of `diff` says."""

import os
import shlex
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from harness.model import Case, Leniency, Recipe, Suite, Target
from harness.model.rules import Layout
from harness.suite.loader import SUITE_FILE, load_suite
from harness.suite.own_inputs import distinct_name
from harness.suite.toolchains import stock_languages, stock_toolchain
from harness.suite.tree import Tree
from harness.support.errors import ConformError, SuiteError, UsageError
from harness.support.files import File, display_path, matches_glob
from harness.support.ignored import LeftOut
from harness.support.text import nearest
from harness.workflows.scaffold.files import write_new

Keys = dict[str, Any]
_PROBLEM = "main"


def write_suite(loose: Suite, leniency: Leniency, timeout: float | None) -> Path:
    """The first program is the reference. A file that would not load is not left behind."""
    (problem,) = loose.problems.values()
    ports = {name: _port(target, timeout) for name, target in _named(loose).items()}
    tolerance = {"relative": leniency.relative, "absolute": leniency.absolute}
    keys = {
        "reference": next(iter(ports)),
        "tolerance": {part: f"{value:g}" for part, value in tolerance.items() if value is not None},
        "compare": _rules(leniency),
        "cases": {name: _case(case) for name, case in problem.cases.items()},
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


def _named(loose: Suite) -> dict[str, Target]:
    """A port is named after its file or folder, with all of the path if that is not enough."""
    stems = Counter(target.file.stem for target in loose.ports.values())
    named: dict[str, Target] = {}
    for target in loose.ports.values():
        stem = target.file.stem
        name = stem if stem and stems[stem] == 1 else _from_here(target.file)
        # A reference whose name ends in .py would be taken for a script.
        named[distinct_name(name.replace(".", "-"), named)] = target
    return named


def _case(case: Case) -> Keys:
    given = case.input
    keys: Keys = {"data": _from_here(given.path)} if given.has_data else {}
    if given.args or not keys:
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


def _port(target: Target, timeout: float | None) -> Keys:
    (program,) = target.programs.values()
    folder = _from_here(program.folder)
    keys = target.spec.model_dump(mode="json", exclude_defaults=True, exclude={"version"})
    if timeout:
        keys["timeout"] = timeout
    else:  # the build then has five times as long as a case
        keys.pop("build_timeout", None)
    for limit in keys.keys() & {"timeout", "build_timeout"}:
        keys[limit] = f"{keys[limit] / 60:g}m" if keys[limit] % 60 == 0 else keys[limit]
    if folder != ".":
        _move_to_the_top(keys, folder)
    commands: Keys = {key: keys.pop(key) for key in ("build", "setup", "run") if key in keys}
    return {"toolchain": _toolchain(target), "sources": _sources(target), **commands, **keys}


def _move_to_the_top(keys: Keys, folder: str) -> None:
    """Sources keep their paths in a suite, but a program runs where its data and output lie."""
    quoted = shlex.quote(f"./{folder}")
    move = f"mv {quoted} .sources; cp -Rp .sources/. .; rm -r .sources"
    keys["build"] = f"{move}\n{keys['build']}" if "build" in keys else move
    needs = keys.get("dependencies", {})
    if needs.get("files") and needs.get("run"):
        needs["files"] = [f"{folder}/{path}" for path in needs["files"]]
        needs["run"] = f"cd {quoted}\n{needs['run']}"


def _sources(target: Target) -> list[str]:
    """Names a folder if all of it is the program's, and otherwise each file."""
    (program,) = target.programs.values()
    folder, paths = program.folder.resolve(), {file.path for file in program.files}
    if target.file.is_dir():
        with suppress(SuiteError):
            whole = Tree(folder, folder, LeftOut(Path.cwd())).add(folder).files
            if {file.path for file in whole} == paths:
                return [_from_here(folder)]
    return [_from_here(folder / file.path) for file in program.files]


def _toolchain(target: Target) -> str:
    """Finds the stock toolchain on which its image is built. Some languages share an image."""
    if target.spec.toolchain:
        return target.spec.toolchain
    (program,) = target.programs.values()
    suffixes = {Path(file.path).suffix for file in program.files}
    languages = stock_languages()
    likely_first = sorted(languages, key=lambda name: suffixes.isdisjoint(languages[name].suffixes))
    layers, image = set(), target.toolchain
    while isinstance(image, Recipe):
        layers.add(image.digest)
        image = image.parent or ""
    for name in likely_first:
        stock = stock_toolchain(name)
        is_its_image = isinstance(stock.image, Recipe) and stock.image.digest in layers
        if is_its_image and stock.stock and stock.stock.version == target.spec.version:
            return name
    raise UsageError(f"{target.name} has no stock toolchain", f"Write its {SUITE_FILE} by hand.")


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
