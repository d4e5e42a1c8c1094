"""The reference for logistic-sgd: the method of README.md, then its twins and mistakes."""

import math
import random
from collections.abc import Iterator
from itertools import islice

from harness.reference import Chart, Data, Grid, Metrics, Mistake, Picture, Series, Unsuitable

STATES = ("michigan", "nebraska", "oklahoma")
POLITICS = ("conservative", "moderate", "liberal")
INPUTS = ("age", *STATES, "income", *POLITICS)
PARAMETERS = (*(f"weight_{name}" for name in INPUTS), "bias")
AGE, INCOME, BIAS = INPUTS.index("age"), INPUTS.index("income"), PARAMETERS.index("bias")
NEWCOMER = {"age": "33", "state": "nebraska", "income": "50000", "politics": "conservative"}
MODULUS = 2147483647

Vector = list[float]  # one value for each of PARAMETERS
Draws = Iterator[float]
# Age, state, income and politics. Four of the six one-hot inputs are 0 and add nothing to any sum,
# so state and politics are kept as the places in INPUTS of the two that are 1.
Person = tuple[float, int, float, int]
Example = tuple[Person, int]


def subtractive() -> Iterator[int]:
    """The values r of Knuth's subtractive generator, as .NET seeds it from 0."""
    table = [0] * 56  # numbered from 1
    table[55] = 161803398
    a, b = table[55], 1
    for i in range(1, 55):
        table[21 * i % 55] = b
        a, b = b, (a - b) % MODULUS
    for i in [*range(1, 56)] * 4:
        table[i] = (table[i] - table[1 + (i + 30) % 55]) % MODULUS
    first, second = 0, 21
    while True:
        first, second = first % 55 + 1, second % 55 + 1
        table[first] = (table[first] - table[second]) % MODULUS
        yield table[first]


def encode(row: dict[str, str]) -> Person:
    age, income = float(row["age"]) / 100, float(row["income"]) / 100000
    return age, INPUTS.index(row["state"]), income, INPUTS.index(row["politics"])


def sigmoid(z: float) -> float:
    """1 / (1 + exp(-z)), in a form that cannot overflow."""
    return 0.5 + 0.5 * math.tanh(z / 2)


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


class Method:
    """Mini-batch descent with weight decay."""

    rate = 0.01
    decay = 0.0001
    epochs = 1000
    batch_size = 10
    class_one = "F"
    threshold = 0.5

    def __call__(self, data: Data) -> Metrics:
        train, test = self.examples(data, "train"), self.examples(data, "test")
        history = list(self.descend(train))
        losses = {
            f"loss_epoch_{epoch}": self.loss(history[epoch], train)
            for epoch in range(0, self.epochs, 200)
        }
        model = history[-1]
        (tn, fp), (fn, tp) = self.confusion(model, test)
        (right_zeros, _), (_, right_ones) = self.confusion(model, train)
        precision, recall = ratio(tp, tp + fp), ratio(tp, tp + fn)
        return {
            "train_count": len(train),
            "test_count": len(test),
            **losses,
            **dict(zip(PARAMETERS, model, strict=True)),
            "train_accuracy": (right_zeros + right_ones) / len(train),
            "test_accuracy": (tn + tp) / len(test),
            "true_negative": tn,
            "false_positive": fp,
            "false_negative": fn,
            "true_positive": tp,
            "precision": precision,
            "recall": recall,
            "f1": ratio(2 * precision * recall, precision + recall),
            "probability": self.probability(model, encode(NEWCOMER)),
        }

    def examples(self, data: Data, split: str) -> list[Example]:
        rows = (row for row in data.rows if row["split"] == split)
        return [(encode(row), int(row["sex"] == self.class_one)) for row in rows]

    def descend(self, train: list[Example]) -> Iterator[Vector]:
        """The model after each epoch."""
        draws = self.draws()
        model = self.initial_model(draws)
        for order in self.orders(train, draws):
            for batch in self.batches(order):
                model = self.step(model, batch)
            model = self.shrink(model)
            yield model

    def draws(self) -> Draws:
        return (r / MODULUS for r in subtractive())

    def initial_model(self, draws: Draws) -> Vector:
        return [0.02 * u - 0.01 for u in islice(draws, len(PARAMETERS))]

    def orders(self, train: list[Example], draws: Draws) -> Iterator[list[Example]]:
        """The rows for each epoch, shuffled from where the last epoch left them."""
        order = train
        for _ in range(self.epochs):
            order = self.shuffled(order, draws)
            yield order

    def shuffled(self, rows: list[Example], draws: Draws) -> list[Example]:
        order, n = list(rows), len(rows)
        for i, u in enumerate(islice(draws, n)):
            j = i + math.floor(u * (n - i))
            order[i], order[j] = order[j], order[i]
        return order

    def batches(self, order: list[Example]) -> Iterator[list[Example]]:
        for start in range(0, len(order), self.batch_size):
            yield order[start : start + self.batch_size]

    def step(self, model: Vector, batch: list[Example]) -> Vector:
        gradient = self.gradient(model, batch)
        return [value - self.rate * gradient[j] for j, value in enumerate(model)]

    def gradient(self, model: Vector, batch: list[Example]) -> Vector:
        """The batch's sum of (p - y) times the input."""
        sums = [0.0] * len(model)
        for person, y in batch:
            error = self.probability(model, person) - y
            age, state, income, politics = person
            sums[AGE] += error * age
            sums[state] += error
            sums[INCOME] += error * income
            sums[politics] += error
            sums[BIAS] += error
        return sums

    def probability(self, model: Vector, person: Person) -> float:
        age, state, income, politics = person
        return sigmoid(
            model[AGE] * age + model[state] + model[INCOME] * income + model[politics] + model[BIAS]
        )

    def shrink(self, model: Vector) -> Vector:
        *weights, bias = model
        return [*(weight * (1 - self.decay) for weight in weights), bias]

    def loss(self, model: Vector, rows: list[Example]) -> float:
        squares = ((self.probability(model, person) - y) ** 2 for person, y in rows)
        return math.fsum(squares) / len(rows)

    def confusion(self, model: Vector, rows: list[Example]) -> list[list[int]]:
        """Counts by actual class, then by predicted class."""
        counts = [[0, 0], [0, 0]]
        for person, y in rows:
            counts[y][self.probability(model, person) >= self.threshold] += 1
        return counts


