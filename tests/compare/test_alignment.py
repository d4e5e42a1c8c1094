"""A missing line is one difference, in short output and in long."""

import random

import pytest

from tests.compare.support import compared, found


def numbered(count, noise=0.0):
    return [f"step {n} loss {1 / (n + 3) * (1 + noise):.17f}\n" for n in range(count)]


@pytest.mark.parametrize("count", [100, 20_000])
@pytest.mark.parametrize("noise", [0, 1e-13])
def test_lines_that_are_missing_added_and_wrong_count_once_each(count, noise):
    actual = numbered(count, noise)
    actual[count - 5] = actual[count - 5].replace("loss 0", "loss 1")
    actual.insert(count // 2, "warning\n")
    del actual[count // 4], actual[10]
    differences = found("".join(numbered(count)), "".join(actual), relative="1e-9")
    assert [(where, e is None, a is None) for where, e, a in differences] == [
        ("line 11", False, True),
        (f"line {count // 4 + 1}", False, True),
        (f"line {count // 2 - 1}", True, False),
        (f"line {count - 5}", False, False),
    ]


def test_a_missing_heading_does_not_shift_lines_that_are_all_wrong():
    differences = found("Report\nal 1.5\nbo 2.5\n", "al 3.0\nbo 5.0\n")
    assert [sides for _, *sides in differences] == [
        ["Report", None],
        ["al 1.5", "al 3.0"],
        ["bo 2.5", "bo 5.0"],
    ]


def test_a_block_longer_than_a_window_may_be_missing():
    lines = numbered(30_000)
    assert compared("".join(lines), "".join(lines[:100] + lines[10_100:])).different == 10_000


@pytest.mark.parametrize("seed", range(20))
def test_every_line_is_in_exactly_one_pair(seed):
    rng = random.Random(seed)
    sides = [rng.choices("abc", k=rng.choice([0, 5, 3000, 9000])) for _ in range(2)]
    (pairing,) = compared(*("".join(f"{line}\n" for line in side) for side in sides)).every_pairing
    for side, lines in zip((pairing.expected, pairing.actual), sides, strict=True):
        assert [at for at in side.indices if at >= 0] == list(range(len(lines)))
