"""The table of contents, as HTML for the dashboard and the static course alike."""

import base64
import io
from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape
from itertools import groupby
from pathlib import Path

from PIL import Image, ImageOps

from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.folder import lesson_files, stem_of

PICTURE_SIZE = (240, 240)
PICTURE_SUFFIXES = (".webp", ".png", ".jpg")
OTHER_UNIT = "More lessons"


def contents_html(lessons: Iterable[Lesson], href: Callable[[str], str]) -> str:
    """A card for each lesson, under its unit. ``href`` gives the address of a lesson's id."""
    files = dict(lesson_files())

    def card(place: int, lesson: Lesson) -> str:
        picture = _picture_beside(files[lesson.id]) if lesson.id in files else ""
        top = f'<img src="{picture}" alt="">' if picture else f'<span class="number">{place}</span>'
        return (
            f'<a href="{escape(href(lesson.id))}" data-lesson="{escape(lesson.id)}">'
            f'{top}<span class="name"><b>{place}</b> {escape(lesson.title)}</span></a>'
        )

    units = "".join(
        f"<section><h2>{escape(unit or OTHER_UNIT)}</h2>"
        f'<div class="cards">{"".join(card(*one) for one in numbered)}</div></section>'
        for unit, numbered in groupby(enumerate(lessons, start=1), lambda one: one[1].unit)
    )
    return (
        '<nav class="contents" aria-label="Lessons"><p>Each lesson asks a question, takes your '
        "prediction, and lets a live figure answer it, in about five minutes. "
        f'<span class="tally"></span></p>{units}</nav>'
    )


def _picture_beside(lesson_file: Path) -> str:
    paths = (lesson_file.with_name(stem_of(lesson_file) + one) for one in PICTURE_SUFFIXES)
    found = [path for path in paths if path.is_file()]
    return _thumbnail(found[0], found[0].stat().st_mtime_ns) if found else ""


@lru_cache(maxsize=256)
def _thumbnail(path: Path, _modified: int) -> str:
    """As a data URL. A picture that cannot be read is left out: the lesson does not need it."""
    content = io.BytesIO()
    try:
        with Image.open(path) as image:
            upright = ImageOps.exif_transpose(image).convert("RGBA")
            ImageOps.fit(upright, PICTURE_SIZE).save(content, "webp")
    except (OSError, Image.DecompressionBombError):
        return ""
    return "data:image/webp;base64," + base64.b64encode(content.getvalue()).decode()
