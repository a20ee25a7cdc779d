"""The settings of the Regress page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, cast

from sklearn.base import BaseEstimator

from uncertainty.data import Dataset, Source
from uncertainty.data.inputs import Inputs
from uncertainty.data.planes import number_names
from uncertainty.data.slices import Line, line_of
from uncertainty.data.table_cache import kept_with_table
from uncertainty.ensemble.regression.fitting import Measured, choose_regressor, ways_for
from uncertainty.errors import InputError
from uncertainty.evaluation.regression import METHODS, Regression, divided, fit_regression
from uncertainty.figures.jobs import Given, Job
from uncertainty.figures.settings.page import optional, parameter
from uncertainty.figures.settings.sources import ChosenSettings
from uncertainty.figures.views.settings import HIDDEN, PROBE
from uncertainty.figures.views.sweep.jobs import MEMBERS, SEED, sizes_for
from uncertainty.figures.views.sweep.slider import SIZE
from uncertainty.models.catalog import Model, Slot
from uncertainty.models.members import Chosen
from uncertainty.settings import Choice, Count, Entry, Number, Query, Switch

CURVE_SIZES = (30, 45, 65, 100, 150, 250, 500, 1000, 2000)
MODEL_NAMES = ("model", "model2", "model3", "model4")
_FOR_CURVES = ("polynomial", "gaussian-process", "network", "forest")
_FOR_TABLES = ("auto", "ridge", "network", "forest")

COUNT = Count("models", "Models", "How many models stand side by side.", 2, 1, len(MODEL_NAMES))
ALPHA = Number(
    "alpha",
    "Miss rate α",
    "The share of new points that an interval may miss.",
    0.1,
    (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5),
)
BAND = Choice(
    "band",
    "Around the curve",
    "The two kinds of uncertainty, an interval for a new point, or the members alone.",
    "kinds",
    {"kinds": "Two kinds of uncertainty"}
    | {id_: f"Interval: {title.lower()}" for id_, title in METHODS.items()}
    | {"none": "Nothing"},
)
COVERED = Count("covered", "Coverage of model", "Whose intervals are checked along x.", 1, 1, 4)
FRESH = Switch(
    "fresh",
    "Fresh draws",
    "Gives every member new points, which no learner could, in place of a bootstrap sample.",
    False,
)
PARTS = Switch("parts", "Bias and variance", "Splits the first model's error in three.", False)


@dataclass(frozen=True)
class CurveRecipe:
    """All that fixes an ensemble of a registered regressor but its size."""

    source: Measured
    model: Model
    members: int
    is_fresh: bool
    seed: int

    @property
    def chosen(self) -> Chosen:
        """An automatic choice is made once for all sizes, so that curves do not jump."""
        if not hasattr(regressor := self.model.build(cast(Source, self.source)), "choose"):
            return Chosen(regressor)
        return _chosen(self.source, self.model, self.seed)

    def resampling_of(self, regressor: BaseEstimator) -> str:
        ways = ways_for(self.source, regressor)
        return "fresh" if self.is_fresh and "fresh" in ways else ways[0]

    def fit(self, n: int) -> Regression:
        regressor, _, notes = self.chosen
        fit = fit_regression(
            self.source,
            regressor,
            n_train=n,
            n_members=self.members,
            resampling=self.resampling_of(regressor),
            seed=self.seed,
            standardize=True,
        )
        return replace(fit, notes=notes)


@kept_with_table(2)
def _chosen(source: Measured, model: Model, seed: int) -> Chosen:
    rest = cast(Source, divided(source, seed)[0] if source.dataset else source)
    return choose_regressor(Inputs(rest), model.build(rest), rest.n_rows or 500, seed)


@dataclass(frozen=True)
class ModelsIn:
    slots: tuple[Slot, ...]

    def read(self, query: Query) -> tuple[Model, ...]:
        return tuple(slot.read(query) for slot in self.slots)

    def entries(self, models: tuple[Model, ...]) -> Iterator[Entry]:
        for slot, model in zip(self.slots, models, strict=True):
            yield from slot.entries(model)


@dataclass(frozen=True)
class RegressSettings(ChosenSettings):
    """Up to four regressors on one sample of a curve, or of a table with a measured target."""

    task, default_source = "regression", "growing-noise"

    along: str | None = optional(lambda self: self._along_setting, scope="source")
    count: int = parameter(lambda self: replace(COUNT, default=1) if self.table else COUNT)
    models: tuple[Model, ...] = parameter(lambda self: ModelsIn(self.slots))
    members: int = parameter(MEMBERS)
    seed: int = parameter(SEED)
    n: int = parameter(lambda self: self._size_setting, scope="table")
    alpha: float = parameter(ALPHA)
    band: str = parameter(BAND)
    covered: int | None = optional(lambda self: self.count > 1 and self._covered_setting)
    fresh: bool | None = optional(lambda self: not self.table and FRESH)
    parts: bool | None = optional(lambda self: not self.table and PARTS)
    probe: tuple[float, ...] = parameter(replace(PROBE, group=1), scope="plane")
    hidden: tuple[str, ...] = parameter(HIDDEN, scope="page")

    @property
    def table(self) -> Dataset | None:
        return self.whole.dataset

    @property
    def slots(self) -> tuple[Slot, ...]:
        usual = zip(
            MODEL_NAMES[: self.count], _FOR_TABLES if self.table else _FOR_CURVES, strict=False
        )
        return tuple(Slot(name, id_, "regression") for name, id_ in usual)

    @property
    def _along_setting(self) -> Choice | Literal[False]:
        if not self.table or not (names := number_names(self.table)):
            return False
        explanation = "The feature that varies, while the others are held at typical values."
        return Choice("along", "Along", explanation, names[0], {name: name for name in names})

    @property
    def _covered_setting(self) -> Count:
        return replace(COVERED, high=self.count)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        if not self.table:
            return CURVE_SIZES
        try:
            return sizes_for(divided(self.table, self.seed)[0])
        except InputError:  # There are too few rows, which each fit will say.
            return (len(self.table),)

    @property
    def _size_setting(self) -> Count:
        usual = self.sizes[-1] if self.table else self.sizes[0]
        return replace(SIZE, stops=self.sizes, default=usual).on_slider(self.sizes)

    @cached_property
    def line(self) -> Line:
        return line_of(self.whole, self.along)

    @cached_property
    def recipes(self) -> list[CurveRecipe]:
        source, is_fresh = cast(Measured, self.whole), bool(self.fresh)
        return [CurveRecipe(source, one, self.members, is_fresh, self.seed) for one in self.models]

    @cached_property
    def fits(self) -> list[dict[int, Job[Regression]]]:
        """Each model's, at every size."""
        given = map(Given, self.recipes)
        return [{n: Job(CurveRecipe.fit, one, n) for n in self.sizes} for one in given]

    @property
    def titles(self) -> list[str]:
        """A polynomial's degree is always told."""
        return [
            f"Polynomial, degree {dict(one.values)['degree']}"
            if one.id == "polynomial"
            else one.title
            for one in self.models
        ]
