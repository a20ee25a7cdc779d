"""The numbers that a lesson can quote from Explore or Compare."""

from collections import ChainMap
from collections.abc import Collection

import numpy as np

from uncertainty.data import Scenario
from uncertainty.ensemble.held_out import REJECTED_SHARES
from uncertainty.errors import InputError
from uncertainty.figures.jobs import Job
from uncertainty.figures.views.settings import REJECTED
from uncertainty.figures.views.sweep.jobs import Sweep, resampling_setting
from uncertainty.figures.views.sweep.maps import readout_payload
from uncertainty.figures.views.sweep.results import HeldOutMetrics, MapValues
from uncertainty.figures.views.sweep.settings import ShiftableSettings
from uncertainty.figures.views.sweep.slider import SlidingSlot
from uncertainty.figures.views.view import Numbers, Quantity
from uncertainty.measures.catalog import MEASURES, known_measures
from uncertainty.models.catalog import SLOT, SLOTS
from uncertainty.settings import Choice, Query

AGREEMENT_BITS = 0.01
_SLOTS = {slot.name: slot for slot in (SLOT, *SLOTS)}
_ROW = Choice("row", "Row", "Which of Compare's rows.", SLOT.name, dict.fromkeys(_SLOTS, ""))


def row_sweep(query: Query) -> tuple[Sweep, ShiftableSettings]:
    slot, view = _SLOTS[_ROW.read(query)], ShiftableSettings.read(query)
    model = SlidingSlot(slot).read(query)
    resampling = resampling_setting(view.whole, slot, model).read(query)
    return view.sweep_of(view.recipe_of(model, resampling)), view


def why_unmeasured(query: Query, name: str) -> str:
    """A sentence, if ``name`` is a measure that the number's estimator never has."""
    if name not in MEASURES:
        return ""
    sweep, view = row_sweep(query)
    estimator = sweep.recipes[view.n].model.estimator
    is_had = name in estimator.measures(view.whole)
    return "" if is_had else f"{estimator.title} has no {name} on {view.whole.title}."


def _mean(query: Query, name: str) -> Job[Numbers]:
    sweep, view = row_sweep(query)
    return Job(getattr, sweep.metrics(view.n, name), "means")


def _accuracies(metrics: HeldOutMetrics, rejected: float) -> Numbers:
    curves = metrics.curves.items()
    return {id_: float(np.interp(rejected, REJECTED_SHARES, curve)) for id_, curve in curves}


def _curve(query: Query, name: str) -> Job[Numbers]:
    sweep, view = row_sweep(query)
    return Job(_accuracies, sweep.metrics(view.n, name), REJECTED.read(query))


def _probe(query: Query, name: str) -> Job[Numbers]:
    sweep, view = row_sweep(query)
    if not view.probe:
        raise InputError("A number of the probe needs a probe in the window.")
    return Job(readout_payload, sweep.reading(view.n, view.probe, (name,)))


def _far_cells(fields: MapValues, scenario: Scenario) -> Numbers:
    """Over the cells far from every component: where members agree, and the median count."""
    far = scenario.is_far(fields.grid.points)
    if not far.any():
        return {}
    values = {id_: one.ravel()[far] for id_, one in fields.values.items()}
    numbers = {"agreeing": float((values["jsd"] < AGREEMENT_BITS).mean())}
    if "log_count_density" in values:
        numbers["count"] = float(10 ** np.median(values["log_count_density"]))
    return numbers


def _far(query: Query, _: str) -> Job[Numbers]:
    sweep, view = row_sweep(query)
    if not (scenario := view.source.truth):
        raise InputError("Only a scenario knows which cells are far from its classes.")
    return Job(_far_cells, sweep.fields(view.n, view.window), scenario)


def _shift(query: Query, name: str) -> Job[Numbers]:
    sweep, view = row_sweep(query)
    if not view.source.truth:
        raise InputError("Only a scenario's test points can be shifted.")
    return sweep.drift(view.n, name)


def _flagged_shares(numbers: Numbers) -> Numbers:
    return {id_: numbers[f"flagged_{id_}"] for id_ in numbers if id_ in MEASURES}


def _flagged(query: Query, name: str) -> Job[Numbers]:
    return Job(_flagged_shares, _shift(query, name))


def _measures_and(*more: str) -> Collection[str]:
    """It follows the measures that are registered later."""
    return ChainMap[str, object](dict.fromkeys(more), known_measures)  # type: ignore[arg-type]


QUANTITIES = {
    "mean": Quantity(_mean, _measures_and("accuracy", "map_error", "true_entropy")),
    "curve": Quantity(_curve, _measures_and("random", "oracle")),
    "probe": Quantity(_probe, _measures_and("predicted", "true_class", "true_entropy")),
    "far": Quantity(_far, ("agreeing", "count")),
    "shift": Quantity(_shift, ("accuracy", "calibration_error", "coverage", "unlike", "alarm")),
    "flagged": Quantity(_flagged, _measures_and()),
}
