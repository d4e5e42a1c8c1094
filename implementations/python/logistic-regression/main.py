"""Logistic regression by full-batch gradient descent."""

import csv
import math
import statistics
import sys
from typing import NamedTuple

RATE = 0.5
STEPS = 1000


class Student(NamedTuple):
    hours: float
    sleep: float
    passed: int


class Example(NamedTuple):
    x: tuple[float, float, float]
    y: int


def number(text: str) -> float:
    value = float(text)
    if not math.isfinite(value):
        raise ValueError(f"not a number: {text}")
    return value


def read_students(path: str) -> tuple[list[Student], list[Student]]:
    """The training rows and the test rows."""
    splits: dict[str, list[Student]] = {"train": [], "test": []}
    with open(path, newline="") as file:
        for row in csv.DictReader(file):
            # DictReader pads a short row with None, and files a long row's rest under None.
            if None in row or None in row.values():
                raise ValueError(f"wrong number of cells in a row of {path}")
            student = Student(number(row["hours"]), number(row["sleep"]), int(row["passed"]))
            splits[row["split"]].append(student)
    return splits["train"], splits["test"]


def standardise(students: list[Student], train: list[Student]) -> list[Example]:
    hours = statistics.NormalDist.from_samples(student.hours for student in train)
    sleep = statistics.NormalDist.from_samples(student.sleep for student in train)
    return [Example((1, hours.zscore(s.hours), sleep.zscore(s.sleep)), s.passed) for s in students]


def sigmoid(z: float) -> float:
    # math.exp raises on overflow, so it only ever sees a number at or below zero.
    small = math.exp(-abs(z))
    return 1 / (1 + small) if z >= 0 else small / (1 + small)


def score(weights: list[float], x: tuple[float, float, float]) -> float:
    return weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2]


def step(weights: list[float], train: list[Example]) -> list[float]:
    gradient = [0.0, 0.0, 0.0]
    for x, y in train:
        error = sigmoid(score(weights, x)) - y
        for j in range(3):
            gradient[j] += error * x[j]
    return [weights[j] - RATE * gradient[j] / len(train) for j in range(3)]


def log_loss(weights: list[float], train: list[Example]) -> float:
    scores = ((score(weights, x), y) for x, y in train)
    return statistics.fmean(max(z, 0) - y * z + math.log1p(math.exp(-abs(z))) for z, y in scores)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: main.py FILE")
    try:
        train_students, test_students = read_students(sys.argv[1])
    except OSError as error:
        sys.exit(f"cannot read {sys.argv[1]}: {error.strerror}")
    except ValueError as error:
        sys.exit(str(error))
    except KeyError as column:
        sys.exit(f"missing column {column}")
    train = standardise(train_students, train_students)
    test = standardise(test_students, train_students)

    weights = [0.0, 0.0, 0.0]
    for _ in range(STEPS):
        weights = step(weights, train)
    correct = sum((sigmoid(score(weights, x)) >= 0.5) == y for x, y in test)

    print(f"train_count {len(train)}")
    print(f"test_count {len(test)}")
    print(f"intercept {weights[0]:.15g}")
    print(f"weight_hours {weights[1]:.15g}")
    print(f"weight_sleep {weights[2]:.15g}")
    print(f"log_loss {log_loss(weights, train):.15g}")
    print(f"correct {correct}")
    print(f"accuracy {correct / len(test):.15g}")


if __name__ == "__main__":
    main()
