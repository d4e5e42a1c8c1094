"""The starting points that `conform new` and `conform init` write. Neither overwrites a file."""

import json
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from harness.errors import UsageError
from harness.files import File, shown
from harness.schemas import SCHEMAS, schema_text
from harness.suite.models import Port

_TEMPLATES = Path(__file__).parent


def new_port(folder: Path, problems: list[str], existing: Port | None) -> list[Path]:
    """A port that exists gains copies of its first program, which its commands already suit."""
    files = []
    for problem in problems:
        if (folder / problem).exists():
            hint = "Choose another name, or add another problem to it with --problem."
            raise UsageError(f"{shown(folder / problem)} already exists", hint)
        skeleton = {
            file.path: file for file in _template("port", PORT=folder.name, PROBLEM=problem)
        }
        program = next(iter(existing.programs.values())) if existing else [skeleton["main.sh"]]
        files += [replace(f, path=f"{problem}/{f.path}") for f in (*program, skeleton["notes.md"])]
    return _write(
        folder, files if existing else [skeleton["Dockerfile"], skeleton["port.yaml"], *files]
    )


def new_suite(folder: Path) -> list[Path]:
    schemas = [File(f"schemas/{name}.json", schema_text(name).encode()) for name in SCHEMAS]
    return _write(folder, _template("suite", PACKAGE=own_source()) + schemas)


def own_source() -> str:
    """What CI can install to get this very version, if it came from a public git address."""
    origin = json.loads(metadata.distribution("conform").read_text("direct_url.json") or "{}")
    address = origin.get("url", "")
    if "vcs_info" in origin and address.startswith("https://") and "@" not in address:
        return f"git+{address}@{origin['vcs_info']['commit_id']}"
    return ""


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
    paths = [folder / file.path for file in files]
    if taken := [path for path in paths if path.exists() or path.is_symlink()]:
        hint = "Nothing was written. Move it away, or choose another folder."
        raise UsageError(f"{shown(taken[0])} already exists", hint)
    for path, file in zip(paths, files, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o777 if file.executable else 0o666, exist_ok=False)
        path.write_bytes(file.content)
    return paths
