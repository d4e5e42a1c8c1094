"""The single values in a suite's YAML files, read as people type them."""

import re
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    WithJsonSchema,
)

NAME = re.compile(r"[^\W_][\w.+-]*")
_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30}


class InvalidValueError(ValueError):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


def checked_number(text: str) -> str:
    if not re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?", text):
        raise InvalidValueError(f"'{text}' is not a number", "Write it like 37, 0.75 or 1e-4.")
    return text


def _share(value: object) -> object:
    if isinstance(value, str):
        percent = value.endswith("%")
        return Decimal(checked_number(value.removesuffix("%").strip())) / (100 if percent else 1)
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


def checked_pattern(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        message = f"'{text}' is no regular expression: {error}"
        raise InvalidValueError(message, "Put a backslash before a sign that is meant.") from None
    return text


def _matching(pattern: str, what: str, hint: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise InvalidValueError(f"'{text}' is not {what}", hint)
        return text

    return AfterValidator(check)


NUMERIC = WithJsonSchema({"type": ["number", "string"]})
_SCALAR = WithJsonSchema({"type": ["string", "number", "boolean"]})
Number = Annotated[str, AfterValidator(checked_number), NUMERIC]
Share = Annotated[
    Decimal, BeforeValidator(_share), Field(ge=0), AfterValidator(_below_one), NUMERIC
]
Amount = Annotated[Decimal, BeforeValidator(_amount), Field(ge=0), NUMERIC]
Seconds = Annotated[float, BeforeValidator(_seconds), Field(gt=0, le=86400), NUMERIC]
Memory = Annotated[int, BeforeValidator(_bytes), NUMERIC]
Name = Annotated[str, AfterValidator(_name)]
Word = Annotated[str, AfterValidator(_word)]
Text = Annotated[str, Field(min_length=1), AfterValidator(_not_blank), _SCALAR]
AnyText = Annotated[str, _SCALAR]
Pattern = Annotated[Text, AfterValidator(checked_pattern)]
Package = Annotated[str, _matching(r"[a-z0-9][\w.+:=~*/-]*", "a package", "List one a line.")]
CondaPackage = Annotated[
    str,
    _matching(
        r"\w[\w.-]*( ?[=<>!~][\w.*+,|=<>!~]+| \d[\w.*+]*)?",
        "a package of conda-forge",
        "List one a line, like julia=1.12.5, with no channel.",
    ),
]
Variable = Annotated[str, _matching(r"[A-Za-z_][A-Za-z0-9_]*", "a variable", "Use A-Z, 0-9 and _.")]
Architecture = Literal["amd64", "arm64", "386", "arm", "ppc64le", "riscv64", "s390x"]
Separator = Annotated[
    str, _matching(r"[^\w\r\n.+\\-]{1,4}", "a separator", 'Write it like "," or " ", in quotes.')
]
