"""How an elementary item is stored, by its picture and its usage."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from harness.formats.records.copybook import Item

MAX_DIGITS = 38
_SYMBOL = re.compile(r"([-+*$/,.09ABCDEGNPRSVXZ£€])(?:\(0*([1-9][0-9]{0,17})\))?")
_NATIVE_SIZES = {"BINARY-CHAR": 1, "BINARY-SHORT": 2, "BINARY-LONG": 4, "BINARY-DOUBLE": 8}


@dataclass(frozen=True)
class Storage:
    kind: Literal["text", "zoned", "packed", "binary", "float", "bytes"]
    size: int
    scale: int = 0
    """How many digits follow the point. It is negative where zeros are implied before it."""
    is_signed: bool = False
    is_sign_leading: bool = False
    is_sign_separate: bool = False
    byte_order: Literal["big", "little"] = "big"


def storage_of(item: Item, is_ibm: bool) -> Storage:
    """Where compilers differ, it is as IBM's has it, or else as GnuCOBOL's defaults do."""
    native: Literal["big", "little"] = "big" if is_ibm else "little"
    if item.usage in _NATIVE_SIZES:
        size = _NATIVE_SIZES[item.usage]
        return Storage("binary", size, is_signed=not item.is_unsigned, byte_order=native)
    if item.usage in ("COMP-1", "COMP-2"):
        return Storage("float", 4 if item.usage == "COMP-1" else 8)
    if item.usage in ("INDEX", "POINTER"):
        return Storage("bytes", 4 if is_ibm or item.usage == "INDEX" else 8)
    symbols = _symbols(item, item.picture)
    width = symbols.total() - symbols["S"] - symbols["V"] - symbols["P"]
    if not width:
        raise item.error("has no PICTURE that holds anything", "Give it one, such as PIC X(8).")
    if item.usage == "NATIONAL" or symbols["N"] or symbols["G"]:
        return Storage("bytes", 2 * (width + (symbols["S"] and item.is_sign_separate)))
    if item.usage in ("COMP-X", "COMP-5") and symbols.keys() == {"X"} and width <= 8:
        return Storage("binary", width, byte_order=native if item.usage == "COMP-5" else "big")
    is_display = item.usage in ("", "DISPLAY")
    if symbols.keys() - set("9SVP") or item.is_blank_when_zero:
        if not is_display:
            raise item.error(f"is {item.usage}, but no number", "Use only 9, S, V and P in it.")
        return Storage("text", width)
    if width + symbols["P"] > MAX_DIGITS:
        raise item.error(f"has more than {MAX_DIGITS} digits", "Write it as PIC X.")
    number = Storage("zoned", width, _scale(item), is_signed="S" in symbols)
    if is_display:
        is_separate = number.is_signed and item.is_sign_separate
        number = replace(number, size=width + is_separate, is_sign_separate=is_separate)
        return replace(number, is_sign_leading=item.sign == "LEADING")
    if item.usage == "COMP-6" and not number.is_signed:
        return Storage("bytes", (width + 1) // 2)
    if item.usage in ("COMP-3", "COMP-6"):
        return replace(number, kind="packed", size=width // 2 + 1)
    order = native if item.usage == "COMP-5" else "big"
    return replace(number, kind="binary", size=_binary_size(item, width, is_ibm), byte_order=order)


def _symbols(item: Item, picture: str) -> Counter[str]:
    if _SYMBOL.sub("", picture):
        hint = "Write it like X(8), S9(7)V99 or ZZ9.99-."
        raise item.error(f"has the PICTURE {item.picture[:40]}, which cannot be read", hint)
    symbols = Counter[str]()
    for symbol, times in _SYMBOL.findall(picture):
        symbols[symbol] += int(times or 1)
    return symbols


def _scale(item: Item) -> int:
    """Each P is a zero between the digits and the point, on either side of them."""
    symbols = _symbols(item, item.picture)
    if item.picture.lstrip("SV").startswith("P"):
        return symbols["P"] + symbols["9"]
    return -symbols["P"] or _symbols(item, item.picture.partition("V")[2])["9"]


def _binary_size(item: Item, digits: int, is_ibm: bool) -> int:
    if digits > 18:
        raise item.error("is binary, with more than 18 digits", "Check its PICTURE.")
    if item.usage == "COMP-X":
        return (int("9" * digits).bit_length() + 7) // 8
    if digits <= 2 and not is_ibm:
        return 1
    return 2 if digits <= 4 else 4 if digits <= 9 else 8
