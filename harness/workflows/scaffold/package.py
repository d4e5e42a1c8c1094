"""How a user's CI gets this very version of Conform, which no package index holds.

It gets a wheel. The address that pip installed from is of no use: pip records it without its
credentials, so a private one looks public.
"""

import base64
import hashlib
import io
import zipfile
from importlib import metadata
from pathlib import Path

import harness
from harness.suite.toolchains import STOCK
from harness.support.files import File

DISTRIBUTION = "conform-harness"
_WHEEL = "Wheel-Version: 1.0\nGenerator: conform\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel_files() -> list[File]:
    """The wheel, and then the rules under which git stores it as it is, whatever the others say."""
    return [
        _own_wheel(),
        File(".gitignore", b"!*.whl\n!.gitignore\n!.gitattributes\n"),
        File(".gitattributes", b"*.whl binary -filter\n"),
    ]


def _own_wheel() -> File:
    """The installed package, packed again."""
    package, installed = Path(harness.__file__).parent, metadata.distribution(DISTRIBUTION)
    stem = f"conform_harness-{installed.version}"
    files = {
        f"{name}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for name, folder in (("harness", package), ("harness/stock", STOCK))
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    # Only a checkout has the plugin's entry inside the package; a wheel moves it out.
    moved = package.parent / "pytest_conform.py"
    files["pytest_conform.py"] = files.get("harness/plugin/entry.py") or moved.read_bytes()
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode()
    record = [f"{name},sha256={_hash(content)},{len(content)}" for name, content in files.items()]
    files[f"{stem}.dist-info/RECORD"] = "\n".join([*record, f"{stem}.dist-info/RECORD,,"]).encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as wheel:
        for name, content in files.items():
            wheel.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return File(f"{stem}-py3-none-any.whl", buffer.getvalue())


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
