"""The figures that a lesson can show, and the controls that it can offer with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from uncertainty.data import Scenario, Source
from uncertainty.errors import InputError, listed
from uncertainty.figures.calibrate import SCORE, calibrate_scene
from uncertainty.figures.coin import coin_scene, loss_scene
from uncertainty.figures.compare import REJECT_BY, SLOTS, compare_scene
from uncertainty.figures.explore import SLOT, explore_scene
from uncertainty.figures.reject import ALONG, METRIC, reject_scene
from uncertainty.figures.scene import Scene
from uncertainty.figures.view import WIDE
from uncertainty.lessons.files import Lesson
from uncertainty.studies import calibration, rejection_plan
from uncertainty.studies.coin import HEADS, PENALTY
from uncertainty.studies.settings import Options, Setting
from uncertainty.studies.sources import DEFAULT_SOURCE, in_plane, read_whole_source, source_setting
from uncertainty.studies.sweep import MEMBERS, PRIOR, SEED, resampling_setting


def plane_source(options: Options) -> Source:
    """The source of Explore, Compare and Calibrate."""
    return in_plane(options, read_whole_source(options))


def reject_source(options: Options) -> Source:
    """The source of Reject."""
    return read_whole_source(options, rejection_plan.DEFAULT_SOURCE)


@dataclass(frozen=True)
class Figure:
    """A scene, and whether there is a page of the same name."""

    scene: Callable[[Options], Scene]
    has_page: bool = True


FIGURES = {
    "explore": Figure(lambda options: explore_scene(options, plane_source(options))),
    "compare": Figure(lambda options: compare_scene(options, plane_source(options))),
    "reject": Figure(lambda options: reject_scene(options, reject_source(options))),
    "calibrate": Figure(lambda options: calibrate_scene(options, plane_source(options))),
    "coin": Figure(coin_scene, has_page=False),
    "loss": Figure(loss_scene, has_page=False),
}


def controls_named(names: Sequence[str], figure: str, options: Options) -> list[Setting[Any]]:
    """The settings with these names in a link. One that does not apply just now is left out."""
    looking = options.but()
    default = rejection_plan.DEFAULT_SOURCE if figure == "reject" else DEFAULT_SOURCE
    picker = source_setting(looking, default)
    source = read_whole_source(looking, picker.default)
    offered: list[Setting[Any]] = [picker, MEMBERS, SEED, PRIOR, WIDE, REJECT_BY, HEADS, PENALTY]
    offered += [METRIC, ALONG, rejection_plan.TRAIN, rejection_plan.CONFORMITY]
    offered += [rejection_plan.hide_setting(source), calibration.CALIBRATOR, SCORE]
    if isinstance(source, Scenario):
        offered += rejection_plan.new_class_settings(source)
    for row, slot in enumerate((SLOT, *SLOTS)):
        own: list[Setting[Any]] = [slot.picker, resampling_setting(source, slot)]
        own += [setting for _, setting in slot.settings(looking)]
        offered += [replace(one, title=f"{one.title}, row {row}") if row else one for one in own]
    by_name = {setting.id: setting for setting in offered}
    return [by_name[name] for name in names if name in by_name]


def lesson_scene(lesson: Lesson, options: Options) -> Scene:
    """The figure with only the lesson's charts and texts, and no tools for digging deeper."""
    scene = FIGURES[lesson.figure].scene(options)
    layout = {k: v for k, v in scene.layout.items() if k not in ("members", "brush", "hint")}
    for kind, wanted in (("charts", lesson.charts), ("texts", lesson.texts)):
        known = {entry["id"]: entry for entry in layout[kind] if "id" in entry}
        # The probe's charts come and go with the probe.
        lacking = [
            id_ for id_ in wanted if id_ not in known and not id_.startswith(("probe", "members"))
        ]
        if lacking:
            raise InputError(
                f"The figure has no {lacking[0]} in its {kind}: use {listed([*known])}."
            )
        layout[kind] = [known[id_] for id_ in wanted if id_ in known]
    if rows := layout["rows"]:
        view = layout["view"]
        layout["layers"] = {id_: layout["layers"][id_] for id_ in view["maps"]}
        layout["overlays"] = {"points": layout["overlays"]["points"]}
        layout["split"] = [len(view["maps"]), len(layout["charts"])]
        fits_beside = len(rows) == 1 and len(view["maps"]) + len(layout["charts"]) <= 3
        layout["shape"] = "beside" if fits_beside and layout["charts"] else "rows"
    return Scene(layout)
