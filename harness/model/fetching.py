"""How a port's `dependencies.run` is run, in an image and on the host alike."""

import shlex
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from harness.support.files import File

FETCHED = "/opt/conform-fetched"
"""Where an image keeps what the command left in the program's folder and its home."""
_CARGO_TARGETS = {"bin": "src/bin", "example": "examples", "test": "tests", "bench": "benches"}


def fetch_command(run: str, files: Sequence[File]) -> str:
    """Cargo reads no manifest whose sources are absent, so empty ones stand in meanwhile."""
    stand_ins = {path for file in files for path in _cargo_sources(file)}
    stand_ins -= {PurePosixPath(file.path) for file in files}
    if not stand_ins:
        return run
    paths = shlex.join(sorted(f"./{path}" for path in stand_ins))
    folders = shlex.join(sorted({f"./{path.parent}" for path in stand_ins}))
    return f"mkdir -p {folders}; touch {paths}\n(\n{run}\n)\nrm -f {paths}"


def _cargo_sources(file: File) -> Iterator[PurePosixPath]:
    path = PurePosixPath(file.path)
    with suppress(ValueError, LookupError, TypeError):  # cargo will say what is wrong with it
        manifest = tomllib.loads(file.content.decode()) if path.name == "Cargo.toml" else {}
        if "package" in manifest:
            yield path.parent / "src/lib.rs"
            for kind, folder in _CARGO_TARGETS.items():
                targets = (each for each in manifest.get(kind, ()) if "path" not in each)
                yield from (path.parent / folder / f"{each['name']}.rs" for each in targets)
