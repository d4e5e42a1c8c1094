"""Matches long columns. Doubles settle what is clear, and values.py settles each close call.

A property test holds the two equal. Importing this is slow.
"""

from collections import Counter
from collections.abc import Callable, Sequence, Set
from functools import cache, partial
from typing import cast

from harness.compare.values import (
    BLANKS,
    IN_PLACE_OF_A_NUMBER,
    NUMBER,
    PUNCTUATION,
    Matches,
    is_strict,
    match,
    match_numbers,
)
from harness.model import Field
from harness.model.columns import LONG, as_series, as_texts
from harness.model.fields import ABOUT_ZERO, MAX_DIGITS, SHORT, WHOLE
from harness.support.frames import pl

_NUMBER = NUMBER.replace(r"\b", r"(?-u:\b)").replace(r"\B", r"(?-u:\B)")  # as re.ASCII
_LINES_AT_ONCE = 50_000
_NUMBERS_AT_ONCE = 250_000
_LENIENCIES = ("spacing", "spelling", "tolerance", "noise")
_DOUBLES = pl.col("e"), pl.col("a")


def match_series(field: Field, allow: Set[str], expected: pl.Series, actual: pl.Series) -> Matches:
    if field.type == "words":
        parts = _parts(len(expected), _LINES_AT_ONCE)
        found = pl.concat(_match_lines(field, allow, expected[at], actual[at]) for at in parts)
    elif expected.dtype.is_numeric() and actual.dtype.is_numeric():
        parts = _parts(len(expected), _NUMBERS_AT_ONCE)
        found = pl.concat(_match_binary(field, allow, expected[at], actual[at]) for at in parts)
    elif field.is_nested:
        found = _match_nested(field, allow, expected, actual)
    elif field.is_numeric:
        texts = (as_series(as_texts(side)) for side in (expected, actual))
        found = _match_numbers(field, allow, *texts)
    else:
        agrees = (expected == actual).fill_null(False)
        found = pl.DataFrame({"agrees": agrees}).with_columns(digits=pl.lit(None, pl.Float64))
    wrong = (~found["agrees"]).arg_true()
    forgiven = Counter(
        {name: int((found[name] & found["agrees"]).sum()) for name in _LENIENCIES if name in found}
    )
    return Matches(
        cast(Sequence[int], wrong),
        found["digits"],
        cast(float | None, found["digits"].min()),
        +forgiven,
        _extremes(found, wrong) if len(wrong) > LONG // 2 and "e" in found else (),
    )


def _parts(length: int, at_once: int) -> list[slice]:
    return [slice(start, start + at_once) for start in range(0, length, at_once) or [0]]


def _match_nested(
    field: Field, allow: Set[str], expected: pl.Series, actual: pl.Series
) -> pl.DataFrame:
    matches = list(map(partial(match, field, allow), expected, actual))
    return pl.DataFrame(
        [
            pl.Series("agrees", [each.agrees for each in matches], pl.Boolean),
            pl.Series("digits", [each.digits for each in matches], pl.Float64),
            *(pl.Series(name, [name in each.forgiven for each in matches]) for name in _LENIENCIES),
        ]
    )


