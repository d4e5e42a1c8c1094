"""What the SVG badges say."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.report.site.marks import MARKS, mark_of, passed
from harness.report.site.standings import Standing
from harness.results import Status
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
    score = f", {passed(results)}/{len(results)} pass" if passed(results) else ""
    return Badge(clip(standing.title, 32), mark.words + score, mark.tone)


def suite_badge(standings: Sequence[Standing]) -> Badge:
    marks = [mark_of(standing.results) for standing in standings if standing.results]
    ran = [mark for mark in marks if mark != MARKS[Status.NOT_RUN]]
    if failing := sum(mark.tone == "bad" for mark in ran):
        return Badge("conform", f"{failing} of {count(len(ran), 'port')} failing", "bad")
    if not ran:
        return Badge("conform", "not run", "idle")
    some = f"{len(ran)} of " if len(ran) < len(standings) else ""
    return Badge("conform", f"{some}{count(len(standings), 'port')} passing", "good")


def _width(text: str) -> int:
    """An estimate, which the SVG stretches the text to fit, whatever the reader's font."""
    return sum(4 if c in " fijlrt.,:()/I" else 10 if c in "mwMW+#" else 7 for c in text)
