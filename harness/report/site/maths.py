"""TeX to MathML.

latex2mathml copies \\text{} and \\href into its output unescaped, so its tree is written out
here, keeping only the elements and attributes of plain formulas.
"""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from harness.report.site.names import legible

_ELEMENT = re.compile(
    r"m(ath|row|i|n|o|text|space|frac|sqrt|root|style|padded|phantom|table|tr|td"
    r"|sub|sup|subsup|under|over|underover)"
)
_ATTRIBUTE = re.compile(
    r"display|displaystyle|scriptlevel|mathvariant|stretchy|fence|form|accent|largeop"
    r"|movablelimits|linethickness|columnalign|width|[lr]space|m(in|ax)size"
)
# A few macros that call each other can expand without end.
_MACRO = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")
_FUNCTION = re.compile(r"[a-z]{2,}")


def mathml(tex: str, block: bool) -> Markup:
    """The formula, or its source if it cannot be converted."""
    source = Markup("<code>{}</code>").format(tex)
    if _MACRO.search(tex):
        return source
    try:
        return _write(convert_to_element(tex, display="block" if block else "inline"))
    except Exception:  # its errors share no base class
        return source


def _write(element: Element) -> Markup:
    tag = element.tag if _ELEMENT.fullmatch(element.tag) else "mrow"
    kept = {name: value for name, value in element.items() if _ATTRIBUTE.fullmatch(name)}
    text = legible(html.unescape(element.text or ""))
    if tag == "mi" and _FUNCTION.fullmatch(text):  # or "y ln p" would read "ylnp"
        tag, kept = "mo", {"lspace": "0.17em", "rspace": "0.17em"}
    elif tag == "mo" and text == "|":  # or it is spaced as "divides"
        kept |= {"lspace": "0", "rspace": "0"}
    attributes = Markup().join(Markup(' {}="{}"').format(*pair) for pair in kept.items())
    inside = escape(text) + Markup().join(map(_write, element))
    return Markup("<{0}{1}>{2}</{0}>").format(tag, attributes, inside)
