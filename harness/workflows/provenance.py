"""Records in the results what was compared with what, and under which rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from hashlib import sha256
from pathlib import Path

from harness.model import (
    Case,
    Job,
    PortInfo,
    Problem,
    Result,
    Results,
    Rule,
    Rules,
    Suite,
    Target,
    Tolerance,
    in_order,
)
from harness.model.fields import NOISE
from harness.model.fingerprints import fingerprint
from harness.model.private import Private
from harness.model.results import CaseInfo
from harness.plan.jobs import Plan
from harness.runtime.runner import Runner
from harness.support.files import File, digest_file
from harness.support.text import listing, printable

PASSES_WITH_COLUMNS = 100
"""For each port, so that the results of thousands of cases stay small."""


class Provenance:
    """Whether git ignores a file is noted only where a site could not ask the suite."""

    def __init__(self, suite: Suite, runner: Runner, is_diff: bool = False) -> None:
        self._suite, self._runner, self._is_diff = suite, runner, is_diff
        self._is_loose = all(problem.file == suite.root for problem in suite.problems.values())
        self._stands_alone = is_diff or self._is_loose
        self._private = Private(suite.root)
        self._cases: dict[tuple[str, str], CaseInfo] = {}

    def add_cases(self, jobs: Iterable[Job], are_drawn: bool = False) -> None:
        for job in jobs:
            if (key := (job.problem.name, job.case.name)) not in self._cases:
                self._cases[key] = self._case(job.problem, job.case, are_drawn)

    def results(self, plan: Plan, results: Iterable[Result], left_out: Iterable[str]) -> Results:
        ordered, suite, runner = in_order(_thinned(list(results))), self._suite, self._runner
        ports = [suite.ports[name] for name in dict.fromkeys(r.port for r in ordered)]
        sources = dict.fromkeys(result.expected_from for result in ordered)
        references = [suite.ports[name] for name in sources if name in suite.ports]
        runner.prepare(references)
        return Results(
            suite=fingerprint(suite),
            runtime=runner.runtime.name,
            is_diff=self._is_diff,
            is_loose=self._is_loose,
            shards=(plan.shard,) if plan.shard else (),
            required=tuple(p.name for p in ports if p.name in plan.named or not runner.may_skip(p)),
            broken={printable(name): error.with_hint for name, error in plan.broken.items()},
            left_out=tuple(left_out),
            ports={port.name: self._port(port) for port in (*references, *ports)},
            cases=tuple(self._cases[key] for key in sorted(self._cases)),
            results=ordered,
        )

    def _port(self, port: Target) -> PortInfo:
        files: dict[str, str] = {}
        for problem, program in port.programs.items():
            prefix = f"{problem}: " if len(port.programs) > 1 else ""
            # A loose program has a copy of the data beside it.
            cases = self._suite.problems[problem].cases.values() if self._is_loose else ()
            data = {case.input.path.name for case in cases}
            files |= _hashes((file for file in program.files if file.path not in data), prefix)
        toolchain = port.toolchain
        return PortInfo(
            port.title,
            printable(self._runner.version(port)),
            port.fingerprint,
            toolchain if isinstance(toolchain, str) else f"Dockerfile {toolchain.digest[:16]}",
            files | _hashes(port.dependency_files),
            is_private=self._stands_alone and self._private.port(port),
        )

    def _case(self, problem: Problem, case: Case, is_drawn: bool) -> CaseInfo:
        given = case.input
        name = "(drawn)" if is_drawn else printable(given.path.name)
        if case.tests:
            files = {printable(test.file_name): digest_file(test.input.path) for test in case.tests}
        elif given.files is not None:
            files = _hashes(given.files, f"{name}/")
        elif case.batches and not is_drawn:
            name_of = case.glob.name_of if case.glob else lambda path: path.name
            files = {printable(name_of(path)): digest_file(path) for path in case.vector_files}
        else:
            total = sha256()
            for part in case.parts:
                total.update(part.input.read())
            files = {name: total.hexdigest()} if given.size or case.batches else {}
        is_asked = self._stands_alone or not case.stored
        return CaseInfo(
            problem.name,
            case.name,
            files,
            tuple(map(printable, given.args)),
            tuple(map(printable, _rules(problem, case))),
            is_private=is_asked and self._private.case(problem, case),
        )


def _hashes(files: Iterable[File], prefix: str = "") -> dict[str, str]:
    return {
        printable(prefix + file.path): sha256(file.content).hexdigest()
        for file in files
        if not file.is_folder
    }


def _thinned(results: Sequence[Result]) -> Iterable[Result]:
    """Of a port's passes, those with the largest errors keep the summaries of their columns."""
    kept: dict[str, int] = {}
    for result in sorted(results, key=lambda result: result.digits or 0):
        is_pass = bool(result.columns) and not result.status.failed
        kept[result.port] = kept.get(result.port, 0) + is_pass
        is_surplus = is_pass and kept[result.port] > PASSES_WITH_COLUMNS
        yield replace(result, columns=()) if is_surplus else result


