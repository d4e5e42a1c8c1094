"""Renders every file of the site, in memory."""

from collections.abc import Iterable, Iterator
from functools import partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.model import Audit, Results, Suite
from harness.reference import Chart
from harness.report import failures
from harness.report.site import addresses
from harness.report.site.badges import port_badge, suite_badge
from harness.report.site.data import preview
from harness.report.site.gauges import gauge, plus_minus
from harness.report.site.marks import MARKS, NO_RESULT, mark_of, passed, representative
from harness.report.site.matrix import columns
from harness.report.site.names import legible, slug
from harness.report.site.pictures import SCHEMES, draw, shade
from harness.report.site.ports import stored_case, summaries
from harness.report.site.problems import ProblemPage
from harness.report.site.programs import programs
from harness.report.site.times import duration, rankings
from harness.support.text import clip, count, listing, size

_STATIC = ("icon.svg", "site.css", "site.js")
_FILTERS = (
    *(clip, count, duration, listing, size, slug),
    *(gauge, plus_minus, mark_of, passed, representative),
)


def render(suite: Suite, results: Results, audits: Iterable[Audit]) -> dict[str, bytes]:
    """The content of each file, by its path in the site."""
    return dict(_Site(suite, results, audits).contents())


class _Site:
    def __init__(self, suite: Suite, results: Results, audits: Iterable[Audit]) -> None:
        self.suite, self.results = suite, results
        self.summaries = summaries(suite, results)
        self.problem_pages = {audit.problem.name: ProblemPage(audit) for audit in audits}
        self.templates = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            finalize=_visible,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self.templates.filters.update({function.__name__: function for function in _FILTERS})
        self.templates.globals.update(
            at=addresses,
            run=results,
            summaries=self.summaries,
            problem_pages=self.problem_pages,
            stored_case=partial(stored_case, suite),
            preview=preview,
            shade=shade,
        )

    def contents(self) -> Iterator[tuple[str, bytes]]:
        for name in _STATIC:
            yield name, (files(__package__) / "static" / name).read_bytes()
        yield self._front()
        yield self._page(
            "badge.svg", "badge.svg", badge=suite_badge([*self.summaries.values()], self.results)
        )
        for name, summary in self.summaries.items():
            yield self._page(addresses.port(name), "port.html", summary=summary)
            yield self._page(addresses.badge(name), "badge.svg", badge=port_badge(summary))
        for page in self.problem_pages.values():
            yield from self._problem(page)

    def _front(self) -> tuple[str, bytes]:
        results = [result for summary in self.summaries.values() for result in summary.results]
        statuses = {result.status for result in results}
        headline, counts = failures.summary(self.results)
        return self._page(
            "index.html",
            "index.html",
            headline=headline,
            counts=counts,
            objections=self.results.objections(),
            failures=failures.distinct_failures(results),
            columns=columns(self.suite, results),
            legend=[mark for status, mark in MARKS.items() if status in statuses] + [NO_RESULT],
            rankings=rankings(self.suite, results),
        )

    def _problem(self, page: ProblemPage) -> Iterator[tuple[str, bytes]]:
        problem, name = page.problem, page.problem.name
        written = programs(self.suite, self.summaries.values(), name)
        yield self._page(addresses.problem(name), "problem.html", page=page)
        yield self._page(addresses.programs(name), "programs.html", page=page, programs=written)
        for case in problem.cases.values():
            yield addresses.download(problem, case), case.input.read()
        for number, picture in enumerate(page.audit.pictures, 1):
            if isinstance(picture, Chart):
                for scheme in SCHEMES:
                    yield addresses.picture(name, number, scheme), draw(picture, scheme)

    def _page(self, path: str, template: str, **values: object) -> tuple[str, bytes]:
        top = "../" * path.count("/")
        return path, self.templates.get_template(template).render(values, top=top).encode()


def _visible(value: object) -> object:
    return legible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
