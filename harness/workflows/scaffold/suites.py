"""conform init: a starter suite, or a conform.yaml for code that is already there."""

import json
import os
import re
import shlex
from dataclasses import replace
from pathlib import Path, PurePath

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
from harness.workflows.schemas import SCHEMAS, schema_text

_NOT_OWN_CODE = re.compile(r"\..*|node_modules|target|build|dist|venv|vendor|__pycache__|testdata")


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


def new_suite(folder: Path) -> tuple[list[Path], list[str]]:
    """The files written, and the languages of the code that was there."""
    if taken := [
        path
        for path in (folder / SUITE_FILE, *folder.glob(f"{PROBLEMS}/*/expected.yaml"))
        if path.exists()
    ]:
        raise UsageError(
            f"{display_path(taken[0])} already exists",
            "Nothing was written. This is a suite already.",
        )
    files = own_files(folder)
    if languages := languages_in(folder, files):
        ports = "\n".join(_port(name, paths, files) for name, paths in languages.items())
        written = [
            *template("repository", PORTS=ports),
            File(".github/conform.schema.json", schema_text("conform").encode()),
        ]
        return write_new(folder, [*written, *_workflow(folder)]), list(languages)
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
    return write_new(folder, [*starter, *schemas, *_workflow(folder)], edits), []


def _port(language: str, paths: list[PurePath], files: list[PurePath]) -> str:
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
    text += f"    # program: {adapter} # in place of `run`\n"
    return text + f"    run: echo 'write {adapter}, and put its command here' >&2; exit 1\n"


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
