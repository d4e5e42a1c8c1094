"""Results as Markdown, sized for a GitHub step summary."""

import re

from harness.model import Result, Results, Status, verdict
from harness.report import failures
from harness.report.counts import forgiven_sentence
from harness.support.text import count, printable

MAX_BYTES = 900_000  # a step summary holds 1 MiB


def markdown(results: Results) -> str:
    problems = sorted({result.problem for result in results.results})
    lines = [
        f"## {_inline(': '.join(failures.summary(results)))}",
        "",
        *(f"❌ {_inline(objection)}\n" for objection in results.objections()),
        *(f"Left out: {_inline(sentence)}.\n" for sentence in results.left_out),
        *(
            f"{_inline(each)}\n"
            for each in [forgiven_sentence(results.forgiven, not results.exit())]
            if each
        ),
        _row("port", *map(_inline, problems), "time", "toolchain"),
        _row(*["---"] * (len(problems) + 1), "---:", "---"),
    ]
    for port, group in results.by_port().items():
        cells = (_cell([r for r in group if r.problem == problem]) for problem in problems)
        version = results.ports[port].version if port in results.ports else ""
        seconds = f"{sum(result.seconds for result in group):.2f} s"
        lines.append(_row(_inline(port), *cells, seconds, _inline(version)))
    text = "\n".join(lines) + "\n"
    distinct = failures.distinct_failures(results.results)
    for index, failure in enumerate(distinct):
        section = _failure(failure)
        if len((text + section).encode()) > MAX_BYTES:
            return f"{text}\n{count(len(distinct) - index, 'more failure')} did not fit here.\n"
        text += section
    return text


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(group: list[Result]) -> str:
    if not group:
        return ""
    status = verdict(group)
    tally = f"{sum(result.status is Status.PASS for result in group)}/{len(group)}"
    return (
        f"✅ {tally}"
        if status is Status.PASS
        else f"{'❌' if status.failed else '⚠️'} {tally} {status}"
    )


def _failure(failure: failures.Failure) -> str:
    body = failures.as_text(failure)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"\n### {_inline(failures.headline(failure))}\n\n{fence}text\n{body}\n{fence}\n"


def _inline(text: str) -> str:
    """Entities, because no Markdown rule looks inside one."""
    words = " ".join(printable(text).split())
    return re.sub(r"[\\`*_\[\]<>|&~$@!#]|:(?=\S)|(?<=www)\.", lambda m: f"&#{ord(m[0])};", words)