solve = Method()


# Twins: the same method with other rounding errors. Their thresholds lie just either side of 0.5,
# so a row on the boundary changes class in one of them.


class SummedBackwards(Method):
    threshold = 0.5 + 1e-8

    def gradient(self, model: Vector, batch: list[Example]) -> Vector:
        return super().gradient(model, batch[::-1])

    def probability(self, model: Vector, person: Person) -> float:
        age, state, income, politics = person
        return sigmoid(
            model[BIAS] + model[politics] + model[INCOME] * income + model[state] + model[AGE] * age
        )


def fixed(value: float) -> float:
    """Rounded to 12 decimals."""
    return (value * 1e12 + 0.5) // 1 / 1e12


class FixedPoint(Method):
    threshold = 0.5 - 1e-8

    def examples(self, data: Data, split: str) -> list[Example]:
        return [
            ((fixed(age), state, fixed(income), politics), y)
            for (age, state, income, politics), y in super().examples(data, split)
        ]

    def step(self, model: Vector, batch: list[Example]) -> Vector:
        return [fixed(value) for value in super().step(model, batch)]

    def probability(self, model: Vector, person: Person) -> float:
        return fixed(super().probability(model, person))


TWINS = [SummedBackwards(), FixedPoint()]


# Mistakes: each overrides what it gets wrong.


class BatchMean(Method):
    def gradient(self, model: Vector, batch: list[Example]) -> Vector:
        return [slope / len(batch) for slope in super().gradient(model, batch)]


class DecayBias(Method):
    def shrink(self, model: Vector) -> Vector:
        return [value * (1 - self.decay) for value in model]


class BiasZero(Method):
    def initial_model(self, draws: Draws) -> Vector:
        return [*super().initial_model(islice(draws, len(INPUTS))), 0.0]


class DecayPerBatch(Method):
    def step(self, model: Vector, batch: list[Example]) -> Vector:
        return super().shrink(super().step(model, batch))

    def shrink(self, model: Vector) -> Vector:
        return model


class NoDecay(Method):
    decay = 0.0


class OrderReset(Method):
    def orders(self, train: list[Example], draws: Draws) -> Iterator[list[Example]]:
        for _ in range(self.epochs):
            yield self.shuffled(train, draws)


