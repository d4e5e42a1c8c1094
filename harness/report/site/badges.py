"""What the SVG badges say."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.model import Results, Status
from harness.report.site.marks import MARKS, mark_of, passed
from harness.report.site.ports import PortSummary
from harness.support.text import clip, count

_COLOURS = {"good": "#177a4c", "bad": "#c62f3b", "known": "#946200"}


@dataclass(frozen=True)
class Badge:
    label: str
    message: str
    tone: str

    @property
    def colour(self) -> str:
        return _COLOURS.get(self.tone, "#6b7280")

    @property
    def widths(self) -> tuple[int, int]:
        return _width(self.label), _width(self.message)


def port_badge(summary: PortSummary) -> Badge:
    mark, results = mark_of(summary.results), summary.results
    title = clip(summary.title, 32)
    if summary.failing and mark.tone != "bad":
        return Badge(title, "no case passes", "bad")
    if summary.unchecked and mark.tone == "good":
        return Badge(title, f"{count(summary.unchecked, 'case')} not checked", "idle")
    score = f", {passed(results)}/{len(results)} pass" if passed(results) else ""
    return Badge(title, mark.words + score, mark.tone)


def suite_badge(summaries: Sequence[PortSummary], results: Results) -> Badge:
    """Green only if every port of the suite was checked on all of its cases."""
    ran = [s for s in summaries if s.results and mark_of(s.results) != MARKS[Status.NOT_RUN]]
    if failing := sum(summary.failing for summary in ran):
        return Badge("conform", f"{failing} of {count(len(ran), 'port')} failing", "bad")
    if not ran:
        return Badge("conform", "not run", "idle")
    whole = sum(not summary.unchecked for summary in ran)
    if whole < len(summaries) or results.gaps():
        return Badge("conform", f"{whole} of {count(len(summaries), 'port')} checked", "idle")
    return Badge("conform", f"{count(whole, 'port')} passing", "good")


def _width(text: str) -> int:
    """An estimate, which the SVG stretches the text to fit, whatever the reader's font."""
    return sum(4 if c in " fijlrt.,:()/I" else 10 if c in "mwMW+#" else 7 for c in text)
