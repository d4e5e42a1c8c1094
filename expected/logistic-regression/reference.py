"""The reference for logistic-regression: the method of README.md, with a dial for each mistake."""

import math
import random
import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import mul
from typing import Literal

from harness.reference import Chart, Data, Metrics, Mistake, Picture, Series, Unsuitable

FEATURES = ("hours", "sleep")
Rows = list[dict[str, str]]
Vector = list[float]


def sigmoid(z: float) -> float:
    return 0.5 + 0.5 * math.tanh(z / 2)


def softplus(z: float) -> float:
    return max(z, 0) + math.log1p(math.exp(-abs(z)))


def split(data: Data, name: str) -> Rows:
    return [row for row in data.rows if row["split"] == name]


def labels(rows: Rows) -> list[int]:
    return [int(row["passed"]) for row in rows]


def scores(weights: Vector, inputs: list[Vector]) -> Vector:
    intercept, per_hour, per_sleep = weights
    return [intercept + per_hour * h + per_sleep * s for _, h, s in zip(*inputs, strict=True)]


@dataclass(frozen=True)
class Method:
    """The defaults are the method. Any other setting is a mistake or a twin."""

    rate: float = 0.5
    steps: int = 1000
    start: float = 0.0
    stop_below: float = 0.0
    sd_divisor: Callable[[int], int] = lambda n: n - 1
    gradient_divisor: Callable[[int], int] = lambda n: n
    scale_from: Literal["train", "all"] = "train"
    test_scale: Literal["train", "own", "none"] = "train"
    update: Literal["together", "per-row", "per-weight"] = "together"
    predicts_one: Callable[[float, Vector], bool] = lambda z, _: z >= 0
    loss_on: Literal["train", "test"] = "train"
    log_base: float = math.e
    divide: Callable[[int, int], float] = lambda a, b: a / b
    read: Callable[[str], float] = float
    store: Callable[[float], float] = float
    total: Callable[[Iterable[float]], float] = math.fsum

    def __call__(self, data: Data) -> Metrics:
        train, test = split(data, "train"), split(data, "test")
        scales = self.scales(train if self.scale_from == "train" else data.rows)
        *_, weights = self.descend(self.inputs(train, scales), labels(train))

        test_scales = scales
        if self.test_scale != "train":
            test_scales = self.scales(test) if self.test_scale == "own" else [(0, 1), (0, 1)]
        tested = zip(scores(weights, self.inputs(test, test_scales)), labels(test), strict=True)
        correct = sum(self.predicts_one(z, weights) == y for z, y in tested)
        return {
            "train_count": len(train),
            "test_count": len(test),
            "intercept": weights[0],
            "weight_hours": weights[1],
            "weight_sleep": weights[2],
            "log_loss": self.loss(weights, train if self.loss_on == "train" else test, scales),
            "correct": correct,
            "accuracy": float(self.divide(correct, len(test))),
        }

    def scales(self, rows: Rows) -> list[tuple[float, float]]:
        """Each feature's mean and standard deviation."""
        found = []
        for feature in FEATURES:
            values = [self.store(self.read(row[feature])) for row in rows]
            mean = self.store(self.total(values) / len(values))
            squares = self.total(self.store((value - mean) ** 2) for value in values)
            variance = self.store(squares / self.sd_divisor(len(values)))
            found.append((mean, self.store(math.sqrt(variance))))
        return found

    def inputs(self, rows: Rows, scales: list[tuple[float, float]]) -> list[Vector]:
        """The design matrix, by column."""
        scaled = (
            [self.store((self.store(self.read(row[feature])) - mean) / sd) for row in rows]
            for feature, (mean, sd) in zip(FEATURES, scales, strict=True)
        )
        return [[1.0] * len(rows), *scaled]

    def descend(self, inputs: list[Vector], ys: list[int]) -> Iterator[Vector]:
        """The weights after each step."""
        weights = [self.start] * 3
        for _ in range(self.steps):
            before, weights = weights, self.step(weights, inputs, ys)
            yield weights
            if math.dist(before, weights) < self.stop_below:
                return

    def step(self, weights: Vector, inputs: list[Vector], ys: list[int]) -> Vector:
        pace = self.rate / self.gradient_divisor(len(ys))
        if self.update == "per-row":
            for *x, y in zip(*inputs, ys, strict=True):
                error = sigmoid(sum(map(mul, weights, x))) - y
                weights = [w - pace * error * value for w, value in zip(weights, x, strict=True)]
            return weights
        moved = list(weights)
        for j, column in enumerate(inputs):
            if j == 0 or self.update == "per-weight":
                pairs = zip(scores(moved, inputs), ys, strict=True)
                errors = [self.store(sigmoid(z)) - y for z, y in pairs]
            moved[j] = self.store(moved[j] - pace * self.total(map(mul, errors, column)))
        return moved

    def loss(self, weights: Vector, rows: Rows, scales: list[tuple[float, float]]) -> float:
        pairs = zip(scores(weights, self.inputs(rows, scales)), labels(rows), strict=True)
        losses = (softplus(-z if y else z) for z, y in pairs)
        return self.total(losses) / len(rows) / math.log(self.log_base)


