"""Renders every file of the site, in memory."""

from collections.abc import Iterator
from functools import partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.judge.numbers import allowed_error
from harness.reference import Chart
from harness.report.failures import distinct_failures, objections, summary
from harness.report.site import addresses
from harness.report.site.badges import port_badge, suite_badge
from harness.report.site.data import preview
from harness.report.site.gauges import gauge, leeway
from harness.report.site.marks import MARKS, NO_RESULT, mark_of, passed, telling
from harness.report.site.matrix import columns
from harness.report.site.names import legible, slug
from harness.report.site.pictures import SCHEMES, draw, shade
from harness.report.site.problems import Exhibit, exhibit
from harness.report.site.programs import programs
from harness.report.site.standings import standings, stored_case
from harness.report.site.times import duration, races
from harness.results import Results
from harness.suite.models import Suite
from harness.text import clip, count, listing, size

_STATIC = ("icon.svg", "site.css", "site.js")
_FILTERS = (
    *(clip, count, duration, listing, size, slug),
    *(allowed_error, gauge, leeway, mark_of, passed, telling),
)


def render(suite: Suite, results: Results) -> dict[str, bytes]:
    """The content of each file, by its path in the site."""
    return dict(_Site(suite, results).contents())


class _Site:
    def __init__(self, suite: Suite, results: Results) -> None:
        self.suite, self.results = suite, results
        self.standings = standings(suite, results)
        self.exhibits = {name: exhibit(problem) for name, problem in suite.problems.items()}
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
            standings=self.standings,
            exhibits=self.exhibits,
            stored_case=partial(stored_case, suite),
            preview=preview,
            shade=shade,
        )

    def contents(self) -> Iterator[tuple[str, bytes]]:
        for name in _STATIC:
            yield name, (files(__package__) / "static" / name).read_bytes()
        yield self._front()
        yield self._page(
            "badge.svg", "badge.svg", badge=suite_badge([*self.standings.values()], self.results)
        )
        for name, standing in self.standings.items():
            yield self._page(addresses.port(name), "port.html", standing=standing)
            yield self._page(addresses.badge(name), "badge.svg", badge=port_badge(standing))
        for shown in self.exhibits.values():
            yield from self._problem(shown)

    def _front(self) -> tuple[str, bytes]:
        results = [result for standing in self.standings.values() for result in standing.results]
        statuses = {result.status for result in results}
        headline, _, counts = summary(self.results).partition(": ")
        return self._page(
            "index.html",
            "index.html",
            headline=headline,
            counts=counts,
            objections=objections(self.results),
            failures=distinct_failures(results),
            columns=columns(self.suite, results),
            legend=[mark for status, mark in MARKS.items() if status in statuses] + [NO_RESULT],
            races=races(self.suite, results),
        )

    def _problem(self, shown: Exhibit) -> Iterator[tuple[str, bytes]]:
        problem, name = shown.problem, shown.problem.name
        written = programs(self.suite, self.standings.values(), name)
        yield self._page(addresses.problem(name), "problem.html", exhibit=shown)
        yield self._page(addresses.programs(name), "programs.html", exhibit=shown, programs=written)
        for case in problem.cases.values():
            yield addresses.download(problem, case), case.content
        for number, picture in enumerate(shown.pictures, 1):
            if isinstance(picture, Chart):
                for scheme in SCHEMES:
                    yield addresses.picture(name, number, scheme), draw(picture, scheme)

    def _page(self, path: str, template: str, **values: object) -> tuple[str, bytes]:
        top = "../" * path.count("/")
        return path, self.templates.get_template(template).render(values, top=top).encode()


def _visible(value: object) -> object:
    return legible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
