"""A lesson's Markdown as HTML, for pages that Streamlit does not draw.

HTML in it stays text, formulas become MathML, and nothing is fetched: a picture becomes a link.
"""

import re
from html import escape, unescape
from itertools import accumulate
from typing import Any
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

_FUNCTIONS = ("log", "ln", "exp", "sin", "cos", "tan", "tanh")
_ENVIRONMENTS = (
    r"[pbBvV]?matrix|smallmatrix|d?array|[dr]?cases|split|equation|(align|gather)(ed|at)?"
)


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


def _converted(latex: str, display: str = "inline") -> Element:
    return convert_to_element(latex.replace("{aligned}", "{align*}"), display=display)


def formula_fault(latex: str) -> str:
    """What keeps a formula from being typeset, if anything. latex2mathml passes over most of it."""
    bare = re.sub(r"\\[\\{}%&]", "", latex)
    if re.search(r"\d\s*%", bare):
        return r"ends at its %: write \%."
    bare = re.sub("%.*", "", bare)
    if min(depths := [0, *accumulate((c == "{") - (c == "}") for c in bare)]) or depths[-1]:
        return "has a brace without its partner."
    environments = re.findall(r"\\begin\s*\{(.*?)\*?\}", bare)
    for name in (name for name in environments if not re.fullmatch(_ENVIRONMENTS, name)):
        return f"has the unknown environment {name}: try aligned, cases or pmatrix."
    if "&" in bare and not environments:
        return r"has an & outside \begin{aligned} and \end{aligned}."
    try:
        math = _converted(latex)
    except Exception:  # Its errors share no other base.
        return r"is incomplete: look at each ^, _, \left and \begin, and at what a command needs."
    for node in math.iter():
        if node.tag == "mi" and re.match(r"\\[a-zA-Z]", node.text or ""):
            return f"has the unknown command {node.text}."
        if node.tag == "mfrac" and len(node) < 2:
            return "has a fraction with one part."
    return ""


def _formula(latex: str, options: dict[str, Any]) -> str:
    """Not by latex2mathml's `convert`, which lets HTML in a formula's text through."""
    try:
        display = "block" if options["display_mode"] else "inline"
        math = _converted(latex, display)
    except Exception:  # Its errors share no other base.
        return f"<code>{escape(latex)}</code>"
    for node in math.iter():
        node.text = node.text and unescape(node.text)
        _set_as_tex_does(node)
        for name in ("href", "style"):
            node.attrib.pop(name, None)
    return tostring(math, encoding="unicode", method="html")


def _picture(_: object, tokens: list[Token], place: int, *__: object) -> str:
    address, words = escape(str(tokens[place].attrs["src"])), escape(tokens[place].content)
    return f'<a href="{address}">{words or "Picture"}</a>'


_MARKDOWN = MarkdownIt("js-default")
_MARKDOWN.add_render_rule("image", _picture)
_MARKDOWN.use(dollarmath_plugin, renderer=_formula, double_inline=True)


def as_html(markdown: str) -> str:
    return str(_MARKDOWN.render(markdown))


def as_inline_html(markdown: str) -> str:
    return str(_MARKDOWN.renderInline(markdown))
