"""Programs that are named on the command line, each in the stock toolchain of its language."""

from collections.abc import Sequence
from pathlib import Path

from harness.model import Target
from harness.model.spec import DependenciesSpec, PortSpec
from harness.suite.dependencies import together, with_dependencies
from harness.suite.document import Document
from harness.suite.languages import claims
from harness.suite.loader import PORTS, SUITE_FILE, find_root
from harness.suite.programs import find_program, split_name
from harness.suite.projects import Surroundings
from harness.suite.toolchains import stock_toolchain
from harness.support.errors import UsageError
from harness.support.ignored import LeftOut

__all__ = ["LOOSE_TIMEOUT", "PROBLEM", "are_programs", "loose_target", "split_name"]

PROBLEM = "diff"
LOOSE_TIMEOUT = 600
"""Seconds, for a build or a run: nothing is known of how long these programs take."""


def are_programs(names: Sequence[str]) -> bool:
    """A name that is both a port's and a folder's means the port."""
    ports = [name for name in names if Path(name).is_dir() and _is_port(name)]
    programs = [name for name in names if name not in ports and _is_program(name)]
    if ports and programs:
        hint = f"Name ports alone, or write ./{ports[0]} for the folder."
        raise UsageError(f"{ports[0]} is a port, and {programs[0]} is not", hint)
    return bool(programs)


def loose_target(name: str, others: Sequence[Path], packages: Sequence[str] = ()) -> Target:
    """Its `run` has `{data}` where the arguments go. The `others` are never among its sources."""
    language, path = split_name(name)
    left_out = LeftOut(path if path.is_dir() else path.parent)
    found = find_program(path, language, Surroundings(others, left_out))
    toolchain, manifests = stock_toolchain(found.language), found.dependency_files
    assert toolchain.stock
    limits = {"timeout": LOOSE_TIMEOUT, "build_timeout": LOOSE_TIMEOUT}
    spec = PortSpec.model_validate(found.commands() | limits | {"version": toolchain.stock.version})
    needs = together(DependenciesSpec(apt=list(packages)) if packages else None, found.dependencies)
    spec = spec.model_copy(update={"toolchain": found.language, "dependencies": needs})
    return Target(
        name=str(path),
        file=path,
        spec=spec,
        toolchain=with_dependencies(toolchain.image, spec, manifests, path),
        programs={PROBLEM: found.program},
        dependency_files=manifests,
        litter=toolchain.litter,
    )


def _is_program(name: str) -> bool:
    language, path = split_name(name)
    is_folder = path.is_dir() or name.endswith("/")
    return bool(language or is_folder or claims(path) or (path.suffix and path.is_file()))


def _is_port(name: str) -> bool:
    if "/" in name:
        return False
    try:
        root = find_root(None)
    except UsageError:
        return False
    if (root / PORTS / name / "port.yaml").is_file():
        return True
    suite = Document.read(root / SUITE_FILE).value if (root / SUITE_FILE).is_file() else None
    return isinstance(suite, dict) and name in (suite.get("ports") or ())
