"""A problem's reference.py as the source."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from pathlib import Path

from harness.compare.comparison import compare
from harness.formats.metrics import with_point
from harness.model import Answer, Case, Column, Input, Problem, Rules, Tolerance
from harness.model.row_lines import each_row
from harness.reference import Data, Picture
from harness.sources.python_values import from_cell
from harness.sources.replies import Replies
from harness.sources.script import GUIDE, Script
from harness.sources.solvers import SOLVE, Reply, Solution, Solvers
from harness.suite.tables.plain import plain_table
from harness.support.errors import DataError, SuiteError
from harness.support.files import display_path

# Right ways of computing must agree this much better than the tolerance asks.
STABILITY_MARGIN = 20


class UnstableError(DataError):
    """Right programs would disagree on this data."""


@lru_cache(maxsize=32)
def reference_of(problem: Problem, reuse: bool = False) -> "Reference":
    if not isinstance(problem.reference, Path):
        raise SuiteError(f"{problem.name} has no reference.py", GUIDE)
    return Reference(problem, Script(problem.reference), reuse)


class Reference:
    def __init__(self, problem: Problem, script: Script, reuse: bool) -> None:
        self.problem, self.script, self._module = problem, script, script.module
        self._solvers = Solvers(script, problem.outputs)
        self.mistakes = self._solvers.mistakes
        self._replies = Replies(self._solvers, reuse)
        self._keeps = reuse

    def replies(
        self, solvers: Sequence[str], inputs: Sequence[Input]
    ) -> dict[tuple[str, Input], Reply]:
        """Of each solver to each input. Asking for many at once lets all cores work."""
        data = {given.digest: self._data(given) for given in dict.fromkeys(inputs)}
        tasks = {f"{name} {key}": (name, each) for key, each in data.items() for name in solvers}
        found = self._replies.get(tasks, self._keeps)
        return {
            (name, given): found[f"{name} {given.digest}"] for name in solvers for given in inputs
        }

    def reply(self, solver: str, given: Input) -> Reply:
        return self.replies([solver], [given])[solver, given]

    def answers(self, cases: Sequence[Case]) -> list[Case | DataError]:
        files = [case.input for case in cases if not case.rows]
        solved = self.replies([SOLVE], files)
        twins = self._solvers.twins
        others = self.replies(twins, [given for given in files if solved[SOLVE, given].solution])
        return [
            self.batch(case)
            if case.rows
            else self._answered(
                case, solved[SOLVE, case.input], (others[twin, case.input] for twin in twins)
            )
            for case in cases
        ]

    def batch(self, case: Case, solver: str = SOLVE) -> Case:
        """A row with no answer is refused. A drawn one on which the twins differ is left out."""
        from harness.model.rows import answered, make_batch, rows_of  # polars is slow to import

        is_drawn = not case.stored and not case.input.path.is_absolute()
        twins = self._solvers.twins if solver == SOLVE and is_drawn else []
        solutions: dict[int, Solution | None] = {}
        with self.script.calling():
            for index, cells in enumerate(each_row(case.input)):
                data = self._row(cells)
                solution = self._solvers.call(solver, data).solution if data else None
                if solution and (missing := self.problem.outputs.keys() - solution.keys()):
                    raise TypeError(f"a solver gives no '{min(missing)}'")
                if solution and data and twins:
                    others = (self._solvers.call(twin, data) for twin in twins)
                    if self._why_unstable(self.as_answer(solution), others):
                        continue
                solutions[index] = solution
        if len(solutions) < case.input.rows:
            case = make_batch(case, self.problem, rows_of(case).table()[list(solutions)])
        return answered(self.problem, case, list(solutions.values()))

    def as_answer(self, solution: Solution, like: Sequence[Column] = ()) -> Answer:
        """A tolerance that one of the metrics in `like` has for itself is kept."""
        own = {column.name: column.field for column in like}
        columns = []
        for name, value in solution.items():
            field, values = self.problem.output(name), [value] if isinstance(value, str) else value
            if name in own and own[name].tolerance is not field.tolerance:
                field, values = own[name], list(map(with_point, values))
            columns.append(Column(field, values, is_list=not isinstance(value, str)))
        return Answer(columns=tuple(columns))

    def refusal(self, reply: Reply) -> DataError:
        guide = self.problem.readme if self.problem.readme.exists() else self.script.path
        return DataError(reply.why_not, f"See {display_path(guide)}.")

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

    def _answered(self, case: Case, reply: Reply, twins: Iterable[Reply]) -> Case | DataError:
        if reply.solution is None:
            return self.refusal(reply)
        answer = self.as_answer(reply.solution, case.metrics)
        foreseen = {*self.problem.outputs, *(c.name for c in case.metrics if not _is_finite(c))}
        if broken := [
            c.name for c in answer.columns if not _is_finite(c) and c.name not in foreseen
        ]:
            hint = "If that is the right answer, declare it under `outputs`."
            return UnstableError(f"the method gives no finite '{broken[0]}' on this data", hint)
        if why := self._why_unstable(answer, twins):
            hint = "Look for a row on the decision boundary, or values of extreme size."
            return UnstableError(why, hint)
        return case.expecting(answer)

    def _why_unstable(self, answer: Answer, twins: Iterable[Reply]) -> str | None:
        strict = Answer(columns=tuple(map(_tightened, answer.columns)))
        for solution, why_not in twins:
            if solution is None:
                return f"a twin gives no answer on this data ({why_not})"
            comparison = compare(strict, self.as_answer(solution), Rules(is_declared=True))
            if names := comparison.differing_fields:
                return (
                    f"the method is unstable on this data: '{names[0]}' depends on "
                    "rounding or on the order of summing, so no port can be judged on it"
                )
        return None

    def _data(self, given: Input) -> Data:
        if given.rows:
            return self._row(next(each_row(given))) or Data(b"")
        if given.files is None:
            return Data(given.read(), given.args)
        return Data(b"", given.args, {f.path: f.content for f in given.files if not f.is_folder})

    def _row(self, row: Sequence[str]) -> Data | None:
        """None if a cell is not of its type."""
        specs = self.problem.inputs
        cells = dict(zip(specs, row, strict=True))
        try:
            inputs = {name: from_cell(specs[name], cell) for name, cell in cells.items()}
        except (ValueError, RecursionError):
            return None
        return Data(Data.from_rows([cells]).content, inputs=inputs)


def _is_finite(column: Column) -> bool:
    return not column.field.is_numeric or all(Decimal(each).is_finite() for each in column.values)


def _tightened(column: Column) -> Column:
    usual = column.field.tolerance
    tight = Tolerance(usual.relative / STABILITY_MARGIN, usual.absolute / STABILITY_MARGIN)
    return replace(column, field=replace(column.field, tolerance=tight))
