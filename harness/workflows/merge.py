"""Reads JSON results, and puts the parts of a run together again."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from harness.model import FORMAT, PortInfo, Result, Results, Status, Suite, in_order
from harness.model.fingerprints import fingerprint
from harness.model.results import CaseInfo
from harness.support.errors import UsageError
from harness.support.files import display_path
from harness.workflows.migration import is_released_diff, migrated_diff


def read_results(path: Path) -> Results:
    again = "Write it again with `conform run --json FILE`."
    content = path.read_bytes()
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        fault = "is cut short or damaged" if content.lstrip()[:1] in b"{" else "is not JSON"
        raise UsageError(f"{display_path(path)} {fault}", again) from None
    try:
        if is_released_diff(document):
            return migrated_diff(document)
        if not isinstance(document, dict) or "format" not in document:
            message = f"{display_path(path)} is not a results file: it names no format"
            raise UsageError(message, again)
        if document["format"] != FORMAT:
            message = f"{display_path(path)} has the unknown format {document['format']!r}"
            raise UsageError(message, f"This version reads format {FORMAT}; upgrade conform.")
        return TypeAdapter(Results).validate_python(document)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise UsageError(
            f"{display_path(path)} is damaged at {where}: {first['msg']}", again
        ) from None


def merge(paths: Sequence[Path]) -> Results:
    """The results of several runs of one suite, such as the jobs of a matrix."""
    parts = {path: read_results(path) for path in paths}
    first, every = parts[paths[0]], parts.values()
    seeds = {part.seed for part in every if part.seed is not None}
    merged: dict[tuple[str, str, str], Result] = {}
    ports: dict[str, PortInfo] = {}
    cases: dict[str, CaseInfo] = {}
    for path, part in parts.items():
        if part.is_diff and len(parts) > 1:
            raise UsageError(
                f"{display_path(path)} is from `conform diff`, and cannot be merged",
                "Its programs were held only to each other. Report it alone.",
            )
        if part.suite != first.suite:
            raise UsageError(
                f"{display_path(paths[0])} and {display_path(path)} are of different suites",
                "Their cases or expected values differ. Run both from the same commit.",
            )
        for name, info in part.ports.items():
            ports[name] = _merge_port(name, ports.get(name, info), info, path)
        # With several seeds, one name stands for other data.
        suffix = f"@{part.seed}" if part.seed is not None and len(seeds) > 1 else ""
        for case in part.cases:
            case = replace(case, case=case.case + suffix)
            cases[repr(case)] = case  # one that was run under two sets of rules is kept twice
        for result in part.results:
            result = replace(result, case=result.case + suffix)
            merged[result.key] = _merge_result(merged.get(result.key, result), result, path)
    return Results(
        suite=first.suite,
        runtime=" and ".join(sorted({part.runtime for part in every})),
        seed=min(seeds) if len(seeds) == 1 else None,
        is_diff=first.is_diff,
        is_loose=first.is_loose,
        merged=True,
        shards=tuple(sorted({shard for part in every for shard in part.shards})),
        required=tuple(sorted({port for part in every for port in part.required})),
        broken={port: why for part in every for port, why in part.broken.items()},
        left_out=tuple(dict.fromkeys(line for part in every for line in part.left_out)),
        ports=ports,
        cases=tuple(sorted(cases.values(), key=lambda case: (case.problem, case.case))),
        results=in_order(merged.values()),
    )


def _merge_port(name: str, earlier: PortInfo, later: PortInfo, path: Path) -> PortInfo:
    if earlier.sources != later.sources:
        message = (
            f"{display_path(path)} and an earlier file were made from different sources of {name}"
        )
        raise UsageError(message, "Leave out the file that is out of date.")
    return later if later.version else earlier


def _merge_result(earlier: Result, later: Result, path: Path) -> Result:
    if earlier.status is Status.NOT_RUN:
        return later
    if later.status not in (earlier.status, Status.NOT_RUN):
        raise UsageError(
            f"{display_path(path)} says {later.status} for {later.port} on {later.problem}/"
            f"{later.case}, but an earlier file says {earlier.status}",
            "Leave out the file that is out of date.",
        )
    return earlier


def require_same_suite(suite: Suite, results: Results) -> None:
    if results.suite != fingerprint(suite):
        raise UsageError(
            f"the results were made from a different suite than the one in {suite.root}",
            "Its cases or expected values differ. Run again, or name the right one with --suite.",
        )
    for name, info in results.ports.items():
        if info.sources and name in suite.ports and suite.ports[name].fingerprint != info.sources:
            message = f"the results of {name} were made from other sources than those here"
            raise UsageError(message, "Run it again.")
