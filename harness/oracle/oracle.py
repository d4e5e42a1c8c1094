"""Loads a problem's reference.py and calls it, so that its faults read as faults of the suite."""

import math
import numbers
import random
import sys
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import lru_cache
from pathlib import Path

from harness.errors import DataError, SuiteError
from harness.files import digest, shown
from harness.judge.numbers import allowed_error
from harness.reference import Data, Metrics, Mistake, Picture, Solver, Unsuitable
from harness.suite.models import Case, Metric, Problem, Tolerance
from harness.suite.table import plain_table

# Right ways of computing must agree this much better than the tolerance asks.
STABILITY_MARGIN = 20
_GUIDE = "docs/own-problem.md describes what a reference defines."


class UnstableError(DataError):
    """Right programs would disagree on this data."""


def has_reference(problem: Problem) -> bool:
    return (problem.folder / "reference.py").is_file()


@lru_cache(maxsize=32)
def oracle_for(problem: Problem) -> "Oracle":
    return Oracle(problem)


class Oracle:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.path = problem, problem.folder / "reference.py"
        if not has_reference(problem):
            raise SuiteError(f"{problem.name} has no reference: no {shown(self.path)}", _GUIDE)
        # Compiled afresh: Python's own cache goes by time stamps, and would litter the suite.
        self._module = types.ModuleType(f"conform_reference_{digest(self.path)[:8]}")
        self._module.__file__ = str(self.path)
        sys.modules[self._module.__name__] = self._module
        with self._blame():
            exec(compile(self.path.read_bytes(), self.path, "exec"), self._module.__dict__)
            self.mistakes: list[Mistake] = list(getattr(self._module, "MISTAKES", ()))
            self._twins: list[Solver] = list(getattr(self._module, "TWINS", ()))
            ids = [mistake.id for mistake in self.mistakes]
        if repeated := [name for name in ids if ids.count(name) > 1]:
            raise SuiteError(f"{shown(self.path)}: the id '{repeated[0]}' is repeated", _GUIDE)
        self._require("solve")
        self._answers: dict[tuple[str, bytes], Metrics | None] = {}

    def defines(self, name: str) -> bool:
        return callable(getattr(self._module, name, None))

    def solve(self, content: bytes) -> Metrics:
        with self._blame():
            if self.defines("check"):
                self._module.check(Data(content))
            try:
                answer = _plain(self._module.solve(Data(content)))
            except ArithmeticError as error:
                raise Unsuitable(f"the reference cannot compute it ({error})") from None
        if broken := [name for name, value in answer.items() if not math.isfinite(value)]:
            raise UnstableError(f"the method gives no finite '{broken[0]}' on this data")
        return answer

    def mistaken(self, mistake: Mistake, content: bytes) -> Metrics | None:
        """What a port with this mistake would print, or None if it would crash."""
        if (key := (mistake.id, content)) not in self._answers:
            self._answers[key] = self._attempt(mistake.solve, content)
        return self._answers[key]

    def expected(self, content: bytes) -> tuple[Metric, ...]:
        """The right metrics for data on which every right program would agree."""
        answer = self.solve(content)
        stored = {m.name: m.tolerance for c in self.problem.cases.values() for m in c.metrics}
        metrics = []
        for name, value in answer.items():
            tolerance = stored.get(name, self.problem.tolerance)
            metrics.append(Metric(name, spell(value, tolerance), tolerance))
        for twin in self._twins:
            other = self._attempt(twin, content) or {}
            for metric in metrics:
                gap = abs(other.get(metric.name, math.inf) - answer[metric.name])
                if not gap <= float(allowed_error(metric)) / STABILITY_MARGIN:
                    what = f"'{metric.name}'" if other else "the whole result"
                    raise UnstableError(
                        f"the method is unstable on this data: {what} depends on "
                        "rounding or on the order of summing, so no port can be judged on it",
                        "Look for a row on the decision boundary, or values of extreme size.",
                    )
        return tuple(metrics)

    def case(self, name: str, path: Path, content: bytes) -> Case:
        """A case for data that expected.yaml does not list."""
        return Case(name, path, content, self.expected(content), stored=False)

    def generate(self, rng: random.Random) -> bytes:
        self._require("generate")
        with self._blame():
            content = bytes(self._module.generate(rng).content)
        try:
            return plain_table(content, self.problem.table) if self.problem.table else content
        except DataError as error:
            message = f"{shown(self.path)}: generate made a wrong table: {error.message}"
            raise SuiteError(message, error.hint) from None

    def pictures(self, content: bytes) -> list[Picture]:
        with self._blame():
            return list(self._module.pictures(Data(content))) if self.defines("pictures") else []

    def _require(self, name: str) -> None:
        if not self.defines(name):
            raise SuiteError(f"{shown(self.path)} defines no `{name}`", _GUIDE)

    def _attempt(self, solver: Solver, content: bytes) -> Metrics | None:
        with self._blame():
            try:
                return _plain(solver(Data(content)))
            except (ArithmeticError, ValueError):  # such as the logarithm of zero
                return None

    @contextmanager
    def _blame(self) -> Iterator[None]:
        try:
            yield
        except Unsuitable as error:
            raise DataError(
                str(error), f"See {shown(self.problem.folder / 'README.md')}."
            ) from None
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(self.path)]
            place = shown(self.path) + "".join(lines[-1:])
            raise SuiteError(f"{place}: {type(error).__name__}: {error}", _GUIDE) from None


def _plain(answer: Metrics) -> dict[str, int | float]:
    if not hasattr(answer, "items") or not answer:
        raise TypeError("a solver must return a dict of metrics")
    return {
        str(name): int(value) if isinstance(value, numbers.Integral) else float(value)
        for name, value in answer.items()
    }


def spell(value: int | float, tolerance: Tolerance) -> str:
    """Six decimals, or more where rounding to six would eat into the tolerance."""
    if isinstance(value, int) or not math.isfinite(value):
        return str(value)
    exact = Decimal(repr(value))
    slack = max(tolerance.relative * abs(exact) / 100, tolerance.absolute / 2)
    for decimals in range(6, 18):
        if abs(Decimal(text := f"{exact:z.{decimals}f}") - exact) <= slack:
            return text
    return repr(value)
