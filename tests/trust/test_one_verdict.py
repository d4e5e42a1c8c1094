"""One input has one verdict, and any change beyond the noise of doubles makes it red."""

import json
import random
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from harness.compare.comparison import compare
from harness.model import STDOUT, Answer, Rules
from tests.repositories import repository
from tests.trust.support import does, everywhere, pair, printing, verdicts

# Each function builds a suite of two programs that agree or, if asked, differ in one place.


def amounts(rng, differ):
    old = [f"{rng.uniform(1, 9000):.2f}" for _ in range(4)]
    new, at = list(old), rng.randrange(4)
    if differ:
        new[at] = f"{float(old[at]) * 1.01 + 0.01:.2f}"
    return old, new


def text(root, rng, differ):
    old, new = ("".join(f"paid {n} EUR\n" for n in side) for side in amounts(rng, differ))
    noise = f"{old}0.30000000000000004\n", f"{new}0.3\n"
    return printing(root, *noise)


def binary(root, rng, differ):
    old = b"\0" + rng.randbytes(40)
    new = bytearray(old)
    new[rng.randrange(41)] ^= differ
    return printing(root, old, bytes(new))


def nested(root, rng, differ):
    old, new = ({"id": "a", "amounts": list(map(float, side))} for side in amounts(rng, differ))
    texts = json.dumps(old), json.dumps(new, indent=1, sort_keys=True)
    return pair(root, *(does("", {"out.json": each}) for each in texts))


def files(root, rng, differ):
    old = {"a.txt": "1\n", "deep/b.dat": rng.randbytes(9), "empty": ""}
    changes = [old | {"extra": ""}, old | {"a.txt": "2\n"}, old | {"stock.txt": None}]
    changes.append({name: content for name, content in old.items() if name != "empty"})
    new = rng.choice(changes) if differ else old
    return pair(root, does("ok\n", old), does("ok\n", new), files={"stock.txt": "1\n"})


def status(root, rng, differ):
    old, other = rng.sample([0, 1, 4, 125], 2)
    programs = (does("report\n", status=each) for each in (old, other if differ else old))
    return pair(root, *programs, {"status": old} if old else {})


def metrics(root, rng, differ):
    old, new = amounts(rng, differ)
    sides = old, [f"{each}001" for each in new]
    printed = ("".join(f"m{at} {n}\n" for at, n in enumerate(side)) for side in sides)
    return printing(root, *printed, outputs={f"m{at}": "number" for at in range(4)})


def rows(root, rng, differ):
    old, new = amounts(rng, differ)
    sides = {"old": old, "new": [f"{each}001" for each in new]}
    ports = {
        name: {"run": f"while read -r row; do printf '%s\\t%s\\t%s\\t%s\\n' {' '.join(side)}; done"}
        for name, side in sides.items()
    }
    problem = {
        "reference": "old",
        "inputs": {"x": "number"},
        "outputs": dict.fromkeys("abcd", "number"),
        "cases": {"t": {"vectors": "t.csv"}},
    }
    return repository(root, problem, ports, {"t.csv": "x\n1\n2\n"})


@pytest.mark.parametrize(
    ("seed", "differ"), [(0, False), (1, False), *((n, True) for n in range(4))]
)
@pytest.mark.parametrize("make", [text, binary, nested, files, status, metrics, rows])
def test_every_command_gives_the_same_verdict(tmp_path, make, seed, differ):
    assert verdicts(make(tmp_path, random.Random(seed), differ)) == everywhere(int(differ))


def agree(one, other):
    """The verdict, which depends neither on who is the reference nor on aligning lines."""
    found = {
        compare(*sides, Rules(), align).agrees
        for sides in ((one, other), (other, one))
        for align in (True, False)
    }
    assert len(found) == 1
    return found.pop()


def printed(content, name=STDOUT):
    return Answer(streams={STDOUT: b"", name: content})


# No run of these is long enough for a number to have noise.
PIECES = [
    *(bytes([c]) for c in b"ab019 \t\r\n.,-+:\0\x0c\x1c\x85\xff\xfe"),
    b"\xef\xbb\xbf",
    b"nan",
]
CONTENT = st.lists(st.sampled_from(PIECES), max_size=5).map(b"".join)


@settings(max_examples=1000)
@given(CONTENT, CONTENT, CONTENT, CONTENT, st.sampled_from([STDOUT, "out.txt", "POSTED"]))
def test_any_change_to_text_or_bytes_is_red(before, old, new, after, name):
    one, other = (printed(before + each + after, name) for each in (old, new))
    assert agree(one, other) == (old == new)


@settings(max_examples=300)
@given(st.integers(-(10**30), 10**30), st.integers(0, 4), st.sampled_from([STDOUT, "a.json"]))
def test_the_last_digit_of_an_amount_counts_however_large_it_is(units, decimals, name):
    def spelt(number):
        whole, fraction = divmod(abs(number), 10**decimals)
        return f"[{'-' * (number < 0)}{whole}" + (f".{fraction:0{decimals}}]" if decimals else "]")

    assert not agree(*(printed(spelt(each).encode(), name) for each in (units, units + 1)))


@settings(max_examples=300)
@given(st.floats(1e-300, 1e300), st.sampled_from([STDOUT, "a.json"]))
def test_only_the_noise_of_doubles_is_forgiven(number, name):
    old, noisy, wrong = (
        printed(f"[{number * factor:.16e}]".encode(), name) for factor in (1, 1 + 1e-14, 1 + 1e-11)
    )
    assert agree(old, noisy)
    assert not agree(old, wrong)


WORDS = st.sampled_from(["", "a", "b", "a.b", "a[0]", "[0]", "0", "1", "null", "true", "[]", '"'])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=700)
@given(VALUES, VALUES)
def test_json_agrees_only_where_its_values_are_equal(old, new):
    one, other = printed(json.dumps(old).encode(), "a.json"), json.dumps(new, indent=1).encode()
    are_equal = json.dumps(old, sort_keys=True) == json.dumps(new, sort_keys=True)
    assert agree(one, printed(other, "a.json")) == are_equal


FILES = st.dictionaries(st.sampled_from(["a", "b/c", "d.json"]), st.sampled_from([None, b"", b"1"]))


@settings(max_examples=200)
@given(FILES, FILES)
def test_any_change_to_which_files_are_written_or_removed_is_red(old, new):
    assert agree(*(Answer(streams={STDOUT: b"ok", **each}) for each in (old, new))) == (old == new)


@given(st.integers(0, 125), st.integers(0, 125))
def test_any_change_to_the_status_is_red(old, new):
    assume(old != new)
    assert not agree(*(replace(printed(b"ok"), status=each) for each in (old, new)))
