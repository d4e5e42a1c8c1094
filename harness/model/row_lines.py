"""How a batch keeps its rows: a line for each, with tabs between the cells.

Where a cell holds a tab or a line break, every cell of the batch is escaped, and its name says so.
"""

import re
from collections.abc import Iterable, Iterator

from harness.model.inputs import Input

PLAIN, ESCAPED = "case.tsv", "escaped.tsv"
ESCAPES = {"\\": r"\\", "\t": r"\t", "\n": r"\n"}
_ESCAPING = str.maketrans(ESCAPES)
_MEANINGS = {escape: character for character, escape in ESCAPES.items()}
_ESCAPE = re.compile(r"\\[\\tn]")


def cells_of(given: Input, line: str) -> list[str]:
    cells = line.split("\t")
    if given.name != ESCAPED:
        return cells
    return [_ESCAPE.sub(lambda match: _MEANINGS[match[0]], cell) for cell in cells]


def each_row(given: Input) -> Iterator[list[str]]:
    return (cells_of(given, line) for line in given.read().decode().split("\n")[:-1])


def one_row(given: Input, cells: Iterable[str]) -> Input:
    """Returns one of its rows as an input of its own."""
    if given.name == ESCAPED:
        cells = (cell.translate(_ESCAPING) for cell in cells)
    return Input.of(given.path, given.name, "\t".join(cells).encode() + b"\n", rows=1)
