"""The figures that a lesson can show, and the controls that it can offer with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from uncertainty.data import Scenario, Source
from uncertainty.figures.calibrate import SCORE, calibrate_scene
from uncertainty.figures.coin import coin_scene, loss_scene
from uncertainty.figures.compare import REJECT_BY, SLOTS, compare_scene
from uncertainty.figures.explore import explore_scene
from uncertainty.figures.reject import ALONG, METRIC, reject_scene
from uncertainty.figures.scene import Scene
from uncertainty.figures.view import WIDE
from uncertainty.studies import calibration, rejection_plan
from uncertainty.studies.coin import HEADS, PENALTY
from uncertainty.studies.estimators import SLOT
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
