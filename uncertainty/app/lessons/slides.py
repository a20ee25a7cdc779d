"""A lesson cut into what one screen shows, for a clicker to go through."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from markdown_it import MarkdownIt

from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.reading import answer_text
from uncertainty.app.lessons.readouts import PICKING
from uncertainty.app.lessons.steps import Step, steps_of
from uncertainty.app.lessons.words import PLACEHOLDER
from uncertainty.errors import InputError

# Keys of a number or a step that leave the figure's numbers as they are.
_NOT_STATE = {*PICKING, "format", "label", "maps", "zoom"}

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
    """Its paragraphs and the items of its lists."""
    tokens = MarkdownIt("js-default").parse(markdown)
    blocks = (one for one in tokens if one.level == (one.type == "list_item_open"))
    lines = markdown.splitlines(keepends=True)
    starts = sorted({0, len(lines), *(one.map[0] for one in blocks if one.map)})
    return ["".join(lines[start:end]).strip() for start, end in pairwise(starts)]


def _step_showing(passage: str, lesson: Lesson, steps: list[Step]) -> int:
    """The last of the steps that are nearest to the settings of the passage's numbers."""
    names = {name for name, _ in PLACEHOLDER.findall(passage)}
    quoted = [{**lesson.settings, **lesson.numbers[name]} for name in names]

    def differences(place: int) -> int:
        state = steps[place - 1].settings if place else lesson.settings
        keys = {key for one in (state, *quoted) for key in one} - _NOT_STATE
        return sum(one.get(key) != state.get(key) for one in quoted for key in keys)

    return min(range(len(steps), -1, -1), key=differences)


def slides_of(lesson: Lesson, *, has_vote: bool) -> list[Slide]:
    sections, steps = lesson.sections, []
    with suppress(InputError):  # The figure's slide says so, and the clicker still gets past it.
        steps = steps_of(lesson)
    if lesson.asked:  # There is nothing to predict, and so no vote.
        explanation = f"**The answer:** {answer_text(lesson)}\n\n{sections['Explanation']}"
        sections = {**sections, "Explanation": explanation}
        lesson = replace(lesson, sections=sections)
    return [
        Slide("look" if lesson.asked else "question", sections["Question"]),
        *[Slide("tally", sections["Question"])] * (has_vote and not lesson.asked),
        *(Slide("look", text, 0) for text in passages(sections["Look"]) or [""]),
        *(Slide("step", one.say, place) for place, one in enumerate(steps, start=1)),
        *[Slide("answer", answer_text(lesson), len(steps))] * (not lesson.asked),
        *(
            Slide("explanation", text, _step_showing(text, lesson, steps))
            for text in passages(sections["Explanation"])
        ),
        *[Slide("formulas", sections.get("Formulas", ""))] * ("Formulas" in sections),
    ]
