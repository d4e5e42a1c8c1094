"""Advises a leniency, but only once the port has been seen to pass with it."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.compare.comparison import compare, stream_name
from harness.compare.describing import differences
from harness.compare.form import Form, form_of
from harness.formats.outcomes import read_outcome
from harness.judge.verdict import Failure
from harness.model import Answer, Difference, Finding, Leniency, Rules, Tolerance
from harness.model.rules import ALLOWANCES, FieldRule
from harness.support.text import printable


class Explanation(NamedTuple):
    causes: tuple[str, ...] = ()
    sentences: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
    """The options that were advised."""


def explanation(
    findings: Sequence[Finding], failures: Sequence[Failure], as_options: bool
) -> Explanation:
    """`failures` are all of one port on one problem. Advice is worded as options, or as YAML."""
    sentences, advice = [], list[str]()
    for finding in findings:
        sentence, remedy = finding.sentence, finding.remedy
        if remedy and all(_passes(failure, remedy) for failure in failures):
            sentence += f": {_how_to_forgive(remedy, failures, as_options)}"
            advice += [] if remedy.fields else remedy.as_options()
        sentences.append(printable(sentence))
    causes = dict.fromkeys(finding.id for finding in findings if finding.id)
    return Explanation(tuple(causes), tuple(sentences), tuple(advice))


def form_findings(failures: Sequence[Failure]) -> list[Finding]:
    """Says so if every failure is one of form, or else what lies beyond the form of the first."""
    needed = Leniency()
    for failure in failures:
        form = _form(failure)
        if form.beyond and failure is failures[0]:
            return [beyond("spacing and spelling", form.beyond)]
        if form.leniency is None:
            return []
        needed += form.leniency
    allow = tuple(name for name in ALLOWANCES if name in needed.allow)
    what = [f"the layout of the {needed.format.upper()}"] if needed.format else []
    what += allow
    names = " and ".join(filter(None, [", ".join(what[:-1]), what[-1]]))
    sentence = f"the values agree; only {names} {'differs' if len(what) == 1 else 'differ'}"
    return [Finding(None, sentence, replace(needed, allow=allow))]


def unsteady_findings(failures: Sequence[Failure], mask: str) -> list[Finding]:
    """Offers the mask, or else shows the first difference that is not under it."""
    leniency = Leniency(masks=(mask,))
    for failure in failures:
        if answers := _answers(failure):
            masked = compare(*answers, failure.job.case.rules.with_leniency(leniency))
            if not masked.agrees:
                return [beyond("what changes from run to run", differences(masked, 1)[0])]
    return [Finding(None, "all else agrees; to leave out what changes from run to run", leniency)]


def beyond(what: str, first: Difference) -> Finding:
    actual, expected = (side or "nothing" for side in (first.actual, first.expected))
    return Finding(
        None,
        f"apart from {what}, the first difference is at {first.where}: {actual}, not {expected}",
    )


def _answers(failure: Failure) -> tuple[Answer, Answer] | None:
    """Returns what was expected and what was given, if all output is compared."""
    case = failure.job.case
    if case.rules.is_declared or not (expected := case.expected):
        return None
    outcome = failure.outcome()
    has_answer = outcome.succeeded or outcome.refused
    return (expected, read_outcome(failure.job, outcome, expected)) if has_answer else None


def _form(failure: Failure) -> Form:
    answers = _answers(failure)
    return form_of(*answers, failure.job.case.rules) if answers else Form()


def _passes(failure: Failure, remedy: Leniency) -> bool:
    """A pass does not count if the remedy leaves nothing to compare."""
    result = failure.under(remedy).result
    return not (result.status.failed or result.silent or result.refused)


def _how_to_forgive(remedy: Leniency, failures: Sequence[Failure], as_options: bool) -> str:
    if remedy.fields:
        is_declared = failures[0].job.case.rules.is_declared
        keys = (
            f"{json.dumps(field.name)}: {{modulo: {field.modulo}}}"
            if field.modulo
            else f"{field.name}: {field.type}"
            for field in remedy.fields[:4]
        )
        more = ", …" if remedy.fields[4:] else ""
        how = f"write `{', '.join(keys)}{more}` under `{'outputs' if is_declared else 'fields'}`"
        if remedy.has_tolerance:
            how += f", and {_how_to_forgive(replace(remedy, fields=()), failures, as_options)}"
        return how
    if as_options:
        return f"`{shlex.join(remedy.as_options())}`"
    if remedy.has_tolerance:
        parts = {"relative": remedy.relative, "absolute": remedy.absolute}
        keys = (f"{name}: {value:g}" for name, value in parts.items() if value is not None)
        return f"write `{', '.join(keys)}` in the tolerance"
    rules = failures[0].job.case.rules.with_leniency(remedy)
    written = (
        f"{_key(name)}: {{{_rule_keys(rules, name)}}}" for name in _differing_streams(failures)
    )
    return f"write {' and '.join(f'`{each}`' for each in written)} under `compare`"


def _rule_keys(rules: Rules, stream: str) -> str:
    """Writes the whole rule for a stream, since it takes the place of any that it has."""
    rule = rules.of(stream)
    assert rule
    keys = {"format": rule.format, "allow": None, "mask": rule.masks and json.dumps(rule.masks)}
    if rule.allow:
        keys["allow"] = f"[{', '.join(name for name in ALLOWANCES if name in rule.allow)}]"
    if (own := rule.tolerance) and own != rules.tolerance:
        keys["tolerance"] = _tolerance_keys(own)
    if rule.key:
        keys["key"] = json.dumps(rule.key)
    if layout := rule.layout:
        keys |= {"format": None, "layout": json.dumps(layout.written), "encoding": layout.encoding}
    if rule.fields:
        fields = {json.dumps(name): _field_rule(own) for name, own in rule.fields.items()}
        keys["fields"] = f"{{{_written(fields)}}}"
    return _written(keys)


def _field_rule(rule: FieldRule) -> str:
    keys = {"tolerance": rule.tolerance and _tolerance_keys(rule.tolerance), "modulo": rule.modulo}
    return "ignore" if rule.is_ignored else f"{{{_written(keys)}}}"


def _tolerance_keys(tolerance: Tolerance) -> str:
    relative = "" if tolerance.is_noise else f"relative: {tolerance.relative:g}, "
    return f"{{{relative}absolute: {tolerance.absolute:g}}}"


def _written(keys: Mapping[str, object]) -> str:
    return ", ".join(f"{key}: {value}" for key, value in keys.items() if value)


def _key(stream: str) -> str:
    name = stream_name(stream)
    return name if name.replace(".", "").isalnum() else json.dumps(name)


def _differing_streams(failures: Sequence[Failure]) -> list[str]:
    streams: dict[str, None] = {}
    for failure in failures:
        if answers := _answers(failure):
            comparison = compare(*answers, failure.job.case.rules, align=False)
            streams |= dict.fromkeys(comparison.differing_streams)
    return list(streams)
