"""The words that every report uses for a failure and for a whole run."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from decimal import Context, Decimal
from heapq import nlargest
from typing import Literal, NamedTuple

from harness.model import MetricResult, Result, Results, RowResult, Status, VectorResults, verdict
from harness.model.results import row_place, signature
from harness.support.text import clip, count, listing, printable, shown_value, tail

SHOWN_LOG_LINES = 12
SHOWN_METRICS = 20
SHOWN_ROWS = 5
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
    """The port's other cases of the problem that have this status."""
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
    if result.status is Status.MISMATCH and wrong:
        facts += [] if brief else _metrics(wrong)
    elif result.log:
        facts += [
            f"│ {line}" for line in tail(result.log, 1 if brief else SHOWN_LOG_LINES).split("\n")
        ]
    lines = [Detail(fact) for fact in facts]
    lines += [Detail(f"→ {sentence}", "cause") for sentence in result.explanations]
    if brief:
        return lines
    if result.log_file and result.status is not Status.MISMATCH:
        lines.append(Detail(f"full log: {result.log_file}"))
    if result.repeat:
        lines.append(Detail(f"repeat: {result.repeat}"))
    if result.waiver:
        lines.append(Detail(f"to excuse them, put under known_failures:  {result.waiver}: WHY"))
    if failure.cases:
        also = f"also on {count(len(failure.cases), 'other case')}: {listing(failure.cases, 6)}"
        lines.append(Detail(also, "aside"))
    return lines


def as_text(failure: Failure) -> str:
    return printable("\n".join(detail.text for detail in details(failure)))


def describe_row(vectors: VectorResults, row: RowResult) -> str:
    return f"{row_place(vectors.file, row.line, row.inputs.values())}: {row.message}"


def _rows(vectors: VectorResults, most: int) -> list[str]:
    shown = vectors.rows[:most]
    lines = [describe_row(vectors, row) for row in shown]
    if simplest := vectors.simplest:
        inputs = ", ".join(f"{name} {shown_value(cell)}" for name, cell in simplest.inputs.items())
        return [f"the simplest ({inputs}): {simplest.message}", *lines[: most // 2]]
    if vectors.worst and vectors.worst not in shown and most > 1:
        lines.append(f"the worst: {describe_row(vectors, vectors.worst)}")
    return lines


def _metrics(wrong: list[MetricResult]) -> list[str]:
    worst = wrong
    if len(wrong) > SHOWN_METRICS:
        worst = list(dict.fromkeys([*wrong[:3], *nlargest(7, wrong, key=_severity)]))
    numbers = [
        (m.name, clip(m.expected, 24), clip(m.actual or "", 24), relative_error(m))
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
            lines.append(
                f"{metric.name} is {shown_value(metric.actual or '')}, "
                f"expected {shown_value(metric.expected)}"
            )
    if len(wrong) > len(worst):
        lines.append(f"those are the first and the worst of {count(len(wrong), 'wrong metric')}")
    return lines


def _columns(rows: Sequence[tuple[str, str, str, str]]) -> list[str]:
    name, expected, actual, error = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [f"{n:<{name}}  {e:>{expected}}  {a:>{actual}}  {r:>{error}}" for n, e, a, r in rows]


def distinct_failures(results: Iterable[Result]) -> list[Failure]:
    """One for each port, problem and status; and one for all ports that share it."""
    groups: dict[tuple[str, str, str, Status], list[Result]] = {}
    for result in results:
        if result.status.failed:
            # Each table has rows of its own to show; one log tells of every problem that it stops.
            subject = result.log if result.status is Status.BUILD_FAILED else result.problem
            table = result.case if result.vectors else ""
            groups.setdefault((result.port, subject, table, result.status), []).append(result)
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


def summary(results: Results) -> tuple[str, str]:
    """The verdict, and the counts behind it."""
    statuses = Counter(result.status for result in results.results)
    ports = [verdict(group) for group in results.by_port().values()]
    skipped = ports.count(Status.NOT_RUN)
    parts = [f"{count(statuses[Status.PASS], 'case')} passed"]
    if failed := sum(number for status, number in statuses.items() if status.failed):
        parts.append(f"{failed:,} failed")
    if known := statuses[Status.KNOWN_FAILURE]:
        parts.append(count(known, "known failure"))
    if rows := sum(result.vectors.passed for result in results.results if result.vectors):
        parts.append(f"{count(rows, 'row')} passed")
    if reused := sum(result.cached for result in results.results):
        parts.append(f"{reused:,} cached")
    ran = len(ports) - skipped
    if broken := len(results.failing_ports()):
        line = f"{broken} of {count(ran, 'port')} {'does' if broken == 1 else 'do'} not conform"
    elif ran and results.gaps():
        line = f"Not all was checked; {count(ran, 'port')} ran"
    else:
        line = (
            f"{count(ran, 'port')} {'conforms' if ran == 1 else 'conform'}"
            if ran
            else "No port could run"
        )
    if "host" in results.runtime:
        line += " on the host, not sandboxed"
    counts = ", ".join(parts)
    if skipped:
        counts += f"; {count(skipped, 'port')} not run"
    return line, counts if results.seed is None else f"{counts}; seed {results.seed}"
