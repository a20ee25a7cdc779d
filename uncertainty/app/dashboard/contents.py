"""The lessons' table of contents, and the browser's memory of those that it has finished."""

from collections.abc import Iterable
from functools import cache
from urllib.parse import quote, urlencode

from streamlit.components import v2

from uncertainty.app.dashboard.browser import asset
from uncertainty.app.lessons.contents import contents_html
from uncertainty.app.lessons.files import Lesson
from uncertainty.figures.locations import ASSETS

_COURSE = ASSETS / "course"


@cache
def _code() -> dict[str, str]:
    """A component is one inline module, so the one that it imports goes in as a data URL."""
    imported = "data:text/javascript," + quote((_COURSE / "progress.js").read_text("utf-8"))
    return {
        "js": asset("contents.js").replace("../course/progress.js", imported),
        "css": (_COURSE / "contents.css").read_text("utf-8"),
    }


def _component(key: str, data: dict[str, str]) -> None:
    v2.component("contents", js=_code()["js"], css=_code()["css"])(key=key, data=data)


def show_contents(lessons: Iterable[Lesson]) -> None:
    html = contents_html(lessons, lambda id_: "lessons?" + urlencode({"lesson": id_}))
    _component("contents", {"html": html})


def record_finished(lesson: Lesson) -> None:
    _component("finished", {"finished": lesson.id})
