"""Turns what a problem and its cases say under `compare` into their rules."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from harness.formats import FORMATS, format_of_file
from harness.formats.records.encodings import encoding_named
from harness.model import STDERR, STDOUT, Rule, Rules, Tolerance
from harness.model.cases_spec import CaseSpec, ProblemSpec
from harness.model.fields import NOISE
from harness.model.rules import FieldRule, Layout
from harness.model.spec import RuleSpec, ToleranceSpec
from harness.suite.document import Document, Keys
from harness.suite.layouts import check_field, check_key, read_layout
from harness.support.errors import DataError
from harness.support.files import matches_glob
from harness.support.text import nearest, suggest

Locate = Callable[[Keys, str], Path]
"""Finds the file that the suite names under those keys."""
_STREAMS = {"stdout": STDOUT, "stderr": STDERR}
_FOR_DECLARED = "For declared values, give each a type and a tolerance under `outputs`."


def problem_rules(document: Document, spec: ProblemSpec, has_script: bool, locate: Locate) -> Rules:
    """What the suite says decides whether answers are declared, and never what is printed."""
    cases = spec.cases.values()
    is_declared = bool(spec.outputs) or has_script or any(case.metrics for case in cases)
    if is_declared and spec.compare and not any(map(_is_recorded, cases)):
        message = (
            "'compare' has no effect here: the problem declares its answers, and the rest is log"
        )
        raise document.error(("compare",), message, _FOR_DECLARED)
    streams = _stream_rules(document, ("compare",), spec.compare, locate)
    _refuse_hidden_rules(document, ("compare",), streams)
    return Rules(is_declared, _written(spec.tolerance), streams)


def case_rules(
    document: Document, keys: Keys, spec: CaseSpec, of_problem: Rules, locate: Locate
) -> Rules:
    """A case that records all of its output is compared so, whatever the others declare."""
    keys = (*keys, "compare")
    if of_problem.is_declared and not _is_recorded(spec):
        if spec.compare:
            message = "'compare' has no effect here: this case's answers are declared"
            raise document.error(keys, message, _FOR_DECLARED)
        return of_problem
    own = _stream_rules(document, keys, spec.compare, locate)
    streams = own | {name: rule for name, rule in of_problem.streams.items() if name not in own}
    _refuse_hidden_rules(document, keys, streams)
    stdout = streams.get(STDOUT, Rule())
    if stdout and not stdout.format and (name := format_of_file(spec.output or "")):
        streams[STDOUT] = replace(stdout, format=name)
    return Rules(False, _written(spec.tolerance) or of_problem.tolerance, streams)


def _is_recorded(spec: CaseSpec) -> bool:
    return bool(spec.output or spec.files)


def _stream_rules(
    document: Document, keys: Keys, specs: Mapping[str, RuleSpec], locate: Locate
) -> dict[str, Rule | None]:
    rules: dict[str, Rule | None] = {}
    for name, spec in specs.items():
        if (
            name not in _STREAMS
            and name.isalpha()
            and (meant := nearest(name, _STREAMS, cutoff=0.8))
        ):
            hint = f"Did you mean '{meant}'? For a file of that name, write './{name}'."
            raise document.error((*keys, name), f"'{name}' names no stream", hint)
        if spec.format and spec.format not in FORMATS:
            message = f"there is no format '{spec.format}'"
            raise document.error((*keys, name, "format"), message, suggest(spec.format, FORMATS))
        fields = {
            path: FieldRule(own.ignore, _written(own.tolerance), own.modulo)
            for path, own in spec.fields.items()
        }
        layout = _layout(document, (*keys, name), spec, locate)
        rule = Rule(
            "records" if layout else spec.format,
            _written(spec.tolerance),
            frozenset(spec.allow),
            tuple(spec.mask),
            fields=fields,
            key=tuple(spec.key),
            layout=layout,
        )
        glob = f".{name}" if name.startswith("/") else name
        rules[_STREAMS.get(name, glob)] = None if spec.ignore else rule
    return rules


def _layout(document: Document, keys: Keys, spec: RuleSpec, locate: Locate) -> Layout | None:
    if not spec.layout:
        if spec.encoding or spec.format == "records":
            key = "encoding" if spec.encoding else "format"
            hint = "Name the copybook of the records, like `layout: POSTING.cpy`."
            raise document.error((*keys, key), f"this {key} needs a 'layout'", hint)
        return None
    if spec.format not in (None, "records"):
        message = f"a layout is for records, and not for the format '{spec.format}'"
        raise document.error((*keys, "format"), message, "Remove one of the two.")
    with _blaming(document, (*keys, "encoding")):
        encoding_named(spec.encoding)
    with _blaming(document, (*keys, "layout")):
        layout = read_layout(locate((*keys, "layout"), spec.layout), spec.layout, spec.encoding)
    with _blaming(document, (*keys, "key")):
        check_key(layout, spec.key)
    for name in spec.fields:
        with _blaming(document, (*keys, "fields", name)):
            check_field(layout, name)
    return layout


@contextmanager
def _blaming(document: Document, keys: Keys) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise document.error(keys, error.message, error.hint) from None


def _refuse_hidden_rules(document: Document, keys: Keys, rules: Mapping[str, Rule | None]) -> None:
    """An ignored file is never collected, so a rule for it would check nothing."""
    files = {glob: rule for glob, rule in rules.items() if glob not in _STREAMS.values()}
    for ignored in (glob for glob, rule in files.items() if rule is None):
        for glob in (glob for glob, rule in files.items() if rule and matches_glob(glob, ignored)):
            message = f"the rule for '{glob}' has no effect, as '{ignored}' is ignored"
            raise document.error((*keys, glob), message, "Ignore only the files that do not count.")


def own_tolerance(given: ToleranceSpec | None) -> Tolerance | None:
    """It replaces the problem's whole: a part that it leaves out allows nothing."""
    if given is None or (given.relative is None and given.absolute is None):
        return None
    return Tolerance(given.relative or Decimal(0), given.absolute or Decimal(0))


def _written(given: ToleranceSpec | None) -> Tolerance | None:
    if given is None or (given.relative is None and given.absolute is None):
        return None
    return NOISE.with_parts(given.relative, given.absolute)
