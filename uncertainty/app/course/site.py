"""The files of the static course.

A page from disk may neither fetch nor import, so code and data come as plain scripts. Their names
are digests, so that a browser's cache never mixes two editions.
"""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from plotly.offline import get_plotlyjs

from uncertainty.app.course.figures import Figures, State
from uncertainty.app.lessons.contents import contents_html
from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.glossary import definitions, glossary
from uncertainty.app.lessons.quantities import filled
from uncertainty.app.lessons.reading import Accepted, accepted, filled_answer, reading_label
from uncertainty.app.lessons.scene import controls_named
from uncertainty.app.workers.cache import Outcome
from uncertainty.figures.exports.html import as_script, import_map
from uncertainty.figures.exports.markdown import as_html, as_inline_html
from uncertainty.figures.jobs import Run
from uncertainty.figures.locations import ASSETS, VIEWER_STYLES
from uncertainty.figures.scene.payloads import Failure
from uncertainty.figures.scene.types import as_json

_COURSE = ASSETS / "course"
_STYLES = [
    ASSETS / "export.css",
    *(ASSETS / "viewer" / name for name in VIEWER_STYLES),
    _COURSE / "contents.css",
    _COURSE / "course.css",
]


def _filled(template: str, **parts: object) -> str:
    return Template((_COURSE / template).read_text(encoding="utf-8")).substitute(parts)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _file_of(lesson_id: str) -> str:
    return f"{quote(lesson_id)}.html"


@dataclass(frozen=True)
class LessonTexts:
    """A lesson's Markdown with its numbers in place, and the readings that count if it asks."""

    sections: Mapping[str, str]
    answer: str
    accepted: Accepted | None


def texts_of(lesson: Lesson, run: Run) -> LessonTexts:
    sections = {key: filled(lesson, key, run) for key in lesson.sections}
    answer = filled_answer(lesson, run)
    return LessonTexts(sections, answer, accepted(lesson, run) if lesson.asked else None)


