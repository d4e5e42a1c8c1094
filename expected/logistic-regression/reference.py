"""The reference for logistic-regression: the method of README.md, then its twins and mistakes."""

import math
import random
import struct
from collections.abc import Iterable, Iterator
from operator import mul

from harness.reference import Chart, Data, Metrics, Mistake, Picture, Series, Unsuitable

FEATURES = ("hours", "sleep")

Rows = list[dict[str, str]]
Vector = list[float]
Columns = list[Vector]
Scale = tuple[float, float]  # a feature's mean and standard deviation


def split(data: Data, name: str) -> Rows:
    return [row for row in data.rows if row["split"] == name]


def labels(rows: Rows) -> list[int]:
    return [int(row["passed"]) for row in rows]


def scores(weights: Vector, inputs: Columns) -> Vector:
    intercept, per_hour, per_sleep = weights
    return [intercept + per_hour * h + per_sleep * s for _, h, s in zip(*inputs, strict=True)]


def sigmoid(z: float) -> float:
    """1 / (1 + exp(-z)), in a form that cannot overflow."""
    return 0.5 + 0.5 * math.tanh(z / 2)


def softplus(z: float) -> float:
    """log(1 + exp(z)), in a form that cannot overflow."""
    return max(z, 0) + math.log1p(math.exp(-abs(z)))


class Method:
    """Full-batch gradient descent on standardised features."""

    rate = 0.5
    steps = 1000
    start = (0.0, 0.0, 0.0)

    def __call__(self, data: Data) -> Metrics:
        train, test = split(data, "train"), split(data, "test")
        scales = self.training_scales(data)
        *_, weights = self.descend(self.inputs(train, scales), labels(train))
        correct = self.count_correct(weights, test, scales)
        return {
            "train_count": len(train),
            "test_count": len(test),
            "intercept": weights[0],
            "weight_hours": weights[1],
            "weight_sleep": weights[2],
            "log_loss": self.training_loss(weights, data, scales),
            "correct": correct,
            "accuracy": self.accuracy(correct, len(test)),
        }

    def training_scales(self, data: Data) -> list[Scale]:
        return self.scales(split(data, "train"))

    def scales(self, rows: Rows) -> list[Scale]:
        return [self.mean_and_sd(self.column(rows, feature)) for feature in FEATURES]

    def column(self, rows: Rows, feature: str) -> Vector:
        return [float(row[feature]) for row in rows]

    def mean_and_sd(self, values: Vector) -> Scale:
        mean = self.total(values) / len(values)
        squares = self.total((value - mean) ** 2 for value in values)
        return mean, math.sqrt(squares / (len(values) - 1))

    def inputs(self, rows: Rows, scales: list[Scale]) -> Columns:
        """A column of ones for the intercept, then each feature standardised."""
        columns = [[1.0] * len(rows)]
        for feature, (mean, sd) in zip(FEATURES, scales, strict=True):
            columns.append([(value - mean) / sd for value in self.column(rows, feature)])
        return columns

    def descend(self, inputs: Columns, ys: list[int]) -> Iterator[Vector]:
        """The weights after each step."""
        weights = list(self.start)
        for _ in range(self.steps):
            weights = self.step(weights, inputs, ys)
            yield weights

    def step(self, weights: Vector, inputs: Columns, ys: list[int]) -> Vector:
        gradient = self.gradient(weights, inputs, ys)
        return [w - self.rate * slope for w, slope in zip(weights, gradient, strict=True)]

    def gradient(self, weights: Vector, inputs: Columns, ys: list[int]) -> Vector:
        errors = [p - y for p, y in zip(self.probabilities(weights, inputs), ys, strict=True)]
        return [self.total(map(mul, errors, column)) / len(ys) for column in inputs]

    def probabilities(self, weights: Vector, inputs: Columns) -> Vector:
        return [sigmoid(z) for z in scores(weights, inputs)]

    def training_loss(self, weights: Vector, data: Data, scales: list[Scale]) -> float:
        return self.loss(weights, split(data, "train"), scales)

    def loss(self, weights: Vector, rows: Rows, scales: list[Scale]) -> float:
        pairs = zip(scores(weights, self.inputs(rows, scales)), labels(rows), strict=True)
        return self.total(softplus(-z if y else z) for z, y in pairs) / len(rows)

    def count_correct(self, weights: Vector, rows: Rows, scales: list[Scale]) -> int:
        predicted = self.predictions(weights, self.inputs(rows, scales))
        return sum(guess == y for guess, y in zip(predicted, labels(rows), strict=True))

    def predictions(self, weights: Vector, inputs: Columns) -> list[bool]:
        """Whether each row has p >= 0.5, which is z >= 0."""
        return [z >= 0 for z in scores(weights, inputs)]

    def accuracy(self, correct: int, count: int) -> float:
        return correct / count

    def total(self, values: Iterable[float]) -> float:
        """Summed exactly, so that the order of the rows cannot matter."""
        return math.fsum(values)


