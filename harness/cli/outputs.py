"""The files that a command is asked to write. None may replace the user's own, or go stale."""

import io
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from harness.cli.options import STANDARD_OUTPUT
from harness.model import Results
from harness.model.agreement import Agreement
from harness.report.junit import junit_xml
from harness.report.markdown import markdown
from harness.report.terminal import Terminal
from harness.suite.loader import load_suite
from harness.suite.tree import REPORTS
from harness.suite.usage import Usage
from harness.support.errors import ConformError, UsageError
from harness.support.files import display_path, is_stream, refuse_read_only, write_whole
from harness.workflows.merge import read_results

_SUFFIXES = {"--json": ".json", "--junit": ".xml", "--markdown": ".md"}


class Outputs:
    """The reports that one call writes. One of them may take standard output for itself."""

    def __init__(
        self, json: Path | None = None, junit: Path | None = None, markdown: Path | None = None
    ) -> None:
        given = {"--json": json, "--junit": junit, "--markdown": markdown}
        self._paths = {flag: path for flag, path in given.items() if path}
        printed = [flag for flag, path in self._paths.items() if path == STANDARD_OUTPUT]
        if len(printed) > 1:
            raise UsageError(f"{' and '.join(printed)} both name -", "Give all but one a file.")
        self.terminal = Terminal(stderr=bool(printed))
        """For all that is said to people."""

    def claim(self, inputs: Iterable[Path], suite: Path | None) -> None:
        """Refuses to overwrite what is the user's, and removes what an earlier call left.

        If this call then fails, no green file stays behind to speak for it.
        """
        files = {
            flag: path
            for flag, path in self._paths.items()
            if path != STANDARD_OUTPUT and not is_stream(path)
        }
        _claim(files, inputs, suite)

    def write(self, results: Results, agreement: Agreement | None = None) -> None:
        if "--json" in self._paths:
            self.put("--json", agreement.to_json(results) if agreement else results.to_json())
        if "--junit" in self._paths:
            self.put("--junit", junit_xml(results))
        if "--markdown" in self._paths:
            self.put("--markdown", markdown(results).encode())

    def put(self, flag: str, content: bytes) -> None:
        if self._paths[flag] != STANDARD_OUTPUT:
            write_whole(self._paths[flag], content)
        elif isinstance(sys.stdout, io.TextIOWrapper):  # it is UTF-8 in any locale
            sys.stdout.buffer.write(content)
            sys.stdout.flush()
        else:
            sys.stdout.write(content.decode())


def _claim(files: Mapping[str, Path], inputs: Iterable[Path], suite: Path | None) -> None:
    if len({os.path.realpath(path) for path in files.values()}) < len(files):
        raise UsageError(f"{' and '.join(files)} name the same file", "Give each its own.")
    existing, inputs = {flag: path for flag, path in files.items() if path.exists()}, list(inputs)
    for flag, path in existing.items():
        if what := _why_protected(flag, path, inputs, suite):
            hint = f"The word after {flag} is the file to write. Name a new one."
            raise UsageError(f"{flag} would overwrite {display_path(path)}, which is {what}", hint)
        refuse_read_only(path)
    for flag, path in existing.items():
        if _is_ours(flag, path):
            path.resolve().unlink(missing_ok=True)


def _why_protected(flag: str, path: Path, inputs: list[Path], suite: Path | None) -> str | None:
    if any(path.samefile(given) for given in inputs if given.exists()):
        return "an input"
    # A glob after the option gives its first match to the option, and the rest to the command.
    if _is_ours("--json", path) and (flag != "--json" or _is_a_part(path, inputs)):
        return "the results of a run"
    if _is_ours(flag, path):
        return None
    if any(path.resolve().is_relative_to(given.resolve()) for given in inputs):
        return "a file of an input folder"
    if _is_in_suite(path, suite):
        return "a file of the suite"
    # As in `diff --json old.py new.py`, where the option was taken for a switch.
    is_summary = str(path) == os.getenv("GITHUB_STEP_SUMMARY")
    if path.suffix.lower() != _SUFFIXES[flag] and not is_summary and path.stat().st_size:
        return f"not a {_SUFFIXES[flag]} file"
    return None


def _is_a_part(path: Path, inputs: list[Path]) -> bool:
    beside = any(given.parent == path.parent and given.suffix == ".json" for given in inputs)
    with suppress(UsageError):
        return beside and not read_results(path).merged
    return False


def _is_in_suite(path: Path, given: Path | None) -> bool:
    """With a suite that does not load, a call that needs it writes nothing anyway."""
    try:
        suite = load_suite(given, need_metrics=False)
    except ConformError:
        return False
    spellings = (path.resolve(), path.parent.resolve() / path.name)
    return any(map(Usage(suite).includes, spellings))


def _is_ours(flag: str, path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return bool(REPORTS[flag].match(file.read(1000)))
    return False
