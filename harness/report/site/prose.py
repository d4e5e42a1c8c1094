"""Markdown from contributors: no raw HTML, no images, and links to the web alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from harness.report.site.maths import mathml
from harness.report.site.names import legible

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_MARKDOWN.use(
    dollarmath_plugin,
    allow_labels=False,
    allow_space=False,  # "$1 and $2" is no formula
    allow_digits=False,
    renderer=lambda tex, options: mathml(tex, options["display_mode"]),
)


@dataclass(frozen=True)
class Article:
    title: str
    lead: Markup
    body: Markup


def prose(text: str, demote: int = 0) -> Markup:
    """`demote` lowers the headings, to fit under those of the page."""
    return _render(_MARKDOWN.parse(legible(text)), demote)


def article(text: str) -> Article:
    """A README, with its opening heading and paragraph set apart."""
    tokens, title, lead = _MARKDOWN.parse(legible(text)), "", Markup()
    if tokens and tokens[0].tag == "h1":
        title, tokens = _render(tokens[1:2]).striptags(), tokens[3:]
    if tokens and tokens[0].tag == "p":
        lead, tokens = _render(tokens[1:2]), tokens[3:]
    return Article(title, lead, _render(tokens))


def _render(tokens: Sequence[Token], demote: int = 0) -> Markup:
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = f"h{min(int(token.tag[1]) + demote, 6)}"
        if style := token.attrs.pop("style", None):  # the page's policy forbids inline styles
            token.attrSet("class", str(style).removeprefix("text-align:"))
        _disarm_links(token.children or [])
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _disarm_links(tokens: Sequence[Token]) -> None:
    """A relative link would lead nowhere on the site, so it too becomes plain words."""
    web = False
    for token in tokens:
        if token.type == "link_open":
            web = str(token.attrs["href"]).lower().startswith(("https://", "http://"))
            token.attrSet("rel", "nofollow noreferrer")
        if token.type in ("link_open", "link_close"):
            token.hidden = not web


def _caption(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    return str(escape(tokens[index].content))


_MARKDOWN.add_render_rule("image", _caption)