def _match_binary(
    field: Field, allow: Set[str], expected: pl.Series, actual: pl.Series
) -> pl.DataFrame:
    """Returns what `_match_numbers` would for the texts of binary numbers, without making them."""
    e, a = _DOUBLES
    pairs = pl.DataFrame({"e": expected.cast(pl.Float64), "a": actual.cast(pl.Float64)})
    are_whole = [side.dtype.is_integer() for side in (expected, actual)]
    if all(are_whole):
        alike = expected.cast(pl.Int128) == actual.cast(pl.Int128)
    else:
        alike = pairs["e"] == pairs["a"]
    # A double may have rounded an integer, and then says nothing about whether it is equal.
    is_rounded = (e.abs() >= 2.0**53) if any(are_whole) and not all(are_whole) else pl.lit(False)
    pairs = pairs.with_columns(alike=pl.lit(alike) & ~is_rounded)
    needs = dict.fromkeys(_LENIENCIES[1:], pl.lit(False))
    if pairs["alike"].all(ignore_nulls=False):
        return pairs.select(e, a, agrees="alike", digits=float(MAX_DIGITS), **needs)

    def written_as(pattern: str) -> list[pl.Expr]:
        if pattern == WHOLE:
            return list(map(pl.lit, are_whole))
        return [_is_short(side) | whole for side, whole in zip(_DOUBLES, are_whole, strict=True)]

    pairs = pairs.with_columns(gap=_gap(field), allowed=_allowed(field, written_as))
    is_exact = (pl.col("allowed") == 0) & (not field.modulo)
    agrees = (
        pl.when(pl.col("alike").is_null()).then(False)
        .when("alike").then(True)
        .when(is_rounded & (e == a)).then(None)
        .when(~(e.is_finite() & a.is_finite()) | is_exact).then(False)
        .otherwise(_clear_verdict(field))
    )  # fmt: skip
    needs["noise" if is_strict(field) else "tolerance"] = ~pl.col("alike")
    found = pairs.select(e, a, agrees=agrees, digits=_digits(field), **needs)
    return _with_close_calls(found, field, allow, expected, actual)


def _is_short(doubles: pl.Expr) -> pl.Expr:
    """Whether `str` writes each with at most four decimals and no exponent."""
    size = doubles.abs()
    ten_thousandths = size.floor() * 1e4 + ((size - size.floor()) * 1e4).round()
    # polars would multiply by the inverse of a constant, which is not exact.
    divisor = size.clip(1e4, 1e4)
    is_coarse = size >= 2.0**39  # from here on, doubles are more than 0.0001 apart
    return (size < 1e16) & (is_coarse | (ten_thousandths / divisor == size))


def _match_numbers(
    field: Field, allow: Set[str], expected: pl.Series, actual: pl.Series
) -> pl.DataFrame:
    """Returns for each pair: `agrees`, `digits`, each leniency that it needs, and its doubles."""
    e, a = _DOUBLES
    pairs = pl.DataFrame({"expected": expected, "actual": actual, "alike": expected == actual})
    pairs = _with_doubles(pairs)
    # An expression is computed again wherever it is used, so those that are shared become columns.
    pairs = pairs.with_columns(gap=_gap(field), allowed=_allowed(field, _written_as))
    alike = pl.col("alike")
    is_equal = _equal_in_value(pairs)
    is_respelt = field.type == "words"
    agrees = (
        pl.when(alike.is_null()).then(False)
        .when(alike).then(True)
        .when(is_equal).then(not is_respelt or "spelling" in allow or not is_strict(field))
        .otherwise(_clear_verdict(field))
    )  # fmt: skip
    needs = dict.fromkeys(_LENIENCIES[1:], pl.lit(False))
    needs["noise" if is_strict(field) else "tolerance"] = ~alike & ~is_equal
    if is_respelt:
        name = "spelling" if "spelling" in allow else "tolerance"
        needs[name] = needs[name] | is_equal
    found = pairs.select(e, a, agrees=agrees, digits=_digits(field), **needs)
    return _with_close_calls(found, field, allow, expected, actual)


def _clear_verdict(field: Field) -> pl.Expr:
    """Whether the gap is allowed. It is null for a close call."""
    (e, a), gap, allowed = _DOUBLES, pl.col("gap"), pl.col("allowed")
    doubt = 1e-15 * (a.abs() + e.abs() + allowed + float(field.modulo or 0)) + 1e-300
    return (
        pl.when(~(gap.is_finite() & allowed.is_finite()).fill_null(False)).then(None)
        .when(gap + doubt < allowed).then(True)
        .when(gap - doubt > allowed).then(False)
    )  # fmt: skip


def _digits(field: Field) -> pl.Expr:
    size, gap = pl.col("e").abs(), pl.col("gap")
    is_about_zero = size <= ABOUT_ZERO * float(field.tolerance.absolute)
    return (
        pl.when(pl.col("alike") | (gap == 0)).then(float(MAX_DIGITS))
        .when(is_about_zero & (gap <= pl.col("allowed"))).then(None)
        .otherwise((-(gap / size).log10()).fill_nan(0).clip(0, MAX_DIGITS))
    )  # fmt: skip


