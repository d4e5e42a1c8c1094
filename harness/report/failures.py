"""The words that every report uses for a failure and for a whole run."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from decimal import Context, Decimal
from heapq import nlargest
from typing import Literal, NamedTuple

from harness.model import (
    Difference,
    FileResults,
    MetricResult,
    Result,
    Results,
    RowResult,
    Status,
    VectorResults,
    verdict,
)
from harness.model.results import row_place, signature
from harness.model.row_keys import as_yaml_key, in_short_lists, spans_in
from harness.report.columns import difference_sentence, is_short, sides, summary_lines
from harness.support.build_log import first_errors
from harness.support.text import (
    count,
    cut_around,
    is_and_expected,
    listing,
    printable,
    shown_value,
    tail,
)

SHOWN_LOG_LINES = 12
SHOWN_METRICS = 20
SHOWN_ROWS = 5
SHOWN_DIFFERENCES = 3
_ROUGH, _WIDE = Context(prec=6, traps=[]), Context(prec=60, traps=[])


def error_of(metric: MetricResult) -> Decimal | None:
    """|actual - expected|, where both are finite numbers."""
    if metric.actual is None or metric.kind != "number":
        return None
    error = _WIDE.subtract(Decimal(metric.actual, _ROUGH), Decimal(metric.expected, _ROUGH))
    if metric.modulo:
        error = _WIDE.remainder_near(error, Decimal(metric.modulo, _ROUGH))
    return _ROUGH.abs(error) if error.is_finite() else None


def relative_error(metric: MetricResult) -> str:
    if (error := error_of(metric)) is None:
        return "not finite"
    if not Decimal(metric.expected, _ROUGH):
        return f"{float(error):.1e} absolute"
    return f"{float(_severity(metric)):.1e}"


def _severity(metric: MetricResult) -> Decimal:
    if (error := error_of(metric)) is None:
        return Decimal("inf")
    return _ROUGH.divide(error, abs(Decimal(metric.expected, _ROUGH)) or Decimal(1))


class Failure(NamedTuple):
    result: Result
    cases: Sequence[str] = ()
    """The port's other cases of the problem that fail in the same way."""
    ports: Sequence[str] = ()
    """Other ports that fail in just this way."""


def headline(failure: Failure) -> str:
    result = failure.result
    case = "" if result.status is Status.BUILD_FAILED else f"/{result.case}"
    return f"{listing([result.port, *failure.ports], 6)} {result.problem}{case}: {result.status}"


class Detail(NamedTuple):
    text: str
    kind: Literal["fact", "cause", "aside"] = "fact"


def details(failure: Failure, brief: bool = False) -> list[Detail]:
    """Why it failed, and what to do next."""
    result, facts = failure.result, [failure.result.message]
    wrong = [metric for metric in result.metrics if not metric.ok]
    if result.vectors:
        facts += _rows(result.vectors, 1 if brief else SHOWN_ROWS)
    if result.files:
        facts += _files(result.files, 1 if brief else SHOWN_ROWS)
    elif result.status is Status.MISMATCH and wrong:
        facts += [] if brief else _metrics(wrong)
    elif result.status is Status.MISMATCH and result.differences and not result.vectors:
        facts += _differences(result.differences, 1 if brief else SHOWN_DIFFERENCES)
    elif result.log:
        is_build = result.status is Status.BUILD_FAILED and result.at_fault != "image"
        excerpt = first_errors if is_build else tail
        shown = excerpt(result.log, 1 if brief else SHOWN_LOG_LINES)
        facts += [f"│ {line}" for line in shown.split("\n")]
    if not brief and result.different > (SHOWN_ROWS if result.vectors else SHOWN_DIFFERENCES):
        facts += summary_lines(result)
    lines = [Detail(fact) for fact in facts]
    lines += [Detail(f"→ {sentence}", "cause") for sentence in result.explanations]
    if brief:
        return lines
    if result.log_file and result.status is not Status.MISMATCH:
        lines.append(Detail(f"full log: {result.log_file}"))
    if result.repeat:
        lines.append(Detail(f"repeat: {result.repeat}"))
    if result.waiver:
        lines.append(Detail("to excuse them, put under known_failures:"))
        lines += [Detail(f"  {key}: WHY") for key in waiver_keys(result.waiver)]
    if failure.cases:
        also = f"likewise on {count(len(failure.cases), 'other case')}: {listing(failure.cases, 6)}"
        lines.append(Detail(also, "aside"))
    return lines


