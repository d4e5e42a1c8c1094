"""Applies `where`, `unless`, `refused` and `id` to rows, whatever kind of file they are from."""

from harness.model.numbers import TRUTH_VALUES
from harness.model.row_inputs import NAME
from harness.model.rows import REFUSED
from harness.model.vectors import Selection
from harness.support.errors import DataError
from harness.support.frames import pl
from harness.support.text import clip, listing

BETWEEN_ITEMS = "\x1f"
"""Joins the items of a list, of which any may meet a condition."""
_SHOWN = 12
_TRUTHS = TRUTH_VALUES | {"on": "true", "off": "false"}


def field(name: str) -> str:
    """Returns the label of the column for a field that names or chooses rows."""
    return f"field {name}"


class Filters:
    """Sees all the rows of a case, so it can tell when a condition has met none."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.left_out = 0
        self.known_fields: list[str] = []
        """What the files call their fields, for a hint."""
        self._met: set[tuple[str, str | None]] = set()
        self._samples: dict[str, dict[str, None]] = {name: {} for name in selection.fields}

    def apply(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Returns the rows that count, with `REFUSED` set, and with a `NAME` if there is an id."""
        chosen = self.selection
        if not chosen.fields:
            return rows
        items = {name: rows[field(name)].str.split(BETWEEN_ITEMS) for name in chosen.fields}
        for name, samples in self._samples.items():
            if len(samples) <= _SHOWN:
                found = items[name].explode().drop_nulls().unique(maintain_order=True)
                samples |= dict.fromkeys(found.head(_SHOWN + 1))
        kept, refused = pl.repeat(True, len(rows), eager=True), rows[REFUSED]
        for name, values in chosen.where.items():
            kept &= self._meets(name, items[name], values)
        for name, values in chosen.unless.items():
            kept &= ~self._meets(name, items[name], values)
        for name, values in chosen.refused.items():
            refused |= self._meets(name, items[name], values)
        rows = rows.with_columns(refused.alias(REFUSED))
        if chosen.id:
            name_of_row = pl.col(field(chosen.id)).str.replace_all(BETWEEN_ITEMS, " ")
            rows = rows.with_columns(name_of_row.replace("", None).alias(NAME))
        self.left_out += int((~kept).sum())
        return rows.filter(kept)

    def _meets(self, name: str, items: pl.Series, values: tuple[str, ...]) -> pl.Series:
        meets = pl.repeat(False, len(items), eager=True)
        for value in values or [None]:
            found = items.list.eval(_is(value)).list.any().fill_null(False)
            if found.any():
                self._met.add((name, value))
            meets |= found
        return meets

    def refuse_unmet(self) -> None:
        """A misspelt field or value would leave the wrong rows out, or in."""
        if (name := self.selection.id) and not self._samples[name]:
            raise DataError(f"`id`: no row has '{name}'", self._what_there_is(name))
        for key, conditions in self.selection.conditions.items():
            for name, values in conditions.items():
                for value in values or [None]:
                    if (name, value) not in self._met:
                        sought = f"'{name}'" if value is None else f"'{name}: {value}'"
                        raise DataError(f"`{key}`: no row has {sought}", self._what_there_is(name))

    def _what_there_is(self, name: str) -> str:
        if samples := [repr(clip(text, 40)) for text in self._samples[name]]:
            more = " and others" if len(samples) > _SHOWN else ""
            return f"Its values are {', '.join(samples[:_SHOWN])}{more}."
        return f"The fields are {listing(dict.fromkeys(self.known_fields), 30)}."


def _is(value: str | None) -> pl.Expr:
    """Spreadsheets and YAML spell truth values in many ways, and in any letter case."""
    item = pl.element()
    truth = item.str.to_lowercase().replace(_TRUTHS)
    if value is None:
        return (item != "") & (truth != "false")
    if value.lower() in ("true", "false"):
        return truth == value.lower()
    return item == value
