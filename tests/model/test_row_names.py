"""Each row has a key of its own, which picks out that row alone when it is pasted."""

import random
from functools import partial
from pathlib import Path

import yaml

from harness.model import Case, Input, Rules
from harness.model.row_inputs import Rows
from harness.model.row_names import excused_rows, with_keys
from harness.model.rows import rows_of
from harness.report.failures import waiver_keys
from harness.support.frames import pl
from harness.support.text import printable


def keyed(*batches):
    """Each batch is a list of lines with their names."""
    given, cases = Input.of(Path("t.json"), "case.tsv", b""), []
    for batch in batches:
        lines, names = zip(*batch, strict=True)
        rows = partial(Rows, given, ["x"], pl.Series(lines), pl.Series(names, dtype=pl.String))
        cases.append(Case("t", given, Rules(), rows=rows))
    return [rows_of(batch) for batch in with_keys(cases[0], cases)]


def test_repeats_are_numbered_across_batches_and_names_come_before_lines():
    first, second = keyed([(1, "a"), (7, None), (8, " ")], [(8, None), (9, "a"), (10, "7")])
    assert first.keys.to_list() == ["a", "7#2", "8"]
    assert second.keys.to_list() == ["8#2", "a#2", "7"]


def test_any_pasted_key_excuses_its_row_and_no_other():
    pieces = [*"a12-,: #\n\t\"'\\[é\u202e\x1b😀", "##[", "#2", ": ", "0"]
    draw = random.Random(1)
    names = ["".join(draw.choices(pieces, k=draw.randrange(5))) for _ in range(400)]
    (rows,) = keyed([(index // 2 + 1, name) for index, name in enumerate([*names, "x" * 5000])])
    for index, key in enumerate(rows.keys):
        (pasted,) = waiver_keys(f"p/t:{key}")
        assert printable(pasted) == pasted
        (read,) = yaml.safe_load(f"{pasted}: why")
        assert excused_rows(rows, [read.removeprefix("p/t:")]).arg_true().to_list() == [index]
