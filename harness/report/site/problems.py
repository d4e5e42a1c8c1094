"""What a problem's own files have to show: its method, its pictures and its known mistakes."""

from dataclasses import dataclass

from harness.oracle.audit import audit
from harness.oracle.oracle import has_reference, oracle_for
from harness.reference import Mistake, Picture
from harness.report.site.prose import Article, article
from harness.suite.models import Problem


@dataclass(frozen=True)
class Exhibit:
    problem: Problem
    readme: Article
    pictures: list[Picture]
    catches: list[tuple[Mistake, list[str]]]
    faults: list[str]

    @property
    def title(self) -> str:
        return self.readme.title or self.problem.name


def exhibit(problem: Problem) -> Exhibit:
    path = problem.folder / "README.md"
    readme = article(path.read_text("utf-8-sig", "replace") if path.is_file() else "")
    if not has_reference(problem):
        return Exhibit(problem, readme, [], [], [])
    first = next(iter(problem.cases.values()))
    pictures = oracle_for(problem).pictures(first.content)
    audited = audit(problem)
    return Exhibit(problem, readme, pictures, audited.catches, audited.faults)