class ShuffleSkipsLast(Method):
    def shuffled(self, rows: list[Example], draws: Draws) -> list[Example]:
        return super().shuffled(rows, islice(draws, len(rows) - 1))


class ShortBatchDropped(Method):
    def batches(self, order: list[Example]) -> Iterator[list[Example]]:
        return (batch for batch in super().batches(order) if len(batch) == self.batch_size)


class OwnGenerator(Method):
    def draws(self) -> Draws:
        return iter(random.Random(0).random, None)


class LossBeforeDecay(Method):
    def loss(self, model: Vector, rows: list[Example]) -> float:
        *weights, bias = model
        undecayed = [*(weight / (1 - self.decay) for weight in weights), bias]
        return super().loss(undecayed, rows)


class ClassesSwapped(Method):
    class_one = "M"


_DECAY = "multiply the eight weights by 1 - 0.0001 once, at the end of each epoch"
MISTAKES = [
    Mistake("batch-mean", "averaging each batch's gradient", "sum it", BatchMean()),
    Mistake("decay-bias", "decaying the bias too", "decay the weights alone", DecayBias()),
    Mistake(
        "bias-zero",
        "starting the bias at 0 without a draw",
        "give it the ninth draw",
        BiasZero(),
    ),
    Mistake("decay-per-batch", "decaying after each batch", _DECAY, DecayPerBatch()),
    Mistake("no-decay", "leaving out the weight decay", _DECAY, NoDecay()),
    Mistake(
        "order-reset",
        "putting the rows back in file order each epoch",
        "shuffle the list as the last epoch left it",
        OrderReset(),
    ),
    Mistake(
        "shuffle-skips-last",
        "a shuffle that skips its last draw",
        "draw for every i up to n - 1, though the last swap moves nothing",
        ShuffleSkipsLast(),
    ),
    Mistake(
        "short-batch-dropped",
        "dropping a last batch of fewer than 10 rows",
        "learn from it like any other",
        ShortBatchDropped(),
    ),
    Mistake(
        "own-generator",
        "drawing from Python's own generator",
        "write the subtractive generator of the method",
        OwnGenerator(),
    ),
    Mistake(
        "loss-before-decay",
        "recording the loss before the epoch's decay",
        "decay first",
        LossBeforeDecay(),
    ),
    Mistake("classes-swapped", "taking M as class 1", "F is class 1", ClassesSwapped()),
]


def check(data: Data) -> None:
    for split, rows in (("train", "training"), ("test", "test")):
        if all(row["split"] != split for row in data.rows):
            raise Unsuitable(f"there are no {rows} rows: column 'split' never says '{split}'")


def generate(rng: random.Random) -> Data:
    """Mostly small tables, from balanced to one-sided, now and then with a far income."""
    size = rng.randint(200, 400) if rng.random() < 0.03 else rng.randint(2, 45)
    truth = [rng.gauss(0, rng.choice([1, 6])) for _ in PARAMETERS]
    columns = rng.sample(["sex", "age", "state", "income", "politics", "split"], 6)
    decimals = rng.choice([0, 2])
    rows = []
    for _ in range(size):
        split = "train" if rng.random() < 0.7 else "test"
        income = rng.uniform(15000, 120000)
        if rng.random() < 0.04:
            income *= rng.choice([-1, 1]) * (5000 if split == "test" else 8)
        row = {
            "age": f"{rng.uniform(18, 90):.{decimals}f}",
            "state": rng.choice(STATES),
            "income": f"{income:.{decimals}f}",
            "politics": rng.choice(POLITICS),
            "split": split,
        }
        row["sex"] = "F" if rng.random() < solve.probability(truth, encode(row)) else "M"
        rows.append({column: row[column] for column in columns})
    return Data.from_rows(rows)


def pictures(data: Data) -> list[Picture]:
    train = solve.examples(data, "train")
    models = list(solve.descend(train))
    losses = [(epoch, solve.loss(models[epoch], train)) for epoch in range(0, len(models), 5)]
    series = [Series("training", losses), Series("reported", losses[::40], "dots")]
    return [
        Chart("The loss by epoch", "epoch", "mean squared error", series),
        Grid(
            "The confusion matrix on the test rows",
            ["actual M", "actual F"],
            ["predicted M", "predicted F"],
            solve.confusion(models[-1], solve.examples(data, "test")),
        ),
    ]
