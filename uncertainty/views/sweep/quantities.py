"""The numbers that a lesson can quote from Explore or Compare."""

import numpy as np

from uncertainty.ensemble.held_out import REJECTED_SHARES
from uncertainty.errors import InputError
from uncertainty.estimators.models import SLOT, SLOTS
from uncertainty.runtime.jobs import Run
from uncertainty.settings.kinds import Choice, Query
from uncertainty.views.settings import REJECTED
from uncertainty.views.sweep.jobs import Sweep, resampling_setting
from uncertainty.views.sweep.settings import SweepSettings
from uncertainty.views.sweep.slider import SlidingSlot

AGREEMENT_BITS = 0.01
_SLOTS = {slot.name: slot for slot in (SLOT, *SLOTS)}
_ROW = Choice("row", "Row", "Which of Compare's rows.", SLOT.name, dict.fromkeys(_SLOTS, ""))


def _sweep(query: Query) -> tuple[Sweep, SweepSettings]:
    slot, view = _SLOTS[_ROW.read(query)], SweepSettings.read(query)
    model = SlidingSlot(slot).read(query)
    return view.sweep_of(model, resampling_setting(view.whole, slot, model).read(query)), view


def _mean(query: Query, run: Run, name: str) -> float:
    sweep, view = _sweep(query)
    return run(sweep.metrics(view.n, name)).means[name]


def _curve(query: Query, run: Run, name: str) -> float:
    sweep, view = _sweep(query)
    curve = run(sweep.metrics(view.n, name)).curves[name]
    return float(np.interp(REJECTED.read(query), REJECTED_SHARES, curve))


def _probe(query: Query, run: Run, name: str) -> float:
    sweep, view = _sweep(query)
    if not view.probe:
        raise InputError("A number of the probe needs a probe in the window.")
    return run(sweep.reading(view.n, view.probe, (name,))).values[name]


def _far(query: Query, run: Run, name: str) -> float:
    """Over the cells far from every component: where members agree, or the median count."""
    sweep, view = _sweep(query)
    if not (scenario := view.source.truth):
        raise InputError("Only a scenario knows which cells are far from its classes.")
    far = scenario.is_far(view.grid.points)
    values = run(sweep.fields(view.n, view.grid)).values
    agreeing = float((values["jsd"].ravel()[far] < AGREEMENT_BITS).mean())
    count = float(10 ** np.median(values["log_count_density"].ravel()[far]))
    return {"agreeing": agreeing, "count": count}[name]


QUANTITIES = {"mean": _mean, "curve": _curve, "probe": _probe, "far": _far}
