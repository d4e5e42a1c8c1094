"""Finds folders in which each input has a file of its expected output beside it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from glob import escape
from pathlib import PurePath

_ANSWERS = (".expected", ".golden", ".out", ".output", ".ans", ".json", ".html", ".xml", ".txt")
"""The likeliest first, as both files of a pair may have one of these."""
_INVALID = re.compile(r"(?i)(invalid|bad|fail(ing|ures?)?|errors?)")
MIN_PAIRS = 2


@dataclass(frozen=True)
class Pairs:
    name: str
    cases: dict[str, dict[str, object]]
    files: frozenset[PurePath]


def pairs_among(files: Sequence[PurePath]) -> list[Pairs]:
    every, kinds = set(files), dict[tuple[str, str], set[PurePath]]()
    for path in (path for path in files if path.suffix):
        likelier = _ANSWERS[: _ANSWERS.index(path.suffix)] if path.suffix in _ANSWERS else _ANSWERS
        if answer := next((each for each in likelier if path.with_suffix(each) in every), None):
            kinds.setdefault((path.suffix, answer), set()).add(path)
    found = (_pairs(files, paired, *kind) for kind, paired in kinds.items())
    return [each for each in found if each]


def _pairs(
    files: Sequence[PurePath], paired: set[PurePath], suffix: str, answer: str
) -> Pairs | None:
    inputs = [path for path in files if path.suffix == suffix]
    mixed = {folder for path in inputs if path not in paired for folder in path.parents}
    # A glob may match no input that lacks its answer, so it starts below all of those.
    groups: dict[PurePath, list[PurePath]] = {}
    for path in sorted(paired):
        if top := next((each for each in reversed(path.parents) if each not in mixed), None):
            groups.setdefault(top, []).append(path)
    groups = {_common(own): own for own in groups.values() if len(own) >= MIN_PAIRS}
    if not groups:
        return None
    cases: dict[str, dict[str, object]] = {}
    used = {each for own in groups.values() for p in own for each in (p, p.with_suffix(answer))}
    for folder, own in groups.items():
        cases[str(folder)] = {"data": _glob(folder, own), "output": f"{{stem}}{answer}"}
    beside = {folder.parent for folder in groups}
    for folder in sorted(f for f in mixed if f.parent in beside and _INVALID.fullmatch(f.name)):
        own = [path for path in inputs if path.is_relative_to(folder)]
        cases[str(folder)] = {"data": _glob(folder, own), "fails": True}
        used.update(own)
    is_telling = suffix not in (".in", ".input", ".txt")
    return Pairs(suffix[1:] if is_telling else next(iter(groups)).name, cases, frozenset(used))


def _common(paths: Sequence[PurePath]) -> PurePath:
    return PurePath(os.path.commonpath([path.parent for path in paths]))


def _glob(folder: PurePath, paths: Sequence[PurePath]) -> str:
    below = "" if all(path.parent == folder for path in paths) else "**"
    return PurePath(escape(str(folder)), below, f"*{escape(paths[0].suffix)}").as_posix()