def _with_doubles(pairs: pl.DataFrame) -> pl.DataFrame:
    sides = pl.col("expected", "actual")
    doubles = {"e": pl.col("expected"), "a": pl.col("actual")}
    doubles = {name: side.cast(pl.Float64, strict=False) for name, side in doubles.items()}
    found = pairs.with_columns(**doubles)
    if found["e"].has_nulls() or found["a"].has_nulls():
        found = pairs.with_columns(_respelt(sides)).with_columns(**doubles)
    return found


def _respelt(numbers: pl.Expr) -> pl.Expr:
    """Gives Fortran's exponent and COBOL's sign their usual spelling, as `as_decimal` does."""
    return numbers.str.replace_many(["−", "d", "D"], ["-", "e", "e"]).str.replace(
        "^(.*)([-+])$", "$2$1"
    )


def _gap(field: Field) -> pl.Expr:
    e, a = _DOUBLES
    gap, modulo = (a - e).abs(), float(field.modulo or 0)
    return pl.min_horizontal(gap % modulo, modulo - gap % modulo) if modulo else gap


def _written_as(pattern: str) -> list[pl.Expr]:
    return [pl.col(side).str.contains(pattern) for side in ("expected", "actual")]


def _allowed(field: Field, written_as: Callable[[str], list[pl.Expr]]) -> pl.Expr:
    """Returns `Field.allowed` in doubles. `written_as` tests each side for SHORT or WHOLE."""
    tolerance = field.tolerance
    relative = float(tolerance.relative) * pl.col("e").abs()
    if tolerance.is_noise:
        relative = (
            pl.when(pl.all_horizontal(written_as(SHORT))).then(0.0)
            .when(pl.any_horizontal(written_as(WHOLE))).then(relative.clip(upper_bound=0.5))
            .otherwise(relative)
        )  # fmt: skip
    if field.type in ("literal", "words"):
        is_exact = pl.all_horizontal(written_as(WHOLE))
    elif field.type is None:
        is_exact = pl.col("expected").str.contains("^[-+]*[0-9]+$")
    else:
        is_exact = pl.lit(field.type == "integer")
    return pl.when(is_exact).then(0.0).otherwise(relative.clip(float(tolerance.absolute)))


def _equal_in_value(pairs: pl.DataFrame) -> pl.Expr:
    """Two spellings of one finite double are the same number if they have the same digits."""
    e, a = _DOUBLES
    lengths = [pl.col(side).str.len_bytes() for side in ("expected", "actual")]
    # A double of ordinary size tells any two numbers of fifteen digits apart.
    is_short = (pl.max_horizontal(lengths) <= 15) & (e.abs() > 1e-300)
    same_double = ((e == a) & e.is_finite() & ~pl.col("alike")).fill_null(False)
    equal, doubtful = pairs.select(equal=same_double & is_short, doubtful=same_double & ~is_short)
    at = doubtful.arg_true()
    wanted, given = (
        pairs[side].gather(at).str.replace_all(r"[eEdD].*|[-+.]", "").str.strip_chars("0")
        for side in ("expected", "actual")
    )
    is_underflow = (pairs["e"].gather(at) == 0) & (wanted != "")
    return pl.lit(equal.scatter(at.filter((wanted == given) & ~is_underflow), True))


def _with_close_calls(
    found: pl.DataFrame, field: Field, allow: Set[str], expected: pl.Series, actual: pl.Series
) -> pl.DataFrame:
    if not len(close := found["agrees"].is_null().arg_true()):
        return found
    settle = cache(partial(match_numbers, field, allow))
    matches = list(map(settle, as_texts(expected.gather(close)), as_texts(actual.gather(close))))
    settled: dict[str, list[bool] | list[float | None]] = {
        "agrees": [each.agrees for each in matches],
        "digits": [each.digits for each in matches],
        **{name: [name in each.forgiven for each in matches] for name in _LENIENCIES[1:]},
    }
    return found.with_columns(
        found[name].scatter(close, pl.Series(values, dtype=found[name].dtype))
        for name, values in settled.items()
    )