def single(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def single_total(values: Iterable[float]) -> float:
    return reduce(lambda total, value: single(total + value), values, 0.0)


def fixed(value: float) -> float:
    return (value * 1e12 + 0.5) // 1 / 1e12


def clears(margin: float) -> Callable[[float, Vector], bool]:
    """A threshold off by a rounding error. Only weights that never moved tie beyond doubt."""
    return lambda z, weights: z >= (margin if any(weights) else 0)


solve = Method()

TWINS = [
    Method(total=lambda values: sum(reversed(list(values))), predicts_one=clears(1e-8)),
    Method(total=sum, store=fixed, predicts_one=clears(-1e-8)),
]

_RATE = "use a rate of 0.5"
_STEPS = "take exactly 1,000 steps"
_TRAINING_SCALE = "scale every row by the training rows' mean and standard deviation"
MISTAKES = [
    Mistake(
        "population-sd",
        "dividing by n in the standard deviation",
        "use n - 1",
        Method(sd_divisor=lambda n: n),
    ),
    Mistake(
        "scale-all-rows",
        "taking the statistics from training and test rows together",
        _TRAINING_SCALE,
        Method(scale_from="all"),
    ),
    Mistake(
        "test-own-scale",
        "scaling test rows by their own statistics",
        _TRAINING_SCALE,
        Method(test_scale="own"),
    ),
    Mistake(
        "test-unscaled", "not scaling the test rows", _TRAINING_SCALE, Method(test_scale="none")
    ),
    Mistake(
        "update-per-row",
        "moving the weights inside the loop over rows",
        "sum the gradient over all rows, then move them once",
        Method(update="per-row"),
    ),
    Mistake(
        "update-per-weight",
        "computing a weight's gradient after the one before it has moved",
        "compute all three gradients from the old weights",
        Method(update="per-weight"),
    ),
    Mistake("rate-0.1", "a learning rate of 0.1", _RATE, Method(rate=0.1)),
    Mistake("rate-1", "a learning rate of 1", _RATE, Method(rate=1)),
    Mistake("steps-200", "taking 200 steps", _STEPS, Method(steps=200)),
    Mistake("steps-999", "taking 999 steps", _STEPS, Method(steps=999)),
    Mistake("steps-1001", "taking 1,001 steps", _STEPS, Method(steps=1001)),
    Mistake(
        "gradient-n-1",
        "dividing the gradient by n - 1",
        "divide it by n",
        Method(gradient_divisor=lambda n: n - 1),
    ),
    Mistake(
        "gradient-sum",
        "not dividing the gradient",
        "divide it by the number of training rows",
        Method(gradient_divisor=lambda _: 1),
    ),
    Mistake("start-at-one", "starting from weights of 1", "start from 0", Method(start=1)),
    Mistake(
        "float32",
        "computing in single precision",
        "use 64-bit floats, for literals and parsing too",
        Method(store=single, total=single_total),
    ),
    Mistake(
        "strict-threshold",
        "predicting 1 only when p > 0.5",
        "use p >= 0.5",
        Method(predicts_one=lambda z, _: z > 0),
    ),
    Mistake(
        "loss-on-test",
        "taking the loss over the test rows",
        "take it over the training rows",
        Method(loss_on="test"),
    ),
    Mistake("log10", "a base-10 logarithm in the loss", "use the natural one", Method(log_base=10)),
    Mistake(
        "integer-division",
        "dividing whole numbers for the accuracy",
        "convert to floating point first",
        Method(divide=lambda a, b: a // b),
    ),
]


def check(data: Data) -> None:
    train = split(data, "train")
    if len(train) < 2:
        raise Unsuitable("column 'split' must say 'train' in at least two rows")
    if not split(data, "test"):
        raise Unsuitable("there are no test rows: column 'split' never says 'test'")
    for feature in FEATURES:
        if len({float(row[feature]) for row in train}) == 1:
            raise Unsuitable(
                f"column '{feature}' is constant: it is {train[0][feature]} in every training "
                "row, so it cannot be standardised"
            )


def generate(rng: random.Random) -> Data:
    """Mostly small tables, from noise to separable, at any scale, now and then with outliers."""
    size = rng.randint(200, 400) if rng.random() < 0.03 else rng.randint(6, 40)
    truth = [rng.gauss(0, 1) * rng.choice([0.3, 2, 30]) for _ in range(3)]
    likeness = rng.choice([0, 0, 0.9, -0.99])
    shapes = {
        feature: (rng.choice([0, 6, -40, 5000]), rng.choice([1, 3, 200]), rng.randint(0, 6))
        for feature in FEATURES
    }
    columns = rng.sample([*FEATURES, "passed", "split"], 4)
    rows = []
    for _ in range(size):
        first = rng.gauss(0, 1)
        x = [first, likeness * first + math.sqrt(1 - likeness**2) * rng.gauss(0, 1)]
        row = {"split": "train" if rng.random() < 0.7 else "test"}
        if rng.random() < 0.04:
            x[rng.randrange(2)] *= 3000 if row["split"] == "test" else 15
        row["passed"] = str(int(rng.random() < sigmoid(sum(map(mul, truth, [1, *x])))))
        for value, (feature, (centre, spread, decimals)) in zip(x, shapes.items(), strict=True):
            row[feature] = f"{centre + spread * value:z.{decimals}f}"
        rows.append({column: row[column] for column in columns})
    return Data.from_rows(rows)


def pictures(data: Data) -> list[Picture]:
    train = split(data, "train")
    scales = solve.scales(train)
    path = list(solve.descend(solve.inputs(train, scales), labels(train)))
    (hours_mean, hours_sd), (sleep_mean, sleep_sd) = scales
    intercept, per_hour, per_sleep = path[-1]

    def boundary(sleep: float) -> tuple[float, float]:
        rest = intercept + per_sleep * (sleep - sleep_mean) / sleep_sd
        return hours_mean - hours_sd * rest / per_hour, sleep

    def students(passed: str) -> list[tuple[float, float]]:
        return [(float(r["hours"]), float(r["sleep"])) for r in data.rows if r["passed"] == passed]

    sleeps = [float(row["sleep"]) for row in data.rows]
    scatter = [
        Series("passed", students("1"), "dots"),
        Series("failed", students("0"), "dots"),
        Series("p = 0.5", [boundary(min(sleeps)), boundary(max(sleeps))]),
    ]
    losses = [(step, solve.loss(weights, train, scales)) for step, weights in enumerate(path, 1)]
    return [
        Chart(
            "The students and the decision boundary", "hours of study", "hours of sleep", scatter
        ),
        Chart("The loss by step", "step", "log loss", [Series("training", losses)], log_x=True),
    ]