def waiver_keys(waiver: str) -> list[str]:
    """Returns the keys as YAML, with a long list of numbers split over several."""
    keys = []
    for key in waiver.split("\n"):
        title, _, rows = key.partition(":")
        keys += [f"{title}:{some}" for some in in_short_lists(rows)] if spans_in(rows) else [key]
    return list(map(as_yaml_key, keys))


def as_text(failure: Failure) -> str:
    return printable("\n".join(detail.text for detail in details(failure)))


def describe_row(vectors: VectorResults, row: RowResult) -> str:
    return f"{row_place(row.label(vectors.file), row.inputs.values())}: {row.message}"


def _rows(vectors: VectorResults, most: int) -> list[str]:
    shown = vectors.rows[:most]
    lines = [describe_row(vectors, row) for row in shown]
    if simplest := vectors.simplest:
        inputs = ", ".join(f"{name} {shown_value(cell)}" for name, cell in simplest.inputs.items())
        return [f"the simplest ({inputs}): {simplest.message}", *lines[: most // 2]]
    if vectors.worst and vectors.worst not in shown and most > 1:
        lines.append(f"the worst: {describe_row(vectors, vectors.worst)}")
    return lines


def _files(files: FileResults, most: int) -> list[str]:
    lines = []
    for file in files.failures[:most]:
        lines.append(f"{file.name}: {file.message}")
        if most > 1:
            lines += [f"  {line}" for line in _differences(file.differences, 1)]
    if most > 1 and (others := [file.name for file in files.failures[most:]]):
        more = files.failed - most - len(others[:most])
        lines.append(f"also {', '.join(others[:most])}" + (f" and {more:,} more" if more else ""))
    return lines


def _differences(differences: Sequence[Difference], most: int) -> list[str]:
    lines = []
    for each in differences[:most]:
        if is_short(each) and not each.before and None not in (each.expected, each.actual):
            lines.append(difference_sentence(each))
            continue
        shown = side_by_side(["expected", "actual"], sides(each), each.before)
        lines += [f"at {each.where}:", *(f"  {line}" for line in shown)]
    return lines


def side_by_side(names: Sequence[str], answers: Sequence[str], before: Sequence[str]) -> list[str]:
    """Returns the lines that led up to a place, and each answer under the last beside its name."""
    width = max(map(len, names))
    rows = [*(("", line) for line in before), *zip(names, answers, strict=False)]
    return [f"{name:<{width}}  {text}" for name, text in rows]


def _metrics(wrong: list[MetricResult]) -> list[str]:
    worst = wrong
    if len(wrong) > SHOWN_METRICS:
        worst = list(dict.fromkeys([*wrong[:3], *nlargest(7, wrong, key=_severity)]))
    numbers = [
        (m.name, *cut_around(m.expected, m.actual or "", 24), relative_error(m))
        for m in worst
        if m.kind == "number"
    ]
    lines = (
        _columns([("metric", "expected", "actual", "relative error"), *numbers]) if numbers else []
    )
    for metric in worst:
        if metric.kind == "list":
            lines.append(f"{metric.name}: {metric.note}")
        elif metric.kind == "text":
            lines.append(is_and_expected(metric.name, metric.actual or "", metric.expected))
    if len(wrong) > len(worst):
        lines.append(f"those are the first and the worst of {count(len(wrong), 'wrong metric')}")
    return lines


def _columns(rows: Sequence[tuple[str, str, str, str]]) -> list[str]:
    name, expected, actual, error = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [f"{n:<{name}}  {e:>{expected}}  {a:>{actual}}  {r:>{error}}" for n, e, a, r in rows]


def distinct_failures(results: Iterable[Result]) -> list[Failure]:
    """Returns one for each way in which a port fails a problem, shared by all that fail so."""
    groups: dict[Hashable, list[Result]] = {}
    for result in results:
        if result.status.failed:
            groups.setdefault((result.port, result.status, _way(result)), []).append(result)
    shared: dict[Hashable, Failure] = {}
    for group in groups.values():
        first = next((result for result in group if result.repeat), group[0])
        if (key := tuple(map(signature, group))) in shared:
            shared[key] = shared[key]._replace(ports=[*shared[key].ports, first.port])
        else:
            others = [
                r.case for r in group if r is not first and r.status is not Status.BUILD_FAILED
            ]
            shared[key] = Failure(first, others)
    return list(shared.values())


def _way(result: Result) -> Hashable:
    """Equal for two failures of a port if the one can stand for the other."""
    if result.status is Status.BUILD_FAILED:
        return result.log  # which tells of every problem that it stops
    if result.tests:
        return result.problem, result.case
    if result.diagnosis or result.advice:  # either accounts for every mismatch
        return result.problem
    if wrong := frozenset(metric.name for metric in result.metrics if not metric.ok):
        return result.problem, wrong if result.status is Status.MISMATCH else result.message
    # Differences are alike if only their digits tell them apart.
    texts = (f"{each.where} {each.expected} {each.actual}" for each in result.differences)
    shapes = frozenset(re.sub("[0-9]+", "0", text) for text in texts)
    return result.problem, shapes, "" if result.compared else result.message


def summary(results: Results) -> tuple[str, str]:
    """The verdict, and the counts behind it."""
    # The reference agrees with itself, which shows nothing.
    counted = [r for r in results.results if not (r.is_reference and r.status is Status.PASS)]
    statuses = Counter(result.status for result in counted)
    references = results.by_port().keys() - {result.port for result in counted}
    ports = [verdict(group) for port, group in results.by_port().items() if port not in references]
    skipped = ports.count(Status.NOT_RUN)
    only_refused = sum(
        r.status is Status.PASS and r.refused > 0 and not r.answered for r in counted
    )
    parts = [f"{count(statuses[Status.PASS] - only_refused, 'case')} passed"]
    if failed := sum(number for status, number in statuses.items() if status.failed):
        parts.append(f"{failed:,} failed")
    if known := statuses[Status.KNOWN_FAILURE]:
        parts.append(count(known, "known failure"))
    if rows := sum(r.vectors.passed - r.refused for r in counted if r.vectors):
        parts.append(f"{count(rows, 'row')} passed")
    if files := sum(r.files.passed - r.refused for r in counted if r.files):
        parts.append(f"{count(files, 'file')} passed")
    if refused := sum(result.refused for result in counted):
        parts.append(f"{refused:,} refused by all")
    if reused := sum(result.cached for result in counted):
        parts.append(f"{reused:,} cached")
    ran = len(ports) - skipped
    if results.is_diff and ran:
        line = _verdict_of_diff(results)
    elif failing := results.failing_ports():
        total = count(len({*failing} & references) + ran, "port")
        line = f"{len(failing)} of {total} {'does' if len(failing) == 1 else 'do'} not conform"
    elif ran and results.gaps():
        line = f"Not all was checked; {count(ran, 'port')} ran"
    elif ran:
        line = f"{count(ran, 'port')} {'conforms' if ran == 1 else 'conform'}"
    else:
        line = "Only the reference ran" if references else "No port could run"
    if "host" in results.runtime:
        line += " (not sandboxed)" if results.is_diff else " on the host, not sandboxed"
    counts = ", ".join(parts)
    if skipped:
        counts += f"; {count(skipped, 'port')} not run"
    return line, counts if results.seed is None else f"{counts}; seed {results.seed}"


def _verdict_of_diff(results: Results) -> str:
    statuses = {port: verdict(group) for port, group in results.by_port().items()}
    programs = count(sum(status is not Status.NOT_RUN for status in statuses.values()), "program")
    if any(status.failed for status in statuses.values()):
        return f"{programs} do not agree"
    return f"Not all was compared; {programs} ran" if results.exit() else f"{programs} agree"
