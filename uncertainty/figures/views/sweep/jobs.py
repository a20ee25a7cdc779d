"""One model on one source, at every stop of the slider."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, cast

from uncertainty.data import Source
from uncertainty.data.grid import Grid
from uncertainty.data.rows import N_HELD_OUT
from uncertainty.data.scenarios.scenario import STUDY_SIZE
from uncertainty.data.slices import Slice
from uncertainty.data.table_cache import kept_with_table
from uncertainty.ensemble import Ensemble, fit_ensemble
from uncertainty.ensemble.draws import Draws
from uncertainty.ensemble.fitting import choose_for
from uncertainty.ensemble.resampling import RESAMPLINGS, resamplings_for
from uncertainty.evaluation.drift import Monitor, under_shift
from uncertainty.figures.jobs import Given, Job
from uncertainty.figures.views.sweep import results
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES
from uncertainty.measures.declaration import TRUTH
from uncertainty.models.catalog import Model, Slot
from uncertainty.models.members import Chosen
from uncertainty.settings import Choice, Count, Number

SIZES = (30, 45, 65, 100, 150, 250, 350, 500, 700, 1000, 1400, 2000, 5000)
LARGE_SIZES = (10_000, 20_000, 50_000)
LARGEST_SIZE = 100_000
MOST_HELD_OUT_BY_DENSITY = 10_000  # Each may be compared with every training row.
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


def sizes_for(source: Source, most: int = LARGEST_SIZE) -> tuple[int, ...]:
    """The slider's stops. A table's end at its number of rows, and all at ``most``."""
    sizes: tuple[int, ...] = SIZES
    if n_rows := source.n_rows:
        last = min(n_rows, most, LARGEST_SIZE)
        sizes = (*(n for n in SIZES + LARGE_SIZES if n < last), last)
    return tuple(n for n in sizes if len(source.classes) <= n <= most)


@dataclass(frozen=True)
class Recipe:
    """All that fixes an ensemble of a registered model but its size."""

    source: Source
    model: Model
    members: int
    resampling: str
    seed: int
    regions: tuple[tuple[float, ...], ...] = ()

    @property
    def chosen(self) -> Chosen:
        """An automatic choice is made once for all sizes, so that curves do not jump."""
        if not hasattr(classifier := self.model.build(self.source), "choose"):
            return Chosen(classifier)
        return _chosen(self.source, self.model, self.seed)

    def fit(self, n: int) -> Ensemble:
        classifier, title, notes = self.chosen
        ensemble = fit_ensemble(
            self.source,
            classifier,
            n_train=min(n, self.source.n_rows or n),  # A plane may lack the rows with a gap.
            n_members=self.members,
            resampling=self.resampling,
            seed=self.seed,
            regions=self.regions,
            standardize=True,
        )
        draws = replace(ensemble.draws, choice=title)
        return replace(ensemble, draws=draws, notes=[*ensemble.notes, *notes])


@kept_with_table(2)
def _chosen(source: Source, model: Model, seed: int) -> Chosen:
    return choose_for(Draws(source, source.n_rows or STUDY_SIZE, seed), model.build(source))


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
    judged: Recipe | None = None  # What is held out and measured, if not the maps' own model.


@dataclass(frozen=True)
class Sweep:
    """The jobs that a page, a lesson or a command can ask for, stop by stop.

    A job depends on its `Stop` alone, so its key is the same whatever the slider moves.
    ``recipe`` is that of the shown stop.
    """

    recipe: Recipe | OwnRecipe
    stops: Mapping[Place, Stop]
    usual: tuple[str, ...] = USUAL
    shifts: Mapping[Place, float] = field(default_factory=dict)  # Of a scenario's test points.
    # At this size the usual `metrics` also hold the rows to review, which need the same scores.
    lists_rows_at: int = field(default=0, compare=False)
    # A scene asks for the same job many times, and each would be hashed anew.
    _job: Callable[..., Job[Any]] = field(default_factory=lambda: cache(Job), compare=False)
    _given: Callable[..., Job[Any]] = field(default_factory=lambda: cache(Given), compare=False)

    @cached_property
    def fits(self) -> dict[Place, Job[Ensemble]]:
        """For what needs neither test points nor the truth. All shifts share one."""
        if isinstance(self.recipe, OwnRecipe):
            return {at: cast(OwnRecipe, stop.recipe).fit for at, stop in self.stops.items()}
        return {at: self._fit(stop.recipe, stop.n) for at, stop in self.stops.items()}

    @cached_property
    def ensembles(self) -> dict[Place, Job[Ensemble]]:
        return {
            at: self._job(under_shift, fit, amount) if (amount := self.shifts.get(at)) else fit
            for at, fit in self.fits.items()
        }

    def source_at(self, place: Place) -> Source:
        """With that stop's test points and truth."""
        source, amount = self.stops[place].recipe.source, self.shifts.get(place)
        return source.truth.shifted(amount) if amount and source.truth else source

    @cached_property
    def judges(self) -> dict[Place, Job[Ensemble]]:
        """The ensembles whose held-out results are shown."""
        return {
            at: self._fit(stop.judged, stop.n) if stop.judged else self.ensembles[at]
            for at, stop in self.stops.items()
        }

    def _fit(self, recipe: Recipe | OwnRecipe, n: int) -> Job[Ensemble]:
        return self._job(Recipe.fit, self._given(recipe), n)

    def at_size(self, n: int) -> "Sweep":
        return replace(self, stops={at: stop._replace(n=n) for at, stop in self.stops.items()})

    def with_seed(self, seed: int) -> "Sweep":
        """Another draw of a registered model."""
        stops = {
            at: Stop(replace(one, seed=seed), n, prior, judged and replace(judged, seed=seed))
            for at, one in self.recipes.items()
            for _, n, prior, judged in [self.stops[at]]
        }
        return replace(self, recipe=replace(cast(Recipe, self.recipe), seed=seed), stops=stops)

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
        needs_truth = any(TRUTH in MEASURES[id_].needs for id_ in ids if id_ in MEASURES)
        fit, prior = (self.ensembles if needs_truth else self.fits)[place], self.stops[place].prior
        return self._job(results.map_measures, fit, grid, prior, ids, self.plane)

    def n_held_out(self, place: Place) -> int:
        """More than usual where rows are listed, so that each gets its verdict."""
        recipe = self.stops[place].judged or self.stops[place].recipe
        if not isinstance(recipe, Recipe) or self.stops[place].n != self.lists_rows_at:
            return N_HELD_OUT
        return MOST_HELD_OUT_BY_DENSITY if recipe.model.estimator.has_density else LARGEST_SIZE

    def _including(self, measure: str) -> tuple[str, ...]:
        return (measure,) if measure in MEASURES and measure not in self.usual else self.usual

    def drift(self, place: Place, measure: str = "jsd") -> Job[dict[str, float]]:
        """That stop's row of `shift_study`, which includes ``measure``."""
        prior, ids = self.stops[place].prior, self._including(measure)
        monitor = self._job(Monitor, self.fits[place], prior, ids)
        return self._job(Monitor.at, monitor, self.shifts.get(place, 0.0))

    def metrics(self, place: Place, measure: str = "jsd") -> Job[results.HeldOutMetrics]:
        """The held-out results that include ``measure``. All include the baselines and means."""
        ids, stop = self._including(measure), self.stops[place]
        with_rows = stop.n == self.lists_rows_at and ids == self.usual
        judge = results.metrics_if_any if self.plane else results.held_out_metrics
        return self._job(
            judge, self.judges[place], stop.prior, ids, with_rows, self.n_held_out(place)
        )

    def reading(
        self, place: Place, point: tuple[float, ...], layers: tuple[str, ...] = ()
    ) -> Job[results.ProbeValues]:
        """The values at ``point``, which include those of ``layers``."""
        learned = tuple(id_ for id_, one in MEASURES.items() if one.is_learned and id_ in layers)
        prior = self.stops[place].prior
        return self._job(results.read_probe, self.ensembles[place], point, prior, learned)