class Site:
    """It writes the table of contents and the shared files at once, and then takes each lesson."""

    def __init__(self, folder: Path, lessons: Sequence[Lesson]) -> None:
        self._folder, self._lessons = folder, list(lessons)
        for name in ("lessons", "files"):
            (folder / name).mkdir()
        modules = as_script(as_script(import_map(ASSETS / "viewer", _COURSE)))
        self._shared = {
            "styles": self._store("\n".join(one.read_text("utf-8") for one in _STYLES), ".css"),
            "icon": self._store((ASSETS / "icon.svg").read_text("utf-8"), ".svg"),
            "modules": self._store(
                'document.head.append(Object.assign(document.createElement("script"), '
                f'{{ type: "importmap", textContent: {modules} }}));'
            ),
        }
        self._plotly = self._store(get_plotlyjs())
        contents = contents_html(lessons, lambda id_: f"lessons/{_file_of(id_)}")
        body = f"<main><h1>Uncertainty Maps: the lessons</h1>{contents}</main>"
        self._write("index.html", "Uncertainty Maps: the lessons", body, "index")

    def add(self, figures: Figures, texts: LessonTexts, outcomes: Mapping[str, Outcome]) -> None:
        """``outcomes`` are those of the figures' jobs."""
        lesson, place = figures.lesson, self._lessons.index(figures.lesson)
        states = list(self._states(figures.states, outcomes))
        sections = texts.sections
        content = {
            "id": lesson.id,
            # A student's answer to an earlier edition's question must not stand for this one's.
            "question": _digest(repr((sections["Question"], lesson.choices, lesson.asked))),
            "answer": asdict(texts.accepted) if texts.accepted else lesson.answer,
            "plotly": self._plotly,
        }
        formulas = sections.get("Formulas")
        body = _filled(
            "lesson.html",
            place=escape(f"Lesson {place + 1} of {len(self._lessons)}"),
            title=escape(lesson.title),
            **{
                name.lower(): as_html(sections[name])
                for name in ("Question", "Look", "Explanation")
            },
            choices="".join(
                f'<label><input type="radio" name="prediction"> <span>{one}</span></label>'
                for one in map(as_inline_html, lesson.choices)
            ),
            answer=as_inline_html(texts.answer),
            reading=escape(reading_label(lesson)) if lesson.asked else "",
            limits=escape(limits_of(figures)),
            formulas=_folded("The formulas", formulas) if formulas else "",
            glossary=_folded("Glossary", definitions(list(glossary()))),
            neighbors=self._link("prev", "Previous", place - 1)
            + self._link("next", "Next", place + 1),
            content=as_script(content | {"states": states}),
        )
        self._write(f"lessons/{lesson.id}.html", lesson.title, body, "lesson")

    def _states(self, states: Sequence[State], outcomes: Mapping[str, Outcome]) -> Iterator[object]:
        """A payload is in the file of the first state that needs it."""

        def payload(key: str) -> object:
            return Failure(error=one.error) if (one := outcomes[key]).error else one.value

        fixed, moving = dict[str, str](), dict[str, str]()
        for state in states:
            keys = [job.key for job in state.fixed_jobs]
            described = {"say": state.say, "scene": as_json(state.scene), "keys": keys}
            described["files"] = self._files(keys, payload, fixed)
            if probes := state.probes:
                files = self._files(probes.moving, partial(probes.payloads, outcomes), moving)
                scene = as_json(probes.scene)
                described["probes"] = {"scene": scene, "places": probes.places, "files": files}
            yield described

    def _files(
        self, keys: Collection[str], payload: Callable[[str], object], stored: dict[str, str]
    ) -> list[str]:
        """The files with these payloads. Those that ``stored`` lacks get a new one."""
        if new := {key: payload(key) for key in dict.fromkeys(keys) if key not in stored}:
            text = as_script(as_script(new))  # Browsers read JSON faster than code.
            stored |= dict.fromkeys(new, self._store(f"document.currentScript.json = {text};"))
        return sorted({stored[key] for key in keys})

    def _link(self, relation: str, word: str, place: int) -> str:
        if not 0 <= place < len(self._lessons):
            return ""
        lesson = self._lessons[place]
        name = f"<small>{word}</small> {escape(lesson.title)}"
        return f'<a rel="{relation}" href="{_file_of(lesson.id)}">{name}</a>'

    def _store(self, text: str, suffix: str = ".js") -> str:
        name = f"files/{_digest(text)}{suffix}"
        (self._folder / name).write_bytes(text.encode())
        return name

    def _write(self, name: str, title: str, body: str, kind: str) -> None:
        root = "../" * name.count("/")
        shared = {part: root + file for part, file in self._shared.items()}
        page = _filled("page.html", title=escape(title), body=body, kind=kind, **shared)
        (self._folder / name).write_text(page, encoding="utf-8")


def _folded(title: str, markdown: str) -> str:
    return f"<details><summary>{title}</summary>{as_html(markdown)}</details>"


def limits_of(figures: Figures) -> str:
    """What a student should know where the text asks for something that takes a server."""
    start, *steps = (state.settings for state in figures.states)
    controls = controls_named(figures.lesson.controls, start)
    stepped, fixed = list[str](), list[str]()
    for setting, value in controls:
        is_changed = any(one.entries.get(setting.id, (None, None))[1] != value for one in steps)
        (stepped if is_changed else fixed).append(f"“{setting.title}”")
    sentences = []
    if stepped:
        sentences.append(f"In this copy, the steps below set {_and(stepped)} for you.")
    if fixed:
        sentences.append(f"{_and(fixed)} can be changed only in the live dashboard.")
    if any(state.probes for state in figures.states):
        sentences.append("A click on a map goes to the nearest place that was computed in advance.")
    return " ".join(sentences)


def _and(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
