"""Values that are wrong for no nameable reason get no cause, and no remedy."""

import random

from tests.causes.support import FORMS, of_separate_metrics

KINDS = {
    "integers": lambda rng: str(rng.randint(-500, 5000)),
    "counts": lambda rng: str(rng.randint(0, 100)),
    "ids": lambda rng: str(rng.getrandbits(rng.choice((31, 32, 63, 64)))),
    "times": lambda rng: str(rng.randint(1_600_000_000, 1_600_090_000)),
    "money": lambda rng: f"{rng.uniform(-100, 10 ** rng.randint(1, 6)):.2f}",
    "tenths": lambda rng: f"{rng.uniform(0, 20):.1f}",
    "doubles": lambda rng: repr(rng.gauss(0, 1) * 10 ** rng.randint(-6, 6)),
    "bits": lambda rng: rng.choice("01"),
    "truth values": lambda rng: rng.choice(("true", "false")),
}


def nearby(rng, value):
    """Returns a number written like this one, and up to a tenth off."""
    number = float(value) * (1 + rng.uniform(-0.1, 0.1))
    decimals = len(value.partition(".")[2])
    return f"{number:.{decimals}f}" if decimals <= 2 and "e" not in value else repr(number)


def wrong_pair(rng):
    kind, size = rng.choice(list(KINDS)), rng.choice((1, 1, 2, 2, 3, 3, 8, 40))
    draw, share = KINDS[kind], rng.choice((0.2, 0.6, 1))
    is_near = kind not in ("bits", "truth values") and rng.random() < 0.4
    while True:
        expected = [draw(rng) for _ in range(size)]
        others = [nearby(rng, value) if is_near else draw(rng) for value in expected]
        actual = [a if rng.random() < share else e for e, a in zip(expected, others, strict=True)]
        if [value.lstrip("-0.") for value in actual] != [value.lstrip("-0.") for value in expected]:
            return expected, actual


def claims(seed, count):
    rng, forms = random.Random(seed), FORMS | {"metrics": of_separate_metrics}
    for _ in range(count):
        form, (expected, actual) = rng.choice(list(forms)), wrong_pair(rng)
        if findings := forms[form](expected, actual).findings:
            yield form, expected, actual, findings


def test_nothing_is_said_of_a_thousand_wrong_answers():
    assert list(claims(seed=1, count=1000)) == []
