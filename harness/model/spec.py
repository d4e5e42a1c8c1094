"""What port.yaml and expected.yaml may say. The JSON Schemas are generated from these classes."""

import re
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
    model_validator,
)

NAME = re.compile(r"[^\W_][\w.+-]*")
_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30}


class InvalidValueError(ValueError):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


def _number(text: str) -> str:
    if not re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?", text):
        raise InvalidValueError(f"'{text}' is not a number", "Write it like 37, 0.75 or 1e-4.")
    return text


def _share(value: object) -> object:
    if isinstance(value, str):
        percent = value.endswith("%")
        return Decimal(_number(value.removesuffix("%").strip())) / (100 if percent else 1)
    return value


def _below_one(share: Decimal) -> Decimal:
    if share >= 1:
        raise InvalidValueError(
            f"{share:f} allows an error as large as the value",
            "Write a share below 1, such as 1e-4 or 0.01%.",
        )
    return share


def _amount(value: object) -> object:
    if isinstance(value, str) and value.endswith("%"):
        raise InvalidValueError(f"'{value}' is a share of the value", "Put it under `relative`.")
    return _share(value)


def _not_blank(text: str) -> str:
    if text.isspace():
        raise InvalidValueError("it is blank", "Give it a value, or remove it.")
    return text


def _seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    match = re.fullmatch(r"(\S+?) ?(ms|s|secs?|seconds?|m|mins?|minutes?)?", value.lower())
    if not match or not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)(e-?\d+)?", match[1]):
        raise InvalidValueError(f"'{value}' is not a time", "Write seconds, such as 60, 90s or 2m.")
    unit = match[2] or "s"
    return float(match[1]) * (0.001 if unit == "ms" else 60 if unit[0] == "m" else 1)


def _bytes(value: object) -> int:
    match = re.fullmatch(r"(\d+\.?\d*) ?([kmg]?)i?b?", str(value).lower())
    amount = int(Decimal(match[1]) * _UNITS[match[2]]) if match else 0
    if not 8 * 2**20 <= amount <= 2**40:
        raise InvalidValueError(
            f"'{value}' is no usable amount of memory", "Write it like 512m or 2g."
        )
    return amount


def _name(text: str) -> str:
    if not NAME.fullmatch(text):
        raise InvalidValueError(f"'{text}' cannot be a name", "Use letters, digits and - _ . +")
    return text


def _word(text: str) -> str:
    if len(text.split()) != 1:
        raise InvalidValueError(
            f"'{text}' is not one word", "Programs print `name value`; use _ for a space."
        )
    return text


_NUMERIC = WithJsonSchema({"type": ["number", "string"]})
_SCALAR = WithJsonSchema({"type": ["string", "number", "boolean"]})
Number = Annotated[str, AfterValidator(_number), _NUMERIC]
Share = Annotated[
    Decimal, BeforeValidator(_share), Field(ge=0), AfterValidator(_below_one), _NUMERIC
]
Amount = Annotated[Decimal, BeforeValidator(_amount), Field(ge=0), _NUMERIC]
Seconds = Annotated[float, BeforeValidator(_seconds), Field(gt=0, le=86400), _NUMERIC]
Memory = Annotated[int, BeforeValidator(_bytes), _NUMERIC]
Name = Annotated[str, AfterValidator(_name)]
Word = Annotated[str, AfterValidator(_word)]
Text = Annotated[str, Field(min_length=1), AfterValidator(_not_blank), _SCALAR]


class Spec(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True
    )


class PortSpec(Spec):
    """implementations/<port>/port.yaml"""

    run: Text
    """Runs one case under `sh -ec`. {data} becomes the quoted path of the case's file."""
    name: Text | None = None
    """The language as people write it, such as C++."""
    version: Text | None = None
    """A command whose first line of output is recorded with the results."""
    build: Text | None = None
    """Compiles the program, once for each problem."""
    setup: Text | None = None
    """Runs once before the cases, for example to start a database server."""
    toolchain: Text | None = None
    """Use that port's Dockerfile."""
    image: Text | None = None
    """Use this existing image."""
    timeout: Seconds = 60
    """Seconds for one case."""
    build_timeout: Seconds | None = None
    """Seconds for `build`, and for `setup`. By default five times `timeout`, and at least 30."""
    memory: Memory = 2 * 2**30
    """The container's memory, such as 512m. The build shares it."""
    cases: Annotated[list[Text], Field(min_length=1)] | None = None
    """Run these `problem/case` names alone, and never generated or user data."""
    known_failures: dict[str, Text] = {}
    """`problem/case: reason` for each case that must still fail."""
    min_version: Annotated[str, Field(pattern=r"^\d+(\.\d+)*$"), _NUMERIC] | None = None
    """Host runtime: the oldest version, as `version` prints it, that can run the port."""
    host_check: Text | None = None
    """Host runtime: a command that fails, printing why, where the port cannot run."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.toolchain and self.image:
            raise InvalidValueError("both 'toolchain' and 'image' are set", "Keep one of them.")
        if self.min_version and not self.version:
            raise InvalidValueError(
                "'min_version' needs 'version'", "Add the command that prints it."
            )
        return self


class ToleranceSpec(Spec):
    """A metric conforms when |actual - expected| <= max(relative * |expected|, absolute)."""

    relative: Share | None = None
    """By default 1e-4."""
    absolute: Amount | None = None
    """By default 0."""


class MetricSpec(Spec):
    value: Number
    """A whole number must match exactly."""
    tolerance: ToleranceSpec | None = None
    """Replaces the problem's tolerance, whole, for this metric in this case."""

    @model_validator(mode="after")
    def _not_whole(self) -> Self:
        if self.tolerance and self.value.lstrip("+-").isdigit():
            raise InvalidValueError(
                "a whole number must match exactly",
                f"Write {self.value}.0 to give it a tolerance.",
            )
        return self


Metric = Annotated[
    MetricSpec,
    BeforeValidator(
        lambda given: {"value": given} if isinstance(given, str) else given,
        json_schema_input_type=Number | MetricSpec,
    ),
]


class CaseSpec(Spec):
    data: Text
    """The input file, under data/<problem>/."""
    about: Text | None = None
    """What the case is there to catch."""
    published: bool = False
    """The metrics come from outside, so `conform expect` never rewrites them."""
    metrics: dict[Word, Metric] | None = None
    """The expected value of each metric."""


class ColumnSpec(Spec):
    type: Literal["number", "integer", "text"] = "text"
    words: Annotated[list[Text], Field(min_length=1)] | None = None
    """The only values allowed, matched in any letter case."""
    min: Number | None = None
    max: Number | None = None
    decimals: Annotated[int, Field(ge=0, le=400)] | None = None
    """Numbers with more decimals are rounded to this many."""

    @model_validator(mode="after")
    def _limits_need_numbers(self) -> Self:
        if self.type == "text" and (self.min or self.max or self.decimals is not None):
            raise InvalidValueError(
                "only numbers have a min, max or decimals", "Add `type: number`."
            )
        return self


class TableSpec(Spec):
    columns: Annotated[dict[Name, ColumnSpec], Field(min_length=1)]
    max_rows: Annotated[int, Field(gt=0)] = 100_000


class ProblemSpec(Spec):
    """expected/<problem>/expected.yaml"""

    cases: Annotated[dict[Name, CaseSpec], Field(min_length=1)]
    tolerance: ToleranceSpec = ToleranceSpec.model_construct()
    table: TableSpec | None = None
    """With this, data files are read as people save them and ports get one plain form."""
