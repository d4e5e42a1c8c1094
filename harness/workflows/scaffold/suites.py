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
from harness.workflows.scaffold.files import appended, template, write_new
from harness.workflows.scaffold.package import wheel_files
from harness.workflows.scaffold.ports import as_yaml, main_file, stock_commands
from harness.workflows.schemas import SCHEMAS, schema_text

_NOT_OWN_CODE = re.compile(r"\..*|node_modules|target|build|dist|venv|vendor|__pycache__|testdata")
# These have a language's suffix, but only declare types, or set up a build or a tool.
_NOT_A_PROGRAM = re.compile(
    r".*\.d(\.\w+)?\.[cm]?ts|.*\.(config|conf|min)\.[cm]?[jt]s|(gulp|Grunt)file\.[cm]?js"
    r"|(setup|conf|conanfile|noxfile)\.py|(Makefile|Build)\.PL|Package\.swift|build\.zig"
)
_PROLOG = rb"(?m)^:-|^[a-z]\w*(\(.*\))?\s*(:-|-->)|^[a-z]\w*\(.*\)\.\s*$"
# For a suffix that other kinds of file have too: what shows that a file is one of those.
_OTHER_KINDS = {
    ".cl": rb"\b(__)?kernel\s+void\b",  # OpenCL
    ".d": rb"\A\S+\.\w+( \S+)*:\s",  # a compiler's rules for make
    ".fs": rb"(?m)^#version|\bvoid\s+main\b",  # a shader
    ".m": rb"(?m)^(#import|@interface|@implementation)\b",  # Objective-C
    ".pp": rb"(?m)^\s*(class|node|define)\s.*[{(]\s*$|\bensure\s*=>",  # Puppet
    ".ts": rb"\A<\?xml|\x00",  # Qt's translations, or video
}
_START_BYTES = 2**14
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
        found += [
            PurePath(parent, name).relative_to(top)
            for name in files
            if Path(parent, name).is_file()
        ]
    return sorted(found)


def languages_in(folder: Path, files: list[PurePath]) -> dict[str, list[PurePath]]:
    """A suffix counts in capitals too, and one that two languages share goes to the first."""
    claims = {
        suffix.lower(): name
        for name, spec in reversed(stock_languages().items())
        for suffix in spec.suffixes
    }
    found: dict[str, list[PurePath]] = {}
    for path in files:
        if language := _language(folder / path, claims):
            found.setdefault(language, []).append(path)
    return dict(sorted(found.items()))


def _language(path: Path, claims: dict[str, str]) -> str | None:
    suffix = path.suffix.lower()
    if _NOT_A_PROGRAM.fullmatch(path.name):
        return None
    if suffix in _OTHER_KINDS and _shows(path, _OTHER_KINDS[suffix]):
        return None
    if suffix == ".pro":  # ProGuard and qmake have it too.
        return "prolog" if _shows(path, _PROLOG) else None
    if suffix == ".pl" and _shows(path, _PROLOG):
        return "prolog"
    return claims.get(suffix)


def _shows(path: Path, sign: bytes) -> bool:
    with path.open("rb") as file:
        return bool(re.search(sign, file.read(_START_BYTES)))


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
    files = [replace(file, path=f".github/{name}/{file.path}") for file in wheel_files()]
    package = f"${{{{ github.workspace }}}}/{files[0].path}"
    blanks = {"NAME": name, "PACKAGE": package, "FOLDER": json.dumps(inside.as_posix())[1:-1]}
    (workflow,) = template("github", **blanks)
    files.append(replace(workflow, path=f".github/workflows/{name}.yml"))
    return [replace(file, path=os.path.relpath(top / file.path, suite)) for file in files]
