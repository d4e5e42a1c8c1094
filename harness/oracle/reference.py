"""A problem's reference.py as an oracle."""

import numbers
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

from harness.model import Case, Expectation, Input, Items, Number, Output, Problem
from harness.oracle.interface import Answer, as_printed, expectations
from harness.oracle.script import GUIDE, Script
from harness.reference import Data, Mistake, Picture, Solver, Unsuitable
from harness.suite.tables.plain import plain_table
from harness.support.errors import DataError, SuiteError
from harness.support.files import display_path

# Right ways of computing must agree this much better than the tolerance asks.
STABILITY_MARGIN = 20
_PYTHON_TYPES = {"number": float, "integer": int, "text": str, "boolean": "true".__eq__}


class UnstableError(DataError):
    """Right programs would disagree on this data."""


@lru_cache(maxsize=32)
def reference_of(problem: Problem) -> "Reference":
    if not isinstance(problem.reference, Path):
        raise SuiteError(f"{problem.name} has no reference.py", GUIDE)
    return Reference(problem, Script(problem.reference, problem.readme))


class Reference:
    def __init__(self, problem: Problem, script: Script) -> None:
        self.problem, self.script, self._module = problem, script, script.module
        with script.calling():
            self.mistakes: list[Mistake] = list(getattr(self._module, "MISTAKES", ()))
            self._twins: list[Solver] = list(getattr(self._module, "TWINS", ()))
            ids = [mistake.id for mistake in self.mistakes]
        if repeated := [name for name in ids if ids.count(name) > 1]:
            raise SuiteError(
                f"{display_path(script.path)}: the id '{repeated[0]}' is repeated", GUIDE
            )
        script.require("solve")
        self.last_failure = ""
        self._mistaken: dict[tuple[str, str], Answer | None] = {}

    def answers(self, cases: Sequence[Case]) -> list[Case | DataError]:
        found: list[Case | DataError] = []
        for case in cases:
            try:
                found.append(
                    self.batch(case)
                    if case.rows
                    else replace(case, expected=self._expected(case), transcript=None)
                )
            except DataError as error:
                found.append(error)
        return found

    def solve(self, given: Input) -> Answer:
        with self.script.calling():
            return self._solve(self._data(given))

    def mistaken(self, mistake: Mistake, given: Input) -> Answer | None:
        """What a port with this mistake would print, or None if it would crash."""
        if (key := (mistake.id, given.digest)) not in self._mistaken:
            with self.script.calling():
                self._mistaken[key] = self._attempt(mistake.solve, self._data(given))
        return self._mistaken[key]

    def batch(self, case: Case, mistake: Mistake | None = None) -> Case:
        """A row with no answer is refused. One on which the twins part is left out."""
        from harness.model.rows import answered  # polars is slow to import

        answers: list[Answer | None] = []
        unstable = []
        with self.script.calling():
            for index, line in enumerate(case.input.read().decode().split("\n")[:-1]):
                try:
                    data = self._row(line)
                    answer = self._attempt(mistake.solve, data) if mistake else self._solve(data)
                except Unsuitable:
                    answer = None
                if answer and (missing := self.problem.outputs.keys() - answer.keys()):
                    raise TypeError(f"a solver gives no '{min(missing)}'")
                if (
                    answer
                    and not (mistake or case.stored)
                    and self._unstable(data, self._expectations(case, answer))
                ):
                    unstable.append(index)
                answers.append(answer)
        return answered(self.problem, case, answers, unstable)

    def generate(self, rng: random.Random) -> tuple[bytes, tuple[str, ...]]:
        """A file and arguments."""
        with self.script.calling():
            data = self._module.generate(rng)
            content, args = bytes(data.content), tuple(map(str, data.args))
        try:
            return plain_table(content, self.problem.table) if self.problem.table else content, args
        except DataError as error:
            message = (
                f"{display_path(self.script.path)}: generate made a wrong table: {error.message}"
            )
            raise SuiteError(message, error.hint) from None

    def pictures(self, given: Input) -> list[Picture]:
        if not self.script.defines("pictures"):
            return []
        with self.script.calling():
            return list(self._module.pictures(self._data(given)))

    def _expected(self, case: Case) -> tuple[Expectation, ...]:
        expected = self._expectations(case, self.solve(case.input))
        foreseen = {
            each.name for each in case.expected if not _is_finite(each)
        } | self.problem.outputs.keys()
        if broken := [
            each.name for each in expected if not _is_finite(each) and each.name not in foreseen
        ]:
            hint = "If that is the right answer, declare it under `outputs`."
            raise UnstableError(f"the method gives no finite '{broken[0]}' on this data", hint)
        with self.script.calling():
            why = self._unstable(self._data(case.input), expected) if self._twins else None
        if why:
            raise UnstableError(
                why, "Look for a row on the decision boundary, or values of extreme size."
            )
        return expected

    def _expectations(self, case: Case, answer: Answer) -> tuple[Expectation, ...]:
        return expectations(self.problem, case, answer) if self._twins or not case.rows else ()

    def _unstable(self, data: Data, expected: Sequence[Expectation]) -> str | None:
        for twin in self._twins:
            if (other := self._attempt(twin, replace(data))) is None:
                return f"a twin gives no answer on this data ({self.last_failure})"
            for each in expected:
                if each.name not in other or not _tightened(each).matches(
                    as_printed(other[each.name])
                ):
                    return (
                        f"the method is unstable on this data: '{each.name}' depends on "
                        "rounding or on the order of summing, so no port can be judged on it"
                    )
        return None

    def _solve(self, data: Data) -> Answer:
        if self.script.defines("check"):
            self._module.check(replace(data))
        try:
            return self._answer(self._module.solve(data))
        except ArithmeticError as error:
            raise Unsuitable(f"the reference cannot compute it ({error})") from None

    def _attempt(self, solver: Solver, data: Data) -> Answer | None:
        try:
            return self._answer(solver(data))
        except (ArithmeticError, ValueError) as error:  # such as the logarithm of zero
            self.last_failure = self.script.describe(error)
            return None

    def _data(self, given: Input) -> Data:
        if given.rows:
            return self._row(given.read().decode().removesuffix("\n"))
        if given.files is None:
            return Data(given.read(), given.args)
        return Data(b"", given.args, {f.path: f.content for f in given.files if not f.is_folder})

    def _row(self, line: str) -> Data:
        specs = self.problem.inputs
        cells = dict(zip(specs, line.split("\t"), strict=True))
        try:
            inputs = {name: _PYTHON_TYPES[specs[name].type](cell) for name, cell in cells.items()}  # type: ignore[operator]
        except ValueError as error:
            raise Unsuitable(str(error)) from None
        return Data(Data.from_rows([cells]).content, inputs=inputs)

    def _answer(self, metrics: Any) -> Answer:
        if not hasattr(metrics, "items") or not metrics:
            raise TypeError("a solver must return a dict of metrics")
        answer: dict[str, str | list[str]] = {}
        for key, value in metrics.items():
            if (name := str(key)).split() != [name] or not name.isprintable():
                raise TypeError(f"the metric {name!r} is not one word")
            output = self.problem.output(name)
            is_list = (
                isinstance(value, Iterable)
                and not isinstance(value, str)
                and getattr(value, "ndim", None) != 0
            )
            answer[name] = (
                [_spelling(output, item) for item in value] if is_list else _spelling(output, value)
            )
        return answer


def _spelling(output: Output, value: Any) -> str:
    if output.type == "text":
        return str(value)
    if output.type == "boolean":
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        if abs(int(value)) >= 10**1000:
            raise TypeError(f"the metric {output.name!r} has over 1,000 digits")
        return str(int(value))
    if isinstance(value, Decimal) and value.is_finite():
        return f"{value:f}" if int(value.as_tuple().exponent) < 0 else f"{value:f}.0"
    return output.read(repr(float(value))) if not abs(float(value)) < 1e308 else repr(float(value))


def _is_finite(expectation: Expectation) -> bool:
    if isinstance(expectation, Items):
        return all(map(_is_finite, expectation.items))
    return not isinstance(expectation, Number) or Decimal(expectation.expected).is_finite()


def _tightened(expectation: Any) -> Any:
    if isinstance(expectation, Items):
        return replace(expectation, items=tuple(map(_tightened, expectation.items)))
    if not isinstance(expectation, Number):
        return expectation
    tolerance = expectation.tolerance
    tight = replace(
        tolerance,
        relative=tolerance.relative / STABILITY_MARGIN,
        absolute=tolerance.absolute / STABILITY_MARGIN,
    )
    return replace(expectation, tolerance=tight)
