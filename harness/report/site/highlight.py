"""Colours a source file."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import pairwise
from pathlib import PurePosixPath

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, is_token_subtype
from pygments.util import ClassNotFound


def lexer_for(path: str, hints: Sequence[str]) -> Lexer:
    """By the file's name. Where several languages claim it, the port's names decide."""
    name = PurePosixPath(path).name
    claims = {
        alias
        for _, aliases, patterns, _ in get_all_lexers(plugins=False)
        if any(fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns)
        for alias in aliases
    }
    if meant := next((hint.lower() for hint in hints if hint.lower() in claims), None):
        return get_lexer_by_name(meant, stripnl=False)
    try:
        return get_lexer_for_filename(name, stripnl=False)
    except ClassNotFound:
        return get_lexer_by_name("text", stripnl=False)


def best_dialect(lexer: Lexer, text: str) -> Lexer:
    """A lexer for a fixed-column format takes the margin of free-form code for a comment."""
    if not _cut_words(lexer, text):
        return lexer
    kin = type(lexer).__subclasses__()
    dialects = [each(stripnl=False) for each in kin if each.__module__ == lexer.__module__]
    return min([lexer, *dialects], key=lambda choice: _cut_words(choice, text))


def _cut_words(lexer: Lexer, text: str) -> int:
    return sum(
        is_token_subtype(kind, Comment) and before[-1:].isalpha() and after[:1].isalpha()
        for (kind, before), (_, after) in pairwise(lexer.get_tokens(text))
    )


def highlighted(text: str, lexer: Lexer) -> list[Markup]:
    """One piece of markup a line."""
    lines = highlight(text, lexer, HtmlFormatter(nowrap=True)).removesuffix("\n").split("\n")
    return [Markup(line) for line in lines]
