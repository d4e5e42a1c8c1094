"""conform init: a starter suite, or a conform.yaml for code that is already there."""

import json
import os
import re
import shlex
from dataclasses import replace
from pathlib import Path, PurePath

import yaml

from harness.suite.languages import START_BYTES, claims, language_shown
from harness.suite.loader import PORTS, PROBLEMS, SUITE_FILE
from harness.suite.toolchains import stock_languages
from harness.support.errors import UsageError
from harness.support.files import File, display_path
from harness.support.git import repository_of
from harness.support.ignored import LeftOut
from harness.workflows.scaffold.files import appended, template, write_new
from harness.workflows.scaffold.package import wheel_files
from harness.workflows.scaffold.ports import as_yaml, main_file
from harness.workflows.scaffold.problems import problems_for
from harness.workflows.schemas import SCHEMAS, schema_text

_NOT_OWN_CODE = re.compile(r"\..*|node_modules|target|build|dist|venv|vendor|__pycache__")
_TEST_DATA = "testdata"


def own_files(folder: Path) -> list[PurePath]:
    top, left_out, found = folder.resolve(), LeftOut(folder), []
    for parent, folders, files in os.walk(top):
        for names in (folders, files):
            own = (name for name in names if not _NOT_OWN_CODE.fullmatch(name))
            names[:] = [name for name in own if not left_out.ignores(Path(parent, name))]
        found += [
            PurePath(parent, name).relative_to(top)
            for name in files
            if Path(parent, name).is_file()
        ]
    return sorted(found)


def languages_in(folder: Path, files: list[PurePath]) -> dict[str, list[PurePath]]:
    found: dict[str, list[PurePath]] = {}
    for path in files:
        if claims(path) and (language := language_shown(path, _start(folder / path))):
            found.setdefault(language, []).append(path)
    return dict(sorted(found.items()))


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(START_BYTES)


def new_suite(folder: Path) -> tuple[list[Path], list[str], bool]:
    """The files written, the languages of its ports, and whether vectors were found."""
    if taken := [
        path
        for path in (folder / SUITE_FILE, *folder.glob(f"{PROBLEMS}/*/expected.yaml"))
        if path.exists()
    ]:
        raise UsageError(
            f"{display_path(taken[0])} already exists",
            "Nothing was written. This is a suite already.",
        )
    every = own_files(folder)
    files = [path for path in every if _TEST_DATA not in path.parts]
    languages, problems = languages_in(folder, files), problems_for(folder, every)
    has_vectors = bool(yaml.safe_load(problems))
    if languages or has_vectors:
        languages = languages or {"python": []}
        takes_files = has_vectors and "{data: " in problems
        ports = "\n".join(_port(*language, files, takes_files) for language in languages.items())
        if has_vectors:
            written = template("found", PORTS=ports, PROBLEMS=problems)
        else:
            written = template("repository", PORTS=ports, PROBLEMS=problems)
        written.append(File(".github/conform.schema.json", schema_text("conform").encode()))
        return write_new(folder, [*written, *_workflow(folder)]), list(languages), has_vectors
    schemas = [File(f"schemas/{name}.json", schema_text(name).encode()) for name in SCHEMAS]
    # The rules on line ends cover no file that was here before.
    data = "data/spread" if (folder / "data").exists() else "data"
    starter = template(
        "suite", DATA=data, PORTS=f"{PORTS}/*/spread" if (folder / PORTS).exists() else PORTS
    )
    edits = {}
    if (attributes := folder.resolve() / ".gitattributes").is_file():
        (rules,) = (file for file in starter if file.path == attributes.name)
        starter.remove(rules)
        edits[attributes] = appended(attributes, rules.content)
    return write_new(folder, [*starter, *schemas, *_workflow(folder)], edits), [], False


def _port(language: str, paths: list[PurePath], files: list[PurePath], takes_files: bool) -> str:
    tops = sorted({path.parts[0] if path.parent.name else f"*{path.suffix}" for path in paths})
    adapter = f"conformance/{main_file(language).replace('main', 'adapter')}"
    sources = ", ".join(top if re.fullmatch(r"\w[\w.-]*", top) else json.dumps(top) for top in tops)
    text = f"  {language}:\n    toolchain: {language}\n    sources: [{sources}] # add {adapter}\n"
    manifest = stock_languages()[language].manifest
    if manifest and (found := [path for path in files if path.name == manifest.name]):
        needs, home = manifest.dependencies, found[0].parent
        run = f"cd {shlex.quote(str(home))} && {needs.run}" if home.name else needs.run
        keys = {"apt": needs.apt, "files": [str(found[0])], "run": run or ""}
        text += "    # dependencies:\n" + as_yaml(keys, "    #   ")
    args = ["{problem}", "{data}"] if takes_files else ["{problem}"]
    text += f"    # program: {adapter} # these two in place of `run`\n"
    text += f"    # args: {json.dumps(args)}\n"
    return text + f"    run: echo 'write {adapter}, which gets' {' '.join(args)} >&2; exit 1\n"


def _workflow(folder: Path) -> list[File]:
    """GitHub looks for workflows at the top of the repository alone."""
    suite = folder.resolve()
    top = repository_of(suite) or suite
    inside = suite.relative_to(top)
    name = "-".join(["conform", *re.findall(r"\w+", str(inside))])
    files = [replace(file, path=f".github/{name}/{file.path}") for file in wheel_files()]
    package = f"${{{{ github.workspace }}}}/{files[0].path}"
    blanks = {"NAME": name, "PACKAGE": package, "FOLDER": json.dumps(inside.as_posix())[1:-1]}
    (workflow,) = template("github", **blanks)
    files.append(replace(workflow, path=f".github/workflows/{name}.yml"))
    return [replace(file, path=os.path.relpath(top / file.path, suite)) for file in files]
