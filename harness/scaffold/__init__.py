"""The starting points that `conform new` and `conform init` write. Neither overwrites a file."""

import json
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from harness.errors import UsageError
from harness.files import shown
from harness.schemas import SCHEMAS, schema_text

_TEMPLATES = Path(__file__).parent


def new_port(folder: Path, problems: list[str]) -> list[Path]:
    """A port that exists already only gains the folders of the problems."""
    files = {}
    for problem in problems:
        if (folder / problem).exists():
            hint = "Choose another name, or add another problem to it with --problem."
            raise UsageError(f"{shown(folder / problem)} already exists", hint)
        for name, text in _template("port", PORT=folder.name, PROBLEM=problem).items():
            if name not in ("Dockerfile", "port.yaml"):
                files[f"{problem}/{name}"] = text
            elif not (folder / "port.yaml").exists():
                files[name] = text
    return _write(folder, files)


def new_suite(folder: Path) -> list[Path]:
    schemas = {f"schemas/{name}.json": schema_text(name) for name in SCHEMAS}
    return _write(folder, _template("suite", PACKAGE=own_source()) | schemas)


def own_source() -> str:
    """What CI can install to get this very version, if it came from a public git address."""
    origin = json.loads(metadata.distribution("conform").read_text("direct_url.json") or "{}")
    address = origin.get("url", "")
    if "vcs_info" in origin and address.startswith("https://") and "@" not in address:
        return f"git+{address}@{origin['vcs_info']['commit_id']}"
    return ""


def _template(name: str, **blanks: str) -> dict[str, str]:
    """A name's `dot-` stands for a leading dot, which packaging tools would drop or obey."""
    files = {}
    for path in sorted((_TEMPLATES / name).rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            text = path.read_text("utf-8")
            for blank, value in blanks.items():
                text = text.replace(f"@{blank}@", value)
            files[path.relative_to(_TEMPLATES / name).as_posix().replace("dot-", ".")] = text
    return files


def _write(folder: Path, files: Mapping[str, str]) -> list[Path]:
    paths = [folder / name for name in files]
    if taken := [path for path in paths if path.exists() or path.is_symlink()]:
        hint = "Nothing was written. Move it away, or choose another folder."
        raise UsageError(f"{shown(taken[0])} already exists", hint)
    for path, text in zip(paths, files.values(), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(text.encode())
    return paths
