"""Calls the solvers of a reference.py, and spells what they return."""

import numbers
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from harness.formats.json_rows import nested_cell
from harness.model import Field, Tolerance, UnreadableError
from harness.reference import Data, Mistake, Solver, Unsuitable
from harness.sources.python_values import as_json
from harness.sources.script import Script

SOLVE = "solve"

Solution = Mapping[str, str | list[str]]
"""Each output's value, in ordinary spelling."""


class Reply(NamedTuple):
    solution: Solution | None
    why_not: str = ""


class Solvers:
    """Each has a name: SOLVE, `twin 0`, or `mistake ID`."""

    def __init__(self, script: Script, outputs: Mapping[str, Field]) -> None:
        self.script, self.outputs = script, outputs
        with script.calling():
            self.mistakes: list[Mistake] = list(getattr(script.module, "MISTAKES", ()))
            twins = enumerate(getattr(script.module, "TWINS", ()))
            self._others: dict[str, Solver] = {f"twin {n}": twin for n, twin in twins}
            self.twins = list(self._others)
            for mistake in self.mistakes:
                if self._others.setdefault(name_of(mistake), mistake.solve) is not mistake.solve:
                    raise ValueError(f"the id '{mistake.id}' is repeated")
        script.require("solve")

    def call(self, name: str, data: Data) -> Reply:
        """To be used inside `script.calling()`. Each gets its own copy of the data."""
        module = self.script.module
        try:
            if name != SOLVE:
                return Reply(self._solution(self._others[name](_copy(data))))
            if self.script.defines("check"):
                module.check(_copy(data))
            return Reply(self._solution(module.solve(_copy(data))))
        except Unsuitable as error:
            return Reply(None, str(error))
        except (ArithmeticError, ValueError) as error:  # such as the logarithm of zero
            if name != SOLVE:
                return Reply(None, self.script.describe(error))
            if isinstance(error, ValueError):
                raise
            return Reply(None, f"the reference cannot compute it ({error})")

    def _solution(self, metrics: Any) -> Solution:
        if not hasattr(metrics, "items") or not metrics:
            raise TypeError("a solver must return a dict of metrics")
        answer: dict[str, str | list[str]] = {}
        for key, value in metrics.items():
            if (name := str(key)).split() != [name] or not name.isprintable():
                raise TypeError(f"the metric {name!r} is not one word")
            output = self.outputs.get(name) or Field(name, None, Tolerance())
            is_list = (
                not output.is_nested
                and isinstance(value, Iterable)
                and not isinstance(value, str)
                and getattr(value, "ndim", None) != 0
            )
            answer[name] = (
                [_spelling(output, item) for item in value] if is_list else _spelling(output, value)
            )
        return answer


def _copy(data: Data) -> Data:
    """A solver may change a nested input in place."""
    nested = {name: each for name, each in data.inputs.items() if isinstance(each, dict | list)}
    return replace(data, inputs={**data.inputs, **deepcopy(nested)}) if nested else replace(data)


def _spelling(output: Field, value: Any) -> str:
    if output.is_nested:
        try:
            return nested_cell(output, as_json(value))
        except UnreadableError as error:
            raise TypeError(f"the output {output.name!r} {error}") from None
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


def name_of(mistake: Mistake) -> str:
    return f"mistake {mistake.id}"
