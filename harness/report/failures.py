"""The words that every report uses for a failure and for a whole run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from heapq import nlargest
from typing import Literal, NamedTuple

from harness.model import MetricResult, Result, Results, Status, verdict
from harness.support.text import clip, count, listing, printable, tail

SHOWN_LOG_LINES = 12
SHOWN_METRICS = 20
_ROUGH = Context(prec=6, traps=[])


def error_of(metric: MetricResult) -> Decimal | None:
    """|actual - expected|, where both are finite."""
    if metric.actual is None:
        return None
    error = _ROUGH.subtract(Decimal(metric.actual, _ROUGH), Decimal(metric.expected, _ROUGH))
    return error.copy_abs() if error.is_finite() else None


def relative_error(metric: MetricResult) -> str:
    error, expected = error_of(metric), Decimal(metric.expected, _ROUGH)
    if error is None:
        return "not finite"
    if not expected:
        return f"{float(error):.1e} absolute"
    return f"{float(_ROUGH.divide(error, abs(expected))):.1e}"


def _severity(metric: MetricResult) -> Decimal:
    error, expected = error_of(metric), Decimal(metric.expected, _ROUGH)
    return Decimal("inf") if error is None else _ROUGH.divide(error, abs(expected) or Decimal(1))


def headline(result: Result) -> str:
    case = "" if result.status is Status.BUILD_FAILED else f"/{result.case}"
    return f"{result.port} {result.problem}{case}: {result.status}"


class Detail(NamedTuple):
    text: str
    kind: Literal["fact", "cause", "aside"] = "fact"


def details(result: Result, others: Sequence[str] = ()) -> list[Detail]:
    """Why it failed, and what to do next."""
    facts = [result.message]
    wrong = [metric for metric in result.metrics if not metric.ok]
    if result.status is Status.MISMATCH and wrong:
        worst = wrong if len(wrong) <= SHOWN_METRICS else nlargest(10, wrong, key=_severity)
        rows = [(m.name, m.expected, clip(m.actual or "", 24), relative_error(m)) for m in worst]
        facts += _columns([("metric", "expected", "actual", "relative error"), *rows])
        if len(wrong) > len(worst):
            facts.append(f"those are the worst {len(worst)} of {count(len(wrong), 'wrong metric')}")
    elif result.log:
        facts += [f"│ {line}" for line in tail(result.log, SHOWN_LOG_LINES).split("\n")]
    lines = [Detail(fact) for fact in facts]
    lines += [Detail(f"→ {sentence}", "cause") for sentence in result.explanations[:8]]
    if result.log_file and result.status is not Status.MISMATCH:
        lines.append(Detail(f"full log: {result.log_file}"))
    if result.repeat:
        lines.append(Detail(f"repeat: {result.repeat}"))
    if others:
        also = f"also on {count(len(others), 'other case')}: {listing(others, 6)}"
        lines.append(Detail(also, "aside"))
    return lines


def as_text(result: Result, others: Sequence[str] = ()) -> str:
    return printable("\n".join(detail.text for detail in details(result, others)))


def _columns(rows: Sequence[tuple[str, str, str, str]]) -> list[str]:
    name, expected, actual, error = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [f"{n:<{name}}  {e:>{expected}}  {a:>{actual}}  {r:>{error}}" for n, e, a, r in rows]


def distinct_failures(results: Iterable[Result]) -> list[tuple[Result, list[str]]]:
    """One failure for each port, problem and status, with the other cases that failed so."""
    groups: dict[tuple[str, str, Status], list[Result]] = {}
    for result in results:
        if result.status.failed:
            groups.setdefault((result.port, result.problem, result.status), []).append(result)
    firsts = [(next((r for r in group if r.repeat), group[0]), group) for group in groups.values()]
    return [
        (first, [r.case for r in group if r is not first and r.status is not Status.BUILD_FAILED])
        for first, group in firsts
    ]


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
