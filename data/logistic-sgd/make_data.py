"""Draws the case files of logistic-sgd. expected.yaml says what each is there to catch."""

import math
import random
from pathlib import Path

COLUMNS = ("sex", "age", "state", "income", "politics", "split")
STATES = {"michigan": -0.3, "nebraska": 0.4, "oklahoma": 0.0}
POLITICS = {"conservative": 0.5, "moderate": 0.0, "liberal": -0.4}
Person = dict[str, str]


def draw(seed: int, train: int, test: int, clarity: float = 1, lean: float = 0) -> list[Person]:
    """`clarity` sharpens the rule that gives each person's sex, and `lean` tilts it to F."""
    rng = random.Random(seed)
    people = []
    for index in range(train + test):
        age, income = rng.randint(18, 68), 100 * rng.randint(220, 840)
        state, politics = rng.choice(list(STATES)), rng.choice(list(POLITICS))
        z = 0.06 * (age - 43) - 0.00005 * (income - 53000) + STATES[state] + POLITICS[politics]
        sex = "F" if rng.random() < 1 / (1 + math.exp(-clarity * z - lean)) else "M"
        cells = (sex, str(age), state, f"{income}.00", politics, "test")
        people.append(dict(zip(COLUMNS, cells, strict=True)))
        if index < train:
            people[-1]["split"] = "train"
    return people


def table(people: list[Person], columns: tuple[str, ...] = COLUMNS) -> str:
    lines = (",".join(person[column] for column in columns) for person in people)
    return "\n".join([",".join(columns), *lines, ""])


def population() -> str:
    return table(draw(1, train=200, test=40))


def short_batch() -> str:
    return table(draw(2, train=23, test=9, clarity=8))


def reordered() -> str:
    people = draw(3, train=20, test=11)
    random.Random(3).shuffle(people)
    return table(people, ("split", "income", "politics", "age", "state", "sex"))


def one_sided() -> str:
    people = draw(4, train=17, test=6, lean=-30)
    people[-1]["sex"] = "F"
    return table(people)


def outliers() -> str:
    people = draw(5, train=14, test=7, clarity=8)
    incomes = {0: "640000.75", 1: "-380000", -1: "900000000", -2: "-900000000", -3: "250000000.5"}
    for index, income in incomes.items():
        people[index]["income"] = income
    people[0]["sex"], people[1]["sex"], people[2]["age"] = "M", "F", "41.5"
    return table(people)


def separable() -> str:
    people = draw(6, train=12, test=5)
    return table([p | {"sex": "F" if p["state"] == "nebraska" else "M"} for p in people])


def lacking() -> str:
    rows = [
        "F,24,michigan,liberal,train",
        "M,51,nebraska,moderate,train",
        "F,38,oklahoma,moderate,test",
    ]
    return "".join(f"{row}\n" for row in ["sex,age,state,politics,split", *rows])


CASES = (population, short_batch, reordered, one_sided, outliers, separable, lacking)

if __name__ == "__main__":
    for case in CASES:
        name = case.__name__.replace("_", "-")
        Path(__file__).with_name(f"{name}.csv").write_bytes(case().encode())