solve = Method()


# Twins: the same method with other rounding errors.


class Twin(Method):
    """Its threshold is off by `margin`, so a row on the boundary changes class in some twin."""

    margin: float

    def predictions(self, weights: Vector, inputs: Columns) -> list[bool]:
        # Only weights that never moved tie beyond doubt.
        threshold = self.margin if any(weights) else 0
        return [z >= threshold for z in scores(weights, inputs)]


class Rounded(Method):
    """The method in a narrower type of number: `store` rounds each value that a port would keep."""

    def store(self, value: float) -> float:
        raise NotImplementedError

    def column(self, rows: Rows, feature: str) -> Vector:
        return [self.store(value) for value in super().column(rows, feature)]

    def mean_and_sd(self, values: Vector) -> Scale:
        mean = self.store(self.total(values) / len(values))
        squares = self.total(self.store((value - mean) ** 2) for value in values)
        variance = self.store(squares / (len(values) - 1))
        return mean, self.store(math.sqrt(variance))

    def inputs(self, rows: Rows, scales: list[Scale]) -> Columns:
        return [[self.store(x) for x in column] for column in super().inputs(rows, scales)]

    def probabilities(self, weights: Vector, inputs: Columns) -> Vector:
        return [self.store(p) for p in super().probabilities(weights, inputs)]

    def step(self, weights: Vector, inputs: Columns, ys: list[int]) -> Vector:
        return [self.store(w) for w in super().step(weights, inputs, ys)]


class SummedBackwards(Twin):
    margin = 1e-8

    def total(self, values: Iterable[float]) -> float:
        return sum(reversed(list(values)))


class FixedPoint(Twin, Rounded):
    margin = -1e-8

    def store(self, value: float) -> float:
        return (value * 1e12 + 0.5) // 1 / 1e12

    def total(self, values: Iterable[float]) -> float:
        return sum(values)


TWINS = [SummedBackwards(), FixedPoint()]


# Mistakes: each overrides what it gets wrong.


class PopulationSd(Method):
    def mean_and_sd(self, values: Vector) -> Scale:
        mean, sd = super().mean_and_sd(values)
        return mean, sd * math.sqrt((len(values) - 1) / len(values))


class ScaleAllRows(Method):
    def training_scales(self, data: Data) -> list[Scale]:
        return self.scales(data.rows)


class OwnScaleOnTest(Method):
    def count_correct(self, weights: Vector, rows: Rows, scales: list[Scale]) -> int:
        return super().count_correct(weights, rows, self.scales(rows))


class UnscaledOnTest(Method):
    def count_correct(self, weights: Vector, rows: Rows, scales: list[Scale]) -> int:
        return super().count_correct(weights, rows, [(0, 1), (0, 1)])


class UpdatePerRow(Method):
    def step(self, weights: Vector, inputs: Columns, ys: list[int]) -> Vector:
        pace = self.rate / len(ys)
        for *x, y in zip(*inputs, ys, strict=True):
            error = sigmoid(sum(map(mul, weights, x))) - y
            weights = [w - pace * error * value for w, value in zip(weights, x, strict=True)]
        return weights


class UpdatePerWeight(Method):
    def step(self, weights: Vector, inputs: Columns, ys: list[int]) -> Vector:
        moved = list(weights)
        for j in range(len(moved)):
            moved[j] -= self.rate * self.gradient(moved, inputs, ys)[j]
        return moved


class RateOneTenth(Method):
    rate = 0.1


