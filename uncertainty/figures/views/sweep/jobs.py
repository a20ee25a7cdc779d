"""One model on one source, at every stop of the slider."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, cast

from uncertainty.data import Source
from uncertainty.data.grid import Grid
from uncertainty.data.slices import Slice
from uncertainty.ensemble import Ensemble, fit_ensemble
from uncertainty.ensemble.resampling import RESAMPLINGS, resamplings_for
from uncertainty.figures.jobs import Given, Job
from uncertainty.figures.views.sweep import results
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES
from uncertainty.models.catalog import Model, Slot
from uncertainty.settings import Choice, Count, Number

SIZES = (30, 45, 65, 100, 150, 250, 350, 500, 700, 1000, 1400, 2000, 5000)
LARGE_SIZES = (10_000, 20_000, 50_000)
LARGEST_SIZE = 100_000
MOST_CLASS_MAPS = 1000
# Computed in one go, since scoring the members costs more than these measures do.
USUAL = (*FOUR_MAPS, "total_entropy")

Place = Any  # The value at a stop: a whole number or not, as its setting has it.

MEMBERS = Count(
    "members",
    "Models (members)",
    "How many models are made from the training points; fewer with over 20 classes.",
    25,
    2,
    50,
)
SEED = Count("seed", "Seed", "The same seed gives the same training points.", 0, 0, 999_999)
PRIOR = Number(
    "prior",
    "Dirichlet prior",
    "Imaginary points per class that the Dirichlet maps start from; 1 is flat.",
    1.0,
    (0.001, 0.01, 0.1, 0.5, 1.0, 2.0, 5.0),
)


def resampling_setting(source: Source, slot: Slot, model: Model) -> Choice:
    """The ways in which ``model`` can get its members from ``source``."""
    estimator = model.estimator
    names = (n for n in resamplings_for(source) if n != "same" or estimator.depends_on_seed)
    ways = {name: RESAMPLINGS[name].title for name in names}
    explanation = (
        "The bootstrap resamples the one sample that a learner has, and the Bayesian one gives "
        "its points random weights. Members can also differ by their seed alone, or be drawn from "
        "one fit's posterior. Fresh draws give every member new points, which no learner could: "
        "they are the truth that the bootstrap estimates."
    )
    default = estimator.resampling or next(iter(ways))
    return Choice(slot.key("resampling"), "Members from", explanation, default, ways)


def members_setting(source: Source) -> Count:
    """The number of members, held down where their maps for so many classes would fill memory."""
    most = MOST_CLASS_MAPS // len(source.classes)
    return replace(MEMBERS, adjust=lambda count: min(count, most))


def sizes_for(source: Source) -> tuple[int, ...]:
    """The slider's stops. A table's end at its number of rows, or at `LARGEST_SIZE`."""
    sizes: tuple[int, ...] = SIZES
    if n_rows := source.n_rows:
        sizes = (*(n for n in SIZES + LARGE_SIZES if n < n_rows), min(n_rows, LARGEST_SIZE))
    return tuple(n for n in sizes if n >= len(source.classes))


@dataclass(frozen=True)
class Recipe:
    """All that fixes an ensemble of a registered model but its size."""

    source: Source
    model: Model
    members: int
    resampling: str
    seed: int
    regions: tuple[tuple[float, ...], ...] = ()

    def fit(self, n: int) -> Ensemble:
        return fit_ensemble(
            self.source,
            self.model.build(self.source),
            n_train=n,
            n_members=self.members,
            resampling=self.resampling,
            seed=self.seed,
            regions=self.regions,
            standardize=True,
        )


class OwnRecipe(NamedTuple):
    """Any ensemble, such as that of a user's classifier, and the plane in which it is mapped."""

    source: Source
    fit: Job[Ensemble]
    plane: Job[Slice]


class Stop(NamedTuple):
    """All that fixes the numbers at one place of the slider."""

    recipe: Recipe | OwnRecipe
    n: int
    prior: float


@dataclass(frozen=True)
class Sweep:
    """The jobs that a page, a lesson or a command can ask for, stop by stop.

    A job depends on its `Stop` alone, so its key is the same whatever the slider moves.
    ``recipe`` is that of the shown stop.
    """

    recipe: Recipe | OwnRecipe
    stops: Mapping[Place, Stop]
    usual: tuple[str, ...] = USUAL
    # Whether the usual `metrics` also hold the most uncertain rows, which need the same scores.
    lists_rows: bool = field(default=False, compare=False)
    # A scene asks for the same job many times, and each would be hashed anew.
    _job: Callable[..., Job[Any]] = field(default_factory=lambda: cache(Job), compare=False)

    @cached_property
    def ensembles(self) -> dict[Place, Job[Ensemble]]:
        if isinstance(self.recipe, OwnRecipe):
            return {at: cast(OwnRecipe, stop.recipe).fit for at, stop in self.stops.items()}
        shown = Given(self.recipe)
        return {
            place: self._job(Recipe.fit, shown if recipe == self.recipe else Given(recipe), n)
            for place, (recipe, n, _) in self.stops.items()
        }

    @property
    def recipes(self) -> dict[Place, Recipe]:
        """Each stop's, if the model is a registered one."""
        return {at: s.recipe for at, s in self.stops.items() if isinstance(s.recipe, Recipe)}

    @property
    def plane(self) -> Job[Slice] | None:
        """A registered model has none, since it is fitted in the plane of its maps."""
        return self.recipe.plane if isinstance(self.recipe, OwnRecipe) else None

    def fields(self, place: Place, grid: Grid, layer: str = "predicted") -> Job[results.MapValues]:
        """The maps that include ``layer``."""
        ids = self.usual if layer == "predicted" or layer in self.usual else (layer,)
        fit, prior = self.ensembles[place], self.stops[place].prior
        return self._job(results.map_measures, fit, grid, prior, ids, self.plane)

    def metrics(self, place: Place, measure: str = "jsd") -> Job[results.HeldOutMetrics]:
        """The held-out results that include ``measure``. All include the baselines and means."""
        ids = (measure,) if measure in MEASURES and measure not in self.usual else self.usual
        prior, with_rows = self.stops[place].prior, self.lists_rows and ids == self.usual
        judge = results.metrics_if_any if self.plane else results.held_out_metrics
        return self._job(judge, self.ensembles[place], prior, ids, with_rows)

    def reading(
        self, place: Place, point: tuple[float, ...], layers: tuple[str, ...] = ()
    ) -> Job[results.ProbeValues]:
        """The values at ``point``, which include those of ``layers``."""
        learned = tuple(id_ for id_, one in MEASURES.items() if one.is_learned and id_ in layers)
        prior = self.stops[place].prior
        return self._job(results.read_probe, self.ensembles[place], point, prior, learned)
