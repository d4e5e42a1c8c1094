"""What the SVG badges say."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.report.site.marks import MARKS, mark_of, passed
from harness.report.site.standings import Standing
from harness.results import Results, Status
from harness.text import clip, count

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


def port_badge(standing: Standing) -> Badge:
    mark, results = mark_of(standing.results), standing.results
    title = clip(standing.title, 32)
    if standing.failing and mark.tone != "bad":
        return Badge(title, "no case passes", "bad")
    if standing.unchecked and mark.tone == "good":
        return Badge(title, f"{count(standing.unchecked, 'case')} not checked", "idle")
    score = f", {passed(results)}/{len(results)} pass" if passed(results) else ""
    return Badge(title, mark.words + score, mark.tone)


def suite_badge(standings: Sequence[Standing], results: Results) -> Badge:
    """Green only if every port of the suite was checked on all of its cases."""
    ran = [s for s in standings if s.results and mark_of(s.results) != MARKS[Status.NOT_RUN]]
    if failing := sum(standing.failing for standing in ran):
        return Badge("conform", f"{failing} of {count(len(ran), 'port')} failing", "bad")
    if not ran:
        return Badge("conform", "not run", "idle")
    whole = sum(not standing.unchecked for standing in ran)
    if whole < len(standings) or results.gaps():
        return Badge("conform", f"{whole} of {count(len(standings), 'port')} checked", "idle")
    return Badge("conform", f"{count(whole, 'port')} passing", "good")


def _width(text: str) -> int:
    """An estimate, which the SVG stretches the text to fit, whatever the reader's font."""
    return sum(4 if c in " fijlrt.,:()/I" else 10 if c in "mwMW+#" else 7 for c in text)