class RateOne(Method):
    rate = 1.0


class Steps200(Method):
    steps = 200


class Steps999(Method):
    steps = 999


class Steps1001(Method):
    steps = 1001


class GradientNMinusOne(Method):
    def gradient(self, weights: Vector, inputs: Columns, ys: list[int]) -> Vector:
        n = len(ys)
        return [slope * n / (n - 1) for slope in super().gradient(weights, inputs, ys)]


class GradientSum(Method):
    def gradient(self, weights: Vector, inputs: Columns, ys: list[int]) -> Vector:
        return [slope * len(ys) for slope in super().gradient(weights, inputs, ys)]


class StartAtOne(Method):
    start = (1.0, 1.0, 1.0)


class Float32(Rounded):
    def store(self, value: float) -> float:
        return float(struct.unpack("f", struct.pack("f", value))[0])

    def total(self, values: Iterable[float]) -> float:
        total = 0.0
        for value in values:
            total = self.store(total + value)
        return total


class StrictThreshold(Method):
    def predictions(self, weights: Vector, inputs: Columns) -> list[bool]:
        return [z > 0 for z in scores(weights, inputs)]


class LossOnTest(Method):
    def training_loss(self, weights: Vector, data: Data, scales: list[Scale]) -> float:
        return self.loss(weights, split(data, "test"), scales)


class Log10(Method):
    def loss(self, weights: Vector, rows: Rows, scales: list[Scale]) -> float:
        return super().loss(weights, rows, scales) / math.log(10)


class IntegerDivision(Method):
    def accuracy(self, correct: int, count: int) -> float:
        return float(correct // count)


_RATE = "use a rate of 0.5"
_STEPS = "take exactly 1,000 steps"
_TRAINING_SCALE = "scale every row by the training rows' mean and standard deviation"
MISTAKES = [
    Mistake(
        "population-sd",
        "dividing by n in the standard deviation",
        "use n - 1",
        PopulationSd(),
    ),
    Mistake(
        "scale-all-rows",
        "taking the statistics from training and test rows together",
        _TRAINING_SCALE,
        ScaleAllRows(),
    ),
    Mistake(
        "test-own-scale",
        "scaling test rows by their own statistics",
        _TRAINING_SCALE,
        OwnScaleOnTest(),
    ),
    Mistake("test-unscaled", "not scaling the test rows", _TRAINING_SCALE, UnscaledOnTest()),
    Mistake(
        "update-per-row",
        "moving the weights inside the loop over rows",
        "sum the gradient over all rows, then move them once",
        UpdatePerRow(),
    ),
    Mistake(
        "update-per-weight",
        "computing a weight's gradient after the one before it has moved",
        "compute all three gradients from the old weights",
        UpdatePerWeight(),
    ),
    Mistake("rate-0.1", "a learning rate of 0.1", _RATE, RateOneTenth()),
    Mistake("rate-1", "a learning rate of 1", _RATE, RateOne()),
    Mistake("steps-200", "taking 200 steps", _STEPS, Steps200()),
    Mistake("steps-999", "taking 999 steps", _STEPS, Steps999()),
    Mistake("steps-1001", "taking 1,001 steps", _STEPS, Steps1001()),
    Mistake(
        "gradient-n-1",
        "dividing the gradient by n - 1",
        "divide it by n",
        GradientNMinusOne(),
    ),
    Mistake(
        "gradient-sum",
        "not dividing the gradient",
        "divide it by the number of training rows",
        GradientSum(),
    ),
    Mistake("start-at-one", "starting from weights of 1", "start from 0", StartAtOne()),
    Mistake(
        "float32",
        "computing in single precision",
        "use 64-bit floats, for literals and parsing too",
        Float32(),
    ),
    Mistake(
        "strict-threshold",
        "predicting 1 only when p > 0.5",
        "use p >= 0.5",
        StrictThreshold(),
    ),
    Mistake(
        "loss-on-test",
        "taking the loss over the test rows",
        "take it over the training rows",
        LossOnTest(),
    ),
    Mistake("log10", "a base-10 logarithm in the loss", "use the natural one", Log10()),
    Mistake(
        "integer-division",
        "dividing whole numbers for the accuracy",
        "convert to floating point first",
        IntegerDivision(),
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
