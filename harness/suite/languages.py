"""Tells which stock language a file is written in."""

import re
from functools import cache
from pathlib import PurePath

from harness.suite.toolchains import stock_languages

# These have a language's suffix, but only declare types, or set up a build or a tool.
_NOT_A_PROGRAM = re.compile(
    r".*\.d(\.\w+)?\.[cm]?ts|.*\.(config|conf|min)\.[cm]?[jt]s|(gulp|Grunt)file\.[cm]?js"
    r"|(__init__|setup|conf|conanfile|noxfile)\.py|(Makefile|Build)\.PL|Package\.swift|build\.zig"
)
_PROLOG = rb"(?m)^:-|^[a-z]\w*(\(.*\))?\s*(:-|-->)|^[a-z]\w*\(.*\)\.\s*$"
# For a suffix that other kinds of file have too: what shows that a file is one of those.
_OTHER_KINDS = {
    ".cl": rb"\b(__)?kernel\s+void\b",  # OpenCL
    ".d": rb"\A\S+\.\w+( \S+)*:\s",  # a compiler's rules for make
    ".fs": rb"(?m)^#version|\bvoid\s+main\b",  # a shader
    ".m": rb"(?m)^(#import|@interface|@implementation)\b",  # Objective-C
    ".pp": rb"(?m)^\s*(class|node|define)\s.*[{(]\s*$|\bensure\s*=>",  # Puppet
    ".ts": rb"\A<\?xml|\x00",  # Qt's translations, or video
}
START_BYTES = 2**14


def claims(path: PurePath) -> list[str]:
    """Returns the languages that have the file's suffix, in capitals or not."""
    return _claims_by_suffix().get(path.suffix.lower(), [])


def language_shown(path: PurePath, content: bytes) -> str | None:
    """Returns the language of a file that nobody named, which may be no source at all."""
    suffix, start = path.suffix.lower(), content[:START_BYTES]
    if _NOT_A_PROGRAM.fullmatch(path.name):
        return None
    if suffix in _OTHER_KINDS and re.search(_OTHER_KINDS[suffix], start):
        return None
    if suffix in (".pl", ".pro") and re.search(_PROLOG, start):
        return "prolog"
    if suffix == ".pro":  # ProGuard and qmake have it too.
        return None
    return next(iter(claims(path)), None)


@cache
def _claims_by_suffix() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for language, stock in stock_languages().items():
        for suffix in set(map(str.lower, stock.suffixes)):
            found.setdefault(suffix, []).append(language)
    return found
