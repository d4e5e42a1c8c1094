"""The reference for logistic-sgd: the method of README.md, with a dial for each mistake."""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import mul
from typing import Literal

from harness.reference import Chart, Data, Grid, Metrics, Mistake, Picture, Series, Unsuitable

STATES = ("michigan", "nebraska", "oklahoma")
POLITICS = ("conservative", "moderate", "liberal")
PARAMETERS = (*(f"weight_{name}" for name in ("age", *STATES, "income", *POLITICS)), "bias")
NEWCOMER = {"age": "33", "state": "nebraska", "income": "50000", "politics": "conservative"}
MODULUS = 2147483647

Vector = list[float]
Example = tuple[Vector, int]


def subtractive() -> Iterator[int]:
    """The values r of Knuth's subtractive generator, as .NET seeds it from 0."""
    table = {55: 161803398}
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


def mersenne() -> Iterator[float]:
    return iter(random.Random(0).random, None)


def encode(row: dict[str, str]) -> Vector:
    """The eight inputs, and a constant 1 so that the bias is a ninth parameter."""
    return [
        float(row["age"]) / 100,
        *(float(row["state"] == state) for state in STATES),
        float(row["income"]) / 100000,
        *(float(row["politics"] == leaning) for leaning in POLITICS),
        1.0,
    ]


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@dataclass(frozen=True)
class Method:
    """The defaults are the method. Any other setting is a mistake or a twin."""

    rate: float = 0.01
    epochs: int = 1000
    decay: float = 0.0001
    decay_after: Literal["epoch", "batch"] = "epoch"
    decayed: int = 8
    batch_mean: bool = False
    keep_short_batch: bool = True
    draw_bias: bool = True
    reset_order: bool = False
    last_draw: bool = True
    loss_before_decay: bool = False
    class_one: str = "F"
    threshold: float = 0.5
    draws: Callable[[], Iterator[float]] = lambda: (r / MODULUS for r in subtractive())
    store: Callable[[float], float] = float
    total: Callable[[Iterable[float]], float] = math.fsum

    def __call__(self, data: Data) -> Metrics:
        train, test = self.examples(data, "train"), self.examples(data, "test")
        history = list(self.descend(train))
        losses = {
            f"loss_epoch_{epoch}": self.loss(history[epoch][not self.loss_before_decay], train)
            for epoch in range(0, 1000, 200)
        }
        model = history[-1][1]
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
        return [([*map(self.store, encode(r))], int(r["sex"] == self.class_one)) for r in rows]

    def probability(self, model: Vector, x: Vector) -> float:
        return self.store(0.5 + 0.5 * math.tanh(self.total(map(mul, model, x)) / 2))

    def descend(self, train: list[Example]) -> Iterator[tuple[Vector, Vector]]:
        """Each epoch's parameters, before and after its decay."""
        draws, n = self.draws(), len(train)
        model = [0.02 * next(draws) - 0.01 for _ in range(8)]
        model.append(0.02 * next(draws) - 0.01 if self.draw_bias else 0.0)
        order = list(train)
        for _ in range(self.epochs):
            if self.reset_order:
                order = list(train)
            for i in range(n if self.last_draw else n - 1):
                j = i + int(next(draws) * (n - i))
                order[i], order[j] = order[j], order[i]
            for start in range(0, n if self.keep_short_batch else n - 9, 10):
                model = self.learn(model, order[start : start + 10])
                if self.decay_after == "batch":
                    model = self.shrink(model)
            before, model = model, self.shrink(model) if self.decay_after == "epoch" else model
            yield before, model

    def learn(self, model: Vector, batch: list[Example]) -> Vector:
        pace = self.rate / len(batch) if self.batch_mean else self.rate
        errors = [self.probability(model, x) - y for x, y in batch]
        columns = zip(*(x for x, _ in batch), strict=True)
        return [
            self.store(value - pace * self.total(map(mul, errors, column)))
            for value, column in zip(model, columns, strict=True)
        ]

    def shrink(self, model: Vector) -> Vector:
        return [value * (1 - self.decay) for value in model[: self.decayed]] + model[self.decayed :]

    def loss(self, model: Vector, rows: list[Example]) -> float:
        return self.total((self.probability(model, x) - y) ** 2 for x, y in rows) / len(rows)

    def confusion(self, model: Vector, rows: list[Example]) -> list[list[int]]:
        """Counts by actual class, then by predicted class."""
        counts = [[0, 0], [0, 0]]
        for x, y in rows:
            counts[y][self.probability(model, x) >= self.threshold] += 1
        return counts


def fixed(value: float) -> float:
    return (value * 1e12 + 0.5) // 1 / 1e12


solve = Method()

TWINS = [
    Method(total=lambda values: sum(reversed(list(values))), threshold=0.5 + 1e-8),
    Method(total=sum, store=fixed, threshold=0.5 - 1e-8),
]

_DECAY = "multiply the eight weights by 1 - 0.0001 once, at the end of each epoch"
MISTAKES = [
    Mistake("batch-mean", "averaging each batch's gradient", "sum it", Method(batch_mean=True)),
    Mistake("decay-bias", "decaying the bias too", "decay the weights alone", Method(decayed=9)),
    Mistake(
        "bias-zero",
        "starting the bias at 0 without a draw",
        "give it the ninth draw",
        Method(draw_bias=False),
    ),
    Mistake("decay-per-batch", "decaying after each batch", _DECAY, Method(decay_after="batch")),
    Mistake("no-decay", "leaving out the weight decay", _DECAY, Method(decay=0)),
    Mistake(
        "order-reset",
        "putting the rows back in file order each epoch",
        "shuffle the list as the last epoch left it",
        Method(reset_order=True),
    ),
    Mistake(
        "shuffle-skips-last",
        "a shuffle that skips its last draw",
        "draw for every i up to n - 1, though the last swap moves nothing",
        Method(last_draw=False),
    ),
    Mistake(
        "short-batch-dropped",
        "dropping a last batch of fewer than 10 rows",
        "learn from it like any other",
        Method(keep_short_batch=False),
    ),
    Mistake(
        "own-generator",
        "drawing from Python's own generator",
        "write the subtractive generator of the method",
        Method(draws=mersenne),
    ),
    Mistake(
        "loss-before-decay",
        "recording the loss before the epoch's decay",
        "decay first",
        Method(loss_before_decay=True),
    ),
    Mistake("classes-swapped", "taking M as class 1", "F is class 1", Method(class_one="M")),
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
    models = [after for _, after in solve.descend(train)]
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
