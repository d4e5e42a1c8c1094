"""Turns the bytes of a field into text, and never two different ones into the same text.

So a sign in its less usual form is spelt in a less usual way, as in +1.50 or 1.50-, and bytes that
are no number are written in hexadecimal.
"""

import codecs
import math
import struct
from collections.abc import Callable
from decimal import Context, Decimal

from harness.formats.records.encodings import Encoding
from harness.formats.records.storage import Storage

Decoder = Callable[[bytes], str]
_PLUS, _MINUS, _OTHER_PLUS, _OTHER_MINUS = "%s", "-%s", "+%s", "%s-"
_SIGNED_NIBBLES = {"c": _PLUS, "d": _MINUS, "f": _OTHER_PLUS, "b": _OTHER_MINUS}
_UNSIGNED_NIBBLES = {"f": _PLUS, "c": _OTHER_PLUS}
_ASCII_SIGNS = {
    _PLUS: b"0123456789",
    _MINUS: b"pqrstuvwxy",
    _OTHER_PLUS: b"{ABCDEFGHI",
    _OTHER_MINUS: b"}JKLMNOPQR",
}
_EBCDIC_SIGNS = {
    sign: bytes.fromhex("".join(f"{zone}{digit}" for digit in range(10)))
    for zone, sign in _SIGNED_NIBBLES.items()
}
"""For each sign, the bytes that stand for it together with the digits 0 to 9."""
_ENOUGH_FOR_56_BITS = Context(prec=18)


def decoder(storage: Storage, encoding: Encoding) -> Decoder:
    match storage.kind:
        case "text":
            characters = encoding.characters
            return lambda cell: codecs.charmap_decode(cell, "strict", characters)[0].rstrip(" ")
        case "zoned":
            return _zoned(storage, encoding)
        case "packed":
            return _packed(storage)
        case "binary":
            return _binary(storage)
        case "float":
            return _ibm_float if encoding.is_ebcdic else _ieee_float
        case "bytes":
            return _hexadecimal


def _hexadecimal(cell: bytes) -> str:
    """After the x, no run of digits passes for a number, which a tolerance could forgive."""
    return f"0x{cell.hex()}"


def _scaled(digits: str, scale: int) -> str:
    if scale <= 0:
        return (digits + "0" * -scale).lstrip("0") or "0"
    digits = digits.lstrip("0").zfill(scale + 1)
    return f"{digits[:-scale]}.{digits[-scale:]}"


def _zoned(storage: Storage, encoding: Encoding) -> Decoder:
    signs = _signs(storage, encoding)
    plain_digits = encoding.characters.encode("ascii", "replace")
    is_leading, scale = storage.is_sign_leading, storage.scale

    def decode(cell: bytes) -> str:
        if found := signs.get(cell[0] if is_leading else cell[-1]):
            sign, digit = found
            plain = cell.translate(plain_digits)
            digits = digit + plain[1:] if is_leading else plain[:-1] + digit
            if digits.isdigit():
                return sign % _scaled(digits.decode(), scale)
        return _hexadecimal(cell)

    return decode


def _signs(storage: Storage, encoding: Encoding) -> dict[int, tuple[str, bytes]]:
    """Returns each byte that may stand in the sign's place, with its sign and its digit."""
    if storage.is_sign_separate:
        return {ord(encoding.byte("+")): (_PLUS, b""), ord(encoding.byte("-")): (_MINUS, b"")}
    if storage.is_signed:
        forms = _EBCDIC_SIGNS if encoding.is_ebcdic else _ASCII_SIGNS
    else:
        forms = {_PLUS: b"".join(map(encoding.byte, "0123456789"))}
    return {
        byte: (sign, b"%d" % digit)
        for sign, digits in forms.items()
        for digit, byte in enumerate(digits)
    }


def _packed(storage: Storage) -> Decoder:
    signs, scale = _SIGNED_NIBBLES if storage.is_signed else _UNSIGNED_NIBBLES, storage.scale

    def decode(cell: bytes) -> str:
        nibbles = cell.hex()
        digits, sign = nibbles[:-1], signs.get(nibbles[-1])
        return sign % _scaled(digits, scale) if sign and digits.isdigit() else _hexadecimal(cell)

    return decode


def _binary(storage: Storage) -> Decoder:
    def decode(cell: bytes) -> str:
        number = int.from_bytes(cell, storage.byte_order, signed=storage.is_signed)
        return (_MINUS if number < 0 else _PLUS) % _scaled(str(abs(number)), storage.scale)

    return decode


def _ieee_float(cell: bytes) -> str:
    if len(cell) == 8:
        (number,) = struct.unpack("<d", cell)
    else:
        number = float(f"{struct.unpack('<f', cell)[0]:.9g}")  # nine digits tell all apart
    return repr(number) if math.isfinite(number) else _hexadecimal(cell)


def _ibm_float(cell: bytes) -> str:
    """It has a sign, a power of 16, and a fraction whose first hexadecimal digit is not 0."""
    if cell[1] < 0x10:
        return _hexadecimal(cell) if any(cell) else "0.0"
    power = cell[0] % 128 - 64 - 2 * len(cell[1:])
    fraction = Decimal(int.from_bytes(cell[1:], "big"))
    number = _ENOUGH_FOR_56_BITS.multiply(fraction, Decimal(16.0**power))
    return (_MINUS if cell[0] >= 128 else _PLUS) % f"{number.normalize():e}"
