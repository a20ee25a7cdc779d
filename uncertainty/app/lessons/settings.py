"""The Lessons page's own settings. A lesson's figure has others."""

from dataclasses import dataclass

from uncertainty.app.lessons.files import CONTENTS, load_lessons
from uncertainty.figures.settings.page import PageSettings, optional, parameter
from uncertainty.settings import Choice, Count

SLIDE = Count("slide", "Slide", "Where the presenter is in the lesson.", 1, 1, 999)


def _picker(settings: PageSettings) -> Choice:
    lessons = load_lessons()[0].values()
    titles = {one.id: f"{place}. {one.title}" for place, one in enumerate(lessons, start=1)}
    first = next(iter(titles))
    return Choice(
        "lesson",
        "Lesson",
        "Each takes about five minutes.",
        CONTENTS,
        {CONTENTS: "All lessons"} | titles,
        adjust=lambda id_: first if settings.present and id_ not in titles else id_,
        is_always_linked=True,
    )


@dataclass(frozen=True)
class LessonsSettings(PageSettings):
    """Which lesson is open, or else `CONTENTS`. ``slide`` counts from 1."""

    lesson: str = parameter(_picker)
    slide: int | None = optional(lambda settings: settings.present and SLIDE)
