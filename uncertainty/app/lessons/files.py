"""Lessons as Markdown files with a TOML head. `docs/teaching.md` describes the format."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from uncertainty.app.lessons.migration import from_version_1, onto_regress
from uncertainty.app.lessons.mistakes import PLACEHOLDER, SECTIONS, mistakes_in
from uncertainty.app.lessons.names import Names, check_names
from uncertainty.app.lessons.scenarios import Files, put_scenarios, scenario_files
from uncertainty.errors import InputError, listed
from uncertainty.figures.locations import ASSETS
from uncertainty.figures.settings.page import PageSettings
from uncertainty.figures.views.registry import VIEWS

FORMAT_VERSION = 2
MORE_LESSONS = "UNCERTAINTY_MAPS_LESSONS"
CONTENTS = "all"  # Stands for a lesson's id in the link to the table of contents.
_REQUIRED: dict[str, type] = {
    "version": int,
    "title": str,
    "figure": str,
    "choices": list,
    "answer": int,
}
_OPTIONAL: dict[str, type] = {
    "unit": str,
    "steps": list,
    "charts": list,
    "texts": list,
    "controls": list,
    "settings": dict,
    "numbers": dict,
    "names": dict,
    "further": dict,
}


@dataclass(frozen=True)
class Lesson:
    """``answer`` counts from 1. ``numbers`` says how each ``{{name}}`` in the text is computed."""

    id: str
    title: str
    figure: str
    choices: list[str]
    answer: int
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
    mistakes: list[str]  # Those that do not keep it from opening.

    @property
    def start(self) -> PageSettings:
        kind: type[PageSettings] = VIEWS[self.figure].settings
        return kind.from_query(self.settings)


def parse_lesson(lesson_id: str, content: str, folder: Path = Path()) -> Lesson:
    """The scenario files that it names are looked for from ``folder``."""
    parts = re.split(r"^\+\+\+\s*$", content, maxsplit=2, flags=re.MULTILINE)
    if len(parts) != 3 or parts[0].strip():
        raise InputError("It must start with settings between two lines of +++.")
    return _lesson(lesson_id, parts[1], parts[2], scenario_files(_head(parts[1]), folder))


@lru_cache(maxsize=256)  # Every run of the page reads all the files, so that an edit shows at once.
def _lesson(lesson_id: str, head_text: str, body: str, files: Files) -> Lesson:
    head = deepcopy(_head(head_text))
    _, *pieces = re.split(rf"^## ({'|'.join(SECTIONS)})\s*$", body, flags=re.MULTILINE)
    sections = {name: text.strip() for name, text in zip(pieces[::2], pieces[1::2], strict=True)}
    if missing := [name for name in SECTIONS[:3] if name not in sections]:
        raise InputError(f"It lacks the section “## {missing[0]}”.")
    for name, _ in PLACEHOLDER.findall(body):
        entry = head["numbers"].get(name)
        if not isinstance(entry, dict) or not isinstance(entry.get("of"), str):
            raise InputError(f"Its text uses the number {name}: add it, with “of”, to [numbers].")
    mistakes = put_scenarios(head, files)
    if head.pop("version") == 1:
        from_version_1(head)
    mistakes += mistakes_in(head, body)
    return Lesson(lesson_id, **head, sections=sections, mistakes=mistakes)


@lru_cache(maxsize=256)
def _head(text: str) -> dict[str, Any]:
    try:
        head = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"Its settings are not TOML: {error}.") from error
    if (version := head.get("version", "missing")) not in range(1, FORMAT_VERSION + 1):
        raise InputError(f"It has version {version}, and this release reads 1 to {FORMAT_VERSION}.")
    kinds = _REQUIRED | _OPTIONAL
    if unknown := [key for key in head if key not in kinds]:
        raise InputError(f"It has the unknown key {unknown[0]}: use {listed(list(kinds))}.")
    head = {key: kind() for key, kind in _OPTIONAL.items()} | head
    for key, kind in kinds.items():
        if not isinstance(head.get(key), kind):
            raise InputError(f"It needs {key}, of the kind {kind.__name__}.")
    for key in (key for key, kind in kinds.items() if kind is list and key != "steps"):
        if others := [one for one in head[key] if not isinstance(one, str)]:
            raise InputError(f"Its {key} must be text: put {others[0]} in quotes.")
    if not all(isinstance(one, dict) and isinstance(one.get("say"), str) for one in head["steps"]):
        raise InputError("Each of its [[steps]] needs a caption, as say = “…”.")
    check_names(head["names"])
    if (version, head["figure"]) == (1, "regression"):
        onto_regress(head)
    if head["figure"] not in VIEWS:
        raise InputError(f"Its figure must be one of {listed(list(VIEWS))}.")
    if not 1 <= head["answer"] <= len(head["choices"]):
        raise InputError(f"Its answer must be a number from 1 to {len(head['choices'])}.")
    return head


def lesson_files() -> list[tuple[str, Path]]:
    """Each lesson's id and file, in the order of the files' names.

    The id is the name without its leading number, so that reordering keeps links working.
    """
    folders = [ASSETS / "lessons", *map(Path, filter(None, [os.environ.get(MORE_LESSONS)]))]
    paths = (path for folder in folders for path in sorted(folder.glob("*.md")))
    return [(re.sub(r"^\d+-", "", path.stem), path) for path in paths]


def load_lessons(only: Collection[str] = ()) -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by id, or ``only`` some, and a sentence for each mistake."""
    lessons, problems = {}, []
    if (folder := os.environ.get(MORE_LESSONS)) and not any(Path(folder).glob("*.md")):
        problems.append(f"{MORE_LESSONS} names {folder}, which is no folder with .md files.")
    names: dict[str, str] = {}
    for lesson_id, path in lesson_files():
        if only and lesson_id not in only:
            continue
        try:
            content = path.read_text(encoding="utf-8-sig")
            lessons[lesson_id] = parse_lesson(lesson_id, content, path.parent)
        except (InputError, OSError, UnicodeDecodeError) as error:
            problems.append(f"The lesson {path.name} is left out. {error}")
        else:
            problems += [f"The lesson {path.name}: {one}" for one in lessons[lesson_id].mistakes]
            if lesson_id == CONTENTS:
                problems.append(f"The lesson {path.name} has the id of the contents: rename it.")
            if lesson_id in names:
                problems.append(
                    f"The lesson {path.name} takes the place of {names[lesson_id]}, "
                    f"since both have the id {lesson_id}: rename one."
                )
            names[lesson_id] = path.name
    return lessons, problems
