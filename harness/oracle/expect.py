"""Brings expected.yaml in line with the reference by editing its text, so comments stay."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from harness.errors import SuiteError
from harness.files import shown
from harness.judge.numbers import allowed_error, conforms, within
from harness.oracle.oracle import oracle_for
from harness.suite.document import Document, Keys
from harness.suite.models import Case, Metric, Problem
from harness.suite.problems import blaming
from harness.suite.spec import ProblemSpec

Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Difference:
    case: Case
    metric: str
    stored: str | None
    computed: str | None


def differences(problem: Problem) -> list[Difference]:
    """A published case need only conform, and may leave metrics out."""
    found = []
    for case in problem.cases.values():
        with blaming(case.path):
            computed = {m.name: m for m in oracle_for(problem).expected(case.content, case)}
        for stored in case.metrics:
            fresh = computed.pop(stored.name, None)
            if fresh is None or not _agrees(stored, fresh, case.published):
                value = fresh.expected if fresh else None
                found.append(Difference(case, stored.name, stored.expected, value))
        if not case.published:
            found += [Difference(case, name, None, m.expected) for name, m in computed.items()]
    return found


def _agrees(stored: Metric, fresh: Metric, published: bool) -> bool:
    if published:
        return conforms(fresh.expected, stored)
    # Another machine's maths library may round the last digit the other way.
    value, allowed = Decimal(stored.expected), allowed_error(stored)
    digit = Decimal(1).scaleb(min(-6, int(value.as_tuple().exponent)))
    slack = min(allowed * 9 / 10, max(digit, abs(value) / 10**12, allowed / 1000))
    return stored.exact == fresh.exact and within(fresh.expected, stored.expected, slack)


def rewritten(problem: Problem, changes: list[Difference]) -> str:
    """The text of expected.yaml with the changes made."""
    document = Document.read(problem.folder / "expected.yaml")
    wanted = _values(document)
    for change in changes:
        wanted[change.case.name].pop(change.metric, None)
        if change.computed:
            wanted[change.case.name][change.metric] = change.computed
    with suppress(KeyError, SuiteError):
        # Apart, so that two edits to one line cannot overlap.
        document = _edited(document, [change for change in changes if change.stored])
        document = _edited(document, [change for change in changes if not change.stored])
        if document.validate(ProblemSpec) and _values(document) == wanted:
            return document.text
    hint = "Write its cases one key a line, without aliases, or delete the metrics to be rewritten."
    raise SuiteError(f"{shown(document.path)} cannot be edited safely, so it is unchanged", hint)


def _edited(document: Document, changes: list[Difference]) -> Document:
    text = document.text
    edits: list[Edit] = []
    added: dict[str, list[str]] = {}
    for change in changes:
        keys = ("cases", change.case.name, "metrics", change.metric)
        if change.computed is None:
            edits.append(_removal(document, keys))
        elif change.stored is None:
            name = change.metric if change.metric.isidentifier() else json.dumps(change.metric)
            added.setdefault(change.case.name, []).append(f"{name}: {change.computed}")
        else:
            place = document.places.get((*keys, "value")) or document.places[keys]
            edits.append((place.start, place.end, change.computed))
    edits += [_addition(document, name, entries) for name, entries in added.items()]
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return Document.parse(document.path, text)


def _values(document: Document) -> dict[str, dict[str, str]]:
    return {
        name: {
            metric: given["value"] if isinstance(given, dict) else given
            for metric, given in (case.get("metrics") or {}).items()
        }
        for name, case in document.value["cases"].items()
    }


def _line_end(text: str, index: int) -> int:
    end = (text + "\n").index("\n", index)
    return end - (text[end - 1] == "\r")


def _removal(document: Document, keys: Keys) -> Edit:
    place, text = document.places[keys], document.text
    key = text.rindex(str(keys[-1]), 0, place.start)
    if text[document.places[keys[:-1]].start] == "{":
        comma = re.match(r"\s*,?\s*", text[place.end :])
        return key - (text[key - 1] in "'\""), place.end + (comma.end() if comma else 0), ""
    start = key - place.column
    return len(text[:start].removesuffix("\n").removesuffix("\r")), _line_end(text, place.end), ""


def _addition(document: Document, case: str, entries: list[str]) -> Edit:
    places, text, keys = document.places, document.text, ("cases", case)
    held = places.get((*keys, "metrics"))
    parent = held or places[keys]
    column = places[(*keys, "data")].column
    if text[parent.start : parent.start + 1] == "{":
        inside = ", ".join(entries) if held else f"metrics: {{{', '.join(entries)}}}"
        empty = not text[parent.start + 1 : parent.end - 1].strip()
        if held and empty and text[places[keys].start] != "{":
            start = len(text[: parent.start].rstrip())
            return start, parent.end, _lines(text, entries, 2 * column - places[keys].column)
        end = len(text[: parent.end - 1].rstrip().rstrip(","))
        return end, end, inside if empty else f", {inside}"
    siblings = document.value["cases"][case].get("metrics") or {}
    columns = (places[(*keys, "metrics", name)].column for name in siblings)
    lines = _lines(text, entries, next(columns, 2 * column - places[keys].column))
    # A folded text ends after its last line break.
    end = _line_end(text, len(text[: parent.end].rstrip()))
    return end, end, lines if held else _lines(text, ["metrics:"], column) + lines


def _lines(text: str, entries: list[str], column: int) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    return "".join(newline + " " * column + entry for entry in entries)
