"""The settings of the Explore page."""

from dataclasses import dataclass, replace
from functools import cached_property

from uncertainty.figures.settings.page import parameter
from uncertainty.figures.views.explore.target import TARGET
from uncertainty.figures.views.settings import is_in_reach
from uncertainty.figures.views.sweep.jobs import Recipe, Sweep, resampling_setting
from uncertainty.figures.views.sweep.judge import JUDGE_OR_CHOOSE
from uncertainty.figures.views.sweep.settings import LOG, ShiftableSettings, SweepSettings
from uncertainty.figures.views.sweep.slider import SlidingSlot, slider_setting
from uncertainty.figures.views.sweep.uncertain import RANKED_BY
from uncertainty.measures.catalog import MEASURES, ONE_OF_EACH_KIND
from uncertainty.models.auto import AUTO
from uncertainty.models.catalog import SLOT, Model
from uncertainty.settings import Choices, Coordinates, Titles

REGIONS = Coordinates("regions", "Regions", "Where more points are collected.", (), 4, 12)
CURVES = Choices(
    "curves",
    "More rejection curves",
    "Measures that get a curve although they have no map.",
    (),
    Titles(MEASURES),
    0,
    4,
)


def _rectangles(corners: tuple[float, ...]) -> tuple[tuple[float, ...], ...]:
    return tuple(corners[start : start + 4] for start in range(0, len(corners), 4))


def _regions_setting(settings: SweepSettings) -> Coordinates:
    """Regions that were drawn on a table, or on a scenario far from this one, are set aside."""
    source = settings.whole

    def adjust(corners: tuple[float, ...]) -> tuple[float, ...]:
        regions = _rectangles(corners) if source.truth else ()
        return sum((one for one in regions if is_in_reach(one, source.window)), ())

    return replace(REGIONS, adjust=adjust)


@dataclass(frozen=True)
class ExploreSettings(ShiftableSettings):
    """One model, and the regions in which it gets more points."""

    judge_setting = JUDGE_OR_CHOOSE

    model: Model = parameter(SlidingSlot(SLOT))
    resampling: str = parameter(lambda self: resampling_setting(self.whole, SLOT, self.model))
    regions: tuple[float, ...] = parameter(_regions_setting, scope="source")
    curves: tuple[str, ...] = parameter(CURVES)
    target: str = parameter(TARGET)
    log: bool = parameter(LOG)
    slider: str = parameter(lambda self: slider_setting(self.movables), scope="page")

    @property
    def target_accuracy(self) -> float | None:
        return None if self.target == TARGET.default else float(self.target)

    @property
    def recipes(self) -> list[Recipe]:
        recipe = self.recipe_of(self.model, self.resampling)
        return [replace(recipe, regions=_rectangles(self.regions))]

    @property
    def titles(self) -> list[str]:
        """A saved figure must not pass fresh draws off as one sample."""
        return [title + ", fresh draws" * (self.resampling == "fresh") for title in super().titles]

    @cached_property
    def sweeps(self) -> list[Sweep]:
        return [
            replace(one, lists_rows_at=self.sizes[-1] if self.whole_table else 0)
            for one in super().sweeps
        ]

    @property
    def sweep(self) -> Sweep:
        return self.sweeps[0]

    @property
    def rejected_by(self) -> list[str]:
        """The measures mapped or asked for, and one for each kind that is not among them."""
        asked = self.maps + self.curves + ((RANKED_BY,) if self.target_accuracy else ())
        shown = [id_ for id_ in dict.fromkeys(asked) if id_ in MEASURES]
        kinds = {MEASURES[id_].kind for id_ in shown}
        shown += [id_ for id_ in ONE_OF_EACH_KIND if MEASURES[id_].kind not in kinds]
        return [id_ for id_ in shown if self.judge != "auto" or id_ in AUTO.measures(self.whole)]
