"""conform init: a starter suite, or a conform.yaml for code that is already there."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path, PurePath

from harness.suite.loader import PORTS, PROBLEMS, SUITE_FILE
from harness.suite.toolchains import stock_languages
from harness.support.errors import UsageError
from harness.support.files import File, display_path
from harness.support.git import repository_of
from harness.support.ignored import LeftOut
from harness.workflows.scaffold.files import template, write_new
from harness.workflows.scaffold.package import own_wheel, public_address
from harness.workflows.scaffold.ports import as_yaml, main_file, stock_commands
from harness.workflows.schemas import SCHEMAS, schema_text

_NOT_OWN_CODE = re.compile(r"\..*|node_modules|target|build|dist|venv|vendor|__pycache__|testdata")
# For a file that lists a language's dependencies: the packages and the command that fetch them.
_MANIFESTS = {
    "requirements.txt": ("python", "python3-pip", "pip install -r {}"),
    "Cargo.toml": ("rust", "cargo", "cargo fetch --manifest-path {}"),
    "package.json": ("javascript", "npm", "npm install --prefix $(dirname {})"),
    "go.mod": ("go", "git", "go mod download -modfile {}"),
}


def own_files(folder: Path) -> list[PurePath]:
    top, left_out, found = folder.resolve(), LeftOut(folder), []
    for parent, folders, files in os.walk(top):
        for names in (folders, files):
            own = (name for name in names if not _NOT_OWN_CODE.fullmatch(name))
            names[:] = [name for name in own if not left_out.ignores(Path(parent, name))]
        # A repository inside this one, such as a submodule, is someone else's code.
        folders[:] = [name for name in folders if not os.path.lexists(Path(parent, name, ".git"))]
        found += [PurePath(parent, name).relative_to(top) for name in files]
    return sorted(found)


def languages_in(files: list[PurePath]) -> dict[str, list[PurePath]]:
    """A suffix that two languages share goes to the first."""
    claims = {
        suffix: name
        for name, spec in reversed(stock_languages().items())
        for suffix in spec.suffixes
    }
    found: dict[str, list[PurePath]] = {}
    for path in files:
        if language := claims.get(path.suffix):
            found.setdefault(language, []).append(path)
    return dict(sorted(found.items()))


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
    if languages := languages_in(files):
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
    return write_new(folder, [*starter, *schemas, *_workflow(folder)]), []


def _port(language: str, paths: list[PurePath], files: list[PurePath]) -> str:
    tops = sorted({path.parts[0] if path.parent.name else f"*{path.suffix}" for path in paths})
    adapter = f"conformance/{main_file(language).replace('main', 'adapter')}"
    sources = ", ".join(top if re.fullmatch(r"\w[\w.-]*", top) else json.dumps(top) for top in tops)
    text = f"  {language}:\n    toolchain: {language}\n    sources: [{sources}] # add {adapter}\n"
    commands = stock_commands(language, adapter)
    for path in files:
        if path.name == "Cargo.toml" and language == "rust":
            commands = {
                "build": f"cargo build --offline --release --manifest-path {path}",
                "run": f"{path.parent / 'target/release/adapter'}",
            }
        if (manifest := _MANIFESTS.get(path.name)) and manifest[0] == language:
            text += f"    # dependencies:\n    #   apt: [{manifest[1]}]\n    #   files: [{path}]\n"
            text += f"    #   run: {manifest[2].format(path)}\n"
            break
    text += as_yaml(
        {key: value.replace(" {data}", "") for key, value in commands.items()},
        "    # ",
    )
    return text + f"    run: echo 'write {adapter}, and put its command here' >&2; exit 1\n"


def _workflow(folder: Path) -> list[File]:
    """GitHub looks for workflows at the top of the repository alone."""
    suite = folder.resolve()
    top = repository_of(suite) or suite
    inside = suite.relative_to(top)
    name = "-".join(["conform", *re.findall(r"\w+", str(inside))])
    files, package = [], public_address()
    if not package:
        wheel = own_wheel()
        files.append(replace(wheel, path=f".github/{name}/{wheel.path}"))
        package = f"${{{{ github.workspace }}}}/{files[0].path}"
    blanks = {"NAME": name, "PACKAGE": package, "FOLDER": json.dumps(inside.as_posix())[1:-1]}
    (workflow,) = template("github", **blanks)
    files.append(replace(workflow, path=f".github/workflows/{name}.yml"))
    return [replace(file, path=os.path.relpath(top / file.path, suite)) for file in files]
