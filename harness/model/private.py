"""Says which cases and ports hold a file that git ignores, and so may not be published."""

import os
from pathlib import Path

from harness.model.suite import Case, Problem
from harness.model.target import Program, Target
from harness.support.ignored import LeftOut


class Private:
    def __init__(self, root: Path) -> None:
        self._root, self.ignores = root, LeftOut(root).ignores

    def case(self, problem: Problem, case: Case) -> bool:
        recorded = (path for each in case.singles if each.files for path in each.files.rglob("*"))
        paths = (problem.file, *case.paths, *recorded)
        if any(self.ignores(path) for path in paths if path.is_absolute()):
            return True
        return bool(case.drawn_from and self.case(problem, case.drawn_from))

    def port(self, port: Target) -> bool:
        return any(
            self.source(port, program, file.path)
            for program in port.programs.values()
            for file in (*program.files, *port.dependency_files)
        )

    def source(self, port: Target, program: Program, name: str) -> bool:
        """A file's path starts at its program's folder, at its port's, or at the suite."""
        paths = (top / name for top in (program.folder, port.file.parent, self._root))
        return any(os.path.lexists(path) and self.ignores(path) for path in paths)
