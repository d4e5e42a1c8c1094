"""Keeps what git ignores off the site, even where the suite names it outright."""

import os
from dataclasses import replace

from harness.model import Audit, Case, Problem, Program, Result, Results, Suite, Target
from harness.support.ignored import LeftOut

WITHHELD = "The details are not published, because git ignores a file of this case."


class Privacy:
    """Gives the suite, its results and its audits as the public may see them."""

    def __init__(self, suite: Suite) -> None:
        self._whole, self.ignores = suite, LeftOut(suite.root).ignores
        self.cases = {
            name: {case.name for case in problem.cases.values() if self._is_private(problem, case)}
            for name, problem in suite.problems.items()
        }
        """The names of the private cases, by problem."""
        self._private_ports = {
            name for name, port in suite.ports.items() if self._has_private_files(port)
        }
        self.suite = replace(suite, ports={n: self._port(p) for n, p in suite.ports.items()})

    def results(self, results: Results) -> Results:
        return replace(results, results=tuple(map(self._result, results.results)))

    def audit(self, audit: Audit) -> Audit:
        """Pictures are drawn from a case's data, and a fault may quote it."""
        if not self.cases[audit.problem.name]:
            return audit
        return replace(audit, pictures=(), faults=[WITHHELD.rstrip(".")] if audit.faults else [])

    def _is_private(self, problem: Problem, case: Case) -> bool:
        recorded = case.files.rglob("*") if case.files else ()
        paths = (problem.file, *case.paths, *recorded)
        return any(self.ignores(path) for path in paths if path.is_absolute())

    def _has_private_files(self, port: Target) -> bool:
        programs = port.programs.values()
        files = [(each, file.path) for each in programs for file in each.files]
        files += [(each, file.path) for each in programs for file in port.dependency_files]
        return any(self._is_ignored(port, program, name) for program, name in files)

    def _is_ignored(self, port: Target, program: Program, name: str) -> bool:
        """A file's path starts at its program's folder, at its port's, or at the suite."""
        paths = (top / name for top in (program.folder, port.file.parent, self._whole.root))
        return any(os.path.lexists(path) and self.ignores(path) for path in paths)

    def _port(self, port: Target) -> Target:
        programs = {
            problem: replace(
                program,
                files=tuple(
                    f for f in program.files if not self._is_ignored(port, program, f.path)
                ),
                notes="" if self.ignores(program.folder / "notes.md") else program.notes,
            )
            for problem, program in port.programs.items()
        }
        return replace(port, programs=programs)

    def _result(self, result: Result) -> Result:
        if result.port in self._private_ports:  # a compiler or a shell quotes what it reads
            result = replace(result, log="")
        if not (private := self.cases.get(result.problem)):
            return result
        # A case that is not stored may have been drawn from a private one.
        if result.case in self._whole.problems[result.problem].cases.keys() - private:
            return result
        vectors = result.vectors and replace(result.vectors, rows=(), simplest=None, worst=None)
        return replace(
            result,
            message=WITHHELD,
            vectors=vectors,
            metrics=(),
            differences=(),
            explanations=(),
            advice=(),
            log="",
        )
