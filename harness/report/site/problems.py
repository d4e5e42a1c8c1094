"""What a problem has to show: its method, its pictures and its known mistakes."""

from harness.model import Audit
from harness.report.site.prose import article


class ProblemPage:
    def __init__(self, audit: Audit) -> None:
        self.audit, self.problem = audit, audit.problem
        path = self.problem.readme
        self.readme = article(path.read_text("utf-8-sig", "replace") if path.is_file() else "")
        self.title = self.readme.title or self.problem.name
