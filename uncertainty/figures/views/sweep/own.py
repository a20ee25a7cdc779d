"""The sweep of a user's own model: over the training size, a parameter, or its members."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import isfinite
from numbers import Integral, Real
from operator import call
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone

from uncertainty.data import Source
from uncertainty.data.slices import Slice
from uncertainty.ensemble import Ensemble, fit_ensemble
from uncertainty.errors import InputError, listed, positive_number
from uncertainty.figures.jobs import Job, Unique
from uncertainty.figures.scene.types import Axis
from uncertainty.figures.views.sweep.jobs import OwnRecipe, Place, Stop, Sweep, sizes_for
from uncertainty.figures.views.sweep.slider import SIZE

MOST_STOPS = 8  # Each costs a fit, and its maps are kept in the notebook's file.
MOST_VALUES = 25
PRIOR = "dirichlet_prior"
MEMBER_COUNTS = (2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)


@dataclass(frozen=True)
class Stops:
    """The viewer opens on ``whole``, at the stop ``opening``. ``at`` makes the other ensembles."""

    axis: Axis
    opening: Place
    whole: Ensemble
    at: Callable[[Place], Ensemble]
    remark: str = ""

    def _ensemble(self, place: Place) -> Ensemble:
        return self.whole if place == self.opening else self.at(place)

    def sweep(self, plane: Slice, measures: Sequence[str]) -> Sweep:
        """With these ``measures`` in one go, and the two whose means are drawn."""
        at, shared, stops = Unique(self._ensemble), Unique(plane), {}
        for place in self.axis.values:
            n = int(place) if self.axis.id == SIZE.id else self.whole.draws.n
            prior = float(place) if self.axis.id == PRIOR else 1.0
            stops[place] = Stop(
                OwnRecipe(self.whole.source, Job(call, at, place), shared), n, prior
            )
        usual = tuple(dict.fromkeys([*measures, "expected_entropy", "jsd"]))
        return Sweep(stops[self.opening].recipe, stops, usual)


def _ending_at(last: int, usual: Sequence[int]) -> list[int]:
    values = [*(one for one in usual if one < last), last]
    places = np.linspace(0, len(values) - 1, min(len(values), MOST_STOPS))
    return [values[round(place)] for place in places]


def by_size(source: Source, classifier: BaseEstimator, options: Mapping[str, Any]) -> Stops:
    """A fit at each size up to ``n_train``. The ``options`` are those of `fit_ensemble`."""

    def fit(n: int) -> Ensemble:
        return fit_ensemble(source, classifier, **{**options, "n_train": n})

    sizes, wanted = sizes_for(source), options.get("n_train")
    whole = fit(sizes[-1] if wanted is None else wanted)
    axis = Axis(SIZE.id, SIZE.title, "N", _ending_at(whole.draws.n, sizes))
    return Stops(axis, whole.draws.n, whole, fit)


def by_members(ensemble: Ensemble) -> Stops:
    """Without a refit, all that can vary is how many of the members are asked."""
    count = len(ensemble.members)
    remark = (
        f"The slider asks only the first M of the {count:,} members. Nothing is refitted, so it "
        "does not show what more data would do."
    )
    return Stops(
        Axis("members", "Members", "M", _ending_at(count, MEMBER_COUNTS)),
        count,
        ensemble,
        lambda first: replace(ensemble, members=ensemble.members[:first]),
        remark if count > MEMBER_COUNTS[0] else "",
    )


def checked_slider(slider: object) -> tuple[str, list[Place]]:
    """The one name in a user's ``slider``, and its values in rising order."""
    if not isinstance(slider, Mapping) or len(slider) != 1:
        raise InputError("slider must be one parameter with its values, as in {'C': [0.1, 1, 10]}.")
    ((name, given),) = slider.items()
    values = list(islice(given, MOST_VALUES + 1)) if isinstance(given, Iterable) else []
    are_numbers = all(isinstance(one, Real) and isfinite(one) for one in values)
    if not are_numbers or len(values) > MOST_VALUES or len(set(values)) < 2:
        raise InputError(f"slider needs 2 to {MOST_VALUES} different finite numbers for {name}.")
    return str(name), sorted(
        {int(one) if isinstance(one, Integral) else float(one) for one in values}
    )


def _full_name(classifier: BaseEstimator, name: str) -> str:
    """An inner model's parameter may go by the end of its name, if no other ends the same."""
    known = list(classifier.get_params())
    found = [name] if name in known else [one for one in known if one.endswith(f"__{name}")]
    if len(found) != 1:
        raise InputError(f"slider cannot set {name!r}: use {listed(found or [PRIOR, *known])}.")
    return found[0]


def _opening(values: Sequence[Place], usual: object) -> Place:
    is_a_stop = isinstance(usual, Real) and usual in values
    return values[values.index(usual) if is_a_stop else len(values) // 2]


def by_parameter(
    source: Source,
    classifier: BaseEstimator,
    options: Mapping[str, Any],
    name: str,
    values: Sequence[Place],
) -> Stops:
    """A fit for each value, on the same training sets. It opens on the classifier's own value."""
    if name == PRIOR:
        return by_prior(fit_ensemble(source, classifier, **options), values)
    parameter = _full_name(classifier, name)

    def fit(value: Place) -> Ensemble:
        return fit_ensemble(source, clone(classifier).set_params(**{parameter: value}), **options)

    opening, label = _opening(values, classifier.get_params()[parameter]), name.split("__")[-1]
    return Stops(Axis("value", label, label, values), opening, fit(opening), fit)


def by_prior(ensemble: Ensemble, values: Sequence[Place]) -> Stops:
    """The prior enters only the measures, so nothing is refitted."""
    for value in values:
        positive_number(PRIOR, value)
    axis = Axis(PRIOR, "Dirichlet prior", "Dirichlet prior", values)
    return Stops(axis, _opening(values, 1), ensemble, lambda _: ensemble)
