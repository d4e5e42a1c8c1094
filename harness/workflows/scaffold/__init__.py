"""The starting points that `conform new` and `conform init` write. Neither overwrites a file."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path

from harness.model import Target
from harness.support.errors import UsageError
from harness.support.files import File, display_path
from harness.support.git import repository_of
from harness.workflows.scaffold.package import own_wheel, public_address
from harness.workflows.schemas import SCHEMAS, schema_text

_TEMPLATES = Path(__file__).parent


def new_port(folder: Path, problems: list[str], existing: Target | None) -> list[Path]:
    """A port that exists gains copies of its first program, which its commands already suit."""
    files = []
    for problem in problems:
        if (folder / problem).exists():
            hint = "Choose another name, or add another problem to it with --problem."
            raise UsageError(f"{display_path(folder / problem)} already exists", hint)
        skeleton = {
            file.path: file for file in _template("port", PORT=folder.name, PROBLEM=problem)
        }
        program = (
            next(iter(existing.programs.values())).files if existing else [skeleton["main.sh"]]
        )
        files += [replace(f, path=f"{problem}/{f.path}") for f in (*program, skeleton["notes.md"])]
    return _write(
        folder, files if existing else [skeleton["Dockerfile"], skeleton["port.yaml"], *files]
    )


def new_suite(folder: Path) -> list[Path]:
    schemas = [File(f"schemas/{name}.json", schema_text(name).encode()) for name in SCHEMAS]
    # The rules on line ends cover no file that was here before.
    data = "data/spread" if (folder / "data").exists() else "data"
    ports = (
        "implementations/*/spread" if (folder / "implementations").exists() else "implementations"
    )
    files = _template("suite", DATA=data, PORTS=ports)
    return _write(folder, [*files, *schemas, *_workflow(folder)])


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
    (workflow,) = _template("github", **blanks)
    files.append(replace(workflow, path=f".github/workflows/{name}.yml"))
    return [replace(file, path=os.path.relpath(top / file.path, suite)) for file in files]


def _template(name: str, **blanks: str) -> list[File]:
    """A name's `dot-` stands for a leading dot, which packaging tools would drop or obey."""
    files = []
    for path in sorted((_TEMPLATES / name).rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            text = path.read_text("utf-8")
            for blank, value in blanks.items():
                text = text.replace(f"@{blank}@", value)
            target = path.relative_to(_TEMPLATES / name).as_posix().replace("dot-", ".")
            files.append(File(target, text.encode()))
    return files


def _write(folder: Path, files: list[File]) -> list[Path]:
    files = [file for file in files if not file.is_folder]
    paths = [Path(os.path.normpath(folder.resolve() / file.path)) for file in files]
    if taken := [path for path in paths if path.exists() or path.is_symlink()]:
        hint = "Nothing was written. Move it away, or choose another folder."
        raise UsageError(f"{display_path(taken[0])} already exists", hint)
    if blocking := [parent for path in paths for parent in path.parents if parent.is_file()]:
        raise UsageError(
            f"{display_path(blocking[0])} is not a folder", "Nothing was written. Move it away."
        )
    for path, file in zip(paths, files, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o777 if file.executable else 0o666, exist_ok=False)
        path.write_bytes(file.content)
    return paths
