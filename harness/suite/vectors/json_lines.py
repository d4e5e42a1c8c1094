"""Reads JSON Lines, a few megabytes at a time.

To parse a million lines one by one takes seconds. But most lines are flat and have the shape of
some line before them, so one pattern proves them valid and their quotes show where each value is.
"""

from collections.abc import Iterator, Mapping
from typing import IO

from harness.model.numbers import JSON_NUMBER
from harness.model.row_inputs import LINE
from harness.suite.tables.splitting import BATCH_CHARACTERS, TEXT
from harness.suite.vectors.fields import PLACE, Wanted, cell_of, frames_of
from harness.suite.vectors.json_files import parse_json
from harness.suite.vectors.values import Members, Root
from harness.suite.vectors.walking import Row, as_row, find_rows
from harness.support.errors import DataError
from harness.support.frames import pl

MAX_LINE = 16_000_000
MAX_SHAPES = 8
MAX_KEYS = 100
_TEXT = r'"[^"\\\x00-\x1f]*"'
_BARE = rf"(?:{JSON_NUMBER}|true|false)"
_MEMBER = rf"{_TEXT} *: *(?:{_TEXT}|{_BARE}|null)"
_FLAT = rf"^ *\{{ *{_MEMBER}(?: *, *{_MEMBER})* *\}} *$"


def line_batches(file: IO[str]) -> Iterator[pl.DataFrame]:
    """Yields the `LINE` and `TEXT` of each line that is not blank."""
    line = 1
    while text := file.read(BATCH_CHARACTERS):
        end_of_line = file.readline(MAX_LINE)
        if len(end_of_line) == MAX_LINE:
            message = f"a line is over {MAX_LINE:,} characters"
            raise DataError(message, "Give each row a line.", line + text.count("\n"))
        texts = pl.Series(TEXT, [(text + end_of_line).removesuffix("\n")]).str.split("\n").explode()
        lines = texts.to_frame().with_row_index(LINE, line)
        line += len(texts)
        if len(filled := lines.filter(texts.str.contains(r"[^ \t]"))):
            yield filled


def parsed_rows(lines: pl.DataFrame, path: str) -> Iterator[Row]:
    for line, text in lines.iter_rows():
        value = parse_json(text, line)
        yield from find_rows(Root(value, line, {}), path) if path else [as_row(value, line)]


def read_rows(lines: pl.DataFrame, wanted: Mapping[str, Wanted]) -> pl.DataFrame:
    """Returns the fields of lines that each are a row."""
    frames = []
    for _ in range(MAX_SHAPES):
        if not (sample := _first_flat(lines)):
            break
        fits = lines[TEXT].str.contains(_pattern(sample))
        frames.append(_split(lines.filter(fits), sample, wanted))
        lines = lines.filter(~fits)
    frames += frames_of(parsed_rows(lines, ""), wanted)
    return pl.concat(frames).sort(LINE) if len(frames) > 1 else frames[0]


def _first_flat(lines: pl.DataFrame) -> Members | None:
    """Seeks, among the first lines, an object that nests nothing and has no escapes."""
    texts = lines[TEXT].head(100)
    for text in texts.filter(texts.str.contains(_FLAT)):
        sample = parse_json(text)
        assert isinstance(sample, Members)
        if len(dict(sample)) == len(sample) <= MAX_KEYS and len("".join(dict(sample))) < 10_000:
            return sample
    return None


def _pattern(sample: Members) -> str:
    kinds = {str: _TEXT, type(None): "null"}
    members = (f'"{pl.escape_regex(k)}" *: *{kinds.get(type(v), _BARE)}' for k, v in sample)
    return rf"^ *\{{ *{' *, *'.join(members)} *\}} *$"


def _split(lines: pl.DataFrame, sample: Members, wanted: Mapping[str, Wanted]) -> pl.DataFrame:
    """Between quotes lie in turn a key, and either a bare value, or a colon, a text and a comma."""
    values, position = {}, 0
    for key, value in sample:
        is_text = type(value) is str
        position += 4 if is_text else 2
        if is_text:
            values[key] = (pl.col(f"field_{position - 1}"), True)
        elif value is not None:
            values[key] = (pl.col(f"field_{position}").str.strip_chars(" :,}"), False)
    # A field that is null or missing is so in every line of this shape.
    cells = {
        label: pl.lit(cell_of(dict(sample), each), pl.String) for label, each in wanted.items()
    }
    for label, (path, form) in wanted.items():
        if path in values:
            cell, is_text = values[path]
            cells[label] = pl.format('"{}"', cell) if is_text and form == "json" else cell
    pieces = lines.with_columns(pl.col(TEXT).str.split_exact('"', position)).unnest(TEXT)
    return pieces.select(LINE, pl.lit("").alias(PLACE), **cells)
