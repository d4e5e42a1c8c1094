"""The encoding of a file of records, which also tells a mainframe's files from GnuCOBOL's."""

from dataclasses import dataclass
from functools import cache

from harness.formats.text import as_text
from harness.support.errors import DataError

_HINT = "Name one with a byte for each character, such as cp037, cp500, cp1140 or latin-1."


@dataclass(frozen=True)
class Encoding:
    characters: str
    """A different one for each of the 256 bytes."""

    @property
    def is_ebcdic(self) -> bool:
        return self.characters[0xF0] == "0"

    def byte(self, character: str) -> bytes:
        return bytes([self.characters.index(character)])


@cache
def encoding_named(name: str | None) -> Encoding:
    name = name or "ascii"
    try:
        zero = "0".encode(name)
        characters = "".join(_character(bytes([byte]), name) for byte in range(256))
    except (LookupError, ValueError):
        raise DataError(f"there is no encoding '{name}'", _HINT) from None
    is_one_to_one = len(characters) == len(set(characters)) == 256
    if not is_one_to_one or zero not in (b"0", b"\xf0"):
        raise DataError(f"records cannot be read in the encoding '{name}'", _HINT)
    return Encoding(characters)


def _character(byte: bytes, encoding: str) -> str:
    return byte.decode(encoding, "ignore").strip("\0") or as_text(byte)