def _match_lines(
    field: Field, allow: Set[str], expected: pl.Series, actual: pl.Series
) -> pl.DataFrame:
    """Returns the same for each pair of lines, with the doubles of its first wrong number."""
    lines = pl.DataFrame({"expected": expected, "actual": actual}).with_row_index("line")
    sides, wanted, given = pl.col("expected", "actual"), pl.col("expected"), pl.col("actual")
    unlike = lines.filter(wanted != given)
    shapes = unlike.select(sides.str.replace_all(_NUMBER, IN_PLACE_OF_A_NUMBER))
    unlike = unlike.with_columns(spacing=shapes["expected"] != shapes["actual"])
    if "spacing" in allow:
        shapes = shapes.select(_without_spacing(sides))
    unlike = unlike.filter(shapes["expected"] == shapes["actual"])
    numbers = unlike.select("line", sides.str.extract_all(_NUMBER)).explode("expected", "actual")
    numbers = numbers.filter(wanted != given)
    matches = _match_numbers(field, allow, numbers["expected"], numbers["actual"])
    by_line = matches.group_by(numbers["line"]).agg(
        pl.col("e", "a").filter(~pl.col("agrees")).first(),
        pl.col("agrees").all(),
        pl.col("digits").min(),
        pl.col(_LENIENCIES[1:]).any(),
    )
    found = lines.join(unlike.select("line", "spacing"), "line", "left", maintain_order="left")
    found = found.join(by_line, "line", "left", maintain_order="left")
    has_one_shape = (wanted == given).fill_null(False) | pl.col("spacing").is_not_null()
    return found.select(
        *_DOUBLES,
        has_one_shape.and_(pl.col("agrees").fill_null(True)).alias("agrees"),
        pl.when(has_one_shape).then(pl.col("digits").fill_null(MAX_DIGITS)).alias("digits"),
        pl.col(_LENIENCIES).fill_null(False),
    )


def _without_spacing(texts: pl.Expr) -> pl.Expr:
    return (
        texts.str.replace_all(BLANKS, " ").str.replace_all(PUNCTUATION, "$1").str.strip_chars(" ")
    )


def _extremes(found: pl.DataFrame, wrong: pl.Series) -> list[int]:
    """Takes the extremes of each part first, which needs little memory."""
    doubles = found.select(*_DOUBLES)
    parts = _parts(len(wrong), _NUMBERS_AT_ONCE)
    candidates = {index for at in parts for index in _extremes_among(doubles, wrong[at])}
    return _extremes_among(doubles, pl.Series(sorted(candidates)))


def _extremes_among(doubles: pl.DataFrame, wrong: pl.Series) -> list[int]:
    e, a = _DOUBLES
    is_numeric = (a - e).is_finite().fill_null(False).cast(pl.Int8)
    measures = [a - e, (a - e).abs(), a / e, is_numeric]
    ends = [end for measure in measures for end in (measure.arg_min(), measure.arg_max())]
    indices = doubles[wrong].select(end.alias(str(n)) for n, end in enumerate(ends)).row(0)
    return [wrong[index] for index in indices if index is not None]


def sorted_order(lines: pl.Series, ignores_spacing: bool, about_zero: float) -> Sequence[int]:
    """Returns the order that `pairing.sorted_order` gives."""
    shape = pl.col("line").str.replace_all(_NUMBER, IN_PLACE_OF_A_NUMBER)
    double = _respelt(pl.element()).cast(pl.Float64, strict=False).fill_nan(None)
    doubles = (
        pl.col("line")
        .str.extract_all(_NUMBER)
        .list.eval(pl.when(double.abs() > about_zero).then(double).otherwise(0.0))
    )
    keys = pl.DataFrame({"line": lines}).with_row_index("index").with_columns(exact=doubles)
    order = keys.sort(
        _without_spacing(shape) if ignores_spacing else shape,
        pl.col("exact").cast(pl.List(pl.Float32)),
        "exact",
        "line",
        maintain_order=True,
    )
    return cast(Sequence[int], order["index"])
