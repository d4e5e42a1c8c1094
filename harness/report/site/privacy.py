"""Keeps what git ignores off the site, even where the suite names it outright, and local paths."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from harness.model import Audit, FileResults, Result, Results, Suite, Target
from harness.model.private import Private
from harness.model.results import CaseInfo

WITHHELD = "The details are not published, because git ignores a file of this case."
_FOLDERS = re.compile(r"(?<![\w.:/<)\]}*…-])/(?:[^\s/'\"`:;,()<>]+/)+")


class Privacy:
    """Gives the suite, its results and its audits as the public may see them."""

    def __init__(self, suite: Suite) -> None:
        self._whole, self._private = suite, Private(suite.root)
        self.ignores = self._private.ignores
        self.cases = {
            name: {
                each.name for each in problem.cases.values() if self._private.case(problem, each)
            }
            for name, problem in suite.problems.items()
        }
        """The names of the private cases, by problem."""
        self.suite = replace(suite, ports={n: self._port(p) for n, p in suite.ports.items()})

    def results(self, results: Results) -> Results:
        ports = [name for name, port in self._whole.ports.items() if self._private.port(port)]
        cases = {(each.problem, each.case) for each in results.results}
        cases |= {(each.problem, each.case) for each in results.cases}
        return public(results, ports, [case for case in cases if self._is_private(*case)])

    def audit(self, audit: Audit) -> Audit:
        """Pictures are drawn from a case's data, and a fault may quote it."""
        if not self.cases[audit.problem.name]:
            return audit
        return replace(audit, pictures=(), faults=[WITHHELD.rstrip(".")] if audit.faults else [])

    def _is_private(self, problem: str, case: str) -> bool:
        """A case that is not stored may have been drawn from a private one."""
        if not (private := self.cases.get(problem)):
            return False
        return case in private or case not in self._whole.problems[problem].cases

    def _port(self, port: Target) -> Target:
        programs = {
            problem: replace(
                program,
                files=tuple(
                    f for f in program.files if not self._private.source(port, program, f.path)
                ),
                notes="" if self.ignores(program.folder / "notes.md") else program.notes,
            )
            for problem, program in port.programs.items()
        }
        return replace(port, programs=programs)


def public(
    results: Results, ports: Iterable[str] = (), cases: Iterable[tuple[str, str]] = ()
) -> Results:
    """Withholds these ports and cases, and those that the results themselves call private."""
    ports = {*ports, *(name for name, info in results.ports.items() if info.is_private)}
    cases = {*cases, *((each.problem, each.case) for each in results.cases if each.is_private)}
    # A compiler or a shell quotes what it reads, and a loose program has the data beside it.
    unlogged = set(results.ports) if results.is_loose and cases else ports

    def shown(result: Result) -> Result:
        result = replace(result, log="") if result.port in unlogged else result
        if results.is_diff and cases:  # a cause may quote what a program did on another case
            result = replace(result, explanations=())
        return _withheld(result) if (result.problem, result.case) in cases else result

    shown_results = replace(
        results,
        results=tuple(map(shown, results.results)),
        ports={
            name: replace(info, files={}, is_private=True) if name in ports else info
            for name, info in results.ports.items()
        },
        cases=tuple(
            CaseInfo(each.problem, each.case, is_private=True)
            if (each.problem, each.case) in cases
            else each
            for each in results.cases
        ),
    )
    return _without_paths(shown_results)


def _withheld(result: Result) -> Result:
    return replace(
        result,
        message=WITHHELD,
        vectors=result.vectors and replace(result.vectors, rows=(), simplest=None, worst=None),
        files=result.files and replace(result.files, failures=()),
        waiver="",
        metrics=(),
        differences=(),
        columns=(),
        ignored_files=(),
        explanations=(),
        advice=(),
        log="",
    )


def _without_paths(results: Results) -> Results:
    """What a program answered is left as it is, and so is the log of one in a container."""
    names = _short_names(results.ports) if results.is_loose else {}

    def clean(text: str) -> str:
        for name in sorted(names, key=len, reverse=True):
            text = text.replace(name, names[name])
        return _FOLDERS.sub("…/", text)

    def cleaned_files(files: FileResults) -> FileResults:
        failures = (replace(each, message=clean(each.message)) for each in files.failures)
        return replace(files, failures=tuple(failures))

    def cleaned(result: Result) -> Result:
        return replace(
            result,
            port=names.get(result.port, result.port),
            expected_from=names.get(result.expected_from, result.expected_from),
            message=clean(result.message),
            files=result.files and cleaned_files(result.files),
            explanations=tuple(map(clean, result.explanations)),
            log=clean(result.log) if "host" in results.runtime else result.log,
        )

    return replace(
        results,
        results=tuple(map(cleaned, results.results)),
        required=tuple(names.get(name, name) for name in results.required),
        broken={name: clean(why) for name, why in results.broken.items()},
        left_out=tuple(map(clean, results.left_out)),
        ports={
            names.get(name, name): replace(info, name=clean(info.name), version=clean(info.version))
            for name, info in results.ports.items()
        },
        cases=tuple(replace(each, args=tuple(map(clean, each.args))) for each in results.cases),
    )


def _short_names(ports: Mapping[str, object]) -> dict[str, str]:
    """A loose program is named by its path. One outside the current folder keeps only the end."""
    outside = [name for name in ports if name.startswith(("/", "../"))]
    uses = Counter(name for name in ports if name not in outside)
    names = {}
    for name in outside:
        uses[end := PurePosixPath(name).name] += 1
        names[name] = end if uses[end] == 1 else f"{end} ({uses[end]})"
    return names