def _rules(problem: Problem, case: Case) -> list[str]:
    rules = case.rules
    sentences = _declared_rules(problem, case) if rules.is_declared else _stream_rules(rules)
    if case.fails:
        sentences.append("the input must be refused")
    elif case.status:
        sentences.append(f"status {case.status} is a proper answer")
    # A layout goes by its file's name, since its path is this machine's.
    layouts = tuple(
        (glob, replace(layout, path=Path(layout.path.name)))
        for glob, layout in rules.options.layouts
    )
    if options := replace(rules.options, layouts=layouts).as_options():
        sentences.append(f"options: {' '.join(options)}")
    return sentences


def _declared_rules(problem: Problem, case: Case) -> list[str]:
    if case.fails:
        return []
    values = {column.field: column.values for column in case.metrics}
    others = [] if problem.inputs else [problem.output("any other metric")]
    names: dict[str, list[str]] = {}
    for own in values or [*problem.outputs.values(), *others]:
        field = case.rules.options.applied_to(case.applied_to(own))
        field = field.inner if field.is_nested else field
        is_count = own in values and all(map(field.is_exact, values[own]))
        is_exact = not field.is_numeric or field.type == "integer" or is_count
        words = "exact" if is_exact else _tolerance(field.tolerance, field.modulo)
        names.setdefault(words, []).append(field.name)
    sentences = [f"{listing(some)}: {words}" for words, some in names.items()]
    return [*sentences, "only these values are compared, and all other output is log"]


def _stream_rules(rules: Rules) -> list[str]:
    def words(rule: Rule | None) -> str:
        if rule is None:
            return "ignored"
        tolerance = rule.tolerance or rules.tolerance or NOISE
        tolerance = tolerance.with_parts(rules.options.relative, rules.options.absolute)
        parts = [f"numbers {_tolerance(tolerance)}"]
        settings: Mapping[str, Iterable[str]] = {
            "format": [rule.format] if rule.format else [],
            "layout": [rule.layout.path.name, rule.layout.encoding or ""] if rule.layout else [],
            "allow": sorted(rule.allow),
            "key": rule.key,
            "mask": rule.masks,
        }
        parts += [f"{key} {', '.join(filter(None, own))}" for key, own in settings.items() if own]
        for name, field in rule.fields.items():
            own = (field.tolerance or tolerance).with_parts(
                rules.options.relative, rules.options.absolute
            )
            parts.append(
                f"{name} {'ignored' if field.is_ignored else _tolerance(own, field.modulo)}"
            )
        return "; ".join(parts)

    own = [f"{name.removeprefix('/')}: {words(rule)}" for name, rule in rules.streams.items()]
    return [*own, f"{'all other' if own else 'all'} output: {words(Rule())}"]


def _tolerance(tolerance: Tolerance, modulo: Decimal | None = None) -> str:
    limits = [f"{tolerance.relative.normalize():e} relative"] if tolerance.relative else []
    if tolerance.is_noise:
        limits = [f"the noise of doubles ({limits[0]})"]
    if tolerance.absolute:
        limits.append(f"{tolerance.absolute.normalize():e} absolute")
    words = f"within {' or '.join(limits)}" if limits else "exact"
    return f"{words}, modulo {modulo}" if modulo else words
