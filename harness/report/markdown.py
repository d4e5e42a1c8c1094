"""The report for a reviewer as Markdown: short first, and sized for a GitHub step summary."""

import re
from collections.abc import Iterable, Iterator, Sequence

from harness.model import Result, Results, Status, verdict
from harness.report import columns, failures, review
from harness.report.counts import forgiven_sentence
from harness.support.text import count, printable

MAX_BYTES = 900_000  # a step summary holds 1 MiB
UNFOLDED_FAILURES = 4


def markdown(results: Results) -> str:
    problems = sorted({result.problem for result in results.results})
    lines = [
        f"## {_inline(': '.join(failures.summary(results)))}",
        "",
        *(f"{_inline(sentence)}\n" for sentence in review.overview(results)),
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
    # What was compared and forgiven has a limit, and takes its room before the failures do.
    closing = "".join(_folded(table.title, _table(table)) for table in review.tables(results))
    if len(closing.encode()) > MAX_BYTES // 2:
        closing = "\nThe sources, inputs and rules did not fit here. The JSON results hold them.\n"
    room = MAX_BYTES - len((text + closing).encode())
    distinct = failures.distinct_failures(results.results)
    for index, section in enumerate(_sections(results, distinct)):
        if (room := room - len(section.encode())) < 0:
            more = len(distinct) - index
            rest = count(more, "more failure") if more > 0 else "The errors that were forgiven"
            return f"{text}\n{rest} did not fit here.\n{closing}"
        text += section
    return text + closing


def _sections(results: Results, distinct: Sequence[failures.Failure]) -> Iterator[str]:
    for index, failure in enumerate(distinct):
        title, result = _inline(failures.headline(failure)), failure.result
        body = _code(failures.as_text(failure)) + _plots(result)
        if len(result.differences) > 1:
            table = review.side_by_side(result)
            body += _folded(table.title, _table(table))
        is_folded = index >= UNFOLDED_FAILURES
        yield _folded(failures.headline(failure), body) if is_folded else f"\n### {title}\n{body}"
    if passes := review.passes_with_errors(results):
        shown = passes[: review.MAX_PASSES]
        body = "".join(
            f"\n**{_inline(f'{each.port} {each.problem}/{each.case}')}**\n{_plots(each, True)}"
            for each in shown
        )
        yield _folded(review.passes_title(len(passes)), body)


def _plots(result: Result, with_worst: bool = False) -> str:
    lines = []
    for column in columns.with_errors(result)[: columns.SHOWN_COLUMNS]:
        lines += [f"{column.name}: relative error along {count(column.compared, 'value')}"]
        lines += [f"  {line}" for line in columns.block_plot(column)]
        if with_worst and column.worst:
            lines.append(f"  the worst: {columns.difference_sentence(column.worst)}")
    return _code(printable("\n".join(lines))) if lines else ""


def _folded(title: str, body: str) -> str:
    return f"\n<details><summary>{_inline(title)}</summary>\n{body}\n</details>\n"


def _table(table: review.Table) -> str:
    rows = [_row(*map(_inline, table.headings)), _row(*["---"] * len(table.headings))]
    rows += [_row(*map(_lines, row)) for row in table.rows]
    parts = ["\n".join(rows) if table.rows else "", _inline(table.note)]
    return "".join(f"\n{part}\n" for part in parts if part)


def _lines(cell: Iterable[str]) -> str:
    """Blanks are kept, since they may be the difference."""
    return "<br>".join(
        re.sub("(?<= ) |^ ", "&nbsp;", " ".join(map(_inline, line.split(" ")))) for line in cell
    )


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


def _code(body: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"\n{fence}text\n{body}\n{fence}\n"


def _inline(text: str) -> str:
    """Entities, because no Markdown rule looks inside one."""
    words = " ".join(printable(text).split())
    return re.sub(r"[\\`*_\[\]<>|&~$@!#]|:(?=\S)|(?<=www)\.", lambda m: f"&#{ord(m[0])};", words)
