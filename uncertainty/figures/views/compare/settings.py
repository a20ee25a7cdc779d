"""The settings of the Compare page."""

from collections.abc import Iterator
from dataclasses import dataclass

from uncertainty.data import Source
from uncertainty.figures.settings.page import parameter
from uncertainty.figures.views.sweep.jobs import Recipe, resampling_setting
from uncertainty.figures.views.sweep.settings import LOG, ShiftableSettings
from uncertainty.figures.views.sweep.slider import SlidingSlot, slider_setting
from uncertainty.measures.catalog import MEASURES
from uncertainty.models.catalog import SLOTS, Model, Slot
from uncertainty.models.networks.settings import EXACT
from uncertainty.settings import Choice, Count, Entry, Query, Titles

ROWS = Count("rows", "Estimators", "How many estimators are compared.", 3, 2, len(SLOTS))
DRAWS = Count(
    "draws",
    "Draws for the scorecard",
    "With several training sets, the scorecard shows their mean and spread, and which lead is "
    "more than chance. Each takes as many fits again.",
    1,
    1,
    10,
)
REJECT_BY = Choice(
    "by",
    "Reject by",
    "The measure whose rejection curves are overlaid.",
    "total_entropy",
    Titles(MEASURES),
)


def numbered(row: int, title: str) -> str:
    """Rows go by numbers, since letters name the classes."""
    return f"{row + 1}: {title}"


ModelRow = tuple[Model, str]  # A model and its resampling.


@dataclass(frozen=True)
class Rows:
    """Reads a model and its resampling for each slot."""

    slots: tuple[Slot, ...]
    source: Source

    def read(self, query: Query) -> tuple[ModelRow, ...]:
        models = ((slot, SlidingSlot(slot).read(query)) for slot in self.slots)
        return tuple(
            (model, resampling_setting(self.source, slot, model).read(query))
            for slot, model in models
        )

    def entries(self, rows: tuple[ModelRow, ...]) -> Iterator[Entry]:
        for slot, (model, resampling) in zip(self.slots, rows, strict=True):
            yield from slot.entries(model)
            yield Entry(resampling_setting(self.source, slot, model), resampling)


@dataclass(frozen=True)
class CompareSettings(ShiftableSettings):
    """Several models on the same sample."""

    rows: int = parameter(ROWS)
    models: tuple[ModelRow, ...] = parameter(lambda self: Rows(SLOTS[: self.rows], self.whole))
    by: str = parameter(REJECT_BY)
    draws: int = parameter(DRAWS, scope="page")
    log: bool = parameter(LOG)
    slider: str = parameter(lambda self: slider_setting(self.movables), scope="page")

    @property
    def slotted_models(self) -> list[tuple[Slot, Model]]:
        return [(slot, model) for slot, (model, _) in zip(SLOTS, self.models, strict=False)]

    @property
    def exact_row(self) -> int | None:
        """The first row with the exact posterior, if the scorecard is of the maps' own models."""
        rows = (
            k
            for k, (one, way) in enumerate(self.models)
            if (one.id, way) == (EXACT.id, "posterior")
        )
        return None if self.judged(self.recipes[0]) else next(rows, None)

    @property
    def recipes(self) -> list[Recipe]:
        return [self.recipe_of(model, resampling) for model, resampling in self.models]

    @property
    def titles(self) -> list[str]:
        """They name the resampling, unless it is the estimator's own or all are bootstraps."""
        ways = {way for model, way in self.models if not model.estimator.resampling}
        titles = []
        for title, (model, way) in zip(super().titles, self.models, strict=True):
            is_named = way != own if (own := model.estimator.resampling) else ways != {"bootstrap"}
            titles.append(title + f", {way}" * is_named)
        return titles

    @property
    def seeds(self) -> range:
        """Those of the scorecard's draws. The first is that of the maps."""
        return range(self.seed, self.seed + self.draws)

    @property
    def rejected_by(self) -> list[str]:
        return [self.by]
