"""A lesson's sections, and the mistakes in its words."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from uncertainty.app.lessons.head import BACKSLASH, is_number
from uncertainty.app.lessons.lines import KeyLines, Mistake, values_in
from uncertainty.app.lessons.markup import Markup, read_markup
from uncertainty.app.lessons.trial import Texts

SECTIONS = ("Question", "Look", "Explanation", "Formulas")
PLACEHOLDER = re.compile(r"\{\{\s*([a-z]\w*)(?:\.([\w.]+))?\s*\}\}")
_SECTION = re.compile(rf"^## ({'|'.join(SECTIONS)})[^\S\n]*$", re.MULTILINE)
_HEADING = re.compile(r"^ *(?:#+|\*\*) *(.*?)[*#: ]*$", re.MULTILINE)
_BRACES = re.compile(r"\{\{[^{}]*\}\}|\{{1,3}\s*(\w+)[^{}\n]*\}+|\{\{\s*(\w+)")
# What TOML makes of the start of \beta, \frac, \theta, \rho and \nu.
_SWALLOWED = re.compile(r"[\b\f]|[\t\r][a-z]|\$[^$]*\n[a-z][^$]*\$")


def sections_of(body: Markup, head: Texts) -> dict[str, str]:
    """By name. Each that is needed is there, and so is each number that they use."""
    _, *pieces = _SECTION.split(body.text)
    sections = {name: text.strip() for name, text in zip(pieces[::2], pieces[1::2], strict=True)}
    for name in (name for name in SECTIONS[:3] if name not in sections):
        near = (line for line, _, likely in _near_headings(body) if likely == name)
        later = (
            n
            for n, one in body.found(_SECTION, body.text)
            if one[1] in SECTIONS[SECTIONS.index(name) :]
        )
        last = body.first + body.text.rstrip().count("\n")
        line = next(near, 0) or next(later, last)
        raise Mistake(line, f"It lacks the section “## {name}”.").refusal()
    for line, match in body.found(PLACEHOLDER, body.text):
        if not is_number(head["numbers"].get(match[1])):
            sentence = f"Its text uses the number {match[1]}: add it, with “of”, to [numbers]."
            raise Mistake(line, sentence).refusal()
    return sections


def _near_headings(body: Markup) -> Iterator[tuple[int, str, str]]:
    """Each that is nearly a section's: its line, its text and that section."""
    for line, match in body.found(_HEADING, body.prose):
        likely = get_close_matches(match[1].title(), SECTIONS, 1, 0.8)
        if likely and not _SECTION.match(match[0]):
            yield line, match[0].strip(), likely[0]


def mistakes_in_body(body: Markup, head: Texts) -> Iterator[Mistake]:
    yield from body.mistakes()
    yield from _braces(body, head)
    starts = [(line, match[1]) for line, match in body.found(_SECTION, body.text)]
    line, _ = next(body.found(r"\S", body.text))
    if line < starts[0][0]:
        yield Mistake(line, f"Text above “## {starts[0][1]}” is not shown: move it below.")
    for place, (line, name) in enumerate(starts):
        if name in (earlier for _, earlier in starts[:place]):
            yield Mistake(line, f"It has “## {name}” more than once, and only the last is shown.")
    for line, text, likely in _near_headings(body):
        if text.startswith("#") or likely not in (name for _, name in starts):
            yield Mistake(line, f"“{text}” starts no section: it may be meant as “## {likely}”.")
    for line, match in body.found(PLACEHOLDER, body.text):
        name, setting = match.groups()
        section = next((one for start, one in reversed(starts) if start < line), "")
        if setting and setting not in {**head["settings"], **head["numbers"][name]}:
            yield Mistake(line, f"Neither the number {name} nor [settings] sets {setting}.")
        if not setting and name == head["asked"] and section in SECTIONS[:2]:
            yield Mistake(line, f"{match[0]} gives the answer away.")


def _braces(markup: Markup, head: Texts) -> Iterator[Mistake]:
    for line, match in markup.found(_BRACES, PLACEHOLDER.sub("", markup.prose)):
        if not (word := match[1] or match[2]):
            remedy = "a number's name is one word, in small letters"
        elif likely := get_close_matches(word.lower(), head["numbers"], 1, 0.8):
            remedy = f"a number takes two braces on each side, as in {{{{{likely[0]}}}}}"
        else:
            continue
        yield Mistake(line, f"{match[0]} stays as it is: {remedy}.")


def mistakes_in_captions(head: Texts, lines: KeyLines) -> Iterator[Mistake]:
    """In the words of the head. Of these, only the choices are Markdown."""
    for keys, text in values_in(head):
        is_words = keys[:1] in (("title",), ("unit",), ("choices",), ("names",))
        if not isinstance(text, str) or not (is_words or keys[-1] in ("say", "label")):
            continue
        line = lines.of(*keys)
        markup = read_markup(text, line)
        if _SWALLOWED.search(text):
            yield Mistake(
                line, f'In "double quotes", a backslash and a letter are lost. {BACKSLASH}'
            )
        elif keys[0] == "choices":
            yield from (one._replace(line=line) for one in markup.mistakes())
        elif markup.formulas:
            yield Mistake(line, "A title, a name or a caption cannot hold a formula.")
        yield from (one._replace(line=line) for one in _braces(markup, head))
        for match in PLACEHOLDER.finditer(text):
            cause = "a title, a choice or a caption cannot hold numbers"
            yield Mistake(line, f"{match[0]} stays as it is: {cause}.")
