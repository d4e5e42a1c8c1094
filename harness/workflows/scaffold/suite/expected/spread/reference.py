"""The right answer, fresh data and known mistakes for this problem. Only `solve` is required."""

import random
import statistics
from collections.abc import Callable

from harness.reference import Data, Metrics, Mistake, Unsuitable


def solve(data: Data, sd: Callable[[list[float]], float] = statistics.stdev) -> Metrics:
    values = [float(row["value"]) for row in data.rows]
    return {"count": len(values), "mean": statistics.fmean(values), "sd": sd(values)}


def check(data: Data) -> None:
    if len(data.rows) < 2:
        raise Unsuitable("a standard deviation needs at least two rows")


def generate(rng: random.Random) -> Data:
    centre, size = rng.uniform(-1000, 1000), rng.randint(2, 30)
    return Data.from_rows([{"value": f"{rng.gauss(centre, 10):.3f}"} for _ in range(size)])


def one_pass_sd(values: list[float]) -> float:
    squares = sum(value * value for value in values) - sum(values) ** 2 / len(values)
    return float((max(squares, 0) / (len(values) - 1)) ** 0.5)


MISTAKES = [
    Mistake(
        "population-sd",
        does="dividing by n in the standard deviation",
        mend="use n - 1",
        solve=lambda data: solve(data, statistics.pstdev),
    ),
    Mistake(
        "one-pass",
        does="subtracting the squared sum from the sum of squares",
        mend="subtract the mean from each value before squaring",
        solve=lambda data: solve(data, one_pass_sd),
    ),
]
