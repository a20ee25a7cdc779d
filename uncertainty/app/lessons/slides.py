"""A lesson cut into what one screen shows, for a clicker to go through."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from threading import Lock
from typing import Literal

from cachetools import LRUCache, cached
from markdown_it import MarkdownIt

from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.quantities import numbers_job
from uncertainty.app.lessons.reading import answer_text
from uncertainty.app.lessons.readouts import PICKING
from uncertainty.app.lessons.steps import Step, steps_of
from uncertainty.app.lessons.trial import Texts
from uncertainty.app.lessons.words import PLACEHOLDER
from uncertainty.errors import InputError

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


def shows(lesson: Lesson, name: str, state: Texts) -> bool:
    """Whether the figure has this number under these settings: a readout there is the same job."""
    entry = lesson.numbers[name]
    picks = {key: entry[key] for key in PICKING if key in entry}
    try:
        quoted = numbers_job(name, {**lesson.settings, **entry})
        return quoted.key == numbers_job(name, {**state, **picks}).key
    except InputError:  # The lesson's mistakes name it.
        return False


def _step_showing(passage: str, lesson: Lesson, states: list[Texts], before: int) -> int | None:
    """The step that has the passage's last number, and as many of the earlier ones as it can.

    Words without a number go on about the step ``before``. Numbers that no step has get no figure,
    since any would contradict them.
    """
    names = [name for name, _ in reversed(PLACEHOLDER.findall(passage))]
    if not names:
        return before
    shown = [[shows(lesson, name, state) for name in names] for state in states]
    # Of steps that differ in their view alone, a number's entry can name one.
    named = [pair for name in names for pair in lesson.numbers[name].items()]

    def rank(place: int) -> tuple[list[bool], int, bool, int]:
        matches = sum(states[place].get(key) == value for key, value in named)
        return shown[place], matches, place == before, place

    return max(range(len(states)), key=rank) if any(map(any, shown)) else None


# Every run of the presenter asks several times, and making the jobs takes longer than the rest.
@cached(LRUCache(256), key=lambda *given: repr(given), lock=Lock())
def _explanation(lesson: Lesson, steps: list[Step]) -> list[Slide]:
    states, before = [lesson.settings, *(one.settings for one in steps)], len(steps)
    slides = []
    for text in passages(lesson.sections["Explanation"]):
        step = _step_showing(text, lesson, states, before)
        before = before if step is None else step
        slides.append(Slide("explanation", text, step))
    return slides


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
        *_explanation(lesson, steps),
        *[Slide("formulas", sections.get("Formulas", ""))] * ("Formulas" in sections),
    ]
