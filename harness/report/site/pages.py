"""Renders every file of the site, in memory."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.model import Audit, MetricResult, Result, Results, Status, Suite
from harness.report import failures, review
from harness.report.columns import place, with_errors
from harness.report.counts import extent, forgiven_sentence
from harness.report.site import addresses, limits
from harness.report.site.agreement import agreement
from harness.report.site.badges import port_badge, suite_badge
from harness.report.site.curves import curve
from harness.report.site.data import download_name, has_data, preview, stream_previews
from harness.report.site.differences import marked_sides
from harness.report.site.gauges import compact, gauge
from harness.report.site.marks import MARKS, NO_RESULT, mark_of, passed, representative
from harness.report.site.matrix import cells, columns
from harness.report.site.names import legible, slug
from harness.report.site.pictures import draw, shaded
from harness.report.site.ports import stored_case, summaries
from harness.report.site.privacy import WITHHELD, Privacy, public
from harness.report.site.problems import ProblemPage
from harness.report.site.programs import programs
from harness.report.site.times import duration, rankings
from harness.report.site.tolerances import (
    expected_tolerance,
    input_range,
    metric_tolerance,
    output_tolerance,
)
from harness.report.site.vectors import error_plot, row_table, wrong_outputs
from harness.support.text import clip, count, cut_around, digits_text, listing, size


def shown_metrics(metrics: Sequence[MetricResult]) -> list[MetricResult]:
    return limits.chosen(metrics, limits.MAX_METRICS, lambda metric: (metric.ok,))


_STATIC = ("icon.svg", "site.css", "site.js")
_FILTERS = (
    *(failures.summary, failures.distinct_failures, curve, place, with_errors),
    *(failures.waiver_keys, cut_around, marked_sides, extent, forgiven_sentence),
    *(clip, compact, count, digits_text, duration, listing, size, slug, shlex.quote),
    *(gauge, mark_of, passed, representative, shown_metrics),
    *(expected_tolerance, input_range, metric_tolerance, output_tolerance),
    *(download_name, has_data, stream_previews, draw, shaded, error_plot, row_table, wrong_outputs),
)


def render(suite: Suite, results: Results, audits: Iterable[Audit]) -> dict[str, bytes]:
    """The content of each file, by its path in the site."""
    privacy = Privacy(suite)
    return dict(_Site(privacy, privacy.results(results), map(privacy.audit, audits)).contents())


def render_review(results: Results) -> dict[str, bytes]:
    """A site of one page, for results that need no suite."""
    page = _templates(public(results)).get_template("review.html").render(top="", problem_pages={})
    return {**dict(_static_files()), "index.html": page.encode()}


def _static_files() -> Iterator[tuple[str, bytes]]:
    for name in _STATIC:
        yield name, (files(__package__) / "static" / name).read_bytes()


def _templates(results: Results) -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters.update({function.__name__: function for function in _FILTERS})
    templates.globals.update(
        at=addresses, run=results, limits=limits, withheld=WITHHELD, review=review
    )
    return templates


class _Site:
    def __init__(self, privacy: Privacy, results: Results, audits: Iterable[Audit]) -> None:
        suite = privacy.suite
        self.suite, self.results = suite, results
        self.summaries = summaries(suite, results)
        self.ordered = [result for summary in self.summaries.values() for result in summary.results]
        self.columns = columns(suite, self.ordered)
        self.cells = {
            name: cells(s, self.columns) for name, s in self.summaries.items() if s.results
        }
        self.failures = failures.distinct_failures(self.ordered)
        failed = {(result.problem, result.case) for result in self.ordered if result.status.failed}
        self.problem_pages = {
            audit.problem.name: ProblemPage(audit, failed, privacy) for audit in audits
        }
        self.templates = _templates(results)
        self.templates.globals.update(
            summaries=self.summaries,
            problem_pages=self.problem_pages,
            stored_case=partial(stored_case, suite),
            preview=preview,
            problems=suite.problems,
        )

    def contents(self) -> Iterator[tuple[str, bytes]]:
        yield from _static_files()
        yield self._front()
        yield self._page("review.html", "review.html")
        yield self._page(
            "badge.svg", "badge.svg", badge=suite_badge([*self.summaries.values()], self.results)
        )
        linked = self._linked()
        for name, summary in self.summaries.items():
            panels = summary.panels(linked)
            yield self._page(addresses.port(name), "port.html", summary=summary, panels=panels)
            yield self._page(addresses.badge(name), "badge.svg", badge=port_badge(summary))
        for page in self.problem_pages.values():
            yield from self._problem(page)

    def _linked(self) -> set[tuple[str, str, str]]:
        """The results that other pages lead to."""
        linked = [cell.opens for row in self.cells.values() for cell in row if cell.opens]
        linked += [failure.result for failure in self.failures[: limits.MAX_FAILURES]]
        linked += self._known()[: limits.MAX_FAILURES]
        for summary in self.summaries.values():
            groups = [summary.results, *map(summary.on, self.columns)]
            linked += [representative(group) for group in groups if group]
        return {result.key for result in linked}

    def _known(self) -> list[Result]:
        return [result for result in self.ordered if result.status is Status.KNOWN_FAILURE]

    def _front(self) -> tuple[str, bytes]:
        statuses = {result.status for result in self.ordered}
        headline, counts = failures.summary(self.results)
        return self._page(
            "index.html",
            "index.html",
            headline=headline,
            counts=counts,
            objections=self.results.objections(),
            failures=self.failures,
            known=self._known(),
            agreement=agreement(self.summaries.values()),
            columns=self.columns,
            cells=self.cells,
            legend=[mark for status, mark in MARKS.items() if status in statuses] + [NO_RESULT],
            rankings=rankings(self.suite, self.ordered),
        )

    def _problem(self, page: ProblemPage) -> Iterator[tuple[str, bytes]]:
        problem, name = page.problem, page.problem.name
        written = programs(self.summaries.values(), name)
        yield self._page(addresses.problem(name), "problem.html", page=page)
        yield self._page(addresses.programs(name), "programs.html", page=page, programs=written)
        for case in page.cases.values():
            if download_name(case) and case.name not in page.private:
                yield addresses.download(problem, case), case.input.read()

    def _page(self, path: str, template: str, **values: object) -> tuple[str, bytes]:
        top = "../" * path.count("/")
        return path, self.templates.get_template(template).render(values, top=top).encode()


def _visible(value: object) -> object:
    return legible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
