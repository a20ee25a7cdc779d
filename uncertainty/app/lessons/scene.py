"""A figure, cut down to what one lesson is about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.names import renamed
from uncertainty.app.lessons.readouts import readouts_of
from uncertainty.errors import InputError, listed
from uncertainty.figures.scene.types import Chart, Scene, Text
from uncertainty.figures.settings.page import PageSettings
from uncertainty.figures.views.registry import VIEWS
from uncertainty.models.catalog import SLOTS
from uncertainty.settings import Entry

Named = TypeVar("Named", Chart, Text)


def controls_named(names: Sequence[str], settings: PageSettings) -> list[Entry]:
    """The settings with these names in a link. One that has no control just now is left out."""
    rows = {slot.name: f", row {number}" for number, slot in enumerate(SLOTS, start=1)}
    titles = Counter(one.setting.title for one in settings.controls.values())

    def named(entry: Entry) -> Entry:
        """With its row, if another row has a setting of the same title."""
        setting = entry.setting
        row = rows.get(setting.id.split(".")[0], "") * (titles[setting.title] > 1)
        return Entry(replace(setting, title=setting.title + row), entry.value)

    return [named(settings.controls[name]) for name in names if name in settings.controls]


def _chosen(kind: str, offered: Sequence[Named], wanted: Sequence[str]) -> list[Named]:
    known: dict[str, Named] = {one.id: one for one in offered if one.id}
    for id_ in wanted:
        # The probe's charts come and go with the probe.
        if id_ not in known and not id_.startswith(("probe", "members")):
            raise InputError(f"The figure has no {id_} in its {kind}: use {listed([*known])}.")
    return [known[id_] for id_ in wanted if id_ in known]


def lesson_scene(lesson: Lesson, settings: PageSettings) -> Scene:
    """The figure with only the lesson's charts and texts, and no tools for digging deeper."""
    whole = renamed(VIEWS[lesson.figure].scene(settings), lesson.names)
    charts, maps = _chosen("charts", whole.charts, lesson.charts), whole.view.maps
    texts = _chosen("texts", whole.texts, lesson.texts)
    scene = replace(whole, charts=charts, texts=texts, members=0, brush=None, hint="")
    scene = replace(scene, readouts=readouts_of(lesson, settings, whole.axis))
    if not scene.rows:
        return scene
    fits_beside = len(scene.rows) == 1 and len(maps) + len(charts) <= 3
    return replace(
        scene,
        layers={id_: scene.layers[id_] for id_ in maps},
        overlays={"points": scene.overlays["points"]},
        split=(len(maps), len(charts)),
        shape="beside" if fits_beside and charts else "rows",
    )
