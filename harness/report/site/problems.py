"""What a problem has to show: its method, its cases, its pictures and its known mistakes."""

from collections.abc import Set

from harness.model import Audit
from harness.report.site.limits import MAX_PANELS, chosen
from harness.report.site.privacy import Privacy
from harness.report.site.prose import article


class ProblemPage:
    def __init__(self, audit: Audit, failed: Set[tuple[str, str]], privacy: Privacy) -> None:
        """`failed` holds each problem and case that some port fails."""
        self.audit, self.problem = audit, audit.problem
        path, name = self.problem.readme, self.problem.name
        self.private = privacy.cases[name]
        is_public = path.is_file() and not privacy.ignores(path)
        self.readme = article(path.read_text("utf-8-sig", "replace") if is_public else "")
        self.title = self.readme.title or name
        names = chosen([*self.problem.cases], MAX_PANELS, lambda c: ((name, c) not in failed,))
        self.cases = {case: self.problem.cases[case] for case in names}
