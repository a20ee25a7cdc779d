"""A lesson cut into what one screen shows, for a clicker to go through."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from markdown_it import MarkdownIt

from uncertainty.lessons.files import Lesson
from uncertainty.lessons.steps import steps_of

MOST_LETTERS = 300  # Of passages that share a slide.

Kind = Literal["question", "tally", "look", "step", "answer", "explanation", "formulas"]


@dataclass(frozen=True)
class Slide:
    """``text`` is Markdown with its numbers still to fill in, but a step's is plain.

    ``step`` counts the figure's steps, with 0 for its start. Without one, no figure is shown.
    """

    kind: Kind
    text: str
    step: int | None = None


def passages(markdown: str) -> list[str]:
    """Paragraphs and list items, with short neighbors kept together."""
    tokens = MarkdownIt("js-default").parse(markdown)
    blocks = (one for one in tokens if one.level == (one.type == "list_item_open"))
    lines = markdown.splitlines(keepends=True)
    starts = sorted({0, len(lines), *(one.map[0] for one in blocks if one.map)})
    found: list[str] = []
    for start, end in pairwise(starts):
        block = "".join(lines[start:end])
        if found and len(found[-1] + block) <= MOST_LETTERS:
            found[-1] += block
        else:
            found.append(block)
    return [one.strip() for one in found]


def slides_of(lesson: Lesson, *, has_vote: bool) -> list[Slide]:
    sections, steps = lesson.sections, steps_of(lesson)
    return [
        Slide("question", sections["Question"]),
        *[Slide("tally", sections["Question"])] * has_vote,
        *(Slide("look", text, 0) for text in passages(sections["Look"]) or [""]),
        *(Slide("step", one.say, place) for place, one in enumerate(steps, start=1)),
        Slide("answer", lesson.choices[lesson.answer - 1], len(steps)),
        *(Slide("explanation", text, len(steps)) for text in passages(sections["Explanation"])),
        *[Slide("formulas", sections.get("Formulas", ""))] * ("Formulas" in sections),
    ]
