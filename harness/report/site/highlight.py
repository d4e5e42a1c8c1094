"""Colours a source file."""

import html
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path, PurePosixPath

import pygments
from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name, get_lexer_for_filename
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    String,
    _TokenType,
    is_token_subtype,
)
from pygments.util import ClassNotFound

from harness.support.cache import Cache
from harness.support.files import digest

Tokens = list[tuple[_TokenType, str]]
# The classes of site.css. The first that holds a token colours it.
_CLASSES = (
    ("type", (Keyword.Type, Name.Builtin, Name.Class, Name.Namespace, Comment.Preproc)),
    ("keyword", (Keyword, Operator.Word)),
    ("type", (Operator,)),
    ("string", (String,)),
    ("number", (Number, Name.Constant)),
    ("comment", (Comment,)),
    ("name", (Name.Function, Name.Decorator, Name.Attribute, Name.Tag)),
)


def stored_highlighting(text: str, path: str, hints: Sequence[str]) -> Markup:
    """Starting a lexer for each language takes longer than all the rest of a site."""
    key = digest("colours", pygments.__version__, Path(__file__).read_bytes(), text, path, hints)
    if (markup := Cache().get_json(key)) is None:
        Cache().put_json(key, markup := highlighted(text, lexer_for(path, hints)))
    return Markup(markup)


def lexer_for(path: str, hints: Sequence[str]) -> Lexer:
    """By the file's name. Where several languages claim it, the port's names decide."""
    name = PurePosixPath(path).name
    claims = _claims(name.lower())
    known = {alias for aliases in claims for alias in aliases}
    if meant := next((hint.lower() for hint in hints if hint.lower() in known), None):
        return get_lexer_by_name(meant, stripnl=False)
    if len(claims) < 2:
        return get_lexer_by_name(claims[0][0] if claims else "text", stripnl=False)
    try:
        return get_lexer_for_filename(name, stripnl=False)
    except ClassNotFound:
        return get_lexer_by_name("text", stripnl=False)


def _claims(name: str) -> list[Sequence[str]]:
    """The aliases of each language that has such files."""
    found = [aliases for pattern, aliases in _patterns() if _fits(name, pattern)]
    return list(dict.fromkeys(found))


@cache
def _patterns() -> list[tuple[str, tuple[str, ...]]]:
    return [
        (pattern.lower(), tuple(aliases))
        for _, aliases, patterns, _ in get_all_lexers(plugins=False)
        for pattern in patterns
        if aliases
    ]


def _fits(name: str, pattern: str) -> bool:
    """Most patterns are a plain suffix, and compiling them all is slow."""
    if "[" in pattern or "*" in pattern[1:]:
        return fnmatchcase(name, pattern)
    return name.endswith(pattern[1:]) if pattern.startswith("*") else name == pattern


def tokens_of(text: str, lexer: Lexer) -> Tokens:
    """A lexer for a fixed-column format takes the margin of free-form code for a comment."""
    tokens = list(lexer.get_tokens(text))
    kin = [each for each in type(lexer).__subclasses__() if each.__module__ == lexer.__module__]
    if not kin or not _cut_words(tokens):
        return tokens
    dialects = [list(each(stripnl=False).get_tokens(text)) for each in kin]
    return min([tokens, *dialects], key=_cut_words)


def _cut_words(tokens: Tokens) -> int:
    return sum(
        before[-1:].isalpha() and after[:1].isalpha() and is_token_subtype(kind, Comment)
        for (kind, before), (_, after) in pairwise(tokens)
    )


@cache
def _class_of(kind: _TokenType) -> str:
    for name, families in _CLASSES:
        if any(is_token_subtype(kind, family) for family in families):
            return name
    return ""


def highlighted(text: str, lexer: Lexer) -> Markup:
    """A span for each line, which the style sheet numbers."""
    pieces = []
    for name, run in groupby(tokens_of(text, lexer), key=lambda token: _class_of(token[0])):
        words = html.escape("".join(word for _, word in run), quote=False)
        if name:
            lines = words.split("\n")
            words = "\n".join(line and f'<span class="{name}">{line}</span>' for line in lines)
        pieces.append(words)
    lines = "".join(pieces).removesuffix("\n").split("\n")
    return Markup("".join(f"<span>{line}\n</span>" for line in lines))
