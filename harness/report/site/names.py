"""Turns a stranger's words into safe addresses and visible text."""

import re

from harness.support.files import digest
from harness.support.text import printable

# Lower case, because file systems may ignore case; Windows reserves the names of its devices.
_PLAIN = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_+@-]{0,63}")
_UNUSUAL = re.compile(r"[^\t\n -~]+")


def slug(name: str) -> str:
    """A file name or an id: the name itself if it is plain, or else one that no plain name has."""
    if _PLAIN.fullmatch(name):
        return name
    words = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:32]
    return f"{words or 'x'}~{digest(name)[:12]}"


def legible(text: str) -> str:
    """Spells out control codes, but spares the `::` that `printable` would split in a source."""
    if text.isascii() and text.isprintable():
        return text
    return _UNUSUAL.sub(lambda run: printable(run[0]), text.replace("\r\n", "\n"))


def as_text(content: bytes) -> str | None:
    """None for content that is not text."""
    return None if b"\0" in content else legible(content.decode("utf-8-sig", "replace"))
