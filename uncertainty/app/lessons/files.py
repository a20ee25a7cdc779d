"""Lessons as Markdown files with a TOML head. `docs/teaching.md` describes the format."""

import threading
from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from cachetools import TTLCache, cached

from uncertainty.app.lessons.folder import (
    SECONDS_KEPT,
    bundled_files,
    folder_problems,
    lesson_files,
    text_of,
)
from uncertainty.app.lessons.head import read_head, split_head
from uncertainty.app.lessons.lines import Mistake
from uncertainty.app.lessons.markup import read_markup
from uncertainty.app.lessons.migration import from_version_1
from uncertainty.app.lessons.mistakes import mistakes_in
from uncertainty.app.lessons.names import Names
from uncertainty.app.lessons.scenarios import Files, put_scenarios, scenario_files
from uncertainty.app.lessons.words import mistakes_in_body, mistakes_in_captions, sections_of
from uncertainty.errors import InputError
from uncertainty.figures.settings.page import PageSettings
from uncertainty.figures.views.registry import VIEWS

CONTENTS = "all"  # Stands for a lesson's id in the link to the table of contents.


@dataclass(frozen=True)
class Lesson:
    """``answer`` counts from 1. ``numbers`` says how each ``{{name}}`` in the text is computed.

    In place of ``choices``, a lesson may have one of its numbers ``asked``, to a ``tolerance``.
    """

    id: str
    title: str
    figure: str
    choices: list[str]
    answer: int
    asked: str
    tolerance: float
    unit: str
    steps: list[Mapping[str, Any]]
    charts: list[str]
    texts: list[str]
    controls: list[str]
    settings: Mapping[str, Any]
    numbers: Mapping[str, Mapping[str, Any]]
    names: Names
    further: Mapping[str, Any]
    sections: Mapping[str, str]
    number_lines: Mapping[str, int]  # For the mistakes that only a fit shows.
    mistakes: list[Mistake]  # Those that do not keep it from opening.

    @property
    def start(self) -> PageSettings:
        kind: type[PageSettings] = VIEWS[self.figure].settings
        return kind.from_query(self.settings)


def parse_lesson(lesson_id: str, content: str, folder: Path = Path()) -> Lesson:
    """The scenario files that it names are looked for from ``folder``."""
    head, first, *_ = split_head(content)
    return _lesson(lesson_id, content, scenario_files(read_head(head, first)[0], folder))


@lru_cache(maxsize=256)
def _lesson(lesson_id: str, content: str, files: Files) -> Lesson:
    head_text, first, text, below = split_head(content)
    head, lines = read_head(head_text, first)
    head, body = deepcopy(head), read_markup(text, below)
    sections = sections_of(body, head)
    mistakes = put_scenarios(head, files, lines)
    if head["version"] == 1:
        from_version_1(head)
    mistakes += [*mistakes_in(head, lines), *mistakes_in_captions(head, lines)]
    mistakes += mistakes_in_body(body, head)
    del head["version"]
    head["choices"] = [read_markup(one, first).text for one in head["choices"]]
    return Lesson(
        lesson_id,
        **head,
        sections=sections,
        number_lines={name: lines.of("numbers", name) for name in head["numbers"]},
        mistakes=sorted(set(mistakes)),
    )


def _read(lesson_id: str, path: Path) -> Lesson:
    return parse_lesson(lesson_id, text_of(path), path.parent)


# Each run of a page asks several times, and a class starts fifty at once. A lecturer's own files
# are read every time, so that an edit shows at once.
@cached(TTLCache(100, SECONDS_KEPT), lock=threading.Lock())
def _bundled(lesson_id: str, path: Path) -> Lesson:
    return _read(lesson_id, path)


def load_lessons(only: Collection[str] = ()) -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by id, or ``only`` some, and a sentence for each mistake."""
    lessons = {}
    problems = [one for id_, one in folder_problems() if not only or id_ in ("", *only)]
    names, bundled = dict[str, str](), bundled_files()
    for lesson_id, path in lesson_files():
        if only and lesson_id not in only:
            continue
        try:
            lessons[lesson_id] = (_bundled if path in bundled else _read)(lesson_id, path)
        except (InputError, OSError) as error:
            problems.append(f"The lesson {path.name} is left out. {error}")
        else:
            for line, sentence in lessons[lesson_id].mistakes:
                problems.append(f"The lesson {path.name}, line {line}: {sentence}")
            if lesson_id == CONTENTS:
                problems.append(f"The lesson {path.name} has the id of the contents: rename it.")
            if lesson_id in names:
                problems.append(
                    f"The lesson {path.name} takes the place of {names[lesson_id]}, "
                    f"since both have the id {lesson_id}: rename one."
                )
            names[lesson_id] = path.name
    return lessons, problems
