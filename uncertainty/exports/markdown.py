"""A lesson's Markdown as HTML, for pages that Streamlit does not draw.

HTML in it stays text, formulas become MathML, and nothing is fetched: a picture becomes a link.
"""

from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _formula(latex: str, options: dict[str, Any]) -> str:
    """Not by latex2mathml's `convert`, which lets HTML in a formula's text through."""
    try:
        math = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # Its errors share no other base.
        return f"<code>{escape(latex)}</code>"
    for node in math.iter():
        node.text = node.text and unescape(node.text)
        for name in ("href", "style"):
            node.attrib.pop(name, None)
    return tostring(math, encoding="unicode", method="html")


_MARKDOWN = MarkdownIt("js-default").disable("image").use(dollarmath_plugin, renderer=_formula)


def as_html(markdown: str) -> str:
    return str(_MARKDOWN.render(markdown))


def as_inline_html(markdown: str) -> str:
    return str(_MARKDOWN.renderInline(markdown))
