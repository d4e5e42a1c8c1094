import csv
import io
import random

import pytest

from harness.suite.tables import splitting
from harness.support.errors import DataError


def split(text, separator=","):
    batches = splitting.split_rows(io.StringIO(text), separator)
    return [(line, cells) for batch in batches for line, _, cells in batch.iter_rows()]


@pytest.mark.parametrize("separator", ",;\t| ")
@pytest.mark.parametrize("batch", [1, 30, 10_000])
def test_what_the_csv_module_writes_is_read_back_with_its_lines(monkeypatch, separator, batch):
    monkeypatch.setattr(splitting, "BATCH_CHARACTERS", batch)
    rng, text, rows = random.Random(batch), io.StringIO(), []
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL, lineterminator="\n")
    for _ in range(40):
        cells = ["".join(rng.choices('a,;|\t "\n#é', k=rng.randint(0, 4))) for _ in range(3)]
        rows.append((text.getvalue().count("\n") + 1, cells))
        writer.writerow(cells)
    assert split(text.getvalue(), separator) == rows


def test_a_quote_that_does_not_enclose_a_cell_is_text():
    assert split('5" disk, "a" or "b"\n\nc') == [
        (1, ['5" disk', '"a" or "b"']),
        (2, [""]),
        (3, ["c"]),
    ]


@pytest.mark.parametrize(
    ("text", "told"), [('a\n"b\n' + "c\n" * 99, "never closed"), ("a\n" + "b" * 99, "over 9")]
)
def test_an_endless_row_is_refused_by_its_line(monkeypatch, text, told):
    monkeypatch.setattr(splitting, "BATCH_CHARACTERS", 2)
    monkeypatch.setattr(splitting, "MAX_LINE", 9)
    with pytest.raises(DataError, match=told) as caught:
        split(text)
    assert caught.value.line == 2
