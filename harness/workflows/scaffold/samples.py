"""Looks into a file for rows that may be test vectors."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import yaml

Row = dict[str, Any]

TABLES = {".csv": ",", ".tsv": "\t"}
LINES = (".jsonl", ".ndjson")
SUFFIXES = (*TABLES, *LINES, ".json", ".yaml", ".yml")
MAX_BYTES = {".json": 20_000_000, ".yaml": 1_000_000, ".yml": 1_000_000}
MAX_LINES = 5000
MAX_DEPTH = 5

ANSWER = re.compile(
    r"(?i)(expect(ed|s)?|want|out(puts?)?|results?|answer|valid)([_ -].*|(?-i:[A-Z]).*)?"
)
_HOLDS_TESTS = re.compile(r"(?i).*(test|case|vector|example)s")


@dataclass(frozen=True)
class Sample:
    rows: list[Row]
    path: str = ""
    """The case's `rows`."""
    inherited: tuple[str, ...] = ()
    """The fields of the group that holds the first row."""


def sample_of(path: Path) -> Sample | None:
    """Returns None for a file that has no rows, or cannot be read: most files are not vectors."""
    try:
        if path.suffix in TABLES:
            return _table(path)
        levels = list(_levels([_document(path)], (), ()))
    except (OSError, ValueError, RecursionError, csv.Error, yaml.YAMLError):
        return None
    # A row may hold a list of objects itself, so the deepest list is not always the rows.
    innermost = [each for each in levels if not any(map(_HOLDS_TESTS.fullmatch, _lists_in(each)))]
    answered = [each for each in innermost if any(map(ANSWER.fullmatch, fields_of(each.rows)))]
    return min(answered or innermost, key=lambda each: each.path.count("*"), default=None)


def fields_of(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _lists_in(sample: Sample) -> set[str]:
    return {name for row in sample.rows for name, value in row.items() if _are_rows(value)}


def _document(path: Path) -> object:
    with path.open(encoding="utf-8-sig") as file:
        if path.suffix in LINES:
            return [json.loads(line) for line in islice(file, MAX_LINES) if line.strip()]
        if path.stat().st_size > MAX_BYTES[path.suffix]:
            return None
        return json.load(file) if path.suffix == ".json" else yaml.safe_load(file)


def _are_rows(value: object) -> bool:
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(row, dict) and all(isinstance(k, str) for k in row) for row in value)


def _levels(values: list[Any], steps: tuple[str, ...], above: tuple[str, ...]) -> Iterator[Sample]:
    """Yields each list of objects, given all the values that lie at one path."""
    if len(steps) > MAX_DEPTH:
        return
    if lists := [value for value in values if _are_rows(value)]:
        rows = list(islice((row for each in lists for row in each), 10 * MAX_LINES))
        yield Sample(rows, ".".join(steps), above)
        yield from _levels(list(rows), (*steps, "*"), above)
    elif objects := [value for value in values if isinstance(value, dict)]:
        names = [n for n in fields_of(objects) if isinstance(n, str) and re.fullmatch(r"[\w-]+", n)]
        for name in names[:50]:
            others = tuple(other for other in names if other != name) if "*" in steps else ()
            inside = [each[name] for each in objects if name in each]
            yield from _levels(inside, (*steps, name), others or above)


def _table(path: Path) -> Sample | None:
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = [line for line in islice(file, MAX_LINES) if line.strip() and line[0] != "#"]
    header, *rows = list(csv.reader(lines, delimiter=TABLES[path.suffix])) or [[]]
    names = [name.strip() for name in header]
    if not rows or not all(isinstance(_value(name), str) for name in names):
        return None
    return Sample([dict(zip(names, map(_value, row), strict=False)) for row in rows])


def _value(cell: str) -> object:
    """Digits that start with a zero are a code, and so stay text."""
    cell = cell.strip()
    if re.fullmatch(r"[-+]?(0|[1-9][0-9]{0,999})", cell):
        return int(cell)
    if re.fullmatch(r"(?i)[-+]?(((0|[1-9]\d*)\.?\d*|\.\d+)(e[-+]?\d{1,3})?|nan|inf)", cell):
        return cell if re.match(r"0\d", cell) else Decimal(cell)
    return {"true": True, "false": False}.get(cell.lower(), cell)
