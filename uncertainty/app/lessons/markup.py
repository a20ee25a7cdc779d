"""A lesson's Markdown, taken apart into prose, code and formulas.

Streamlit and the static course have a Markdown reader each. Both get a text without comments in
which every dollar sign that starts no formula is escaped, so they agree on what is a formula.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from uncertainty.app.lessons.lines import Mistake
from uncertainty.figures.exports.markdown import formula_fault

_IN_PARAGRAPH = r"(?!\n[^\S\n]*\n)"
_PART = re.compile(
    r"(?P<code>^[ ]*(?P<fence>```+|~~~+)[^`\n]*\n.*?^[ ]*(?P=fence)"
    rf"|(?P<ticks>`+)(?:{_IN_PARAGRAPH}.)+?(?P=ticks))"
    r"|(?P<comment><!--.*?-->)|(?P<escape>\\[$`\\<{}])"
    r"|\$\$(?P<display>(?:(?!^##[ ]).)+?)\$\$"
    rf"|\$(?P<inline>(?:{_IN_PARAGRAPH}(?:\\.|[^$\\]))+)\$|\$",
    re.DOTALL | re.MULTILINE,
)
_AMOUNT = r"(?:\d|\{\{)"
_PRICE = re.compile(
    r"(?<=\d)\$(?![^\s.,;:?!)/-])"  # 5$
    rf"|\${_AMOUNT}[^$\\]*\${_AMOUNT}"  # $5 or $100
    rf"|\${_AMOUNT}[^$]*[\s(]\$[^\s.,;:?!)]"  # $5 if $x$
)
_OPENING = re.compile(r"\$(?:\$|[\\a-zA-Z]|[\d.]+[\\^_])")
_NOT_MARKDOWN = {
    r"(?<![\w:\\])\\[a-zA-Z]{2,}|\\\(|\\\[(?=[^\[\]]*\\\])(?![\w\s,.]*\\\])": (
        "{} is LaTeX outside a formula: put the formula between $ signs."
    ),
    r"(?i)<(?:a|b|i|u|p|br|em|strong|su[bp]|img|div|span|font|center|table|iframe|video)"
    r"(?:\s+\w+=[^<>]*)?\s*/?>|<!--": "{} stays as it is: a lesson takes Markdown, and no HTML.",
    r"!\[[^\]]*\]\((?!\s*<?(?:https?|data):)[^)]*\)|!\[\[.*?\]\]": (
        "{} is not shown: a lesson takes a picture only by its https:// address."
    ),
}


@dataclass
class Markup:
    """``text`` is for the readers, and ``prose`` lacks its code and formulas. Lines stay put."""

    first: int
    text: str = ""
    prose: str = ""
    formulas: list[tuple[int, str]] = field(default_factory=list)  # Each with its line.
    unclosed: list[int] = field(default_factory=list)

    def found(
        self, pattern: str | re.Pattern[str], text: str
    ) -> Iterator[tuple[int, re.Match[str]]]:
        """The matches in `text` or `prose`, each with its line."""
        for match in re.finditer(pattern, text):
            yield self.first + text.count("\n", 0, match.start()), match

    def mistakes(self) -> Iterator[Mistake]:
        for line in self.unclosed:
            yield Mistake(line, r"A formula's $ is not closed. For a dollar sign, write \$.")
        for line, latex in self.formulas:
            if fault := formula_fault(latex):
                start = " ".join(latex.split())
                start = start if len(start) < 40 else f"{start[:36]}…"
                yield Mistake(line, f"The formula ${start}$ {fault}")
        for pattern, sentence in _NOT_MARKDOWN.items():
            matches = reversed([*self.found(pattern, self.prose)])
            for line, match in dict(matches).items():  # The first of each line.
                if line not in self.unclosed:
                    yield Mistake(line, sentence.format(match[0]))


def read_markup(source: str, first: int) -> Markup:
    """``source`` starts on line ``first``."""
    markup, at = Markup(first), 0
    while part := _PART.search(source, at):
        start, text = part.start(), part[0]
        line, prose = first + source.count("\n", 0, start), "\n" * text.count("\n")
        before, at = source[at:start], part.end()
        if part["comment"]:
            text = prose
        elif part["display"] or (part["inline"] and not _PRICE.match(source, start, at + 2)):
            markup.formulas.append((line, part["display"] or part["inline"]))
        elif text.startswith("$"):
            text, prose, at = r"\$", "", start + 1
            if _OPENING.match(source, start) and line not in markup.unclosed:
                markup.unclosed.append(line)
        markup.text += before + text
        markup.prose += before + (prose if part["comment"] else f" {prose}")
    markup.text += source[at:]
    markup.prose += source[at:]
    return markup
