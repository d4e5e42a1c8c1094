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

from harness.model import Case, Expectation, Input, Number, Problem, Tolerance
from harness.model.numbers import within
from harness.reference import Data, Metrics, Mistake, Picture, Solver, Unsuitable
from harness.suite.table import plain_table
from harness.support.errors import DataError, SuiteError
from harness.support.files import digest, display_path

# Right ways of computing must agree this much better than the tolerance asks.
STABILITY_MARGIN = 20
GUIDE = "`python -m pydoc harness.reference` shows what a reference defines."
LEAST_DIGITS = 6


class UnstableError(DataError):
    """Right programs would disagree on this data."""


@lru_cache(maxsize=32)
def reference_of(problem: Problem) -> "Reference":
    if problem.reference is None:
        raise SuiteError(f"{problem.name} has no reference.py", GUIDE)
    return Reference(problem, problem.reference)


class Reference:
    def __init__(self, problem: Problem, path: Path) -> None:
        self.problem, self.path = problem, path
        # Compiled afresh: Python's own cache goes by time stamps, and would litter the suite.
        self._module = types.ModuleType(f"conform_reference_{digest(self.path)[:8]}")
        self._module.__file__ = str(self.path)
        sys.modules[self._module.__name__] = self._module
        self._neighbours: dict[str, types.ModuleType] = {}
        self.last_failure = ""
        with self._calling():
            exec(compile(self.path.read_bytes(), self.path, "exec"), self._module.__dict__)
            self.mistakes: list[Mistake] = list(getattr(self._module, "MISTAKES", ()))
            self._twins: list[Solver] = list(getattr(self._module, "TWINS", ()))
            ids = [mistake.id for mistake in self.mistakes]
        if repeated := [name for name in ids if ids.count(name) > 1]:
            raise SuiteError(
                f"{display_path(self.path)}: the id '{repeated[0]}' is repeated", GUIDE
            )
        self._require("solve")
        self._answers: dict[tuple[str, str], Metrics | None] = {}

    def defines(self, name: str) -> bool:
        return callable(getattr(self._module, name, None))

    def solve(self, given: Input) -> Metrics:
        with self._calling():
            if self.defines("check"):
                self._module.check(Data(given.read()))
            try:
                answer = _plain(self._module.solve(Data(given.read())))
            except ArithmeticError as error:
                raise Unsuitable(f"the reference cannot compute it ({error})") from None
        if broken := [name for name, value in answer.items() if not Decimal(value).is_finite()]:
            raise UnstableError(f"the method gives no finite '{broken[0]}' on this data")
        return answer

    def mistaken(self, mistake: Mistake, given: Input) -> Metrics | None:
        """What a port with this mistake would print, or None if it would crash."""
        if (key := (mistake.id, given.digest)) not in self._answers:
            self._answers[key] = self._attempt(mistake.solve, given)
        return self._answers[key]

    def expected(self, given: Input, case: Case | None = None) -> tuple[Expectation, ...]:
        """The right metrics for data on which every right program would agree."""
        answer = self.solve(given)
        own = {metric.name: metric.tolerance for metric in case.expected} if case else {}
        metrics = []
        for name, value in answer.items():
            tolerance = own.get(name, self.problem.tolerance)
            if tolerance is not self.problem.tolerance and isinstance(value, int):
                metrics.append(Number(name, f"{value}.0", tolerance))  # or it could have none
            else:
                metrics.append(Number(name, spell(value, tolerance), tolerance))
        for twin in self._twins:
            if (other := self._attempt(twin, given)) is None:
                message = f"a twin gives no answer on this data ({self.last_failure})"
                raise UnstableError(message, "Mend the twin, or look for values of extreme size.")
            for metric in metrics:
                margin = metric.allowed / STABILITY_MARGIN
                theirs = repr(other.get(metric.name, math.nan))
                if not within(theirs, repr(answer[metric.name]), margin):
                    raise UnstableError(
                        f"the method is unstable on this data: '{metric.name}' depends on "
                        "rounding or on the order of summing, so no port can be judged on it",
                        "Look for a row on the decision boundary, or values of extreme size.",
                    )
        return tuple(metrics)

    def generate(self, rng: random.Random) -> bytes:
        self._require("generate")
        with self._calling():
            content = bytes(self._module.generate(rng).content)
        try:
            return plain_table(content, self.problem.table) if self.problem.table else content
        except DataError as error:
            message = f"{display_path(self.path)}: generate made a wrong table: {error.message}"
            raise SuiteError(message, error.hint) from None

    def pictures(self, given: Input) -> list[Picture]:
        with self._calling():
            return (
                list(self._module.pictures(Data(given.read()))) if self.defines("pictures") else []
            )

    def _require(self, name: str) -> None:
        if not self.defines(name):
            raise SuiteError(f"{display_path(self.path)} defines no `{name}`", GUIDE)

    def _attempt(self, solver: Solver, given: Input) -> Metrics | None:
        with self._calling():
            try:
                return _plain(solver(Data(given.read())))
            except (ArithmeticError, ValueError) as error:  # such as the logarithm of zero
                self.last_failure = self._describe(error)
                return None

    @contextmanager
    def _calling(self) -> Iterator[None]:
        try:
            with _importing_from(self.path.parent, self._neighbours):
                yield
        except Unsuitable as error:
            raise DataError(str(error), f"See {display_path(self.problem.readme)}.") from None
        except (Exception, SystemExit) as error:
            raise SuiteError(self._describe(error), GUIDE) from None

    def _describe(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).is_relative_to(self.path.parent)]
        place = (
            f"{display_path(Path(own[-1].filename))}:{own[-1].lineno}"
            if own
            else display_path(self.path)
        )
        return f"{place}: {type(error).__name__}: {error}"


@contextmanager
def _importing_from(folder: Path, modules: dict[str, types.ModuleType]) -> Iterator[None]:
    """Modules beside a reference are its own: another problem's may have the same names."""
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.modules.update(modules)
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - before:
            module = sys.modules[name]
            places = [getattr(module, "__file__", None), *vars(module).get("__path__", ())]
            if any(place and Path(place).is_relative_to(folder) for place in places):
                modules[name] = sys.modules.pop(name)


def _plain(answer: Metrics) -> dict[str, int | float]:
    if not hasattr(answer, "items") or not answer:
        raise TypeError("a solver must return a dict of metrics")
    plain: dict[str, int | float] = {}
    for name, value in answer.items():
        if str(name).split() != [str(name)] or not str(name).isprintable():
            raise TypeError(f"the metric {name!r} is not one word")
        if isinstance(value, numbers.Integral) and abs(int(value)) >= 10**1000:
            raise TypeError(f"the metric {name!r} has over 1,000 digits")
        plain[str(name)] = int(value) if isinstance(value, numbers.Integral) else float(value)
    return plain


def spell(value: int | float, tolerance: Tolerance) -> str:
    """Six decimals and six significant digits, or more where rounding would use up tolerance."""
    if isinstance(value, int):
        return str(value)
    exact = Decimal(repr(value))
    if not -9 <= exact.adjusted() < 16:
        return repr(value)
    slack = max(tolerance.relative * abs(exact), tolerance.absolute) / 20
    fewest = max(6, LEAST_DIGITS - 1 - exact.adjusted()) if exact else 6
    spellings = (f"{exact:z.{decimals}f}" for decimals in range(fewest, 30))
    return next(text for text in spellings if abs(Decimal(text) - exact) <= slack)
