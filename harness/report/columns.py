"""The words for a difference and for the summary of a column, and the scale of its errors."""

import math
from dataclasses import dataclass
from decimal import Decimal

from harness.model import Difference, Result
from harness.model.differences import NOTHING, ColumnSummary
from harness.model.fields import MAX_DIGITS
from harness.support.text import count, cut_around, shown_value

SHOWN_COLUMNS = 8
BLOCKS = "▁▂▃▄▅▆▇█"
BLOCKS_IN_A_LINE = 50
_SHORT = 40


def sides(difference: Difference) -> tuple[str, str]:
    """Returns what was expected and what was given, as they are shown."""
    one, other = difference.expected, difference.actual
    return NOTHING if one is None else one, NOTHING if other is None else other


def place(difference: Difference) -> str:
    """Returns where it is, and for a row of vectors, that row's inputs."""
    inputs = ", ".join(shown_value(cell, _SHORT) for cell in difference.inputs.values())
    return f"{difference.where} ({inputs})" if inputs else difference.where


def is_short(difference: Difference) -> bool:
    """Whether each side is one word, so that both read well in a sentence."""
    return all(0 < len(side) <= _SHORT and " " not in side for side in sides(difference))


def difference_sentence(difference: Difference) -> str:
    """Returns words such as `POSTED record 2, AMOUNT: 68.35, not 68.36`."""
    expected, actual = cut_around(*sides(difference), _SHORT)
    if not is_short(difference):
        expected, actual = f"‹{expected}›", f"‹{actual}›"
    return f"{difference.where}: {actual}, not {expected}"


def summary_lines(result: Result) -> list[str]:
    """Says for each column how many of its values differ, the first, and the worst."""
    wrong = [column for column in result.columns if column.first]
    lines = []
    for column in sorted(wrong, key=lambda column: -column.different)[:SHOWN_COLUMNS]:
        verb = "differs" if column.different == 1 else "differ"
        lines.append(f"{column.name}: {column.different:,} of {column.compared:,} {verb}")
        if column.first:
            lines.append(f"  first  {difference_sentence(column.first)}")
        if column.worst and column.worst != column.first:
            lines.append(f"  worst  {difference_sentence(column.worst)}")
    if len(wrong) > SHOWN_COLUMNS:
        lines.append(f"and at least {count(len(wrong) - SHOWN_COLUMNS, 'more column')}")
    return lines


def with_errors(result: Result) -> list[ColumnSummary]:
    """Returns the columns whose errors can be plotted, the worst first."""
    columns = (column for column in result.columns if len(column.digits) > 1)
    return sorted(columns, key=lambda column: (not column.different, column.worst_digits or 0))


@dataclass(frozen=True)
class Scale:
    """A log scale of relative errors, from 10 to the power of -`bottom` up to that of -`top`."""

    top: int
    bottom: int
    limit: float | None
    """The digits that the relative tolerance asks for."""

    @classmethod
    def of(cls, column: ColumnSummary, with_limit: bool = True) -> "Scale":
        limit = min(max(0, -math.log10(column.relative)), 17) if column.relative > 0 else None
        marks = [each for each in column.digits if each is not None and 0 <= each < MAX_DIGITS]
        marks += [limit] if limit is not None and with_limit else []
        return cls(math.floor(min(marks, default=0)), math.floor(max(marks, default=0)) + 1, limit)

    def height(self, digits: float | None) -> float:
        """Returns a share from 0, for no error, to 1."""
        if digits is None or not 0 <= digits < MAX_DIGITS:
            return 0
        return min(1, max(0, (self.bottom - digits) / (self.bottom - self.top)))


def power(digits: int) -> str:
    return f"1e-{digits}" if digits else "≥1"


def tolerance_words(column: ColumnSummary) -> str:
    limits = {"relative": column.relative, "absolute": column.absolute}
    words = (
        f"{Decimal(str(value)).normalize():e} {kind}" for kind, value in limits.items() if value
    )
    return " or ".join(words) or "none"


def block_plot(column: ColumnSummary) -> list[str]:
    """Returns the errors as a line of blocks, a line that marks what differs, and their key."""
    scale, stretches = Scale.of(column, with_limit=False), len(column.digits)
    width = min(stretches, BLOCKS_IN_A_LINE)
    heights = [0.0] * width
    for index, digits in enumerate(column.digits):
        at = index * width // stretches
        heights[at] = max(heights[at], scale.height(digits))
    blocks = (BLOCKS[math.ceil(height * len(BLOCKS)) - 1] if height else "·" for height in heights)
    failing = {index * width // stretches for index in column.failing}
    marks = "".join("^" if at in failing else " " for at in range(width)).rstrip()
    key = f"· none, ▁ {power(scale.bottom)} to █ {power(scale.top)}"
    key += f"{', ^ differs' if marks else ''}; tolerance {tolerance_words(column)}"
    return [line for line in ("".join(blocks), marks, key) if line]
