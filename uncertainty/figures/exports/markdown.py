"""A lesson's Markdown as HTML, for pages that Streamlit does not draw.

HTML in it stays text, formulas become MathML, and nothing is fetched: a picture becomes a link.
"""

from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

_FUNCTIONS = ("log", "ln", "exp", "sin", "cos", "tan", "tanh")


def _set_as_tex_does(node: Element) -> None:
    """Browsers would stretch only one of a norm's bars, and run a function into its argument."""
    text = node.text or ""
    if node.tag == "mo" and text in tuple("‖|/∞") and node.get("stretchy") != "true":
        node.attrib |= {"stretchy": "false", "lspace": "0", "rspace": "0"}
    elif node.tag == "mi" and text in ("~", ";"):
        node.tag, node.text = "mo", text.replace("~", "∼")
    elif node.tag == "mi" and text in _FUNCTIONS:
        node.tag, node.attrib = "mo", {"lspace": "0.17em", "rspace": "0.17em"}
    elif node.tag == "mi" and "Α" <= text <= "Ω":
        node.set("mathvariant", "normal")


def _formula(latex: str, options: dict[str, Any]) -> str:
    """Not by latex2mathml's `convert`, which lets HTML in a formula's text through."""
    try:
        display = "block" if options["display_mode"] else "inline"
        math = convert_to_element(latex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # Its errors share no other base.
        return f"<code>{escape(latex)}</code>"
    for node in math.iter():
        node.text = node.text and unescape(node.text)
        _set_as_tex_does(node)
        for name in ("href", "style"):
            node.attrib.pop(name, None)
    return tostring(math, encoding="unicode", method="html")


_MARKDOWN = MarkdownIt("js-default").disable("image")
_MARKDOWN.use(dollarmath_plugin, renderer=_formula, double_inline=True)


def as_html(markdown: str) -> str:
    return str(_MARKDOWN.render(markdown))


def as_inline_html(markdown: str) -> str:
    return str(_MARKDOWN.renderInline(markdown))
