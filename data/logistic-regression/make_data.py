"""Draws the case files of logistic-regression. expected.yaml says what each is there to catch."""

import math
import random
from pathlib import Path

COLUMNS = ("hours", "sleep", "passed", "split")
Student = tuple[float, float, int]


def passes(rng: random.Random, z: float) -> int:
    return int(rng.random() < 1 / (1 + math.exp(-z)))


def table(
    rows: list[Student],
    train: int,
    decimals: int,
    columns: tuple[str, ...] = COLUMNS,
    interleave: random.Random | None = None,
) -> str:
    """The first `train` rows are the training rows."""
    lines = []
    for index, (hours, sleep, passed) in enumerate(rows):
        cells = {
            "hours": f"{hours:z.{decimals}f}",
            "sleep": f"{sleep:z.{decimals}f}",
            "passed": str(passed),
            "split": "train" if index < train else "test",
        }
        lines.append(",".join(cells[column] for column in columns))
    if interleave:
        interleave.shuffle(lines)
    return "\n".join([",".join(columns), *lines, ""])


def ordinary(rng: random.Random, size: int, base: float = -6, decimals: int = 1) -> list[Student]:
    rows = []
    for _ in range(size):
        hours, sleep = round(rng.uniform(0.5, 10), decimals), round(rng.uniform(4, 9), decimals)
        rows.append((hours, sleep, passes(rng, base + 0.6 * hours + 0.5 * sleep)))
    return rows


def students() -> str:
    rng = random.Random(20261101)
    rows = ordinary(rng, 200)
    rng.shuffle(rows)
    return table(rows, train=150, decimals=1)


def collinear() -> str:
    rng = random.Random(1)
    rows = []
    for _ in range(52):
        hours, extra = rng.uniform(1, 9), rng.gauss(0, 0.05)
        rows.append((hours, 4 + hours / 2 + extra, passes(rng, 0.3 * (hours - 5) + 30 * extra)))
    return table(rows, train=40, decimals=6)


def separable() -> str:
    rng = random.Random(2)
    rows = []
    for index in range(34):
        passed = index % 2
        gap = rng.uniform(2, 3) if index < 4 else rng.uniform(0.1, 0.3)
        rows.append((5 - gap if passed else 5 + gap, rng.uniform(4, 9), passed))
    # Test rows that all lie to one side give other statistics than the training rows.
    rows[24:] = [(hours + 0.4, sleep, passed) for hours, sleep, passed in rows[24:]]
    return table(rows, train=24, decimals=3)


def outliers() -> str:
    rng = random.Random(3)
    rows = []
    for _ in range(38):
        hours, sleep = rng.uniform(-3, 3), rng.uniform(-2, 2)
        rows.append((hours, sleep, passes(rng, 4 * hours - 2 * sleep)))
    rows += [(14, -9, 1), (-14, 9, 0)]
    far = [(9000, 1, 1), (-9000, 1, 0), (2, 25000, 0), (2, -25000, 1), (-7000, 0, 1), (1, 1, 1)]
    return table([*rows, *far], train=40, decimals=2)


def reordered() -> str:
    rng = random.Random(4)
    columns = ("split", "sleep", "passed", "hours")
    return table(ordinary(rng, 43, base=-7.3, decimals=0), 30, 0, columns, interleave=rng)


def crowd() -> str:
    return table(ordinary(random.Random(5), 331), train=310, decimals=1)


def offset() -> str:
    rows = ordinary(random.Random(6), 27, decimals=4)
    return table([(1e6 + hours, sleep - 5e5, passed) for hours, sleep, passed in rows], 20, 4)


def tiny() -> str:
    rng = random.Random(7)
    rows = []
    for _ in range(21):
        hours, extra = rng.gauss(0, 0.002), rng.gauss(0, 0.0002)
        rows.append((hours, hours + extra, passes(rng, 10000 * extra)))
    return table(rows, train=15, decimals=15)


def tie() -> str:
    # Each point appears once in each class, and scales to 0 or ±1.5 exactly. The gradient is
    # then zero in any arithmetic and any order, so every p is 0.5.
    points = [(8, 7), (2, 7), (5, 8.5), (5, 5.5), (5, 7)]
    train = [(hours, sleep, passed) for passed in (0, 1) for hours, sleep in points]
    return table([*train, (3, 6, 1), (9, 8, 1), (5, 7, 1), (6, 5, 0)], train=10, decimals=1)


def lacking() -> str:
    return "hours,passed,split\n1.5,0,train\n8.0,1,train\n3.0,0,train\n6.5,1,test\n"


CASES = (students, collinear, separable, outliers, reordered, crowd, offset, tiny, tie, lacking)

if __name__ == "__main__":
    for case in CASES:
        Path(__file__).with_name(f"{case.__name__}.csv").write_bytes(case().encode())
