"""Logistic regression by mini-batch descent with weight decay."""

import csv
import math
import sys
from collections import Counter
from operator import mul
from typing import NamedTuple

RATE = 0.01
DECAY = 0.0001
EPOCHS = 1000
BATCH_SIZE = 10
REPORT_EVERY = 200
MODULUS = 2147483647
STATES = ("michigan", "nebraska", "oklahoma")
POLITICS = ("conservative", "moderate", "liberal")
INPUTS = ("age", *STATES, "income", *POLITICS)


class Example(NamedTuple):
    x: list[float]
    y: int


class Model(NamedTuple):
    weights: list[float]
    bias: float


class Generator:
    """Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused."""

    def __init__(self) -> None:
        table = [0] * 56
        table[55] = a = 161803398
        b = 1
        for i in range(1, 55):
            table[21 * i % 55] = b
            a, b = b, (a - b) % MODULUS
        for _ in range(4):
            for i in range(1, 56):
                table[i] = (table[i] - table[1 + (i + 30) % 55]) % MODULUS
        self.table, self.first, self.second = table, 0, 21

    def draw(self) -> float:
        self.first = self.first % 55 + 1
        self.second = self.second % 55 + 1
        self.table[self.first] = (self.table[self.first] - self.table[self.second]) % MODULUS
        return self.table[self.first] / MODULUS


def encode(age: float, state: str, income: float, politics: str) -> list[float]:
    return [
        age / 100,
        *(float(state == name) for name in STATES),
        income / 100000,
        *(float(politics == name) for name in POLITICS),
    ]


def number(text: str) -> float:
    value = float(text)
    if not math.isfinite(value):
        raise ValueError(f"not a number: {text}")
    return value


def read_people(path: str) -> tuple[list[Example], list[Example]]:
    """The training rows and the test rows."""
    splits: dict[str, list[Example]] = {"train": [], "test": []}
    with open(path, newline="") as file:
        for row in csv.DictReader(file):
            # DictReader pads a short row with None, and files a long row's rest under None.
            if None in row or None in row.values():
                raise ValueError(f"wrong number of cells in a row of {path}")
            x = encode(number(row["age"]), row["state"], number(row["income"]), row["politics"])
            splits[row["split"]].append(Example(x, int(row["sex"] == "F")))
    return splits["train"], splits["test"]


def sigmoid(z: float) -> float:
    # math.exp raises on overflow, so it only ever sees a number at or below zero.
    small = math.exp(-abs(z))
    return 1 / (1 + small) if z >= 0 else small / (1 + small)


def probability(model: Model, x: list[float]) -> float:
    return sigmoid(sum(map(mul, model.weights, x)) + model.bias)


def shuffle(order: list[Example], generator: Generator) -> None:
    for i in range(len(order)):
        j = i + int(generator.draw() * (len(order) - i))
        order[i], order[j] = order[j], order[i]


def step(model: Model, batch: list[Example]) -> Model:
    errors = [probability(model, x) - y for x, y in batch]
    columns = zip(*(x for x, _ in batch))
    weights = [
        w - RATE * sum(map(mul, errors, column)) for w, column in zip(model.weights, columns)
    ]
    return Model(weights, model.bias - RATE * sum(errors))


def mean_squared_error(model: Model, examples: list[Example]) -> float:
    return sum((probability(model, x) - y) ** 2 for x, y in examples) / len(examples)


def fit(train: list[Example]) -> tuple[Model, dict[int, float]]:
    """The trained model, and the loss by epoch."""
    generator = Generator()
    *weights, bias = (0.02 * generator.draw() - 0.01 for _ in range(len(INPUTS) + 1))
    model, order, losses = Model(weights, bias), list(train), {}
    for epoch in range(EPOCHS):
        shuffle(order, generator)
        for start in range(0, len(order), BATCH_SIZE):
            model = step(model, order[start : start + BATCH_SIZE])
        model = Model([w * (1 - DECAY) for w in model.weights], model.bias)
        if epoch % REPORT_EVERY == 0:
            losses[epoch] = mean_squared_error(model, train)
    return model, losses


def confusion(model: Model, examples: list[Example]) -> Counter[tuple[int, int]]:
    """Counts by actual and predicted class."""
    return Counter((y, int(probability(model, x) >= 0.5)) for x, y in examples)


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def accuracy(counts: Counter[tuple[int, int]]) -> float:
    return ratio(counts[0, 0] + counts[1, 1], sum(counts.values()))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: main.py FILE")
    try:
        train, test = read_people(sys.argv[1])
    except OSError as error:
        sys.exit(f"cannot read {sys.argv[1]}: {error.strerror}")
    except ValueError as error:
        sys.exit(str(error))
    except KeyError as column:
        sys.exit(f"missing column {column}")

    model, losses = fit(train)
    counts = confusion(model, test)
    precision = ratio(counts[1, 1], counts[1, 1] + counts[0, 1])
    recall = ratio(counts[1, 1], counts[1, 1] + counts[1, 0])

    print(f"train_count {len(train)}")
    print(f"test_count {len(test)}")
    for epoch, loss in losses.items():
        print(f"loss_epoch_{epoch} {loss:.15g}")
    for name, weight in zip(INPUTS, model.weights):
        print(f"weight_{name} {weight:.15g}")
    print(f"bias {model.bias:.15g}")
    print(f"train_accuracy {accuracy(confusion(model, train)):.15g}")
    print(f"test_accuracy {accuracy(counts):.15g}")
    print(f"true_negative {counts[0, 0]}")
    print(f"false_positive {counts[0, 1]}")
    print(f"false_negative {counts[1, 0]}")
    print(f"true_positive {counts[1, 1]}")
    print(f"precision {precision:.15g}")
    print(f"recall {recall:.15g}")
    print(f"f1 {ratio(2 * precision * recall, precision + recall):.15g}")
    print(f"probability {probability(model, encode(33, 'nebraska', 50000, 'conservative')):.15g}")


if __name__ == "__main__":
    main()
